"""How well posts are read: `python -m tests.sheets.scoring FILE...` prints the figures and every miss."""

import sys
import tomllib
from collections import Counter
from pathlib import Path

from pbp.errors import InputError
from pbp.names import name_key
from pbp.sheets.book import book_of, labels_of
from pbp.sheets.importing import NAMELESS
from tests.support.sheets import imported

THINGS = ("gear", "abilities", "traits")
NOT_OF_THE_SHEET = ("title", "post", "left", "system")


def cases_in(path):
    return [{"system": path.stem} | case for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]]


def values_in(value, path=()):
    """Each as its path and itself. A thing goes by its name, and notes do not count."""
    if isinstance(value, dict):
        kept = (key for key in value if key != "note" and (path or key not in NOT_OF_THE_SHEET))
        return set().union(*(values_in(value[key], (*path, key)) for key in kept))
    if isinstance(value, list):
        named = len(path) == 1 and path[0] in THINGS
        return set().union(*(values_in(each, (*path, name_key(each["name"])) if named else path) for each in value))
    return {(*path, name_key(value) if isinstance(value, str) else value)}


def is_questioned(value, sheet):
    """Whether something to check names it: a thing or a text by its words, a stat by its label."""
    doubts = name_key("\n".join(map(str, sheet.doubts)))
    if label := labels_of(book_of(sheet.system)).words.get(".".join(map(str, value[:-1]))):
        return bool(label.within(doubts))
    return value == ("name", name_key(NAMELESS)) or (isinstance(value[1], str) and value[1] in doubts)


def score(case):
    """The values that were missed, those that are wrong or extra, and those of the latter that nothing questions."""
    right = values_in(case)
    try:
        sheet = imported(case["post"])
    except InputError:
        return right, set(), set()
    read = values_in(sheet.data)
    return right - read, read - right, {value for value in read - right if not is_questioned(value, sheet)}


def report(path):
    total = Counter()
    for case in cases_in(path):
        missed, wrong, silent = score(case)
        total.update(sheets=1, exact=not (missed or wrong), sheets_with_silent=bool(silent))
        total.update(values=len(values_in(case)), missed=len(missed), wrong=len(wrong), silent=len(silent))
        for label, values in (("missed", missed), ("questioned", wrong - silent), ("SILENT", silent)):
            if values:
                yield f"{case['title']}: {label} {sorted(values, key=str)}"
    yield f"{path.name}: " + ", ".join(f"{key} {count:d}" for key, count in total.items())


if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for name in sys.argv[1:] for line in report(Path(name)))
