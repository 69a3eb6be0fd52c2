"""Starting and ending a scene."""

import logging

from pbp.errors import InputError
from pbp.forums.forum import ForumError
from pbp.game.app import App
from pbp.game.following import read_round
from pbp.game.planning import new_keys
from pbp.game.refresh import refresh
from pbp.rules.scene import Scene

log = logging.getLogger(__name__)


def start_scene(app: App, name: str, scene: Scene, *, fresh: bool = False) -> None:
    """Drafts the opening, in place of any other that waits. `fresh` leaves earlier wounds and wear behind."""
    settings = app.game_settings(name)
    if not settings.is_paste:
        try:
            read_round(app, settings)  # to learn the forum's markup
        except ForumError as error:
            log.warning("%s: %s", settings.name, error)
    with app.changing(name) as game:
        if game.state:
            raise InputError(
                'The scene "{scene}" is still running in {game}. End it, and approve its closing post.',
                scene=game.state.name,
                game=game.name,
            )
        game.record.pending.scene, game.record.pending.fresh = scene.state, fresh
        new_keys(game, scene.state.name)
        refresh(game)


def end_scene(app: App, name: str) -> None:
    with app.changing(name) as game:
        game.running_state()
        if game.record.pending.correcting is not None:
            raise InputError("A correction is waiting in {game}. Approve or reject it first.", game=game.name)
        game.record.pending.closing = True
        refresh(game)
