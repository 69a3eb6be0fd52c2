import pytest

from tests.support.browser import browser  # noqa: F401
from tests.support.desk import Visitor, desk_table


@pytest.fixture
def table(tmp_path):
    """A paste game whose first round is open."""
    ready = desk_table(tmp_path)
    ready.start()
    return ready


@pytest.fixture
def drafted(table):
    """The result of that round, which the GM has not opened."""
    table.post("anna", "Ada lunges.\n/attack Ghoul")
    table.post("boris", "/attack Ghoul")
    return table.draft("result")


@pytest.fixture
def gm(table):
    return Visitor(table.app)
