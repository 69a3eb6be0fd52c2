from pathlib import Path

import pytest

from tests.sheets.scoring import cases_in, score
from tests.support.sheets import imported

TUNED = cases_in(Path(__file__).parent / "forum" / "tuned.toml")
# What a person would read in these is not all read, or comes with something extra to check.
INEXACT = {
    "numbers under skills that are not skills",
    "explained attributes",
    "corrected after a level",
    "roman numerals and a lost sword",
    "traits with paragraphs",
    "the name is not settled",
    "a biography that names others",
}
ADA = "Имя: Ада\nСтать +1, Прыть 0, Разум 0, Нрав 0\n"


@pytest.mark.parametrize("case", TUNED, ids=lambda case: case["title"])
def test_nothing_wrong_is_taken_in_silence(case):
    missed, wrong, silent = score(case)
    assert silent == set()
    assert bool(missed or wrong) == (case["title"] in INEXACT)


def test_the_score_tells_a_silent_wrong_value_from_a_questioned_one():
    case = {"post": ADA + "Навыки: Бой 2, Рыбалка 1", "name": "Ада", "skills": {"fighting": 3}}
    missed, wrong, silent = score(case | {"attributes": {"might": 1, "agility": 0, "mind": 0, "temper": 0}})
    assert (missed, silent) == ({("skills", "fighting", 3)}, {("skills", "fighting", 2)})
    assert wrong - silent == {("skills", "рыбалка", 1)}


@pytest.mark.parametrize("stray", ["Likes beer", "Любит пиво", "Пауки", "Мечта: свой дом", "Вся в заплатах"])
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_stray_line_below_the_gear_is_listed(bullet, stray):
    sheet = imported(f"{ADA}Вещи:\n{bullet}Меч (ущерб 3)\n{bullet}Фляга\n{stray}")
    assert ([item["name"] for item in sheet.data["gear"]], sheet.unplaced) == (["Меч", "Фляга"], (stray,))


def test_the_numbers_below_an_unknown_name_are_not_the_previous_items():
    gear = imported(ADA + "Вещи:\nФляга\nКочерга\nУщерб: 2").data["gear"]
    assert gear == [{"name": "Фляга", "kind": "item"}, {"name": "Кочерга", "kind": "weapon", "damage": 2}]


def test_a_pets_lines_are_listed_until_the_sheet_goes_on():
    sheet = imported(ADA + "Навыки: Обман 1\nПитомец: волк\nНавыки: Бой 2\nВещи: фляга")
    assert (sheet.data["skills"], sheet.data["gear"]) == ({"deceit": 1}, [{"name": "Фляга", "kind": "item"}])
    assert sheet.unplaced == ("Питомец: волк", "Навыки: Бой 2")


def test_a_skill_outside_the_skills_is_questioned():
    (doubt,) = imported(ADA + "Вещи:\nПлащ\nСкрытность +1").doubts
    assert "“Скрытность +1” stands apart" in str(doubt)
