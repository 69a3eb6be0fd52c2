"""Lengths of time as people write them: 90s, 30m, 48h, 2d, "1d 12h", "2 дня"."""

import re
from datetime import timedelta

from pbp.errors import InputError
from pbp.inputs.where import shorten

LONGEST = timedelta(days=3650)

_UNIT_NAMES = {
    timedelta(seconds=1): "s sec secs second seconds с сек секунда секунду секунды секунд",
    timedelta(minutes=1): "m min mins minute minutes м мин минута минуту минуты минут",
    timedelta(hours=1): "h hr hrs hour hours ч час часа часов",
    timedelta(days=1): "d day days д дн день дня дней сут сутки суток",
    timedelta(weeks=1): "w week weeks н нед неделя неделю недели недель",
}
_UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in names.split()}
_PART = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?)\s*([^\W\d_]+)[.,]?\s*")
_WHOLE = re.compile(rf"(?:{_PART.pattern})+")


def parse_duration(text: str) -> timedelta:
    typed = text.strip().casefold().removeprefix("+")
    parts = _PART.findall(typed) if _WHOLE.fullmatch(typed) else []
    if not parts or any(unit not in _UNITS for _, unit in parts):
        raise InputError(
            '"{text}" is not a length of time. Write a number and a unit, such as 90s, 30m, 48h, 2d or "1d 12h".',
            text=shorten(text),
        )
    seconds = sum(float(number.replace(",", ".")) * _UNITS[unit].total_seconds() for number, unit in parts)
    if seconds > LONGEST.total_seconds():
        raise InputError('"{text}" is longer than the limit of {days} days.', text=shorten(text), days=LONGEST.days)
    return timedelta(seconds=seconds)
