"""The journal as a log tells it."""

from collections.abc import Iterator

from pbp.dice import receipts
from pbp.game.app import Game
from pbp.render.report import Chapter
from pbp.store.journal import Entry


def chapters(game: Game, scene: int | None = None, *, for_gm: bool = False) -> Iterator[Chapter]:
    """Oldest first. Players get what is published; the GM also what is approved, and secret, but no key of it."""
    for entry in game.journal.entries(scene):
        if entry.published or (for_gm and not entry.undone):
            yield chapter(game, entry)


def chapter(game: Game, entry: Entry) -> Chapter:
    plan = game.journal.plan(entry)
    proofs = tuple(map(receipts.write, plan.receipts)) if entry.published else ()
    # Until its correction is approved, the thread still shows an undone result as it stood.
    superseded = entry.undone and entry.id != game.record.pending.correcting
    return Chapter(entry.scene, plan.report, proofs, entry.at, entry.url, superseded, entry.edited_text)
