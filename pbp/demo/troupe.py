"""The sample game's players, and the forum that they post to."""

import itertools
import tomllib
from pathlib import Path

import tomlkit

from pbp.game import queue
from pbp.game.app import App, player_of
from pbp.game.library import copy_starter, load_scene_file, starter_scene
from pbp.game.pasting import paste_post
from pbp.game.scenes import start_scene
from pbp.game.status import game_status
from pbp.messages import Language
from pbp.render.report import INTRO
from pbp.rules.grid import distance
from pbp.rules.state import Fighter, State
from pbp.store.drafts import Status

GAME = "demo"
_LINES = Path(__file__).with_name("lines.toml")


class Troupe:
    def __init__(self, folder: Path, system: str, language: Language, *, markup: str) -> None:
        lines = tomllib.loads(_LINES.read_text(encoding="utf-8"))[language]
        self._gm: str = lines["gm"]
        self._posts = itertools.cycle(lines["posts"])
        self._ids = itertools.count(101)
        game = {"name": GAME, "thread": "paste", "language": language, "gm": self._gm, "markup": markup}
        config = folder / "config.toml"
        config.write_text(tomlkit.dumps({"desk": {"port": 0}, "game": [game]}), encoding="utf-8")
        self.app = App(config)
        copy_starter(system, language, self.app.settings.scenes_dir)
        start_scene(self.app, GAME, load_scene_file(starter_scene(system, language)))
        queue.narrate(self.app, self.app.store.drafts.alive()[0].id, {INTRO: lines["opening"]})

    def next_post(self) -> tuple[str, str] | None:
        """The thread's next post, with its author: whatever the GM approved, or else a move that is due."""
        status = game_status(self.app, GAME)
        approved = [part for draft in status.drafts if draft.status is Status.APPROVED for part in draft.parts]
        if unseen := [part for part in approved if not part.seen]:
            return self._post(self._gm, unseen[0].text)
        if status.state and status.record.overview.waiting_for:
            fighter = status.state.cast[status.record.overview.waiting_for[0]]
            target = _nearest_foe(status.state, fighter)
            return self._post(player_of(fighter), next(self._posts).format(target=target.name))
        return None

    def _post(self, author: str, text: str) -> tuple[str, str]:
        paste_post(self.app, GAME, author, text, str(next(self._ids)))
        return author, text


def _nearest_foe(state: State, fighter: Fighter) -> Fighter:
    foes = [other for other in state.cast.values() if other.seen and state.hostile(fighter, other)]
    return min(foes, key=lambda foe: (foe.down, distance(fighter.at, foe.at)))
