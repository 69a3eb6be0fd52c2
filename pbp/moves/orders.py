"""Reads the lines of a post that are commands."""

import re
from contextlib import suppress
from dataclasses import replace

from pbp.moves.findings import Findings, Found
from pbp.moves.grammar.passage import read_passage
from pbp.moves.layout.segments import Segment, Style
from pbp.moves.legality import is_complete, vet_move, vet_standing
from pbp.moves.reading import Away, DoubtKind, FreeRoll
from pbp.moves.strict import Command, MisfitError, spellings
from pbp.moves.words.terms import Lexicon
from pbp.moves.words.tokens import DICE
from pbp.moves.words.vocabulary import Sense
from pbp.names import closest
from pbp.rules.moves import Action, Move

_DIE = r"\d*[dдк](?:\d+|[fф%])"
_ROLL = re.compile(rf"({_DIE}(?:\s*[-+−]\s*(?:{_DIE}|\d+))*)(?!\w)[\s#:,—–.]*(.*)", re.IGNORECASE)
_ONE_COMMAND = re.compile(r'(?:"[^"]*"|«[^«»]*»|“[^“”]*”|[^;])+')
_FRAME = " \t/!)]"


def read_orders(segments: list[Segment], post: list[Segment], lexicon: Lexicon, text: str) -> Findings:
    findings = Findings(text)
    for segment in segments:
        if segment.who not in lexicon.context.actors:
            findings.block(DoubtKind.NOT_YOURS, f"{segment.who}: {segment.text}")
        elif segment.style is Style.ROLL:
            findings.rolls += [FreeRoll(segment.who, dice) for dice in re.findall(DICE, segment.text, re.IGNORECASE)]
        else:
            for part in _ONE_COMMAND.finditer(segment.text):
                start = segment.start + part.end() - len(part[0].lstrip(_FRAME))
                if line := part[0].strip(_FRAME):
                    _Order(replace(segment, start=start, text=line), post, lexicon, findings).read()
    return findings


class _Order:
    def __init__(self, segment: Segment, post: list[Segment], lexicon: Lexicon, findings: Findings) -> None:
        self._segment = segment
        self._post = post
        self._lexicon = lexicon
        self._findings = findings

    def read(self) -> None:
        line = self._segment.text
        if move := self._exact(line):
            self._keep(move)
            return
        command = self._command(line)
        with suppress(MisfitError):
            if self._other(command):
                return
        self._loosely()

    def _command(self, line: str) -> Command:
        return Command(line, self._lexicon.names, self._lexicon.context)

    def _exact(self, line: str) -> Move | None:
        try:
            move = self._command(line).whole_move()
        except MisfitError:
            return None
        return move if is_complete(move) else None

    def _keep(self, move: Move) -> None:
        segment = self._segment
        vet_move(move, segment.who, segment.text, self._lexicon.context, self._findings)
        self._findings.add(Found(segment.who, move, (segment.start, segment.start + len(segment.text))))

    def _other(self, command: Command) -> bool:
        findings, who = self._findings, self._segment.who
        match command.keyword("others"):
            case "roll" if roll := _ROLL.fullmatch(command.rest):
                findings.rolls.append(FreeRoll(who, roll[1], roll[2]))
            case "away":
                findings.away = Away(command.rest)
            case "back" if not command.rest:
                findings.away = Away(back=True)
            case "after":
                findings.after[who] = command.whole_person()
            case "standing":
                self._standing(command)
            case _:
                return False
        return True

    def _standing(self, command: Command) -> None:
        segment = self._segment
        try:
            standing = command.whole_standing()
        except MisfitError:
            typed = command.rest.partition(" ")[0]
            self._findings.block(DoubtKind.INCOMPLETE, segment.text, closest(typed, _spelt("orders")))
            return
        vet_standing(standing, segment.who, segment.text, self._lexicon.context, self._findings)
        self._findings.order(segment.who, standing)

    def _loosely(self) -> None:
        """A command in the player's own words: "/attack the second ghoul with my sword"."""
        findings, segment = self._findings, self._segment
        segment.terms = self._lexicon.terms(segment.text, segment.start)
        command = self._command(segment.text)
        action = command.keyword("actions")
        if action == Action.INTERACT and command.rest:
            self._keep(Move(Action.INTERACT, note=command.rest))
            return
        if action is None and (not segment.terms or (segment.terms[0].unknown and self._suggestions())):
            self._unknown()
            return
        read = read_passage([segment], self._post, self._lexicon, findings.text)
        if not read.declares and not read.standing:
            known = action or command.keyword("others")
            findings.block(DoubtKind.INCOMPLETE, segment.text) if known else self._unknown()
            return
        findings.take_all_from(read)
        if action and action not in self._lexicon.context.repertoire.actions:
            findings.block(DoubtKind.NOT_IN_SYSTEM, segment.text)
        if not read.obstacles:
            self._note_strays(read)

    def _note_strays(self, read: Findings) -> None:
        if any(found.move.note or found.move.when for found in read.moves):
            return
        context = self._lexicon.context
        member = context.member(self._segment.who)
        known = [
            *member.items,
            *member.abilities,
            *(each.name for each in context.cast),
            *_spelt("zones"),
            *_spelt("modes"),
        ]
        aimless = any(found.move.do is Action.USE and not found.move.target for found in read.moves)
        for term in self._segment.terms:
            if term.unknown and aimless:
                self._findings.block(DoubtKind.UNKNOWN_NAME, [term], closest(term.text, known))
            elif term.unknown or (term.has(Sense.NUMBER) and not term.mention):
                self._findings.doubt(DoubtKind.UNEXPLAINED, [term], closest(term.text, known))

    def _suggestions(self) -> list[str]:
        return closest(self._segment.text.partition(" ")[0], [*_spelt("actions"), *_spelt("others")], most=2)

    def _unknown(self) -> None:
        typed, _, rest = self._segment.text.partition(" ")
        suggestions = self._suggestions()
        self._findings.block(DoubtKind.UNKNOWN_COMMAND, f"/{typed}", [f"/{word}" for word in suggestions])
        earlier = tuple(found.move for found in self._findings.moves)
        mended = dict.fromkeys(filter(None, (self._exact(f"{word} {rest}") for word in suggestions)))
        self._findings.options = [(*earlier, move) for move in mended]


def _spelt(table: str) -> list[str]:
    return [" ".join(words) for words, _ in spellings(table)]
