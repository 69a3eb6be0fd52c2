"""An intent is one move in the making: its head and every term that belongs to it."""

from dataclasses import dataclass, field

from pbp.moves.clauses import Link
from pbp.moves.conditions import Condition
from pbp.moves.context import Context
from pbp.moves.segments import Segment
from pbp.moves.slots import Slots
from pbp.moves.terms import Term
from pbp.moves.vocabulary import Sense
from pbp.rules.moves import Action


@dataclass(eq=False)
class Intent:
    action: Action
    who: str
    head: Term
    terms: list[Term]
    segment: Segment
    sentence: list[Term]
    link: Link
    brief: bool
    shaky: bool = False
    owned: bool = False  # its clause names the doer
    readied: bool = False
    until_down: bool = False
    condition: Condition | None = None
    echoes: "Intent | None" = None  # the move whose verb this one leaves unsaid
    at_hand: list[Term] = field(default_factory=list)  # weapons named just before

    def slots(self, context: Context) -> Slots:
        return Slots(self.terms, context, self.who)


def takes_fragment(intent: Intent, fragment: Slots, link: Link) -> bool:
    """Whether verbless words fill gaps in a move ("Атака: гуль, по ногам") rather than start another."""
    own = intent.slots(fragment.context)
    if link in (Link.THEN, Link.OR) and not _is_bare(own):
        return False
    match intent.action:
        case Action.ATTACK:
            sweeps = own.has(Sense.SWEEP) or fragment.has(Sense.SWEEP)
            crowded = own.foes and fragment.foes and not (sweeps or _same_people(own, fragment))
            moving = fragment.cells or fragment.distance or fragment.has(Sense.TO, Sense.FROM)
            rezoned = own.zones and fragment.zones and own.zones != fragment.zones
            return not (crowded or rezoned or fragment.has(Sense.AGAIN) or (moving and not _is_bare(own)))
        case Action.MOVE:
            clash = (
                (own.cells and fragment.cells)
                or (own.landmarks and fragment.people)
                or (own.distance and fragment.distance)
            )
            return not (clash or fragment.weapons or fragment.zones)
        case Action.USE | Action.CHECK | Action.SUPPORT:
            return not (
                fragment.cells
                or fragment.distance
                or fragment.weapons
                or fragment.has(Sense.AGAIN, Sense.TO, Sense.FROM)
            )
        case Action.EQUIP:
            return not (fragment.people or fragment.cells or fragment.distance)
    return not (fragment.cells or fragment.distance or fragment.foes)


def restates(earlier: Intent, later: Intent, context: Context) -> bool:
    """Whether two heads tell of one move: "замахнулся и ударил", "Защита: блок", "уболтать, бросок Общения"."""
    if earlier.who != later.who or (later.condition and later.condition is not earlier.condition):
        return False
    first, second = earlier.slots(context), later.slots(context)
    together = earlier.sentence is later.sentence
    if earlier.action is not later.action:
        return together and _explains(earlier, later, second)
    if second.has(Sense.AGAIN) and not _is_bare(first):
        return False
    match later.action:
        case Action.ATTACK:
            return _same_blow(first, second, later)
        case Action.MOVE:
            return (
                later.link is not Link.THEN
                and takes_fragment(earlier, second, Link.COMMA)
                and (together or not first.has_destination)
            )
        case Action.USE:
            same = (
                not (first.abilities and second.abilities)
                or first.abilities[0].candidates == second.abilities[0].candidates
            )
            return same and later.link is not Link.THEN and not (first.abilities and second.abilities and later.brief)
        case Action.CHECK:
            return not (first.skills and second.skills) and later.link is not Link.THEN
        case Action.DEFEND:
            return len({first.value(Sense.MODE), second.value(Sense.MODE)} - {None}) < 2
        case Action.EQUIP | Action.SUPPORT:
            return _is_bare(first) or _is_bare(second)
        case Action.INTERACT:
            return not (first.has(Sense.FIXTURE) and second.has(Sense.FIXTURE) and later.brief)
    return not second.has(Sense.COMMAND) and not first.has(Sense.COMMAND)


def is_caption(earlier: Intent, later: Intent, context: Context) -> bool:
    """As "Атака" in "Атака: Огненная стрела по гулю"."""
    bare = len(earlier.terms) <= 2 and _is_bare(earlier.slots(context)) and earlier.sentence is later.sentence
    return bare and later.link is Link.COLON and earlier.action is not Action.PASS


def _is_bare(slots: Slots) -> bool:
    return not (
        slots.people
        or slots.pronouns
        or slots.items
        or slots.cells
        or slots.distance
        or slots.skills
        or slots.abilities
    )


def _same_people(first: Slots, second: Slots) -> bool:
    return all(any(set(one.candidates) & set(other.candidates) for one in first.foes) for other in second.foes)


def _same_blow(first: Slots, second: Slots, later: Intent) -> bool:
    if _is_bare(first) or (not first.aims_at_foe and later.link is not Link.THEN):
        return True
    if later.link is Link.THEN or (first.zones and second.zones and first.zones != second.zones):
        return False
    if later.brief:
        return not second.aims_at_foe and not later.segment.listed and not (first.weapons and second.weapons)
    return not first.foes or _same_people(first, second) or first.has(Sense.SWEEP) or second.has(Sense.SWEEP)


def _explains(earlier: Intent, later: Intent, second: Slots) -> bool:
    """The later clause says how the earlier move goes, or what it is for."""
    if later.link is Link.THEN:
        return False
    if earlier.action is Action.USE and later.action is Action.ATTACK:
        return not later.brief and not second.weapons
    tasks = (Action.INTERACT, Action.CHECK)
    if earlier.action in (Action.SUPPORT, Action.CONCENTRATE) and later.action in tasks:
        return later.link is not Link.AND
    return earlier.action is Action.CHECK and later.action is Action.INTERACT and later.link is not Link.AND
