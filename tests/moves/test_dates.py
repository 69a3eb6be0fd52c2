from datetime import date

import pytest

from pbp.moves.dates import read_date

FRIDAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("until 12.01", date(2027, 1, 12)),
        ("до 5 января", date(2027, 1, 5)),
        ("с 28 декабря по 3 января", date(2027, 1, 3)),
        ("28.12 - 03.01.27", date(2027, 1, 3)),
        ("2027-01-05", date(2027, 1, 5)),
        ("till January 5th, 2027", date(2027, 1, 5)),
        ("until 12/30", date(2026, 12, 30)),
        ("until the 3rd", date(2027, 1, 3)),
        ("до 28-го", date(2026, 12, 28)),
        ("3d", date(2026, 12, 28)),
        ("на неделю", date(2027, 1, 1)),
        ("на две недели", date(2027, 1, 8)),
        ("for a couple of days", date(2026, 12, 27)),
        ("до Понедельника", date(2026, 12, 28)),
        ("until Friday", date(2027, 1, 1)),
        ("до завтра", date(2026, 12, 26)),
    ],
)
def test_a_date_is_read_as_people_write_it(words, day):
    assert read_date(words, FRIDAY) == day


@pytest.mark.parametrize("words", ["", "a while", "until 01/02", "до 31.02", "2020-01-01", "9999 weeks", "5", "²"])
def test_a_missing_past_distant_or_two_way_date_is_none(words):
    assert read_date(words, FRIDAY) is None
