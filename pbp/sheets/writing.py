"""An imported sheet as a file for the characters folder."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from pbp.sheets.importing import Imported

_ORDER = ("name", "player", "aliases")
_ONE_A_LINE = ("gear", "abilities", "traits")


def sheet_toml(imported: Imported) -> str:
    data = imported.data
    keys = dict.fromkeys([*_ORDER, *(key for key in data if key not in _ONE_A_LINE), *_ONE_A_LINE])
    lines = [_pair("system", imported.system)]
    for key in filter(data.__contains__, keys):
        if key in _ONE_A_LINE:
            lines += [f"{key} = [", *(f"  {_inline(entry)}," for entry in data[key]), "]"]
        else:
            lines.append(_pair(key, data[key]))
    return "\n".join(lines) + "\n"


def _pair(key: str, value: object) -> str:
    return f"{tomlkit.key(key).as_string()} = {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(*pair) for pair in value.items())} }}"
    return str(tomlkit.item(value).as_string())
