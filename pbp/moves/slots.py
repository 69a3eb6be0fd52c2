"""The people, things and places that some terms name, as seen by one character."""

from collections.abc import Iterator
from functools import cached_property

from pbp.moves.context import Context
from pbp.moves.mentions import Kind
from pbp.moves.morphology import Form
from pbp.moves.terms import Term
from pbp.moves.terseness import GOING
from pbp.moves.tokens import tokenize
from pbp.moves.vocabulary import Sense, Senses, vocabulary
from pbp.rules.moves import Action

_BYSTANDING = (Sense.FROM, Sense.NEAR, Sense.AFTER)
_OWN_BODY = ("руке", "руках", "ногах", "плече", "груди", "зубах", "голове", "головой", "спиной", "сердцем")
_INSTRUMENTAL = ("ой", "ами", "ями", "ом", "ем")
_HOLDING = ("hand", "hands", "shoulder", "feet", "teeth")


def senses_in(name: str) -> Senses:
    return {sense: value for token in tokenize(name) for sense, value in vocabulary().senses_of(token).items()}


class Slots:
    def __init__(self, terms: list[Term], context: Context, who: str) -> None:
        self.terms = terms
        self.context = context
        self.who = who
        self.member = context.member(who)

    def without(self, term: Term) -> "Slots":
        return Slots([each for each in self.terms if each is not term], self.context, self.who)

    def allows(self, action: Action) -> bool:
        return action in self.context.repertoire.actions

    def has(self, *senses: Sense) -> bool:
        return self.first(*senses) is not None

    def first(self, *senses: Sense) -> Term | None:
        return next((term for term in self.terms if term.has(*senses)), None)

    def value(self, sense: Sense) -> str | None:
        return next((value for term in self.terms if (value := term.senses.get(sense))), None)

    @cached_property
    def people(self) -> list[Term]:
        return [term for term in self.terms if term.names(Kind.PERSON) and term.candidates != (self.who,)]

    @cached_property
    def foes(self) -> list[Term]:
        """Those who may be a target: not the one that is run from, or stood behind."""
        foes = self.context.foes_of(self.who)
        people = [term for term in self.people if term.preposition not in _BYSTANDING]
        return [term for term in people if not term.candidates or any(name in foes for name in term.candidates)]

    @cached_property
    def friends(self) -> list[Term]:
        foes = self.context.foes_of(self.who)
        return [term for term in self.people if term.candidates and not any(name in foes for name in term.candidates)]

    @cached_property
    def pronouns(self) -> list[Term]:
        """And other words that stand for a name: "врага", "the nearest"."""
        return [term for term, following in self._with_following() if _stands_for_someone(term, following)]

    @property
    def aims_at_foe(self) -> bool:
        return bool(self.foes) or any(term.preposition not in _BYSTANDING for term in self.pronouns)

    @cached_property
    def items(self) -> list[Term]:
        return [term for term in self.terms if term.names(Kind.ITEM) or term.has(Sense.WEAPON, Sense.SHIELD)]

    @cached_property
    def weapons(self) -> list[Term]:
        theirs = [following for term, following in self._with_following() if term in self.people and _owns(term)]
        return [term for term in self.items if not _is_shield(term) and term not in theirs]

    @property
    def wields_it(self) -> bool:
        """A pronoun stands for the weapon: "атакую им", "shoot her with it", "метнуть его в колдуна"."""
        pronouns = [term for term in self.terms if term.has(Sense.HIM, Sense.HER)]
        thrown = any(term.preposition is Sense.AT for term in self.foes) and not self.zones
        held = any(
            term.preposition is Sense.WITH or (thrown and term.preposition is None)
            for term in pronouns
            if term in self.pronouns
        )
        return held or self.has(Sense.INSTRUMENT)

    @cached_property
    def abilities(self) -> list[Term]:
        named = [term for term in self.terms if term.names(Kind.ABILITY)]
        return [
            term
            for term in named
            if (term.mention and not term.mention.partial) or set(term.candidates) & set(self.member.abilities)
        ]

    @cached_property
    def cures(self) -> list[str]:
        return [ability for ability in self.member.abilities if Sense.HEAL in senses_in(ability)]

    @cached_property
    def skills(self) -> list[Term]:
        named = [term for term in self.terms if term.has(Sense.SKILL) or term.names(Kind.SKILL)]
        return [term for term in named if not term.has(Sense.MODE) or self.has(Sense.CHECK)]

    @cached_property
    def zones(self) -> list[str]:
        pairs = zip([None, *self.terms], self.terms, strict=False)
        return list(dict.fromkeys(term.senses[Sense.ZONE] for before, term in pairs if _is_aimed_at(term, before)))

    @cached_property
    def cells(self) -> list[str]:
        reached = [term for term in self.terms if term.preposition not in (Sense.FROM, Sense.WITH)]
        return [term.senses[Sense.CELL] for term in reached if term.has(Sense.CELL)]

    @cached_property
    def distance(self) -> float | None:
        if counted := self.value(Sense.UNIT):
            return abs(float(counted))
        for before, term in zip(self.terms, self.terms[1:], strict=False):
            single = before.text == "на" or (before.text == "a" and not term.has(Sense.MOVE))
            if term.has(Sense.UNIT) and single and not self.cells:
                return 1
        return None

    @cached_property
    def landmarks(self) -> list[Term]:
        """Those whom a move is made towards or away from."""
        direct = self.has(Sense.APPROACH, Sense.RETREAT)
        named = [term for term in self.people if term.preposition or direct]
        return named or [
            term for term in self.pronouns if term.preposition in (Sense.TO, Sense.FROM, Sense.AT) or direct
        ]

    @property
    def has_destination(self) -> bool:
        towards = [term for term in self.landmarks if term.preposition in (Sense.TO, Sense.FROM) or self.has(*GOING)]
        return bool(self.cells or self.distance or towards)

    def _with_following(self) -> Iterator[tuple[Term, Term | None]]:
        return zip(self.terms, [*self.terms[1:], None], strict=False)


def _owns(person: Term) -> bool:
    return person.tokens[-1].possessive


def _is_shield(term: Term) -> bool:
    return term.has(Sense.SHIELD) or any(Sense.SHIELD in senses_in(name) for name in term.candidates)


def _stands_for_someone(term: Term, following: Term | None) -> bool:
    if term.has(Sense.ANYONE):
        return True
    if term.has(Sense.FOE):
        return term.text != "one" or term.determined
    if not term.has(Sense.HIM, Sense.HER, Sense.THEM):
        return False
    if term.russian or following is None or term.text in ("him", "it", "them"):
        return True
    # "her" and "his" may only say whose sword it is.
    thing = (
        following.unknown
        or following.mention
        or following.has(Sense.WEAPON, Sense.MISSILE, Sense.SHIELD, Sense.ATTACK, Sense.FIXTURE, Sense.OWN)
    )
    return not thing and not (following.has(Sense.ZONE) and not _is_aimed_at(following, term))


def _is_aimed_at(term: Term, before: Term | None) -> bool:
    """A part of the body that is struck, and not the striker's own."""
    if not term.has(Sense.ZONE) or term.preposition in (Sense.FROM, Sense.WITH):
        return False
    if term.russian:
        return term.text not in _OWN_BODY and not (term.preposition is None and term.text.endswith(_INSTRUMENTAL))
    if before and before.has(Sense.OWN) and term.text in _HOLDING:
        return False
    verb = before is not None and (before.has(Sense.HE, Sense.SHE, Sense.ME) or term.form in (Form.PAST, Form.GERUND))
    return not verb or term.has(Sense.ATTACK)
