"""Addresses found on a page."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

_SESSION = re.compile(
    r"(?<![^&;])(?:PHPSESSID=[\w,-]*|(?:sid|s)=[\w:%]{0,8}[0-9a-f]{16,}|sid=(?![^&;]))[&;]?", re.IGNORECASE
)


def absolute(href: str, base: str) -> str | None:
    """Without a session id; None if it is no web address. With no base, a relative link stays as it is."""
    try:
        parts = urlsplit(urljoin(base, href.strip()))
    except ValueError:
        return None
    if not href.strip() or parts.scheme not in ("http", "https", ""):
        return None
    return urlunsplit(parts._replace(query=_SESSION.sub("", parts.query).rstrip("&;")))


def same_site(one: str, other: str) -> bool:
    return _host(one) == _host(other)


def _host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""
