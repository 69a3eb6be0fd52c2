"""Brings a game's queue and clock in line with all that is known. Every use case ends with it; twice does no harm."""

from collections.abc import Iterator
from datetime import datetime

from pbp.errors import PbpError
from pbp.game import clock, prompts
from pbp.game.app import Game, player_of, settings_digest
from pbp.game.drafting import keep_drafted, main_draft
from pbp.game.notify import tell_gm
from pbp.game.phases import settle_cut
from pbp.game.proposals import unpublished
from pbp.game.release import close
from pbp.game.round import Round
from pbp.game.sending import next_attempt
from pbp.messages import Message
from pbp.moves.reading import Status as ReadingStatus
from pbp.render.report import Turns
from pbp.rules.steps import Over
from pbp.store.drafts import Status
from pbp.store.files import StoreError
from pbp.store.record import Overview
from pbp.store.remarks import Concern, Notice, notice


def refresh(game: Game, *, thread_is_read: bool = False) -> None:
    """Nobody is reminded or timed out unless the thread has just been read."""
    if game.settings.is_paste:  # it may have had an address before
        following = game.record.following
        following.can_post, following.trouble, following.login_trouble = False, None, None
    try:
        with game.attempt():
            notices = [] if game.record.paused_at else _reconcile(game, thread_is_read)
    except StoreError:
        raise
    except PbpError as error:
        if stale := main_draft(game):
            close(game, stale, Status.WITHDRAWN)
        word = Message("No draft can be made. {why}", why=error.message)
        notices = [notice(Concern.BROKEN, word)]
        tell_gm(game, f"broken {game.last_id}", Message("{game} needs you: no draft can be made.", game=game.name))
    _summarise(game, notices)


def open_round(game: Game) -> Round | None:
    return Round(game, game.state) if game.state else None


def _reconcile(game: Game, thread_is_read: bool) -> list[Notice]:
    current = open_round(game)
    if game.record.keys:
        settle_cut(game, game.record.keys.phase)
    if current is None or _is_suspended(game):
        prompts.withdraw_prompts(game)
        return keep_drafted(game, current)
    if thread_is_read and game.settings.times_out:
        game.record.clock.timed_out += clock.overdue(game, current.step)
    last = game.last_id
    notices = keep_drafted(game, current)
    if game.last_id != last:
        current = Round(game, game.running_state())
    clock.open_turns(game, current.step, published=not unpublished(game))
    if not unpublished(game):
        prompts.keep_asked(current)
    prompts.keep_reminded(current, thread_is_read=thread_is_read)
    prompts.announce_turns(current)
    return notices


def _is_suspended(game: Game) -> bool:
    """Nobody is due while the GM corrects the last round or ends the scene."""
    return game.record.pending.correcting is not None or game.record.pending.closing


def _summarise(game: Game, notices: list[Notice]) -> None:
    record, current = game.record, open_round(game)
    stopped = record.paused_at is not None or _is_suspended(game)
    correcting = record.pending.correcting is not None
    turns = (current and not correcting and current.turns()) or Turns(current.state.round if current else 0, ())
    if current and not correcting:
        notices = [*notices, *_about_the_table(current, stopped), *current.notices()]
    if record.restored:
        word = Message(
            "{game} is paused, as its state may be older than its thread. Run pbp recover {game}.", game=game.name
        )
        notices = [notice(Concern.NOTE, word), *notices]
    record.overview = Overview(
        scene=current.state.name if current else None,
        round=turns.round,
        order=turns.order,
        declared=turns.declared,
        waiting_for=turns.due,
        later=turns.later,
        deadline=None if stopped else turns.deadline,
        notices=(*notices, *record.notes),
        expects_posts=not stopped and bool(turns.due or game.alive() or (current and not current.fighting)),
        settings=settings_digest(game.settings),
    )
    broken = any(each.concern is Concern.BROKEN for each in notices)
    moments = [next_attempt(game), *(_timers(current) if current and not stopped and not broken else ())]
    record.wake_at = min(filter(None, moments), default=None)


def _timers(current: Round) -> Iterator[datetime | None]:
    game = current.game
    yield prompts.next_prompt(current)
    yield from game.record.away.values()
    for due in clock.running(game, current.step).values():
        if game.settings.times_out or due.until > game.now:
            yield due.until


def _about_the_table(current: Round, stopped: bool) -> Iterator[Notice]:
    game, waiting = current.game, unpublished(current.game)
    if waiting and not game.record.following.can_post and _has_moves_after(current, waiting[0].after_post):
        question = Message(
            "A move has come in, but post {id} is not marked as posted. Is it in the thread?", id=waiting[0].id
        )
        yield notice(Concern.UNPUBLISHED, question, draft=waiting[0].id)
    if isinstance(current.step, Over) and not game.record.pending.closing:
        yield notice(Concern.OVER, Message("The fight is over. End the scene to reveal its last key."))
    absent = [who for who in game.record.clock.timed_out if who not in current.posted and who not in current.orders]
    if absent and game.settings.is_paste:
        warning = Message(
            "Time ran out for {names}. Paste what is new in the thread before you approve.", names=", ".join(absent)
        )
        yield notice(Concern.OVERDUE, warning)
    if not stopped and not game.settings.times_out and (late := clock.overdue(game, current.step)):
        names = ", ".join(dict.fromkeys(player_of(current.state.cast[who]) for who in late))
        word = Message("The deadline has passed in {game}. Still to move: {names}.", game=game.name, names=names)
        tell_gm(game, f"overdue {game.record.clock.due[late[0]].until}", word)
        yield notice(Concern.OVERDUE, word)


def _has_moves_after(current: Round, number: int) -> bool:
    return any(post.stored.number > number and post.reading.status is not ReadingStatus.NONE for post in current.heard)
