"""An intent to a move: which of its terms is the target, the weapon, the destination."""

from msgspec.structs import replace

from pbp.moves.context import Context
from pbp.moves.findings import Findings
from pbp.moves.gear import ability_for, item_to_draw, items_for, weapon_for
from pbp.moves.intents import Intent
from pbp.moves.legality import BLOCK, modes_of
from pbp.moves.mentions import Kind
from pbp.moves.reading import DoubtKind
from pbp.moves.referents import Referents
from pbp.moves.slots import Slots
from pbp.moves.terms import Term
from pbp.moves.vocabulary import Sense
from pbp.names import closest
from pbp.rules.moves import Action, Move

_PARRY = "parry"


def strange_nouns(intent: Intent) -> list[Term]:
    """Words after the verb that could be a name which the scene lacks."""
    after = [term for term in intent.terms if term.unknown and term.tokens[0].start > intent.head.tokens[0].start]
    objects = [term for term in after if term.preposition in (None, Sense.AT, Sense.TO)]
    return [
        term
        for term in objects
        if (
            term.tokens[0].grammar.noun
            if term.russian
            else term.determined
            or term.preposition
            or term.tokens[0].capital
            or (intent.brief and not term.text.endswith("ly"))
        )
    ]


class Roles:
    def __init__(self, intent: Intent, context: Context, referents: Referents, findings: Findings) -> None:
        self._intent = intent
        self._slots = intent.slots(context)
        self._context = context
        self._referents = referents
        self._findings = findings
        self._foes = context.foes_of(intent.who)
        self._others = [member.name for member in context.cast if member.name != intent.who]
        self._friends = [name for name in self._others if name not in self._foes]

    def move(self, echoed: Move | None) -> Move:
        """`echoed` is the earlier move whose verb this one shares."""
        slots = self._slots
        match action := self._intent.action:
            case Action.ATTACK:
                return self._attack(echoed)
            case Action.MOVE:
                return self._movement()
            case Action.DEFEND:
                return self._defence()
            case Action.USE:
                return self._use(echoed)
            case Action.CHECK:
                return self._check(echoed)
            case Action.EQUIP:
                return Move(action, item=item_to_draw(slots, self._findings))
            case Action.COVER:
                return Move(action, zones=tuple(slots.zones)) if slots.allows(action) else Move(Action.DEFEND)
            case Action.CONCENTRATE:
                return Move(action, rounds=_whole(slots.value(Sense.ROUND)))
            case Action.SUPPORT:
                return Move(action, target=self._one_of(slots.friends or slots.pronouns, self._friends))
            case Action.INTERACT:
                return Move(action, note=self._findings.words(slots.terms))
        return Move(action)

    def _doubt(self, kind: DoubtKind = DoubtKind.GUESSED) -> None:
        self._findings.doubt(kind, self._intent.terms)

    def _one_of(self, terms: list[Term], among: list[str] | tuple[str, ...]) -> str:
        if terms and terms[0].mention:
            return self._referents.named(terms[0], among, anyone=self._slots.has(Sense.ANYONE))
        return self._referents.meant(terms[0] if terms else self._intent.head, among, self._intent.terms)

    def _all_of(self, terms: list[Term], among: list[str] | tuple[str, ...]) -> list[str]:
        # "первого и второго гуля" has a vague name beside exact ones, and "the tide" is not the Tide Witch.
        exact = {name for term in terms if len(term.candidates) == 1 for name in term.candidates}
        terms = [term for term in terms if len(term.candidates) < 2 or not exact & set(term.candidates)]
        return list(dict.fromkeys(self._one_of([term], among) for term in terms))

    def _attack(self, echoed: Move | None) -> Move:
        slots = self._slots
        targets = self._victims(echoed)
        sweeps = len(targets) > 1
        if len(targets) > 2 or sweeps != slots.has(Sense.SWEEP):
            self._doubt()
        zones = slots.zones if self._context.repertoire.zones else []
        if len(zones) > 1:
            self._doubt(DoubtKind.AMBIGUOUS)
        move = Move(
            Action.ATTACK,
            target=targets[0] if targets else None,
            second_target=targets[1] if sweeps else None,
            zone=zones[-1] if zones else None,
            gap=slots.has(Sense.GAP),
            hook=slots.has(Sense.HOOK),
            until_down=self._intent.until_down,
        )
        move = self._armed(move, echoed)
        return replace(move, zone=echoed.zone) if echoed and not zones and not slots.foes else move

    def _victims(self, echoed: Move | None) -> list[str]:
        slots, intent = self._slots, self._intent
        denied = [after for term, after in zip(slots.terms, slots.terms[1:], strict=False) if term.has(Sense.NOT)]
        if foes := [term for term in slots.foes if term not in denied]:
            pair = self._referents.standing(foes[0].candidates)
            return (
                pair if slots.has(Sense.SWEEP) and len(foes) == 1 and len(pair) == 2 else self._all_of(foes, self._foes)
            )
        if friends := [
            term for term in slots.friends if term.preposition in (None, Sense.AT) and not term.tokens[-1].possessive
        ]:
            self._doubt(DoubtKind.FRIENDLY_TARGET)
            return [self._one_of(friends, self._friends)]
        if initialled := self._by_initial():
            self._doubt()
            return initialled
        if echoed and echoed.target and not slots.has(Sense.ANYONE):
            return [echoed.target]
        watched = Slots(intent.condition.terms if intent.condition else [], self._context, intent.who)
        if (
            (intent.readied or intent.condition)
            and not watched.foes
            and not slots.foes
            and (
                watched.has(Sense.ANYONE, Sense.IT, Sense.FOE)
                or slots.has(Sense.ANYONE)
                or not watched.has(Sense.HE, Sense.SHE)
                and not self._referents.antecedents(intent.head, self._foes)
            )
        ):
            return []
        if watched.foes:
            return [self._one_of(watched.foes, self._foes)]
        return [self._unnamed_victim()]

    def _by_initial(self) -> list[str]:
        """Phone shorthand: г2 for Гуль 2, R1 for Raider 1."""
        cells = [term.text for term in self._slots.terms if term.has(Sense.CELL)]
        return [
            name for name in self._foes for cell in cells if f"{name[0]}{name.rpartition(' ')[2]}".casefold() == cell
        ][:1]

    def _unnamed_victim(self) -> str:
        intent, pronouns = self._intent, self._slots.pronouns
        if pronouns:
            if pronouns[0].has(Sense.FOE) and not self._referents.in_focus:
                self._doubt()
            return self._one_of(pronouns, self._foes)
        if (strange := strange_nouns(intent)) and intent.brief:
            typed = self._findings.words(strange)
            return self._findings.undecided(
                DoubtKind.UNKNOWN_NAME, strange, closest(typed, self._foes) or self._referents.standing(self._foes)
            )
        target = self._one_of([], self._foes)
        plain = target == self._referents.in_focus or any(target in term.candidates for term in intent.sentence)
        if strange or not (plain or len(self._referents.standing(self._foes)) == 1):
            self._doubt()
        return target

    def _armed(self, move: Move, echoed: Move | None) -> Move:
        slots = self._slots
        if slots.has(Sense.DUAL):
            return replace(move, dual=True)
        shields = [term for term in slots.items if term not in slots.weapons and _is_instrument(term)]
        at_hand = [term for term in self._intent.at_hand if items_for(term, slots)]
        held = [term for term in slots.weapons if term is not self._intent.head or items_for(term, slots)]
        named = [weapon_for(term, slots, self._findings) for term in held or shields or at_hand[-1:]]
        weapons = list(dict.fromkeys(filter(None, named)))
        if len(weapons) > 1:
            if not self._intent.brief:
                self._doubt()
            return replace(move, dual=True)
        if echoed and not slots.weapons:
            return replace(move, weapon=echoed.weapon, dual=echoed.dual)
        return replace(move, weapon=weapons[0] if weapons else None)

    def _movement(self) -> Move:
        slots = self._slots
        if slots.cells:
            if len(slots.cells) > 1:
                self._doubt()
            return Move(Action.MOVE, to=slots.cells[-1])
        move = Move(Action.MOVE, distance=slots.distance)
        for term in slots.landmarks:
            leaving = term.preposition is Sense.FROM or (slots.has(Sense.RETREAT) and term.preposition is None)
            if term.preposition is Sense.NEAR or move.toward or move.away_from:
                self._doubt()
            if not move.toward and term.preposition not in (Sense.WITH, Sense.AFTER, Sense.FOR):
                name = self._one_of([term], self._foes if leaving or term.preposition is Sense.AT else self._others)
                move = replace(move, away_from=name) if leaving else replace(move, toward=name, away_from=None)
        if (
            not (move.toward or move.away_from)
            and move.distance
            and (slots.has(Sense.TO, Sense.FROM, Sense.BACK, Sense.RETREAT))
        ):
            self._doubt(DoubtKind.NO_DESTINATION)
        return move

    def _defence(self) -> Move:
        slots = self._slots
        modes = modes_of(self._context.repertoire)
        mode = slots.value(Sense.MODE) or (BLOCK if slots.has(Sense.SHIELD) else None)
        covers = [name for term in slots.terms if term.names(Kind.COVER) for name in term.candidates]
        kept = [term.senses[Sense.POINTS] for term in slots.terms if term.has(Sense.POINTS)]
        return Move(
            Action.DEFEND,
            mode=mode if mode in modes else None,
            target=self._one_of(slots.friends, self._friends)
            if slots.friends and slots.has(Sense.GUARD, Sense.DEFEND)
            else None,
            behind=covers[0] if covers else None,
            keep_ap=_whole(kept[0]) if kept and mode == _PARRY and mode in modes else None,
        )

    def _use(self, echoed: Move | None) -> Move:
        slots = self._slots
        ability = echoed.ability if echoed else ability_for(slots, self._findings)
        among = self._friends if ability in slots.cures else self._others
        targets = self._recipients(among)
        watched = Slots(self._intent.condition.terms if self._intent.condition else [], self._context, slots.who)
        if not targets and watched.foes and ability not in slots.cures:
            targets = [self._one_of(watched.foes, self._foes)]
        elif not targets and (focus := self._referents.in_focus) and focus in among and ability in slots.cures:
            targets = [focus]
        elif not targets and (nearby := self._nearby(among)):
            self._doubt()
            targets = nearby if len(nearby) == 1 and ability in slots.cures else []
        elif not targets and (
            strange := [term for term in strange_nouns(self._intent) if term.preposition is Sense.AT]
        ):
            note = self._findings.block if self._intent.brief else self._findings.doubt
            note(DoubtKind.UNKNOWN_NAME, strange, closest(self._findings.words(strange), self._others))
        target, *further = targets or [None]
        return Move(
            Action.USE,
            ability=ability,
            target=target,
            targets=tuple(further),
            to=slots.cells[0] if slots.cells else None,
        )

    def _nearby(self, among: list[str]) -> list[str]:
        """In a story, whom an ability is for may be told in another clause."""
        told = self._intent.sentence if not self._intent.brief else []
        return list({name: None for term in told for name in term.candidates if name in among})

    def _recipients(self, among: list[str]) -> list[str]:
        slots = self._slots
        if people := [term for term in slots.people if term.preposition not in (Sense.FROM, Sense.NEAR, Sense.AFTER)]:
            return self._all_of(people, among)
        for term in slots.terms:
            reflexive = (
                term.has(Sense.SELF)
                or term.candidates == (slots.who,)
                or (term.has(Sense.HEAL) and term.text.endswith(("сь", "ся")))
            )
            if reflexive and term.preposition in (None, Sense.AT):
                return [slots.who]
        pronouns = [
            term for term in slots.pronouns if term.preposition in (None, Sense.AT) and not term.has(Sense.THEM)
        ]
        return [self._one_of(pronouns, among)] if pronouns else []

    def _check(self, echoed: Move | None) -> Move:
        slots = self._slots
        named = [term.senses.get(Sense.SKILL) or term.candidates[0] for term in slots.skills]
        skill = echoed.skill if echoed else named[0] if named else slots.value(Sense.DEED)
        if not named and not echoed and skill:
            self._doubt()
            if skill not in self._context.repertoire.skills:
                return Move(Action.INTERACT, note=self._findings.words(slots.terms))
        people = [term for term in slots.people if term.preposition not in (Sense.FROM, Sense.NEAR, Sense.AFTER)]
        target = self._one_of(people, self._others) if people else None
        return Move(Action.CHECK, skill=skill, target=target, difficulty=_whole(slots.value(Sense.DIFFICULTY)))


def _is_instrument(term: Term) -> bool:
    return term.tokens[-1].text.endswith("ом") if term.russian else term.preposition is Sense.WITH


def _whole(number: str | None) -> int | None:
    return int(float(number)) if number else None
