"""The log for programs. This is a public format: docs/log.schema.json describes it, and a version only gains keys."""

from typing import Any

import msgspec

from pbp.render.logs.log import Log, LogPost, LogScene
from pbp.render.logs.rows import rows_of
from pbp.render.logs.summary import Score, summarise
from pbp.render.logs.telling import BareText, Teller, harmless
from pbp.render.report import Style
from pbp.render.seen import Status

FORMAT = "pbp-log"
VERSION = 1
_VERBATIM = frozenset({"receipts", "earlier_receipts", "url"})


def as_json(log: Log, style: Style) -> str:
    teller = Teller(style, BareText)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "game": log.game,
        "language": style.language,
        "audience": "gm" if log.for_gm else "players",
        "scenes": [_scene(scene, teller) for scene in log.scenes],
    }
    return msgspec.json.format(msgspec.json.encode(_public(document)), indent=1).decode() + "\n"


def _scene(scene: LogScene, teller: Teller) -> dict[str, Any]:
    return {
        "number": scene.number,
        "name": scene.start.name,
        "system": scene.start.system,
        "map": scene.start.map,
        "earlier_receipts": scene.earlier_receipts,
        "posts": [_post(post, teller) for post in scene.posts],
        "summary": list(map(_score, summarise(scene.standing).scores)),
    }


def _post(post: LogPost, teller: Teller) -> dict[str, Any]:
    return {
        "kind": post.view.occasion,
        "round": post.round,
        "at": post.at.isoformat(timespec="seconds"),
        "url": post.url,
        "superseded": post.superseded,
        "edited_text": post.edited_text,
        "story": msgspec.to_builtins(list(rows_of(post, teller))),
        "winner": post.view.winner,
        "cast": list(map(_character, post.view.scene.cast)),
        "receipts": post.receipts,
    }


def _character(status: Status) -> dict[str, Any]:
    return {
        "name": status.name,
        "side": status.side,
        "player": status.player,
        "at": status.at,
        "health": status.health,
        "pools": {str(gauge.pool): {"now": gauge.now, "max": gauge.max} for gauge in status.gauges} or None,
        "conditions": status.conditions,
    }


def _score(score: Score) -> dict[str, Any]:
    return {
        "name": score.status.name,
        "attacks": score.attacks,
        "hits": score.hits,
        "dealt": score.dealt.known,
        "dealt_unknown": score.dealt.secret_blows,
        "taken": score.taken.known,
        "taken_unknown": score.taken.secret_blows,
        "best_blow": score.best,
        "rolls": score.rolls,
        "luck": score.luck,
    }


def _public(value: Any) -> Any:
    """Without what is absent or secret, and with no receipt but the true ones."""
    if isinstance(value, str):
        return harmless(value)
    if isinstance(value, dict):
        return {key: inner if key in _VERBATIM else _public(inner) for key, inner in value.items() if inner is not None}
    return list(map(_public, value)) if isinstance(value, list | tuple) else value
