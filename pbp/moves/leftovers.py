"""Doubts about the words that no move accounts for. A reading is sure only when there are none."""

from msgspec.structs import astuple

from pbp.moves.clauses import Link, is_verb
from pbp.moves.context import Context
from pbp.moves.findings import UNDECIDED, Findings, Found
from pbp.moves.gathering import Gathered, Loose
from pbp.moves.intents import Intent
from pbp.moves.mentions import Kind
from pbp.moves.morphology import Form
from pbp.moves.reading import DoubtKind
from pbp.moves.segments import Label, Segment, Style
from pbp.moves.slots import Slots
from pbp.moves.terms import Term, span_of
from pbp.moves.terseness import ACTS
from pbp.moves.vocabulary import Sense
from pbp.rules.moves import Action, Move

_MEANT = (Style.COMMAND, Style.DECLARED)
_PUT_OFF = (Sense.PAST, Sense.THINK, Sense.NOT, Sense.WILL, Sense.IDLE, Sense.UNTIL)


def account_for_leftovers(gathered: Gathered, segments: list[Segment], context: Context, findings: Findings) -> None:
    for kind, terms in gathered.remarks:
        findings.doubt(kind, terms)
    for segment, terms in gathered.others:
        (findings.block if segment.style in _MEANT and not findings.moves else findings.doubt)(
            DoubtKind.NOT_YOURS, terms
        )
    _note_order_of_turns(gathered, findings)
    _note_contradictions(gathered, context, findings)
    _note_indecision(gathered, segments, findings)
    used = {term for intent in gathered.intents for term in intent.terms}
    loose = [each for each in gathered.loose if each.slots.terms and not used.issuperset(each.slots.terms)]
    declared = [each for each in loose if each.segment.style in _MEANT and each.segment.label is not Label.STANDING]
    if declared and not findings.declares and not findings.standing and not findings.after:
        _last_resort(declared, findings)
        return
    named = {value for found in findings.moves for value in _values(found.move)}
    for clause in gathered.passed_over:
        if any(
            (term.has(Sense.CELL) or term.names(Kind.ABILITY))
            and not named & {*term.candidates, term.senses.get(Sense.CELL)}
            and not (term.mention and term.mention.partial)
            for term in clause.terms
        ):
            findings.doubt(DoubtKind.UNEXPLAINED, clause.terms)
    for each in loose:
        if _is_suspect(each, named, bool(findings.moves)):
            findings.doubt(DoubtKind.UNEXPLAINED, each.clause.terms)


def unused_terms(intent: Intent, slots: Slots, move: Move) -> list[Term]:
    """Cells, names and counts that stood by a move and are not in it."""
    values = _values(move)
    repeatable = move.do in (Action.ATTACK, Action.USE, Action.CHECK)
    named = (
        [*slots.foes, *slots.abilities]
        if move.do not in (Action.DEFEND, Action.INTERACT, Action.PASS)
        else slots.abilities
    )
    unused = [
        term
        for term in named
        if UNDECIDED not in values and not values & set(term.candidates) and not (move.to and term.names(Kind.PERSON))
    ]
    unused = [term for term in unused if term.names(Kind.PERSON) or not term.senses]
    unused += [
        term
        for term in slots.terms
        if term.has(Sense.CELL) and not move.to and not term.preposition in (Sense.FROM, Sense.WITH)
    ]
    unused += [term for term in slots.terms if term.senses.get(Sense.UNIT) and not (move.distance or move.to)]
    unused += [term for term in slots.terms if term.has(Sense.TIMES) and not repeatable]
    if intent.brief and move.do in (Action.ATTACK, Action.MOVE):
        unused += [term for term in slots.terms if term.has(Sense.NUMBER) and term.text.isdigit() and not move.to]
    return unused


def _values(move: Move) -> set[object]:
    return {*astuple(move), *move.targets, *(_values(move.then) if move.then else ())}


def _note_order_of_turns(gathered: Gathered, findings: Findings) -> None:
    spoken = [(intent.who, intent.terms) for intent in gathered.intents if intent.brief]
    spoken += [(each.slots.who, each.slots.terms) for each in gathered.loose if each.brief]
    for who, terms in spoken:
        for term in terms:
            if term.preposition is Sense.AFTER and term.names(Kind.PERSON) and len(term.candidates) == 1:
                findings.after[who] = term.candidates[0]


def _note_contradictions(gathered: Gathered, context: Context, findings: Findings) -> None:
    for action, slots in gathered.denied:
        narrowed = (
            slots.people
            or slots.items
            or slots.zones
            or slots.abilities
            or slots.has(Sense.AGAIN, Sense.FILLER)
            or slots.pronouns
        )
        for intent in gathered.intents:
            if intent.action is not action or not intent.brief or intent.condition or intent.who != slots.who:
                continue
            if action is Action.ATTACK and not narrowed:
                findings.block(DoubtKind.CONTRADICTION, slots.terms)
            elif {term.candidates for term in slots.people} & {
                term.candidates for term in intent.slots(context).people
            }:
                findings.doubt(DoubtKind.CONTRADICTION, slots.terms)
    deeds = [
        found
        for found in findings.moves
        if found.move.do not in (Action.DEFEND, Action.COVER) and not found.move.if_down
    ]
    for found in deeds:
        if found.move.do is Action.PASS and any(other.who == found.who and other is not found for other in deeds):
            findings.doubt(DoubtKind.CONTRADICTION, findings.text[slice(*found.span)])


def _note_indecision(gathered: Gathered, segments: list[Segment], findings: Findings) -> None:
    if gathered.unfinished_ready and any(segment.style in _MEANT for segment in segments):
        (findings.doubt if findings.moves else findings.block)(DoubtKind.INCOMPLETE, [gathered.unfinished_ready])
    for segment in segments:
        brief = segment.style is not Style.STORY
        if (ditto := [term for term in segment.terms if term.has(Sense.DITTO)]) and not findings.moves:
            (findings.block if brief else findings.doubt)(DoubtKind.INCOMPLETE, ditto)
        if findings.moves and brief and any(term.has(Sense.HEDGE) for term in segment.terms):
            findings.doubt(DoubtKind.UNDECIDED, segment.terms)


def _last_resort(declared: list[Loose], findings: Findings) -> None:
    """A line that says it is the move, and holds none that we know."""
    first = declared[0]
    slots, terms = (
        first.slots,
        [term for each in declared if each.segment is first.segment for term in each.clause.terms],
    )
    if first.segment.style is Style.COMMAND:
        return
    if any(each.slots.has(Sense.STAY) for each in declared):
        move = Move(Action.PASS)
    elif any(term.has(*_PUT_OFF) for term in first.segment.terms) and not slots.people:
        findings.doubt(DoubtKind.UNEXPLAINED, terms)
        return
    elif not any(each.slots.people or each.slots.has(Sense.HEDGE) for each in declared) and _opens_with_a_verb(
        slots.terms
    ):
        move = Move(Action.INTERACT, note=findings.words(terms))
    else:
        findings.block(DoubtKind.INCOMPLETE, terms)
        return
    findings.add(Found(slots.who, move, span_of(terms), firm=False))
    findings.doubt(DoubtKind.GUESSED, terms)


def _opens_with_a_verb(terms: list[Term]) -> bool:
    return len(terms) > 1 and any(is_verb(term) and not term.has(Sense.DO) for term in terms[:2])


def _is_suspect(loose: Loose, named: set[object], beside_moves: bool) -> bool:
    slots, clause = loose.slots, loose.clause
    if loose.headed:
        return True
    if clause.has(Sense.NOT, Sense.STAT, Sense.AFTER) or clause.link is Link.PURPOSE:
        return False
    strangers = [term for term in (*slots.foes, *slots.abilities) if not named & set(term.candidates)]
    if slots.cells or (strangers and not slots.has(Sense.IDLE)):
        return True
    if loose.brief:
        return _is_suspect_in_summary(loose)
    busy = slots.weapons or slots.has(Sense.FIXTURE, Sense.SHIELD, Sense.STAY, Sense.AIM, *ACTS) or slots.friends
    return bool(busy) and not beside_moves and not slots.has(Sense.IDLE) and _tells_of_a_deed(slots)


def _is_suspect_in_summary(loose: Loose) -> bool:
    slots = loose.slots
    if (slots.has(Sense.BACK) and slots.items) or slots.has(
        Sense.IDLE, Sense.STOW, Sense.STAY, Sense.READY, Sense.WANT, Sense.THINK
    ):
        return False
    if (
        slots.zones
        or slots.weapons
        or slots.distance
        or slots.skills
        or slots.has(*ACTS, Sense.WIELD, Sense.TIMES, Sense.FIXTURE)
    ):
        return True
    unknown = [term for term in slots.terms if term.unknown]
    in_sequence = loose.clause.link in (Link.THEN, Link.AND, Link.OR) or (
        loose.clause.link is Link.START and loose.segment.listed
    )
    return bool(unknown) and (in_sequence or any(term.form is Form.FIRST_PERSON and is_verb(term) for term in unknown))


def _tells_of_a_deed(slots: Slots) -> bool:
    return any(is_verb(term) and term.form in (Form.FIRST_PERSON, Form.PRESENT, Form.PAST) for term in slots.terms)
