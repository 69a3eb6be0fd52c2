import pytest

from pbp.forums.wire import transport
from tests.support.board import board
from tests.support.board_shapes import SHAPES


@pytest.fixture
def forum():
    with board(per_page=5) as started:
        yield started


@pytest.fixture(params=SHAPES)
def any_forum(request):
    with board(request.param, per_page=5) as started:
        yield started


@pytest.fixture(autouse=True)
def _fresh_hosts(monkeypatch):
    """A pause that one test's server asked for must not meet a later server on the same port."""
    monkeypatch.setattr(transport, "_hosts", {})
