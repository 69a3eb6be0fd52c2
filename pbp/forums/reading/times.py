"""A post's time, when it names one moment. "Yesterday", or a time with no zone, does not."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?")


def moment(written: str) -> datetime | None:
    """Reads ISO 8601, the dates of RSS, and Unix time in seconds or milliseconds."""
    if unix := _UNIX_TIME.fullmatch(written):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            found = parse(written)
            return found.astimezone(UTC) if found.tzinfo else None
    return None
