"""One worker over 1,000 games, a long history, and start-up. The forum is a loopback board in a process of its own."""

import multiprocessing
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

import requests

from pbp.game import queue
from pbp.game.app import App
from pbp.game.scenes import start_scene
from pbp.inputs.toml import parse_toml
from pbp.rules.scene import load_scene
from pbp.worker import poll_once
from tests.support.board import board
from tests.support.table import DUEL, GM, Table, write_config

GAMES = 1000
HISTORIES = (100, 1000)
SAMPLES = 21
# Nobody can fall, so that the fight lasts as long as the benchmark needs.
ENDLESS = DUEL + 'tactic = "hold"'
CHECK = "/check stealth"


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _serve(pipe: Connection) -> None:
    with board() as forum:
        topics = [forum.add_topic() for _ in range(GAMES)]
        for topic in topics:
            for number in range(7):
                topic.add("onlooker", f"A paragraph of table talk, number {number}. " * 12)
        pipe.send([topic.url for topic in topics])
        pipe.recv()


@contextmanager
def _threads() -> Iterator[list[str]]:
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.Process(target=_serve, args=(theirs,))
    server.start()
    try:
        yield ours.recv()
    finally:
        ours.send(None)
        server.join()


def many_games(folder: Path) -> None:
    with _threads() as addresses:
        games = [{"name": f"game {number}", "thread": url, "gm": GM} for number, url in enumerate(addresses)]
        config, scene = write_config(folder, *games), load_scene(parse_toml(DUEL, "scene"), "scene")
        app = App(config)
        for game in app.settings.game:
            start_scene(app, game.name, scene)
            opening = queue.approve(app, app.store.drafts.alive(game.key)[0].id, unread=True)
            queue.mark_posted(app, opening.id)
        poll_once(app)
        with requests.Session() as session:
            bare = statistics.median(seconds(lambda: [session.get(url) for url in addresses]) for _ in range(3))
        quiet = statistics.median(seconds(lambda: poll_once(app)) for _ in range(3))
        cold = seconds(lambda: _pbp(config, "poll"))
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)) / 1024
    print(f"quiet pass over {GAMES} games: {quiet:.2f} s, {quiet / bare:.2f} times a bare loop ({bare:.2f} s)")
    print(f"the same as one `pbp poll`: {cold:.2f} s; peak memory of any process {peak:.0f} MB")
    print(f"pbp status among {GAMES} games: {_start_up(config, 'status', 'game 1'):.2f} s")


def long_history(folder: Path) -> None:
    with board() as forum:
        topic = forum.add_topic()
        table = Table(folder, thread=topic.url)
        table.draft_opening(ENDLESS)
        costs: list[tuple[float, float]] = []
        while len(costs) < HISTORIES[-1] + SAMPLES:
            topic.add(GM, table.approve().text)
            topic.add("anna", CHECK)
            table.poll()
            if table.drafts():  # the scene's keys are renewed after 999 rounds
                continue
            quiet = seconds(table.poll)
            topic.add("boris", CHECK)
            costs.append((quiet, seconds(table.poll)))
    medians = [[statistics.median(each) for each in zip(*costs[at : at + SAMPLES], strict=True)] for at in HISTORIES]
    for column, what in enumerate(("a quiet poll", "the poll that brings the last move, with its draft")):
        short, long = (row[column] * 1000 for row in medians)
        print(f"{what}: {short:.1f} ms after 100 rounds, {long:.1f} ms after 1,000 ({long / short:.2f} times)")
    print(f"the first draft of a process, with its dictionaries and templates: {costs[0][1]:.2f} s")
    print(f"pbp --help: {_start_up(table.config, '--help'):.2f} s")
    print(f"pbp status after 1,000 rounds: {_start_up(table.config, 'status', table.name):.2f} s")


def _pbp(config: Path, *args: str) -> None:
    subprocess.run([sys.executable, "-m", "pbp", "--config", config, *args], check=True, stdout=subprocess.DEVNULL)


def _start_up(config: Path, *args: str) -> float:
    return statistics.median(seconds(lambda: _pbp(config, *args)) for _ in range(9))


if __name__ == "__main__":
    for measure in (many_games, long_history):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch))
