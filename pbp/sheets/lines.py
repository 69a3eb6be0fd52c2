"""A post's words as bare lines: no bullets, emphasis or struck text, and a table's rows said in full."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape

from msgspec import Struct

from pbp.errors import InputError
from pbp.sheets.book import DASH, LETTER, Book, labels_of, regex

MOST_CHARACTERS = 30_000
MOST_LINES = 600

_TAB = re.compile(r"(?<=[^\s>])( *\t)+")
_STRUCK = re.compile(r"<s>.*?</s>", re.DOTALL)
_CELL = re.compile(r"<td>((?:(?!<td>).)*?)</td>", re.DOTALL)
_BREAK = re.compile(r"<br>|</li>|</tr>|</summary>")
_BLOCK = re.compile(r"</(?:p|ul|ol|pre|table|details)>|<(?:ul|ol|table)>")
_TAG = re.compile(r"<[^<>]*>")
_BULLET = re.compile(rf"(?:[^\w\[(«\"“+|]|_)*(?:\d{{1,2}}[.)]\s+|\+\s+(?={LETTER}))?")
_SIGNED = re.compile(rf"{DASH}\d")
_TRIMMING = re.compile(r"[^\w)\]»\"”:.!?%|●○★☆+]")
_MARKS = re.compile(rf"(?<!\d)\*+|\*+(?!\d)|`+|(?<!{LETTER})_+|_+(?!{LETTER})")
_BARS = str.maketrans("│║┃¦", "||||")
_MIXED_WORD = re.compile(rf"{LETTER}+")
_LOOKALIKES = str.maketrans("ABCEHKMOPTXaceopxy", "АВСЕНКМОРТХасеорху")
_NUMBER = rf"(?:\+|{DASH})?\d+(?:/\d+)?"


class Line(Struct, frozen=True):
    text: str  # empty between paragraphs
    typed: str  # as the GM is shown it


def keep_tabs(source: str) -> str:
    """For a post on its way to `own_words`, which would make spaces of the tabs between columns."""
    return _TAB.sub(lambda tabs: " | " * tabs[0].count("\t"), source)


def bare_lines(html: str) -> list[str]:
    html = _CELL.sub(lambda cell: f"| {_cell_text(cell[1])} ", _STRUCK.sub("", html))
    text = unescape(_TAG.sub("", _BLOCK.sub("\n\n", _BREAK.sub("\n", html))))
    lines = keep_tabs(text).strip().splitlines()
    if len(text) > MOST_CHARACTERS or sum(map(bool, lines)) > MOST_LINES:
        raise InputError(
            "This is too long for a sheet: the limit is {characters} characters and {lines} lines. "
            "Leave out the story.",
            characters=MOST_CHARACTERS,
            lines=MOST_LINES,
        )
    return [_bare(line) for line in lines if not ("|" in line and not re.search(r"\w", line))]


def without_tables(lines: list[str], book: Book) -> Iterator[Line]:
    columns: list[str] = []
    skip = False
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        cells = _cells(line)
        typed = " | ".join(cells).strip(" |")
        if skip:
            skip = False
        elif across := _across(line, below, book):
            skip, columns = True, []
            yield Line(across, across)
        elif len(cells) > 1 and all(_heads_a_column(cell, book) for cell in cells):
            columns = cells
            yield from (Line(f"{cell}:", typed) for cell in cells[:1] if book.sections.key(cell))
        elif len(cells) > 1 and len(cells) <= len(columns):
            yield Line(_row(cells, columns, book), typed)
        else:
            columns = []
            yield Line(" | ".join(filter(None, cells)), typed)


def _cell_text(html: str) -> str:
    """A cell of several lines is a part of the page's layout, and they stay lines."""
    return _BLOCK.sub("<br>", html).removesuffix("<br>")


def _bare(line: str) -> str:
    line = unicodedata.normalize("NFKC", line).translate(_BARS)
    line = "".join(char for char in line if unicodedata.category(char) not in ("Cf", "Mn", "Cc"))
    line = " ".join(_MIXED_WORD.sub(_one_script, _MARKS.sub("", line)).split())
    if not _SIGNED.match(line) and (bullet := _BULLET.match(line)):
        line = line[bullet.end() :]
    end = len(line)
    while end and _TRIMMING.match(line[end - 1]):
        end -= 1
    return line[:end] if re.search(r"\w", line) else ""


def _one_script(word: re.Match[str]) -> str:
    russian = word[0].translate(_LOOKALIKES)
    return russian if not word[0].isascii() and re.fullmatch("[А-яЁё]+", russian) else word[0]


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]


def _across(line: str, below: str, book: Book) -> str | None:
    """A row of labels above a row of numbers, as pairs."""
    label = labels_of(book).pattern
    labels, numbers = regex(label).findall(line), re.findall(_NUMBER, below)
    if len(labels) < 2 or re.search(r"\d", line) or not numbers:
        return None
    if len(above := _cells(line)) == len(under := _cells(below)) > 1:
        pairs = [(name, value) for name, value in zip(above, under, strict=True) if value]
        corner = pairs[0][1] in book.columns
        return "; ".join(f"{name}: {value}" for name, value in pairs[corner:])
    if len(labels) != len(numbers) or re.search(LETTER, below):
        return None
    return "; ".join(f"{name}: {value}" for name, value in zip(labels, numbers, strict=True))


def _heads_a_column(cell: str, book: Book) -> bool:
    words = [part.strip(" .:") for part in cell.split("/")]
    known = (book.sections, book.gear.numbers, book.ability.numbers)
    return all(
        word in ("", "№", "#", "No") or word in book.columns or any(terms.key(word) for terms in known)
        for word in words
    )


def _row(cells: list[str], columns: list[str], book: Book) -> str:
    """`Sword | 3 | sweep` becomes `Sword (Damage 3, sweep)`."""
    filled = [(column, cell) for column, cell in zip(columns, cells, strict=False) if cell.strip(" -–—")]
    name = next((cell for _, cell in filled if re.search(LETTER, cell)), "")
    rest = [(column, cell) for column, cell in filled if cell is not name and column not in ("№", "#", "No")]
    if labels_of(book).key(name) or book.fields.key(name) or book.sections.key(columns[0]) in ("stats", "skills"):
        return " | ".join(cell for _, cell in filled)
    said = [f"{column} {cell}" if re.fullmatch(_NUMBER, cell) else cell for column, cell in rest]
    if len(rest) == 1 and rest[0][0] in book.columns:
        return f"{name}: {rest[0][1]}"
    return f"{name} ({', '.join(said)})" if said else name
