"""Walks the clauses of some segments and gathers them into intents, keeping what it could not place."""

from dataclasses import dataclass, field

from pbp.moves.agents import Agent, Agents, Whose
from pbp.moves.clauses import CONDITIONS, Clause, Link, Sentence, is_verb, sentences_of
from pbp.moves.conditions import Condition, Upon, condition_of, only_narrates
from pbp.moves.context import Context
from pbp.moves.findings import MOST_MOVES, TooManyMovesError
from pbp.moves.heads import Head, head_of, implied_head
from pbp.moves.intents import Intent, is_caption, restates, takes_fragment
from pbp.moves.moods import Force, force_of
from pbp.moves.morphology import Form
from pbp.moves.reading import DoubtKind
from pbp.moves.segments import Segment, Style
from pbp.moves.slots import Slots
from pbp.moves.terms import Term
from pbp.moves.terseness import is_terse, opens_tersely
from pbp.moves.vocabulary import Sense
from pbp.rules.moves import Action

_ALWAYS_BRIEF = (Style.COMMAND, Style.DECLARED, Style.TERSE)
_DETAILS = (
    Sense.TIMES,
    Sense.DUAL,
    Sense.SWEEP,
    Sense.GAP,
    Sense.AGAIN,
    Sense.BACK,
    Sense.SELF,
    Sense.INSTRUMENT,
    Sense.DIFFICULTY,
)
_ECHOING = (Action.ATTACK, Action.USE, Action.CHECK, Action.SUPPORT)


@dataclass
class Loose:
    """A clause that made no move."""

    slots: Slots
    clause: Clause
    segment: Segment
    brief: bool
    headed: bool


@dataclass
class Gathered:
    intents: list[Intent] = field(default_factory=list)
    loose: list[Loose] = field(default_factory=list)
    passed_over: list[Clause] = field(default_factory=list)  # reasons and thoughts
    denied: list[tuple[Action, Slots]] = field(default_factory=list)
    others: list[tuple[Segment, list[Term]]] = field(default_factory=list)  # moves given to other characters
    remarks: list[tuple[DoubtKind, list[Term]]] = field(default_factory=list)
    unfinished_ready: Term | None = None


@dataclass
class _Place:
    """Where the walk stands in a sentence."""

    segment: Segment
    sentence: Sentence
    terse: bool
    condition: Condition | None = None
    musing: bool = False
    recalling: bool = False
    aiming: list[Term] = field(default_factory=list)
    at_hand: list[Term] = field(default_factory=list)


def gather(segments: list[Segment], context: Context) -> Gathered:
    walk = _Walk(context)
    for segment in segments:
        walk.segment(segment)
    return walk.gathered


class _Walk:
    def __init__(self, context: Context) -> None:
        self.gathered = Gathered()
        self._context = context
        self._agents = Agents(context, context.actors[0])

    @property
    def _last(self) -> Intent | None:
        return self.gathered.intents[-1] if self.gathered.intents else None

    def _last_in(self, place: _Place) -> Intent | None:
        return self._last if self._last and self._last.sentence is place.sentence.terms else None

    def segment(self, segment: Segment) -> None:
        self._agents.start_segment(segment.who, story=segment.style is Style.STORY)
        for sentence in sentences_of(segment.terms):
            place = _Place(segment, sentence, segment.style in _ALWAYS_BRIEF or is_terse(sentence.terms))
            told = _told_part(sentence, segment)
            for clause in told:
                self._clause(clause, place)
            self._close(place)
            asked = [term for clause in sentence.clauses[len(told) :] for term in clause.terms]
            if asked and not told and segment.style is Style.DECLARED and opens_tersely(asked):
                self.gathered.remarks.append((DoubtKind.UNEXPLAINED, sentence.terms))

    def _clause(self, clause: Clause, place: _Place) -> None:
        last = self._last_in(place)
        brief = place.terse or (
            place.segment.style is Style.ASIDE and (opens_tersely(clause.terms) or bool(last and last.brief))
        )
        agent = self._agents.of(clause, brief)
        if self._is_aside(clause, place, brief):
            return
        slots = Slots([term for term in clause.terms if term is not agent.term], self._context, agent.who)
        if agent.whose is Whose.THEIRS or agent.who not in self._context.actors:
            self._not_mine(clause, place, agent, brief)
            return
        if (ready := slots.first(Sense.READY)) and not clause.has(Sense.NOT) and agent.whose is Whose.MINE:
            self.gathered.unfinished_ready = ready
        head = head_of(slots, brief)
        if head and head.action is Action.MOVE and agent.thing and not brief:
            # It is the arrow that goes, not the archer.
            head = head._replace(action=Action.ATTACK, shaky=not slots.weapons) if slots.aims_at_foe else None
        if head:
            self._headed(head, slots, clause, place, agent, brief)
        elif not self._fragment(slots, clause, place, agent, brief):
            self._verbless(slots, clause, place, agent, brief)
        if not clause.has(Sense.NOT, Sense.STOW) and agent.whose is Whose.MINE:
            place.at_hand = slots.weapons or place.at_hand

    def _is_aside(self, clause: Clause, place: _Place, brief: bool) -> bool:
        """Takes in conditions, reasons, thoughts and memories, none of which is a move itself."""
        last = self._last_in(place)
        place.recalling |= clause.has(Sense.PAST) and not brief
        place.musing = (place.musing and clause.link not in (Link.AND, Link.THEN)) or (
            clause.has(Sense.THINK) and not brief
        )
        if clause.link is Link.ELSE:
            place.condition = condition_of(Clause(Link.ELSE, clause.opener))
            return not clause.terms
        if clause.link in CONDITIONS:
            self._close(place)
            place.condition = None if only_narrates(clause) and not brief else condition_of(clause)
            return True
        if clause.link is Link.UNTIL and last:
            last.until_down = clause.has(Sense.DOWN, Sense.POINTS) or not clause.terms
            last.shaky |= not last.until_down
        if place.musing or clause.link is Link.BECAUSE:
            self.gathered.passed_over.append(clause)
        return place.recalling or place.musing or clause.link in (Link.BECAUSE, Link.UNTIL)

    def _close(self, place: _Place) -> None:
        """A condition that no move followed belongs to the move before it."""
        condition, place.condition = place.condition, None
        if condition is None or condition.used:
            return
        last = self._last
        if last and last.condition is None and (self._last_in(place) or last.readied):
            last.condition = condition
        elif last and place.terse and condition.upon in (Upon.DOWN, Upon.OTHERWISE, Upon.TRIGGER):
            self.gathered.remarks.append((DoubtKind.CONDITION, place.sentence.terms))

    def _not_mine(self, clause: Clause, place: _Place, agent: Agent, brief: bool) -> None:
        slots = Slots(clause.terms, self._context, self._context.actors[0])
        by_friend = agent.whose is not Whose.THEIRS or agent.term in slots.friends
        if brief and by_friend and head_of(slots, brief):
            self.gathered.others.append((place.segment, place.sentence.terms))

    def _headed(self, head: Head, slots: Slots, clause: Clause, place: _Place, agent: Agent, brief: bool) -> None:
        last = self._last_in(place)
        force = force_of(clause, head, brief=brief, conditioned=place.condition is not None, chained=last is not None)
        if force is Force.DENIED:
            self.gathered.denied.append((head.action, slots))
        if force in (Force.DENIED, Force.VOID):
            return
        if agent.whose is Whose.PERHAPS:
            force = _force_for_a_stranger(force, head, slots, agent)
        if (
            clause.link is Link.PURPOSE
            and last
            and not (
                head.action in (Action.ATTACK, Action.USE)
                and last.action is not head.action
                and last.action in (Action.MOVE, Action.EQUIP)
            )
        ):
            if head.action is last.action and not last.slots(self._context).aims_at_foe:
                last.terms += slots.terms
            return
        if force is Force.UNTOLD:
            self.gathered.loose.append(Loose(slots, clause, place.segment, brief, headed=True))
        elif force is not Force.VOID:
            intent = self._intent(head.action, head.term, slots, clause, place, brief)
            intent.shaky = head.shaky or force is Force.SHAKY or (place.segment.italic and not brief)
            intent.shaky |= brief and place.segment.style is not Style.DECLARED and _is_lost_in_chatter(slots, place)
            intent.owned = agent.term is not None or clause.has(Sense.ME) or head.term.form is Form.FIRST_PERSON
            self._add(intent)

    def _intent(self, action: Action, head: Term, slots: Slots, clause: Clause, place: _Place, brief: bool) -> Intent:
        terms, place.aiming = [*(place.aiming if action in _ECHOING else ()), *slots.terms], []
        intent = Intent(action, slots.who, head, terms, place.segment, place.sentence.terms, clause.link, brief)
        drawn = self._last.slots(self._context).items[-1:] if self._last and slots.wields_it else []
        intent.at_hand = place.at_hand or drawn
        intent.readied, self.gathered.unfinished_ready = self.gathered.unfinished_ready is not None, None
        if place.condition:
            intent.condition, place.condition.used = place.condition, True
        return intent

    def _add(self, intent: Intent) -> None:
        last = self._last
        if last and intent.link is not Link.OR and restates(last, intent, self._context):
            last.terms += intent.terms
            last.shaky &= intent.shaky or last.action is not intent.action
            last.readied |= intent.readied
            last.owned |= intent.owned
            return
        if last and is_caption(last, intent, self._context):
            intent.readied |= self.gathered.intents.pop().readied
        if len(self.gathered.intents) >= MOST_MOVES:
            raise TooManyMovesError
        self.gathered.intents.append(intent)

    def _fragment(self, slots: Slots, clause: Clause, place: _Place, agent: Agent, brief: bool) -> bool:
        """Joins verbless words to the move that they complete."""
        last = self._last if brief or slots.has(Sense.AIM) else self._last_in(place)
        if not last or last.who != slots.who or not _is_fragment(slots, clause, agent, brief):
            return False
        if slots.terms[0].has(Sense.NOT):
            if len(slots.terms) == 1 and clause.link is Link.COLON and len(last.terms) == 1:
                self.gathered.intents.pop()
            return True
        fresh = (place.condition and not place.condition.used) or (
            place.segment.listed and last.segment is not place.segment
        )
        if not fresh and takes_fragment(last, slots, clause.link):
            last.terms += slots.terms
            return True
        moving = slots.cells or slots.distance or slots.has(Sense.TO, Sense.FROM)
        earlier = next((each for each in reversed(self.gathered.intents) if each.action in _ECHOING), None)
        if moving or not earlier or not (slots.people or slots.pronouns or slots.zones or slots.has(Sense.AGAIN)):
            return False
        if slots.weapons and earlier.action is not Action.ATTACK:
            return False
        echo = self._intent(earlier.action, slots.terms[0], slots, clause, place, brief)
        echo.echoes, echo.shaky = (
            earlier,
            earlier is not last
            or (clause.link in (Link.COMMA, Link.START) and not echo.condition and not slots.has(Sense.AGAIN)),
        )
        self.gathered.intents.append(echo)
        if len(self.gathered.intents) > MOST_MOVES:
            raise TooManyMovesError
        return True

    def _verbless(self, slots: Slots, clause: Clause, place: _Place, agent: Agent, brief: bool) -> None:
        head = implied_head(slots, brief)
        if head is None and brief and slots.has(Sense.SWEEP):
            head = Head(Action.ATTACK, slots.terms[0], None)
        elif head is None and brief and slots.weapons and (self.gathered.unfinished_ready or len(slots.terms) == 1):
            head = Head(Action.ATTACK, slots.terms[0], None) if not clause.has(Sense.STOW, Sense.NOT) else None
        if head and not (clause.has(Sense.NOT) and head.verb is None):
            self._headed(head, slots, clause, place, agent, brief)
            return
        if slots.has(Sense.AIM, Sense.SWEEP) or (
            brief and slots.foes and all(not term.unknown for term in slots.terms)
        ):
            place.aiming += slots.terms
        if agent.whose is Whose.MINE or slots.foes:
            self.gathered.loose.append(Loose(slots, clause, place.segment, brief, headed=False))


def _told_part(sentence: Sentence, segment: Segment) -> list[Clause]:
    """A question is no move, but a move may end in one: "Проверка Магии — что это за знаки?"."""
    clauses = sentence.clauses
    if not sentence.question:
        thought = len(clauses) > 1 and clauses[-1].link in (Link.COMMA, Link.COLON) and _tags_a_thought(clauses[-1])
        return [] if thought and segment.style is Style.STORY else clauses
    if clauses[0].link is not Link.START or not opens_tersely(clauses[0].terms):
        return []
    asking = (
        at
        for at, clause in enumerate(clauses)
        if any(term.has(Sense.QUESTION) for term in (*clause.opener, *clause.terms[:2]))
    )
    return (
        clauses[: next(asking, 1 if segment.style is Style.DECLARED and len(clauses) > 1 else 0)]
        if segment.style is not Style.STORY
        else []
    )


def _is_lost_in_chatter(slots: Slots, place: _Place) -> bool:
    """An action word with nothing of the scene about it, in a sentence that is mostly about something else."""
    anchored = any(
        term.mention or term.has(Sense.CELL, Sense.UNIT, Sense.FIXTURE, Sense.SKILL) for term in place.sentence.terms
    )
    return not anchored and sum(term.unknown for term in slots.terms) > 1


def _tags_a_thought(clause: Clause) -> bool:
    return len(clause.terms) <= 3 and any(
        term.has(Sense.THINK) and term.form is not Form.GERUND for term in clause.terms
    )


def _force_for_a_stranger(force: Force, head: Head, slots: Slots, agent: Agent) -> Force:
    """With the character's own gear in hand, "the mercenary" is the character."""
    own_gear = any(set(term.candidates) & {*slots.member.items, *slots.member.abilities} for term in slots.terms)
    pronoun = agent.term is None or agent.term.has(Sense.HE, Sense.SHE)
    if own_gear and not slots.friends:
        return force
    if agent.after_friend:
        return Force.UNTOLD
    if slots.foes or slots.cells:
        return force if pronoun and head.action is Action.ATTACK else Force.SHAKY if force is Force.FIRM else force
    if pronoun and not slots.friends and not any(term.mention for term in slots.terms):
        return Force.SHAKY if force is Force.FIRM and head.action is not Action.ATTACK else Force.UNTOLD
    return Force.VOID


def _is_fragment(slots: Slots, clause: Clause, agent: Agent, brief: bool) -> bool:
    terms = slots.terms
    if not terms or clause.link is Link.PURPOSE or slots.has(Sense.IDLE, Sense.STOW, Sense.WANT, Sense.STAT, Sense.BE):
        return False
    if len(terms) == 1 and terms[0].has(Sense.NOT):
        return True
    detail = slots.people or slots.zones or slots.items or slots.cells or slots.distance or slots.has(*_DETAILS)
    detail = detail or (
        brief and (slots.pronouns or slots.skills or slots.value(Sense.ROUND) or slots.has(Sense.POINTS))
    )
    if not detail or (agent.term in clause.terms and not brief):
        return False
    unknown = [term for term in terms if term.unknown]
    verbs = [term for term in unknown if is_verb(term) and (term.russian or term.form in (Form.PRESENT, Form.PAST))]
    return not verbs and len(unknown) <= 2
