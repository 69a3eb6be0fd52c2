"""The files that come with pbp."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def shipped_templates() -> Path:
    in_wheel = _PACKAGE / "templates"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "templates"
