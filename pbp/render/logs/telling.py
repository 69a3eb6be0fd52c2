"""Each action in the words that its post used, with the arithmetic set apart from the sentence."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pbp.errors import PbpError
from pbp.forums.forum import Manner
from pbp.render import defusing
from pbp.render.dialects import Html, Plain
from pbp.render.markup import blocks
from pbp.render.report import Style
from pbp.render.seen import Action
from pbp.render.templates import _broken, post_environment

_STORY = "story.j2"


class Told(NamedTuple):
    sentence: str
    sums: tuple[str, ...]


class BareText(Plain):
    """For a spreadsheet or a program, where nothing is markup."""

    def text(self, text: str) -> str:
        return self.verbatim(text)

    def verbatim(self, text: str) -> str:
        return defusing.fitted(text, self.manner.charset)

    def line(self, line: str) -> str:
        return line


class WebPage(Html):
    """For a page of our own, which has no smileys to avoid."""

    def text(self, text: str) -> str:
        return self.verbatim(text)

    def verbatim(self, text: str) -> str:
        return html.escape(defusing.fitted(text, self.manner.charset), quote=False)

    def line(self, line: str) -> str:
        return line


class Teller:
    def __init__(self, style: Style, dialect: type[Plain]) -> None:
        self._dialect = dialect(Manner())
        with running(_STORY):
            self._macros: Any = post_environment(style).get_template(_STORY).module

    def tell(self, action: Action) -> Told:
        with running(_STORY):
            source = self._macros.action(action)
        sentence, *sums = "\n".join(blocks(str(source), self._dialect)).split("\n")
        return Told(sentence, tuple(sums))


@contextmanager
def running(template: str) -> Iterator[None]:
    """A template may be the GM's own, and may fail in any way."""
    try:
        yield
    except PbpError:
        raise
    except Exception as error:
        raise _broken(template, error) from error


def harmless(text: str) -> str:
    """Text in which neither verifier finds a receipt, even once it has taken out what looks like tags."""
    return defusing.without_receipts(defusing.without_bbcode(text, "utf-8")) if "1" in text else text
