"""The state folder. It holds the dice keys, so only its owner may read it."""

import os
from pathlib import Path

from pbp.errors import PbpError

DATABASE = "pbp.sqlite3"
BACKUPS = "backups"


class StoreError(PbpError):
    """The state cannot be read or written. Whatever was being done is undone."""


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.name == "posix" and path.stat().st_mode & 0o077:
            path.chmod(0o700)
    except OSError as error:
        raise _unwritable(path, error) from None
    return path


def private_file(path: Path) -> Path:
    """SQLite gives its side files the mode of the database, so it must be right before the first write."""
    try:
        if not path.exists():
            path.touch(mode=0o600)
        if os.name == "posix" and path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except OSError as error:
        raise _unwritable(path, error) from None
    return path


def _unwritable(path: Path, error: OSError) -> StoreError:
    return StoreError(
        "Cannot write {path}: {reason}. Free some space, or choose a place that you own.",
        path=str(path),
        reason=error.strerror,
    )
