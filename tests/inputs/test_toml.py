import tomllib
from contextlib import suppress

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from pbp.errors import InputError
from pbp.inputs.toml import parse_toml, read_toml, tidy

words = st.text("ab Яё\"'“”«»#=,.[]{}\\\n\u00a0−", max_size=8)
values = st.recursive(
    words | st.booleans() | st.integers(-99, 99) | st.floats(-9, 9) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abя. ", max_size=3), inner, max_size=3),
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("\ufeffa = 1\r\nb = 2\r\n", {"a": 1, "b": 2}),
        ("a = “Ada”", {"a": "Ada"}),
        ("a = [«Ада», „Бо“, ‘Cy’, ”Di”]", {"a": ["Ада", "Бо", "Cy", "Di"]}),
        ('a = ["Ada”, "Bo", “Cy"]', {"a": ["Ada", "Bo", "Cy"]}),
        ('a = "Меч «Заря», “Dawn”" # “a note”', {"a": "Меч «Заря», “Dawn”"}),
        ("a = «Меч «Заря», старый»", {"a": "Меч «Заря», старый"}),
        ('a = “the "Dawn" blade”', {"a": 'the "Dawn" blade'}),
        ("a = ‘Ada’s’", {"a": "Ada’s"}),
        ("a = ““”\n.#\n~.\n”””", {"a": ".#\n~.\n"}),
        ("a = “”", {"a": ""}),
        ("dice.“Ada attack” = [1]", {"dice": {"Ada attack": [1]}}),
        ("\u00a0a\u00a0=\u202f1\u200b", {"a": 1}),
        ('a = "x\u00a0−1 True"', {"a": "x\u00a0−1 True"}),
        ("a = { b = −1, c = +1, d = –2.5 }", {"a": {"b": -1, "c": 1, "d": -2.5}}),
        ("a = [True,\n  FALSE]", {"a": [True, False]}),
        ("```toml\na = 1\n```", {"a": 1}),
        ("True = 1", {"True": 1}),
        ("skills = { бой = 2, ближний бой = 1 }", {"skills": {"бой": 2, "ближний бой": 1}}),
        ("moves.Гуль 2 = [{ цель = 'Ада' }]", {"moves": {"Гуль 2": [{"цель": "Ада"}]}}),
        ("[[состав]]\n[состав.навыки]", {"состав": [{"навыки": {}}]}),
        ("[[cast]]\n[[Cast]]\n[CAST.gear]", {"cast": [{}, {"gear": {}}]}),
        (r'a = "C:\new\Игры\"', {"a": "C:\\new\\Игры\\"}),
    ],
)
def test_toml_is_read_as_it_was_meant(typed, meant):
    assert parse_toml(typed, "a.toml") == tomlkit.parse(tidy(typed)).unwrap() == meant


@given(st.dictionaries(st.sampled_from("abc"), values))
def test_valid_toml_is_left_as_it_is(data):
    text = tomlkit.dumps(data)
    assert tidy(text) == text
    assert parse_toml(text, "a.toml") == tomllib.loads(text)


@given(st.text("a1 я=\"'“”«,.[]{}\\#\n−\0", max_size=30))
def test_any_text_is_read_or_explained_and_keeps_its_lines(text):
    assert tidy(text).count("\n") == text.count("\n")
    with suppress(InputError):
        assert isinstance(parse_toml(text, "a.toml"), dict)


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        ("name = Old Tom", 'text needs quotes: write "Old Tom"'),
        ("name = Ратибор", 'write "Ратибор"'),
        ("deadline = 48h", 'write "48h"'),
        ("at = { cell = D3 }", 'write "D3"'),
        ("tags = [light, long]", 'write "light"'),
        (r'folder = "games\crypt"', "a backslash is special"),
        ("first = 2", 'the key "first" is given twice'),
        ("a = { b = 1, b = 2 }", 'the key "b" is given twice'),
        ("[desk]", r"\[desk\] is given twice"),
        ("[[cast]", "brackets are not closed"),
        ("mass = 1,5", "with a point"),
        ('name = "Ada', "a quote is not closed"),
        ("name = “Ada", "a quote is not closed"),
        ("name = 'Ada", "before a quote or bracket is closed"),
        ('map = """', "before a quote or bracket is closed"),
        ('tags = ["a" "b"]', "a comma or a closing"),
        ('tags = "a", "b"', "something follows the value"),
        ("skills = { a = 1,", "stays on one line"),
        ("name: Ada", "write a key, = and a value"),
        ("name =", "a value is missing"),
        ("a = " + "[" * 100_000, "nested more than 32 deep"),
        ("a." * 100_000 + "a = 1", "nested more than 32 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_line_and_cure(mistake, cure):
    with pytest.raises(InputError, match=rf"^a\.toml, line 3: .*{cure}"):
        parse_toml(f"[desk]\nfirst = 1\n{mistake}\nlast = 1\n", "a.toml")


@pytest.mark.parametrize(
    ("text", "cause"), [("#" * 2**21, "limit of 1 MB"), ("a = " + "9" * 5000, "digits")], ids=[1, 2]
)
def test_what_is_too_large_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text, "a.toml")


def test_a_file_from_an_old_notepad_is_read(tmp_path):
    path = tmp_path / "сцена 1.toml"
    path.write_bytes("name = «Склеп»\r\nmass = –1\r\n".encode("cp1251"))
    assert read_toml(path) == {"name": "Склеп", "mass": -1}
