"""Labels with one wrong letter, such as "ушерб 3", put right."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from pbp.names import name_key
from pbp.sheets.book import DASH, LETTER, Book, Words, labels_of

_SHORTEST = 5  # shorter words differ from too many others by a letter
_LABEL = re.compile(rf"(?<!{LETTER}){LETTER}{{4,20}}(?=(?:[\s:=|(+]|{DASH}){{0,5}}\d)")


def respelt(lines: list[str], book: Book) -> tuple[list[str], dict[str, str]]:
    """The lines, and each misspelt word with what it is taken for."""
    text, labels = "\n".join(lines), labels_of(book)
    # What the sheet states elsewhere is not meant again: Sight is no slip for Might.
    wanted = [words for words in labels.words.values() if not words.within(text)]
    wanted += book.gear.numbers.words.values()
    known = (labels, book.gear.numbers, book.gear.nouns, book.ability.numbers, *book.gear.words.values())
    slips = {}
    for word in set(_LABEL.findall(text)):
        if word not in book.other and not any(terms.key(word) for terms in known):
            slips |= {word: meant for meant in _meant(name_key(word), wanted)}
    return _LABEL.sub(lambda word: slips.get(word[0], word[0]), text).split("\n"), dict(sorted(slips.items()))


def _meant(typed: str, wanted: list[Words]) -> Iterator[str]:
    for spelling in (spelling for words in wanted for spelling in words.spellings):
        stem = spelling.removesuffix("*")
        head, ending = (typed, "") if stem == spelling else (typed[: len(stem)], typed[len(stem) :])
        if len(stem) >= _SHORTEST and stem[0] == typed[0] and OSA.distance(head, stem) == 1:
            yield stem + ending
            return
