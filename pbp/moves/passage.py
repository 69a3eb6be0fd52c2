"""Free text to moves: sequences, repeats, fallbacks, readied actions and standing orders."""

from msgspec.structs import replace

from pbp.moves.clauses import Link
from pbp.moves.conditions import Condition, Upon
from pbp.moves.findings import UNDECIDED, Findings, Found
from pbp.moves.gathering import gather
from pbp.moves.intents import Intent
from pbp.moves.leftovers import account_for_leftovers, unused_terms
from pbp.moves.legality import is_complete, vet_move
from pbp.moves.morphology import Form
from pbp.moves.reading import DoubtKind
from pbp.moves.referents import Referents
from pbp.moves.roles import Roles, strange_nouns
from pbp.moves.segments import Label, Segment
from pbp.moves.slots import Slots
from pbp.moves.strict import Command, MisfitError
from pbp.moves.terms import Lexicon, span_of
from pbp.moves.vocabulary import Sense
from pbp.rules.moves import Action, DefenceOrder, Move, Standing, Trigger

_STANCES = (Action.DEFEND, Action.COVER)
_PASSING_DEEDS = ("notice", "lore")


def read_passage(segments: list[Segment], post: list[Segment], lexicon: Lexicon, text: str) -> Findings:
    """Reads `segments`; pronouns may reach back into the rest of the `post`."""
    findings = Findings(text)
    gathered = gather(segments, lexicon.context)
    passage = _Passage(lexicon, Referents(post, lexicon.context, findings), findings)
    passage.read(gathered.intents)
    account_for_leftovers(gathered, segments, lexicon.context, findings)
    return findings


class _Passage:
    def __init__(self, lexicon: Lexicon, referents: Referents, findings: Findings) -> None:
        self._lexicon = lexicon
        self._context = lexicon.context
        self._referents = referents
        self._findings = findings
        self._made: dict[Intent, Move] = {}
        self._last_target: str | None = None

    def read(self, intents: list[Intent]) -> None:
        intents = [intent for intent in intents if intent.brief or self._is_more_than_story(intent, intents)]
        for index, intent in enumerate(intents):
            if taught := intent.slots(self._context).value(Sense.COMMAND):
                self._taught(intent, taught)
            else:
                self._intent(intent, intents[index + 1 :])

    def _is_more_than_story(self, intent: Intent, intents: list[Intent]) -> bool:
        """Characters look about, flinch and step back in any story; such words are a move only if nothing else is."""
        slots = intent.slots(self._context)
        rivals = [other for other in intents if other.action in (Action.ATTACK, Action.USE) and other is not intent]
        match intent.action:
            case Action.MOVE:
                return slots.has_destination or (slots.has(Sense.APPROACH) and bool(rivals) and not slots.has(Sense.TO))
            case Action.ATTACK:
                keep = self._is_a_blow(intent, slots)
            case Action.CHECK if not slots.skills:
                meant = slots.people or slots.value(Sense.DEED) not in _PASSING_DEEDS
                keep = not rivals and bool(meant or any(term.has(Sense.TRY) for term in intent.sentence))
            case Action.PASS:
                keep = len(intent.head.tokens) > 1 or slots.has(Sense.ROUND, Sense.COMMAND)
            case Action.CONCENTRATE:
                keep = not rivals and not slots.foes
            case Action.DEFEND:
                keep = not rivals or intent.head.form is not Form.PAST
                intent.shaky |= bool(rivals)
            case Action.INTERACT | Action.EQUIP:
                intent.shaky |= len(intents) > 1 and not intent.head.has(Sense.EQUIP) and bool(rivals)
                intent.shaky |= intent.head.has(Sense.ATTACK) or (
                    intent.action is Action.EQUIP and intent.head.has(Sense.INTERACT)
                )
                keep = True
            case _:
                keep = True
        if not keep:
            self._findings.doubt(DoubtKind.UNEXPLAINED, intent.terms)
        return keep

    def _is_a_blow(self, intent: Intent, slots: Slots) -> bool:
        if slots.foes or intent.condition or intent.echoes:
            return True
        if slots.has(Sense.SELF) or (slots.friends and not slots.weapons):
            return False
        if slots.weapons or intent.at_hand or slots.has(Sense.FOE, Sense.ANYONE):
            return True
        antecedents = self._referents.antecedents(intent.head, self._context.foes_of(intent.who))
        return bool(antecedents or (intent.owned and intent.head.form is not Form.PAST)) and (
            bool(slots.pronouns) or not strange_nouns(intent)
        )

    def _taught(self, intent: Intent, lines: str) -> None:
        for line in lines.split(";"):
            try:
                move = Command(line, self._lexicon.names, self._context).whole_move()
            except MisfitError:
                self._findings.block(DoubtKind.UNKNOWN_COMMAND, line)
            else:
                self._keep(intent, move, firm=True)

    def _intent(self, intent: Intent, later: list[Intent]) -> None:
        findings, slots = self._findings, intent.slots(self._context)
        if self._tactic(intent, slots):
            return
        troubles = len(findings.doubts) + len(findings.obstacles)
        echoed = self._made.get(intent.echoes) if intent.echoes else None
        move = Roles(intent, self._context, self._referents, findings).move(echoed)
        if move.do is Action.MOVE and not is_complete(move):
            if not (destined := self._with_destination(intent, slots, later)):
                return
            move = destined
        self._made[intent] = move
        if unused := unused_terms(intent, slots, move):
            findings.doubt(DoubtKind.UNEXPLAINED, unused)
        if intent.shaky or slots.has(Sense.HEDGE):
            findings.doubt(DoubtKind.GUESSED, intent.terms)
        focus = move.target or move.toward
        whole = self._under_condition(move, intent)
        if focus and focus not in (UNDECIDED, intent.who):
            self._referents.in_focus = focus
            self._last_target = move.target if move.target and not whole.if_down else self._last_target
        if intent.link is Link.OR and not intent.condition and findings.moves:
            self._offer_either(intent, whole)
        elif _is_standing(intent):
            self._stand(intent, move)
        else:
            for _ in range(_times(intent, slots, later)):
                self._keep(intent, whole, firm=troubles == len(findings.doubts) + len(findings.obstacles))

    def _keep(self, intent: Intent, move: Move, firm: bool) -> None:
        terms = [*intent.terms, *(intent.condition.terms if intent.condition else ())]
        words = self._findings.words(terms)
        if not is_complete(move):
            self._findings.block(DoubtKind.NO_TARGET if move.do is Action.ATTACK else DoubtKind.INCOMPLETE, words)
        vet_move(move, intent.who, words, self._context, self._findings)
        self._findings.add(Found(intent.who, move, span_of(terms), firm))

    def _with_destination(self, intent: Intent, slots: Slots, later: list[Intent]) -> Move | None:
        """As in "подбегаю и бью гуля"."""
        findings = self._findings
        elsewhere = slots.has(Sense.TO, Sense.FIXTURE, Sense.RETREAT, Sense.BACK) or strange_nouns(intent)
        aimed = later[0].slots(self._context).people if later else []
        if aimed and not elsewhere:
            if not slots.has(Sense.APPROACH) or not intent.brief:
                findings.doubt(DoubtKind.GUESSED, intent.terms)
            return Move(Action.MOVE, toward=self._referents.named(aimed[0], self._context.foes_of(intent.who)))
        if slots.has(Sense.RETREAT, Sense.BACK) and not slots.has(Sense.TO) and self._referents.in_focus:
            findings.doubt(DoubtKind.GUESSED, intent.terms)
            return Move(Action.MOVE, away_from=self._referents.in_focus)
        (findings.doubt if later or findings.moves or not intent.brief else findings.block)(
            DoubtKind.NO_DESTINATION, intent.terms
        )
        return None

    def _under_condition(self, move: Move, intent: Intent) -> Move:
        condition = intent.condition
        upon = condition.upon if condition else None
        if condition and upon in (Upon.DOWN, Upon.OTHERWISE):
            return replace(move, if_down=self._fallen(condition, intent))
        if move.do not in _STANCES and (upon is Upon.TRIGGER or intent.readied):
            return self._readied(move, intent)
        if condition and upon is Upon.OWN_DEED:
            self._findings.doubt(DoubtKind.CONDITION, condition.terms)
        return move

    def _fallen(self, condition: Condition, intent: Intent) -> str | None:
        if named := Slots(condition.terms, self._context, intent.who).people:
            return self._referents.named(named[0], self._context.foes_of(intent.who))
        after_alive = any(each.condition and each.condition.upon is Upon.ALIVE for each in self._made)
        if not self._last_target or (condition.upon is Upon.OTHERWISE and not after_alive):
            self._findings.doubt(DoubtKind.CONDITION, condition.terms)
        return self._last_target

    def _readied(self, move: Move, intent: Intent) -> Move:
        condition = intent.condition
        if condition is None:
            return Move(Action.READY, then=move)
        narrated = (
            condition.clause.link is Link.WHEN
            and not intent.brief
            and not any(term.has(Sense.WILL) for term in intent.terms)
        )
        # With no word of readying, no verb of its own, or nobody to watch, it may be some other kind of "if".
        vague = not intent.readied and (
            intent.echoes or condition.clause.has(Sense.DOWN) or not _watches_someone(condition)
        )
        if narrated or vague or any(found.move.do is Action.READY for found in self._findings.moves):
            self._findings.doubt(DoubtKind.GUESSED, intent.sentence)
        watched, trigger = Slots(condition.terms, self._context, intent.who), condition.trigger
        ally = watched.friends[0].candidates[0] if watched.friends else None
        if trigger is None or (ally and trigger is not Trigger.ATTACKS):
            return Move(Action.READY, when=self._findings.words(condition.terms), then=move)
        named = [term.candidates[0] for term in watched.foes if len(term.candidates) == 1]
        enemy = named[0] if named else move.target if move.target in self._context.foes_of(intent.who) else None
        return Move(Action.READY, when=trigger.value, enemy=enemy, ally=ally, then=move)

    def _offer_either(self, intent: Intent, move: Move) -> None:
        *before, rival = (found.move for found in self._findings.moves)
        self._findings.options = [(*before, rival), (*before, move)]
        self._findings.block(DoubtKind.UNDECIDED, intent.sentence)

    def _tactic(self, intent: Intent, slots: Slots) -> bool:
        tactic = slots.value(Sense.TACTIC)
        if not (tactic and _is_standing(intent) and intent.action is Action.ATTACK):
            return False
        self._findings.order(intent.who, Standing(tactic=tactic))
        return True

    def _stand(self, intent: Intent, move: Move) -> None:
        vet_move(move, intent.who, self._findings.words(intent.terms), self._context, self._findings)
        if move.mode and not intent.condition:
            order = Standing(defence=(DefenceOrder(move.mode),), keep_ap=move.keep_ap)
        elif move.zones:
            order = Standing(cover=move.zones)
        else:
            order = Standing(turn=(*(self._findings.standing.get(intent.who, Standing()).turn or ()), move))
        self._findings.order(intent.who, order)


def _watches_someone(condition: Condition) -> bool:
    someone = (Sense.HE, Sense.SHE, Sense.IT, Sense.ANYONE, Sense.FOE, Sense.TRIGGER)
    return any(term.mention or term.has(*someone) for term in condition.terms)


def _is_standing(intent: Intent) -> bool:
    return intent.segment.label is Label.STANDING or (
        intent.condition is not None and intent.condition.upon is Upon.ABSENT
    )


def _times(intent: Intent, slots: Slots, later: list[Intent]) -> int:
    """In "дважды: в голову и по ногам" the second blow is spelt out, and so is not repeated too."""
    if intent.action not in (Action.ATTACK, Action.USE, Action.CHECK):
        return 1
    spelt_out = [each for each in later if each.echoes and each.sentence is intent.sentence and not each.condition]
    spelt_out = [
        each
        for each in spelt_out
        if each.link is not Link.THEN and not any(term.has(Sense.TIMES, Sense.AGAIN) for term in each.terms)
    ]
    return max(int(float(slots.value(Sense.TIMES) or 1)) - len(spelt_out), 1)
