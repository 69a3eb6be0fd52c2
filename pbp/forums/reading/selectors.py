"""CSS selectors as a profile uses them: alternatives in order of preference, each with an optional ::attr(name)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias, cast

from cssselect import FunctionalPseudoElement, HTMLTranslator, Selector, SelectorError, parse
from lxml import etree

Element: TypeAlias = etree._Element

PLAIN_NAME = re.compile(r"[a-zA-Z][\w-]*", re.ASCII)  # of a tag, attribute or class, needing no escapes
_TRANSLATOR = HTMLTranslator()


class _Alternative:
    def __init__(self, selector: Selector) -> None:
        self.attribute = _attribute(selector)
        path = _TRANSLATOR.selector_to_xpath(selector, prefix="descendant-or-self::")
        self.path = etree.XPath(path)
        self.path(etree.Element("html"))  # an unknown namespace shows only in use

    def find(self, within: Element) -> list[Element]:
        return cast("list[Element]", self.path(within))


def _attribute(selector: Selector) -> str | None:
    pseudo = selector.pseudo_element
    if pseudo is None:
        return None
    if isinstance(pseudo, FunctionalPseudoElement) and pseudo.name == "attr" and len(pseudo.arguments) == 1:
        return pseudo.arguments[0].value
    raise SelectorError(pseudo)


@lru_cache(maxsize=2048)
def _alternatives(css: str) -> tuple[_Alternative, ...]:
    return tuple(map(_Alternative, parse(css))) if css.strip() else ()


def is_selector(css: str) -> bool:
    try:
        _alternatives(css)
    except (SelectorError, etree.XPathError, RecursionError, ValueError):
        return False
    return True


def groups(within: Element, css: str) -> Iterator[list[Element]]:
    """What each alternative finds, for those that find anything."""
    return filter(None, (alternative.find(within) for alternative in _alternatives(css)))


def every(within: Element, css: str) -> Iterator[Element]:
    return (element for group in groups(within, css) for element in group)


def first(within: Element, css: str) -> Element | None:
    return next(every(within, css), None)


def values(within: Element, css: str, attribute: str | None = None) -> Iterator[str]:
    """Each match's named attribute, else `attribute`, else its text. Empty ones are passed over."""
    for alternative in _alternatives(css):
        name = alternative.attribute or attribute
        for element in alternative.find(within):
            if found := " ".join(element.get(name, "").split()) if name else text_of(element):
                yield found


def value(within: Element, css: str, attribute: str | None = None) -> str:
    return next(values(within, css, attribute), "")


def text_of(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())


def detach(element: Element) -> None:
    """Takes the element out of its page, and leaves the text that follows it."""
    parent, before = element.getparent(), element.getprevious()
    if parent is None:
        return
    tail, element.tail = element.tail, None
    parent.remove(element)
    if tail and not tail.isspace():
        if before is None:
            parent.text = (parent.text or "") + tail
        else:
            before.tail = (before.tail or "") + tail
