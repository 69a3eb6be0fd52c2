import pytest

from pbp.moves.reader import read_post
from pbp.moves.writing import command_for
from tests.support.readings import context_of


@pytest.fixture
def read():
    """Reads a post by Ратибор, or by Maren where it has no Russian."""

    def read(html, *actors, scene=None, **more):
        russian = not html.isascii()
        actors = actors or ("Ратибор" if russian else "Maren Holt",)
        return read_post(html, context_of(scene or ("crypt" if russian else "lighthouse"), *actors, **more))

    return read


@pytest.fixture
def moves(read):
    """The moves of a post that is read surely, as commands."""

    def moves(*args, **more):
        reading = read(*args, **more)
        assert reading.doubts == ()
        return "; ".join(command_for(move, "en") for move in reading.moves)

    return moves
