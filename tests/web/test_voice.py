import re

import pytest

from pbp.messages import Message
from pbp.web.voice import DESK_WORDING, spoken
from tests.support.desk import Visitor, words
from tests.test_messages import gaps, templates

COMMAND_OR_FLAG = re.compile(r"(?:[:(`]|with|[Rr]un) ?pbp [a-z]|(?<![\w-])--[a-z]")
REACH_THE_DESK = ("game", "config", "forums", "rules", "sheets")
BEFORE_THE_DESK_STARTS = ("There is no configuration at",)


def from_below():
    return [text for text, place in templates().items() if place.startswith(REACH_THE_DESK)]


@pytest.mark.parametrize("telltale", DESK_WORDING)
def test_a_wording_stands_in_for_a_real_message_and_has_no_gap_that_it_cannot_fill(telltale):
    originals = [text for text in from_below() if telltale in text]
    assert originals and all(gaps(DESK_WORDING[telltale].template) <= gaps(text) for text in originals)


def test_no_message_reaches_the_desk_with_a_command_or_a_flag():
    messages = [
        Message(text, **dict.fromkeys(gaps(text), "x")) for text in from_below() if COMMAND_OR_FLAG.search(text)
    ]
    said = [spoken(message, "en") for message in messages if not message.template.startswith(BEFORE_THE_DESK_STARTS)]
    assert said and not [text for text in said if COMMAND_OR_FLAG.search(text)]


def test_a_message_inside_another_is_reworded_too():
    problem = Message('say whom to guard, as in guard = "Ada".')
    assert spoken(Message("{where}: {problem}", where="a", problem=problem), "ru") == "a: укажите, кого охранять."


def test_a_page_a_notice_and_a_flash_point_at_buttons(table, drafted):
    gm = Visitor(table.app)
    assert "There is no draft 99. The queue lists those that wait." in words(gm.get("/drafts/99"))
    page = gm.post(f"/drafts/{drafted.id}/reject")
    assert words(page, "[data-concern=rejected]").endswith("or when you ask. Draft it again")
    gm.post("/games/crypt/draft")
    table.approve()
    last = gm.get("/games/crypt/history").soup.select_one("[name=last]")["value"]
    assert "Press “Undo” for this one." in words(gm.post("/games/crypt/undo", {"last": last, "reopen": "1"}))
