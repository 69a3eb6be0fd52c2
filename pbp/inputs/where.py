"""A place in a file or form, for errors to name."""

from msgspec import Struct

from pbp.errors import InputError
from pbp.messages import Message

MAX_DEPTH = 32
_LONGEST_SHOWN = 60


class Where(Struct, frozen=True):
    source: str
    path: tuple[str, ...] = ()

    def at(self, step: str) -> "Where":
        return Where(self.source, (*self.path, step))

    def entry(self, number: int, name: object = None) -> "Where":
        """One entry of the list that is here: `cast "Ada"`, or `cast #2` where it has no name."""
        label = f'"{shorten(name)}"' if isinstance(name, str) and name else f"#{number}"
        return Where(self.source, (*self.path[:-1], " ".join((*self.path[-1:], label))))

    def error(self, problem: Message) -> InputError:
        return InputError("{where}: {problem}", where=str(self), problem=problem)

    def __str__(self) -> str:
        return ", ".join((self.source, *self.path))


def shorten(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_SHOWN else line[:_LONGEST_SHOWN] + "…"


def too_deep() -> Message:
    return Message("tables and lists are nested more than {limit} deep. Look for unclosed brackets.", limit=MAX_DEPTH)
