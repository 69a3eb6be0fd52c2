import pytest


@pytest.mark.parametrize(
    ("html", "read_as"),
    [
        ("I attack the hulk.", "/attack Reef Hulk"),
        ("Бью стража мечом.", "/attack Костяной страж with Длинный меч"),
        ("Maren swears and stabs the witch in the leg.", "/attack Tide Witch legs"),
        ("The hulk roars. Maren stabs it.", "/attack Reef Hulk"),
        ("Two blades, no waiting.<br>Action: attack the hulk", "/attack Reef Hulk"),
        ("<b>Attack the hulk.</b> If it's down, the witch.", "/attack Reef Hulk; /attack Tide Witch if-down Reef Hulk"),
    ],
)
def test_a_plain_declaration_is_sure(moves, html, read_as):
    assert moves(html) == read_as


@pytest.mark.parametrize(
    "html",
    [
        "Thanks all, back on Monday.",
        "Как считается штраф за удар в голову?",
        "The rain keeps on. Maren is cold and wants her supper.",
        "Страж ударил Ратибора. Было больно.",
        "Ратибор молчал. Помогало слабо.",
        "офф: над ходом ещё думаю",
    ],
)
def test_chatter_and_pure_story_are_surely_no_move(moves, html):
    assert moves(html) == ""


@pytest.mark.parametrize(
    "html",
    [
        pytest.param("Заявка: бью стража<p>Хотя нет, не надо.</p>", id="taken back"),
        pytest.param("Action: attack the hulk<p>The witch will do just as well.</p>", id="another foe after it"),
        pytest.param("Maren stabs the hulk. Then she runs to D4.", id="told over two sentences"),
        pytest.param("Maren waits. If the hulk so much as blinks, she stabs it.", id="a condition in a story"),
        pytest.param("OOC: Rapport check on him", id="a pronoun for nobody"),
        pytest.param("Action: draw dagger<br>Action 2: attack the hulk", id="a weapon left unsaid"),
        pytest.param("Заявка: бью стража. Если гуль 1 упадёт, иду на C3", id="a fallback from nothing"),
        pytest.param("Action: attack the hulk. No attack this round.", id="denied"),
        pytest.param("- attack the hulk<br>- somersault out of the window", id="a strange item of a list"),
    ],
)
def test_wording_that_is_often_misread_is_shown_to_the_gm(read, html):
    assert not read(html).sure


@pytest.mark.parametrize(
    "html",
    [
        "Ратибор сплюнул. Боевой клич у него был знатный.",
        "Ратибор выворотил клин, и ворота поползли в стороны.",
        "Мастер, я в этом раунде без действий, отлёживаюсь.",
        "OOC: Maren spends her turn on the sluice wheel.",
        "// держу балку, это, видимо, Стать",
    ],
)
def test_a_post_that_may_hold_an_unread_move_is_never_surely_empty(read, html):
    reading = read(html)
    assert reading.moves or not reading.sure
