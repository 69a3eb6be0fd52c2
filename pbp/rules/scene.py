"""A scene file, checked and made into the state that it starts from."""

from msgspec import Struct

from pbp.messages import Message
from pbp.rules.state import State


class Scene(Struct, frozen=True):
    state: State  # before the opening
    warnings: tuple[Message, ...] = ()
