import pytest

from tests.support.board import board
from tests.support.table import GM, Table


@pytest.fixture
def table(tmp_path):
    """A paste game in round 1, waiting for Ada and Bo."""
    table = Table(tmp_path)
    table.start()
    return table


@pytest.fixture
def forum():
    with board() as forum:
        yield forum


@pytest.fixture
def topic(forum):
    return forum.add_topic()


@pytest.fixture
def live(tmp_path, forum, topic, monkeypatch):
    """The same on a loopback board, with a login."""
    monkeypatch.setenv("CRYPT_PASSWORD", forum.add_user(GM).password)
    table = Table(tmp_path, thread=topic.url, login={"user": GM, "password_env": "CRYPT_PASSWORD"})
    forum.clock = lambda: table.clock.now.timestamp()
    table.start()
    return table
