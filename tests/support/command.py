import os
import subprocess
import sys


def run_pbp(*args, stdin=None, cwd=None, env=None):
    """The real command, in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "pbp", *map(str, args)],
        input=stdin,
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
