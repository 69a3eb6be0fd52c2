"""Which action a clause names, and by which word."""

from collections.abc import Callable
from typing import NamedTuple

from pbp.moves.clauses import is_verb
from pbp.moves.mentions import Kind
from pbp.moves.morphology import Form
from pbp.moves.slots import Slots
from pbp.moves.terms import Term
from pbp.moves.terseness import ACTS, GOING
from pbp.moves.vocabulary import Sense
from pbp.rules.moves import Action

_ATTACKING_SKILLS = ("fighting", "marksmanship")
_CASTING = (Sense.CAST, Sense.USE, Sense.WIELD, Sense.ATTACK, Sense.READY, Sense.AIM, Sense.HEAL)
_LIGHT_VERBS = (Sense.DO, Sense.WIELD, Sense.AIM, Sense.TRY, Sense.READY, Sense.USE, *GOING)


class Head(NamedTuple):
    action: Action
    term: Term
    verb: Term | None  # carries the tense; for "наносит удар" it is not the head itself
    shaky: bool = False


def head_of(slots: Slots, brief: bool) -> Head | None:
    if _quotes_a_figure(slots):
        return None
    for rule in (_taught, _ability, _skill, _shielding, _verb_with_object, _verb_alone):
        if head := rule(slots, brief):
            return head
    return None


def implied_head(slots: Slots, brief: bool) -> Head | None:
    """For a clause with no verb that we know: "из пращи в третьего", "на E5", "приголубил гуля булавой"."""
    terms = slots.terms
    verb = _finite_verb(terms)
    if slots.has(Sense.IDLE, Sense.THINK, Sense.STOW) or not (brief or verb):
        return None
    guessed = any(term.unknown and (not brief or (term.russian and is_verb(term))) for term in terms)
    armed = slots.weapons or slots.has(Sense.DUAL) or (brief and slots.has(Sense.SWEEP, Sense.MISSILE))
    if slots.aims_at_foe and (armed or (brief and slots.zones)) and (brief or not slots.has(Sense.AIM)):
        return Head(Action.ATTACK, terms[0], verb, guessed)
    if slots.cells or (brief and slots.has_destination and not any(term.unknown for term in terms)):
        return Head(Action.MOVE, terms[0], verb, guessed and not brief)
    if brief and slots.has(Sense.AIM) and slots.foes:
        return Head(Action.ATTACK, terms[0], verb, shaky=True)
    return None


def _quotes_a_figure(slots: Slots) -> bool:
    """As in "Защита у меня 12" and "Dexterity +2"."""
    first = slots.terms[0] if slots.terms else None
    figure = any(term.has(Sense.NUMBER) and not term.text.isalpha() for term in slots.terms)
    plain = not (slots.people or slots.cells or slots.abilities or slots.has(Sense.CHECK, Sense.CONCENTRATE, *GOING))
    return (
        figure
        and plain
        and first is not None
        and (not first.russian or first.form is Form.NO_VERB)
        and len(slots.terms) > 1
    )


def _finite_verb(terms: list[Term]) -> Term | None:
    def finite(term: Term) -> bool:
        return is_verb(term) and not term.mention and (term.russian or term.form in (Form.PRESENT, Form.PAST))

    return next((term for term in terms if finite(term) and (term.unknown or term.has(*_LIGHT_VERBS))), None)


def _verb_among(terms: list[Term], *senses: Sense) -> Term | None:
    return next((term for term in terms if term.has(*senses) and is_verb(term)), None)


def _taught(slots: Slots, brief: bool) -> Head | None:
    term = slots.first(Sense.COMMAND)
    return term and Head(Action.PASS, term, None)


def _ability(slots: Slots, brief: bool) -> Head | None:
    for term in slots.abilities:
        verb = _verb_among([each for each in slots.terms if each is not term], *_CASTING, Sense.DO)
        if term.mention and not term.mention.partial:
            if brief or verb or not slots.has(Sense.IDLE, Sense.THINK, Sense.BE, Sense.STAT):
                return Head(Action.USE, term, verb or _finite_verb(slots.terms), not (brief or verb or slots.people))
        elif verb and verb.has(Sense.CAST):
            return Head(Action.USE, term, verb)
        elif not slots.weapons and not term.has(*ACTS) and (verb or (brief and term is slots.terms[0])):
            return Head(Action.USE, term, verb, shaky=not brief)
    return None


def _skill(slots: Slots, brief: bool) -> Head | None:
    for term in slots.skills:
        asked = next((each for each in slots.terms if each.has(Sense.CHECK, Sense.USE) and each is not term), None)
        if term.senses.get(Sense.SKILL) in _ATTACKING_SKILLS and slots.foes and (asked or term is slots.terms[0]):
            return Head(Action.ATTACK, term, asked)
        if asked and (brief or asked.has(Sense.CHECK)):
            return Head(Action.CHECK, term, asked if is_verb(asked) else _finite_verb(slots.terms))
        alone = all(
            each.mention
            or each.has(
                Sense.AT, Sense.FILLER, Sense.DETERMINER, Sense.TRY, Sense.DO, Sense.DIFFICULTY, Sense.NUMBER, Sense.TO
            )
            for each in slots.terms[:3]
            if each is not term
        )
        if brief and alone and not slots.has(Sense.ATTACK):
            return Head(Action.CHECK, term, None)
    return None


def _shielding(slots: Slots, brief: bool) -> Head | None:
    shield = slots.first(Sense.SHIELD)
    verb = _verb_among(
        [term for term in slots.terms if term is not shield or not brief],
        Sense.GUARD,
        Sense.RAISE,
        Sense.DEFEND,
        *GOING,
    )
    word = shield or slots.first(Sense.COVER) or (verb if verb and verb.has(Sense.GUARD) and brief else None)
    if (
        not word
        or slots.foes
        or slots.friends
        or slots.has(Sense.ATTACK, Sense.EQUIP, Sense.STOW)
        or not (brief or verb)
    ):
        return None
    if slots.zones or (brief and len(slots.terms) == 1 and slots.allows(Action.COVER)):
        return Head(Action.COVER, word, verb)
    if shield and (verb.has(Sense.RAISE, Sense.GUARD) if verb else len(slots.terms) <= 2):
        return Head(Action.DEFEND, shield, verb)
    return None


def _armed_blow(slots: Slots) -> bool:
    return slots.aims_at_foe and bool(
        slots.weapons or slots.zones or slots.has(Sense.MISSILE, Sense.DUAL, Sense.SWEEP) or slots.wields_it
    )


def _handles_a_thing(slots: Slots) -> bool:
    return slots.has(Sense.FIXTURE) and not slots.foes


# A word of several senses takes the first whose object the clause has.
_WITH_OBJECT: tuple[tuple[tuple[Sense, ...], Action, Callable[[Slots], object]], ...] = (
    ((Sense.HEAL,), Action.USE, lambda slots: slots.cures),
    ((Sense.ATTACK,), Action.ATTACK, lambda slots: slots.foes),
    ((Sense.WIELD,), Action.ATTACK, _armed_blow),
    ((Sense.EQUIP,), Action.EQUIP, lambda slots: slots.items and not slots.foes),
    ((Sense.GUARD, Sense.DEFEND), Action.DEFEND, lambda slots: slots.friends),
    ((Sense.SUPPORT,), Action.SUPPORT, lambda slots: slots.friends or slots.pronouns),
    (GOING, Action.MOVE, lambda slots: slots.has_destination),
    ((Sense.INTERACT,), Action.INTERACT, _handles_a_thing),
    ((Sense.ATTACK,), Action.INTERACT, lambda slots: _handles_a_thing(slots) and not slots.aims_at_foe),
)
_ALONE = (
    (Sense.PASS, Action.PASS),
    (Sense.CONCENTRATE, Action.CONCENTRATE),
    (Sense.MODE, Action.DEFEND),
    (Sense.DEFEND, Action.DEFEND),
    (Sense.ATTACK, Action.ATTACK),
    (Sense.DEED, Action.CHECK),
    (Sense.CAST, Action.USE),
    *((sense, Action.MOVE) for sense in GOING),
)
_ALONE_IN_BRIEF = (
    (Sense.HEAL, Action.USE),
    (Sense.SUPPORT, Action.SUPPORT),
    (Sense.GUARD, Action.DEFEND),
    (Sense.CHECK, Action.CHECK),
    (Sense.INTERACT, Action.INTERACT),
    (Sense.EQUIP, Action.EQUIP),
    (Sense.USE, Action.USE),
)


def _verb_with_object(slots: Slots, brief: bool) -> Head | None:
    for term in slots.terms:
        for senses, action, has_object in _WITH_OBJECT:
            if term.has(*senses) and has_object(slots.without(term)) and (head := _headed(action, term, slots, brief)):
                return head
    return None


def _verb_alone(slots: Slots, brief: bool) -> Head | None:
    if brief and (slots.weapons and slots.aims_at_foe) and not slots.has(Sense.MODE, *GOING, Sense.ATTACK):
        return None
    if not brief and slots.has(Sense.SWEEP) and not slots.has(Sense.ATTACK):
        return None
    for table in (_ALONE, _ALONE_IN_BRIEF if brief else ()):
        for term in slots.terms:
            for sense, action in table:
                stray = brief and table is not _ALONE and not _leads(term, slots.terms)
                stray |= action is Action.MOVE and term.has(Sense.ZONE, Sense.MISSILE, Sense.FIXTURE)
                if term.has(sense) and not stray and (head := _headed(action, term, slots, brief)):
                    return head._replace(shaky=action is Action.INTERACT and bool(slots.people))
    return None


def _headed(action: Action, term: Term, slots: Slots, brief: bool) -> Head | None:
    """A noun such as "удар" is a deed only in a summary, or with a verb to carry it."""
    if is_verb(term):
        return Head(action, term, term)
    if term.has(Sense.ZONE, Sense.MISSILE, Sense.FIXTURE, Sense.SHIELD, Sense.WEAPON) or term.senses.get(Sense.UNIT):
        return None
    if term.preposition in (Sense.FROM, Sense.NEAR, Sense.AFTER) or (
        not term.russian and term.has(Sense.BACK, Sense.WIELD) and not term.has(Sense.ATTACK)
    ):
        return None
    light = _verb_among(slots.terms[: slots.terms.index(term)], *_LIGHT_VERBS)
    return Head(action, term, light) if light or brief else None


def _leads(term: Term, terms: list[Term]) -> bool:
    return term.preposition is None and sum(each.unknown for each in terms[: terms.index(term)]) <= 1
