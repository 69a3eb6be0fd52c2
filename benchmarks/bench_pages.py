"""Processor time to read a page of each engine, and the worst posts that are still within the limits."""

from collections.abc import Callable
from functools import partial
from time import process_time
from timeit import repeat

from pbp.forums.pages import read_page
from pbp.forums.words import own_words
from tests.support.pages import LAYOUTS, Said, thread_page

POSTS = 20
POST = "Корг бросается к мосту и заносит молот.<br>" * 10 + "<b>Бью огра в голову.</b>"
NAVIGATION = '<li class="menu-item"><a href="/forum">Раздел</a></li>' * 500
AWKWARD = {
    "100,000 characters of prose": "Бью огра. " * 10_000,
    "100,000 characters of unclosed BBCode": "[b]" * 33_333,
    "100,000 characters of unclosed Markdown": "**a " * 25_000,
    "10,000 tags": "<b>x</b>" * 10_000,
    "quotes 1,000 deep": "<blockquote>" * 1000,
}


def milliseconds(work: Callable[[], object]) -> float:
    return 1000 * min(repeat(work, timer=process_time, number=1, repeat=5))


def main() -> None:
    posts = [Said(10**12 + number, "Корг", 7, POST) for number in range(POSTS)]
    for name in LAYOUTS:
        page = thread_page(name, posts, after=NAVIGATION).encode()
        print(f"{name}, {POSTS} posts, {len(page) // 1024} KB: {milliseconds(partial(read_page, page)):.0f} ms")
    for name, source in AWKWARD.items():
        print(f"one post, {name}: {milliseconds(partial(own_words, source)):.0f} ms")


if __name__ == "__main__":
    main()
