"""Whether a clause does a thing, or only denies, wishes, recalls or urges it."""

from enum import Enum, auto

from pbp.moves.clauses import Clause, Link, is_verb
from pbp.moves.heads import Head
from pbp.moves.morphology import Form
from pbp.moves.terms import Term
from pbp.moves.vocabulary import Sense

_HELPERS = (
    *(Sense.TRY, Sense.WANT, Sense.WILL, Sense.DO, Sense.FILLER, Sense.DETERMINER, Sense.TO, Sense.BE, Sense.HIM),
    *(Sense.HER, Sense.FEASIBLE, Sense.ME, Sense.WOULD, Sense.USE, Sense.CAST, Sense.READY, Sense.AGAIN, Sense.OWN),
)
_SETTLED = (Form.FIRST_PERSON, Form.PRESENT, Form.PAST)


class Force(Enum):
    FIRM = auto()
    SHAKY = auto()
    UNTOLD = auto()  # not taken as a move, though it may be one
    DENIED = auto()
    VOID = auto()


def force_of(clause: Clause, head: Head, *, brief: bool, conditioned: bool, chained: bool) -> Force:
    """`chained`: an earlier clause of the sentence was a move, and this one may share its "I" or "will"."""
    if _is_denied(clause.terms, head):
        return Force.DENIED
    if clause.has(Sense.PAST, Sense.YOU):
        return Force.UNTOLD if brief and clause.has(Sense.PAST) else Force.VOID
    before = clause.terms[: clause.terms.index(head.verb or head.term)]
    if clause.has(Sense.WOULD):
        return Force.SHAKY if brief and not conditioned and _has(before, Sense.ME, Sense.WANT) else Force.VOID
    if _has(before, Sense.HAD) and head.verb and head.verb.form is Form.PAST:
        return Force.VOID
    if brief:
        return _in_summary(head)
    return _in_story(clause, head, before, conditioned, chained)


def _has(terms: list[Term], *senses: Sense) -> bool:
    return any(term.has(*senses) for term in terms)


def _is_denied(terms: list[Term], head: Head) -> bool:
    """The denial must reach the head: "не глядя бьёт" and "бью не гуля, а стража" deny something else."""
    for place in {terms.index(head.term), terms.index(head.verb or head.term)}:
        infinitive = terms[place].form is Form.PLAIN and (terms[place].russian or _has(terms[:place], Sense.TO))
        for term in reversed(terms[:place]):
            if term.has(Sense.NOT):
                return True
            if not term.has(*_HELPERS) and not infinitive:
                break
    rest = terms[terms.index(head.term) + 1 :]
    denial = next((at for at, term in enumerate(rest) if term.has(Sense.NOT)), None)
    return denial is not None and all(term.has(*_HELPERS, Sense.WIELD) for term in rest[denial + 1 : denial + 2])


def _in_summary(head: Head) -> Force:
    verb = head.verb
    if verb is None or not verb.russian or not (verb.tokens[0].grammar.verb or verb.tokens[0].grammar.adjective):
        return Force.FIRM
    if verb.form is Form.OF_OTHERS:
        return Force.UNTOLD
    return Force.SHAKY if verb.form is Form.HABIT else Force.FIRM


def _in_story(clause: Clause, head: Head, before: list[Term], conditioned: bool, chained: bool) -> Force:
    if head.verb is None:
        return Force.UNTOLD
    form = head.verb.form
    if form is Form.PAST and not head.verb.russian and _has(before[-2:], Sense.BE):
        return Force.VOID
    if form in _SETTLED:
        return Force.FIRM
    if form is Form.FUTURE:
        return Force.FIRM if conditioned else Force.UNTOLD
    if form is Form.GERUND:
        if head.verb.russian:
            return Force.SHAKY
        return Force.FIRM if clause.link is not Link.START or _has(before, Sense.BE, Sense.TRY) else Force.SHAKY
    if form is Form.PLAIN:
        return _plain(clause, head.verb, before, conditioned, chained)
    return Force.UNTOLD if form is Form.HABIT else Force.VOID


def _plain(clause: Clause, verb: Term, before: list[Term], conditioned: bool, chained: bool) -> Force:
    if _has(before, Sense.WANT):
        return Force.UNTOLD
    if _has(before, Sense.TRY, Sense.WILL, Sense.READY) or (_has(before, Sense.ME) and not verb.russian):
        return Force.FIRM
    if clause.link is Link.PURPOSE:
        return Force.FIRM if clause.has(Sense.SWEEP) else Force.SHAKY
    if verb.russian:
        moving = any(term.has(Sense.MOVE, Sense.APPROACH) and is_verb(term) for term in before)
        return Force.SHAKY if moving or chained else Force.UNTOLD
    # "hit", "cut", "put" and "cast" are their own past.
    told = bool(before) and (before[-1].mention is not None or before[-1].has(Sense.HE, Sense.SHE))
    return Force.FIRM if told or chained or conditioned or clause.link in (Link.AND, Link.THEN) else Force.SHAKY
