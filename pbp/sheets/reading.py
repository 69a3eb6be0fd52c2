"""Walking down a post, line by line, under its headings."""

import re

from msgspec import Struct, field

from pbp.messages import Message
from pbp.sheets.book import DASH, LETTER, Book, labels_of, regex
from pbp.sheets.gear import SLOTS, is_surely_gear, read_item
from pbp.sheets.properties import BARE, first_fragment, read_properties
from pbp.sheets.spelling import respelt
from pbp.sheets.stats import Stat, read_stats, skip_between
from pbp.sheets.tables import Line, without_tables
from pbp.sheets.things import Thing, read_thing

_GEAR = ("gear", "stowed", "weapon", "armour", "shield")
_ABILITIES = ("abilities", "sorcery", "miracle")
_TRAITS, _STORY, _SKILLS = "traits", "story", "skills"
_MARK = rf"(?:\s?(?:[:=|]|{DASH}\s)){{1,2}}\s?"
_NAME = re.compile(
    rf"[«\"“]?({LETTER}[\w'’-]*(?: [«\"“]?{LETTER}[\w'’»\"”-]*){{0,4}}?)[»\"”]?(?=$|[,.]|\s?[(|]|\s{DASH}\s)"
)


class Posted(Struct):
    """What a post states, before any of it is checked."""

    fields: dict[str, str] = field(default_factory=dict)
    title: str | None = None  # a line that may be the name
    stats: list[Stat] = field(default_factory=list)
    lists: dict[str, tuple[str, list[str | int]]] = field(default_factory=dict)  # each as typed, and its values
    gear: list[Thing] = field(default_factory=list)
    abilities: list[Thing] = field(default_factory=list)
    traits: list[Thing] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)


def read_post(lines: list[str], book: Book) -> Posted:
    reader = _Reader(book)
    lines, slips = respelt(lines, book)
    for typed, meant in slips.items():
        reader.posted.doubts.append(Message("“{typed}” is read as “{meant}”.", typed=typed, meant=meant))
    for line in without_tables(lines, book):
        reader.take(line)
    return reader.posted


class _Reader:
    """Each `_take` returns what is left of the line, or None if the line does not begin with its kind of thing."""

    def __init__(self, book: Book) -> None:
        self.posted = Posted()
        self._book = book
        self._section: str | None = None
        self._heading_alone = False  # on a line of its own, so it surely rules the lines below
        self._open: Thing | None = None  # what more may be said of
        self._same_line = False  # as the open thing
        self._unnamed: str | None = None  # the heading names the item, if properties follow it at once

    def take(self, line: Line) -> None:
        if not line.text:
            self._open = None
            return
        rest, left, placed = line.text, list[str](), False
        self._same_line = False
        while rest := skip_between(rest):
            if (after := self._take_part(rest)) is not None:
                rest, placed = after, True
            elif self._section == _STORY or not (placed or self._labelled_further(rest)):
                left, rest = [*left, rest], ""
            else:
                fragment, rest = first_fragment(rest)
                left.append(fragment)
        if left:
            self.posted.unplaced.append(", ".join(left) if placed else line.typed)
        if not placed and line.text.endswith(":") and self._section not in (None, _STORY):
            self._section, self._open = _STORY, None

    def _labelled_further(self, text: str) -> bool:
        """Whether a line that starts with something unknown is a list all the same, and not prose."""
        first, rest = first_fragment(text)
        fragments = (skip_between(part) for part in re.split(r"[,;|]|\.\s", rest))
        listed = any(read_stats(part, self._book)[0] for part in fragments)
        return listed or bool(self._is_other(first) and rest and self._section in _GEAR)

    def _take_part(self, text: str) -> str | None:
        takers = (
            self._take_more,
            self._take_field,
            self._take_list,
            self._take_stats,
            self._take_heading,
            self._take_thing,
            self._take_title,
            self._take_sentence,
        )
        return next((rest for taker in takers if (rest := taker(text)) is not None), None)

    def _is_other(self, text: str) -> bool:
        other = self._book.other.pattern
        return bool(regex(rf"{other}(?:{_MARK}|\s?\d)|\d+\s{other}").match(text))

    def _take_more(self, text: str) -> str | None:
        """More about the thing that was named last."""
        if self._open is None:
            return None
        is_gear = any(self._open is item for item in self.posted.gear[-1:])
        fragment, rest = first_fragment(text)
        said = read_properties(fragment, self._book.gear if is_gear else self._book.ability, self._book)
        stats, after_stats = read_stats(text, self._book)
        if not said.all_read or SLOTS.match(text) or (not self._same_line and said.keys == {BARE}):
            return None
        repeats = bool(said.keys & self._open.said.keys - {"tags", "covers"})
        if stats and (repeats or (not self._same_line and len(stats) > 1 and not after_stats)):
            return None
        if is_gear and self._starts_an_item(fragment, repeats=repeats):
            return None
        if is_gear and stats and not self._same_line and self._open.said.properties and stats[0].key == "slots":
            return None
        self._open.said.add(said)
        self._open.typed += f", {fragment}"
        self._same_line = True
        return rest

    def _starts_an_item(self, fragment: str, *, repeats: bool) -> bool:
        """Such as "Heavy shield" or "Armour: light", though every word of it is a property."""
        noun = regex(rf"{self._book.gear.nouns.pattern}(?![\s:=]*(?:{DASH}\s?)?\d)").search(fragment)
        describes = self._same_line and not repeats and self._open is not None and not self._open.said.properties
        named_alike = noun and self._open and self._book.gear.nouns.within(self._open.name) != ["weapon"]
        return bool(noun) and not (describes and named_alike)

    def _take_field(self, text: str) -> str | None:
        found = regex(rf"\(?({self._book.fields.pattern})(?:{_MARK}(?=\S)|\s(?-i:(?=[A-ZА-ЯЁ])))").match(text)
        key = found and self._book.fields.key(found[1])
        if not found or not key or key in self.posted.fields or (self._section == _STORY and ":" not in text):
            return None
        value, rest = first_fragment(text[found.end() :])
        if key == "aliases" and ":" not in rest:
            value, rest = text[found.end() :], ""
        elif key == "name" and (name := _NAME.match(value)) and not read_stats(value, self._book)[0]:
            value, rest = name[1], value[name.end() :] + rest
        self.posted.fields[key], self._open = value.removesuffix(")") if text[0] == "(" else value, None
        return rest

    def _take_list(self, text: str) -> str | None:
        for key, listed in self._book.lists.items():
            if not (label := regex(listed.label.pattern).match(text)) or self._section == _STORY:
                continue
            if listed.values:
                end = re.search(r"[;|.]|,(?=\s?[A-ZА-ЯЁ])|$", text)
                stop = end.start() if end else 0
                values: list[str | int] = list(listed.values.within(text[label.end() : stop]))
            else:
                numbers = re.compile(r"\D{1,12}\d(?:(?:\W{0,3}| и | and )\d)*[)\]]?").match(text, label.end())
                stop = numbers.end() if numbers else 0
                values = [int(digit) for digit in re.findall(r"\d", text[:stop])]
            if values:
                typed, known = self.posted.lists.get(key, ("", []))
                self.posted.lists[key] = (f"{typed} {text[:stop]}".strip(), [*known, *values])
                self._open = None
                return text[stop:]
        return None

    def _take_stats(self, text: str) -> str | None:
        own_skills = self._section == _SKILLS and not self._is_other(text) and not self._is_gear(text)
        stats, rest = read_stats(text, self._book, own_skills=own_skills and not self._heading(text))
        if not stats or (rest and self._section == _STORY and len(stats) == 1):
            return None
        self.posted.stats += stats
        self._open = None
        return rest

    def _take_sentence(self, text: str) -> str | None:
        """A few words, and then stats with their signs: "I put Might +2 and Mind -1"."""
        lead = regex(rf"(?:{LETTER}+ ){{1,4}}?(?={labels_of(self._book).pattern})").match(text)
        if not lead or self._section not in (None, "stats", _SKILLS):
            return None
        stats, rest = read_stats(text[lead.end() :], self._book)
        if not stats or not re.search(rf"(?:\+|{DASH})\d| 0", stats[0].typed):
            return None
        self.posted.stats += stats
        self.posted.doubts.append(
            Message("“{words}” is read out of a sentence.", words=text.removesuffix(rest).strip())
        )
        return rest

    def _heading(self, text: str) -> re.Match[str] | None:
        names = self._book.sections.pattern
        label = rf"(?:{LETTER}+(?:ые|ие|ed|ic|ary) )?({names})(?:(?: и | and | & |\s?/\s?){names})?"
        return regex(rf"{label}\s?(?:[(\[](?P<aside>[^()\[\]]*)[)\]])?(?:(?P<mark>{_MARK})|\.?$)").match(text)

    def _take_heading(self, text: str) -> str | None:
        book, found = self._book, self._heading(text)
        section = found and book.sections.key(found[1])
        if not found or (not found["mark"] and self._names_an_item(found)):
            return None
        rest = text[found.end() :]
        if re.fullmatch(r"\W*\d+\W*", rest):
            return None
        self._section, self._heading_alone, self._open = section, not rest, None
        self._unnamed = found[1] if section in ("armour", "shield") else None
        if section == _STORY:
            return None if rest else ""
        if section in _GEAR and (room := _capacity(found["aside"] or "", book)):
            self.posted.stats.append(Stat("slots", found[1], room, found[0]))
        elif section in ("armour", "shield") and found["aside"] and found["mark"]:
            self.posted.unplaced.append(found["aside"])
        return "" if rest.strip(" .") in book.nothing else rest

    def _names_an_item(self, heading: re.Match[str]) -> bool:
        """A bare "Shield" in a list of gear is a shield, and so is "Shield (light)" anywhere."""
        kinds = self._book.gear.nouns.within(heading[1])
        adjective = heading.start(1) > 1
        return bool(kinds) and bool(heading["aside"] or adjective or (self._section in _GEAR and kinds != ["armour"]))

    def _is_gear(self, text: str) -> bool:
        item = read_item(first_fragment(text)[0], None, self._book)
        return item is not None and is_surely_gear(item, self._book)

    def _take_thing(self, text: str) -> str | None:
        if self._is_other(text) or regex(self._book.titles.pattern).match(text):
            return None
        if text.strip(" .") in self._book.nothing:
            return ""
        if self._section in (*_ABILITIES, _TRAITS):
            heads_the_line = SLOTS.match(text) or not (self._heading_alone or self._same_line)
            named = self._book.gear.nouns.within(first_fragment(text)[0].partition("(")[0])
            if not (heads_the_line and (named or SLOTS.match(text)) and self._is_gear(text)):
                return self._take_power(text)
        elif self._section not in _GEAR and not self._is_gear(text):
            return None
        return self._take_item(text)

    def _take_item(self, text: str) -> str | None:
        fragment, rest = first_fragment(text)
        only_properties = read_properties(fragment, self._book.gear, self._book).all_read
        if (
            self._unnamed
            and only_properties
            and not regex(self._book.gear.nouns.pattern + r"(?!\W*\d)").search(fragment)
        ):
            fragment = f"{self._unnamed} ({fragment})"
        item, self._unnamed = read_item(fragment, self._section, self._book), None
        about = self._open if self._same_line and self._open and self._open.described else None
        if about and not (item and (is_surely_gear(item, self._book) or self._book.gear.nouns.within(item.name))):
            about.said.unread.append(fragment)
        elif item is None or (self._is_remark(text) and not self._book.gear.nouns.within(fragment)):
            return None
        else:
            self.posted.gear.append(item)
            self._open, self._same_line = item, True
            if self._section not in _GEAR:
                self._section = "gear"
        return rest

    def _is_remark(self, text: str) -> bool:
        """A heading of the player's own, or a short sentence in a paragraph below the list."""
        apart = self._open is None and bool(self.posted.gear) and not self._same_line
        return text.endswith(":") or (apart and bool(re.fullmatch(r"\D+ \D+[.!?)]", text)) and "(" not in text)

    def _take_power(self, text: str) -> str | None:
        fragment, rest = first_fragment(text)
        power = read_thing(fragment, self._section, self._book.ability, self._book)
        if power and power.described:
            fragment, semicolon, rest = text.partition(";") if not self._heading_alone else (text, "", "")
            power = read_thing(fragment, self._section, self._book.ability, self._book)
        explains = power is None or power.name.lower() in self._book.columns or fragment[0].islower()
        if self._open and explains and (power is None or not self._same_line or power.described):
            self._open.said.add(read_properties(text, self._book.ability, self._book))
            self._open.typed += f" {text}"
            return ""
        if power is None:
            return None
        (self.posted.traits if self._section == _TRAITS else self.posted.abilities).append(power)
        self._open, self._same_line = power, True
        return rest

    def _take_title(self, text: str) -> str | None:
        """The first line that looks like a name, above everything else."""
        title = regex(rf"{self._book.titles.pattern}(?:\s\(?(?:fudge|d20)\)?)?(?:{_MARK}|\.?$)").match(text)
        if title:
            return text[title.end() :]
        posted, name = self.posted, _NAME.match(text)
        if not name or not name[1][0].isupper() or posted.title or posted.stats or posted.fields or self._section:
            return None
        rest = text[name.end() :]
        chatter = re.search(r"[!?]|:$", rest) or (rest.startswith(".") and not re.search(r"\d", rest))
        if chatter or self._is_other(text):
            return None
        posted.title = name[1]
        return rest


def _capacity(aside: str, book: Book) -> int | None:
    """From a heading such as "Inventory (5/10 slots)"."""
    numbers = re.findall(r"\d{1,4}", aside)
    return int(numbers[-1]) if numbers and (book.capacity.within(aside) or len(numbers) > 1) else None
