import pytest

from pbp.config.settings import GameSettings
from pbp.setting_up.games import add_game
from pbp.setting_up.scenes import scene_from_starter
from tests.support.board import board
from tests.support.desk import Visitor, empty_app
from tests.support.keyrings import passwords  # noqa: F401


@pytest.fixture
def app(tmp_path):
    return empty_app(tmp_path)


@pytest.fixture
def gm(app):
    return Visitor(app)


@pytest.fixture
def crypt(app):
    """The file of a starter scene, in an installation with one paste game."""
    add_game(app.config, GameSettings("mill", "paste", gm="Game Master"))
    app.reload()
    return scene_from_starter(app.settings.scenes_dir, "fudge", "en", ["Anna", "Boris", "Vera"])


@pytest.fixture
def topic():
    with board() as forum:
        forum.add_user("Game Master", "correct horse")
        made = forum.add_topic("The Mill")
        made.add("Anna", "I am in.")
        made.add("Boris", "Me too.")
        yield made
