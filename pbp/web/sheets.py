"""A character's sheet in words, whichever system it is for."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec

from pbp.messages import Language
from pbp.rules.keys import Stat
from pbp.rules.state import Fighter
from pbp.rules.systems import find_system
from pbp.web.context import language
from pbp.web.display import term

_UNSHOWN = ("system", "name", "aliases")
_OWN_WORDS = ("note",)


def sheet_lines(fighter: Fighter, system: str) -> list[tuple[str, list[str]]]:
    """Each key that the sheet sets, with a line for every item under it."""
    keys = _keys(system, language())
    sheet = msgspec.to_builtins(fighter.sheet)
    sheet |= msgspec.to_builtins({"abilities": fighter.abilities, "traits": fighter.traits})
    return [
        (_word(key, keys).capitalize(), [_text(each, keys) for each in (value if _is_items(value) else [value])])
        for key, value in sheet.items()
        if key not in _UNSHOWN and value
    ]


@cache
def _keys(system: str, tongue: Language) -> Mapping[str, str]:
    """A key's Russian is the first name that a scene file may give it."""
    aliases = reversed(list(find_system(system).aliases.items()))
    return {key: alias for alias, key in aliases if not alias.isascii()} if tongue == "ru" else {}


def _is_items(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, dict) for each in value)


def _word(key: str, keys: Mapping[str, str]) -> str:
    return term(key, Stat) if key in list(Stat) else keys.get(key, key.replace("_", " "))


def _text(value: Any, keys: Mapping[str, str]) -> str:
    if isinstance(value, dict):
        rest = ", ".join(_pair(key, each, keys) for key, each in value.items() if key not in _UNSHOWN)
        return " — ".join(filter(None, (value.get("name"), rest)))
    if isinstance(value, list | tuple):
        return ", ".join(_text(each, keys) for each in value)
    if isinstance(value, bool):
        return "✓" if value else "✗"
    return _word(value, keys) if isinstance(value, str) else str(value).replace("-", "−")


def _pair(key: str, value: object, keys: Mapping[str, str]) -> str:
    if key in ("kind", "tags"):
        return _text(value, keys)
    if key in _OWN_WORDS:
        return f"“{value}”"
    return (
        f"{_word(key, keys)} ({_text(value, keys)})"
        if isinstance(value, dict)
        else f"{_word(key, keys)} {_text(value, keys)}"
    )
