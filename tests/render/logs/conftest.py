from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from pbp.dice import receipts
from pbp.dice.chain import anchor_of, key_for
from pbp.dice.rolling import PhaseDice
from pbp.render.logs.log import compile_log
from pbp.render.report import Chapter
from tests.support.browser import browser, page  # noqa: F401

ROOT = "ab" * 32


def receipt_for(phase):
    if not phase:
        return receipts.Opening("crypt", anchor_of(ROOT))
    dice = PhaseDice(key_for(ROOT, phase), "crypt", phase, f"p{phase}")
    dice.roll(f"r{phase}-gm-table-1", 20, 1)
    return receipts.Rolls("crypt", phase, f"p{phase}", key_for(ROOT, phase), dice.rolls)


@pytest.fixture(scope="session")
def log_from():
    """Makes a log of reports, each with a true receipt of one die. Other keywords change the last chapter."""

    def build(reports, *, game="crypt", for_gm=False, **last):
        at = datetime(2027, 3, 1, 22, 30, tzinfo=UTC)
        chapters = [Chapter(1, report, (receipts.write(receipt_for(n)),), at) for n, report in enumerate(reports)]
        return compile_log(game, [*chapters[:-1], replace(chapters[-1], **last)], for_gm=for_gm)

    return build
