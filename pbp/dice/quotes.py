"""Leaves out what a pasted text quotes. A whole thread may be in it, so an unclosed quote hides nothing.

`pbp.forums.words` cannot serve: it reads one post of a limited size, and stops at what looks like a signature.
templates/verifier/read.js does the same in the browser, so change the two together.
"""

import re

_QUOTE_TAG = re.compile(r"\[(/?)quote\b[^\]\n]{0,300}\]|<(/?)blockquote\b[^<>]{0,1000}>", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^[ \t]*>(?!!).*", re.MULTILINE)  # >! is a spoiler
_MARKUP = re.compile(r"</?(?!br\b)[a-z][^<>]{0,1000}>|\[/?(?!br\])[a-z]+(?:=[^\]\n]{0,300})?\]|\\(?=-)", re.IGNORECASE)


def outside_quotes(text: str) -> str:
    """BBCode, Markdown or plain text, without its quotes and tags."""
    levels: list[list[str]] = [[]]
    at = 0
    for tag in _QUOTE_TAG.finditer(text):
        levels[-1].append(text[at : tag.start()])
        at = tag.end()
        if not (tag[1] or tag[2]):
            levels.append([])
        elif len(levels) > 1:
            levels.pop()
    kept = "\n".join([*(piece for level in levels for piece in level), text[at:]])
    return without_quoted_lines(_MARKUP.sub("", kept))


def without_quoted_lines(text: str) -> str:
    return _QUOTED_LINE.sub("", text)
