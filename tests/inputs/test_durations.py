from datetime import timedelta

import pytest

from pbp.errors import InputError
from pbp.inputs.durations import parse_duration


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("90s", 0.025),
        ("30m", 0.5),
        (" 48H ", 48),
        ("2d", 48),
        ("1d 12h", 36),
        ("1d12h", 36),
        ("1 day, 2 hours", 26),
        ("1д 12Ч", 36),
        ("2\u00a0дня", 48),
        ("30 мин.", 0.5),
        ("1,5ч", 1.5),
        ("0s", 0),
    ],
)
def test_a_duration_is_read_as_people_write_it(text, hours):
    assert parse_duration(text) == timedelta(hours=hours)


@pytest.mark.parametrize(
    "text", ["", "48", "h", "-2h", "2 months", "1d 12", "1,500s", "soon", "1h" * 5000 + "!"], ids=len
)
def test_anything_else_gets_an_example(text):
    with pytest.raises(InputError, match="such as 90s, 30m, 48h"):
        parse_duration(text)


def test_a_duration_that_no_calendar_holds_is_refused():
    with pytest.raises(InputError, match="limit of 3650 days"):
        parse_duration("999999999w")
