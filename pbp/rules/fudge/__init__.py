"""Eternal Torments (Вечные муки), a FUDGE variant."""

from pbp.rules.fudge.system import SYSTEM

__all__ = ["SYSTEM"]
