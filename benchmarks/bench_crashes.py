"""Kills the real worker 200 times in the course of one fight, and compares the thread with an undisturbed one."""

import sys
import tempfile
from pathlib import Path

from tests.support.crashes import play

KILLS = 200
ROUNDS = 130


def main() -> None:
    with tempfile.TemporaryDirectory() as calm_folder, tempfile.TemporaryDirectory() as stormy_folder:
        calm = play(Path(calm_folder), rounds=ROUNDS)
        stormy = play(Path(stormy_folder), rounds=ROUNDS, kills=KILLS, seed=1)
    same = (stormy.thread, stormy.cast) == (calm.thread, calm.cast)
    print(f"{stormy.kills} kills, {stormy.full_disks} of them after failed writes, over {len(stormy.thread)} posts")
    print(f"thread and final state {'are the same as' if same else 'DIFFER from'} the undisturbed fight's")
    sys.exit(0 if same else 1)


if __name__ == "__main__":
    main()
