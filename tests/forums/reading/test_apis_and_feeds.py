import json
from datetime import datetime
from html import escape

import pytest

from pbp.forums.forum import Post
from pbp.forums.pages import read_page
from tests.support.pages import UNIX, WHEN, document

MOMENT = datetime.fromisoformat(WHEN)
LATER = "2026-03-01T15:00:00.000+03:00"


def read(reply, url="https://site.example/"):
    return read_page((reply if isinstance(reply, str) else json.dumps(reply)).encode(), url)


def comment(number, **keys):
    body = {"rendered": "<blockquote>Бью</blockquote><p>Жду.</p>"}
    return {
        "id": number,
        "author": 3,
        "author_name": "Tom &amp;\nCo\x1b",
        "date_gmt": WHEN[:19],
        "content": body,
    } | keys


def topic(shown, stream):
    posts = [{"id": n, "username": "bran", "user_id": 7, "cooked": "<p>Go</p>", "topic_id": 4} | k for n, k in shown]
    return {"title": "Мост", "chunk_size": 2, "post_stream": {"posts": posts, "stream": stream}}


def test_wordpress_gives_its_approved_comments_only():
    posts = read([comment(5), comment(6, author=0), comment(7, type="pingback"), comment(8, status="hold")]).posts
    assert posts[0] == Post("5", "Tom & Co", "3", MOMENT, "<p>Жду.</p>", "Жду.")
    assert [post.author_id for post in posts] == ["3", None]


def test_discourse_leaves_out_notices_whispers_and_deleted_posts():
    shown = [(1, {"version": 2}), (2, {"post_type": 3}), (3, {"post_type": 4}), (4, {"user_deleted": True})]
    (post,) = read(topic(shown, [1, 2, 3, 4]), "https://site.example/forum/t/4.json").posts
    assert (post.id, post.edited, post.url) == ("1", True, "https://site.example/forum/t/topic/4/1")


def test_discourse_pages_follow_the_stream():
    page = read(topic([(3, {}), (4, {})], [1, 2, 3, 4, 5, 6, 7]))
    assert [page.previous, page.next, page.last] == [f"https://site.example/t/4.json?page={n}" for n in (1, 3, 4)]


@pytest.mark.parametrize("in_script", [False, True])
def test_a_discourse_page_gives_the_ids_of_its_api(in_script):
    data = json.dumps({"topic_4": json.dumps(topic([(83, {})], [83]))}).replace("<", "\\u003c")
    holder = f'<script id="data-preloaded">{data}</script>' if in_script else f'<div data-preloaded="{escape(data)}">'
    assert [post.id for post in read(document(holder)).posts] == ["83"]


def test_a_discourse_page_for_crawlers_gives_post_numbers():
    html = """<div id="post_2" class="crawler-post"><span class="creator"><span itemprop="name">bran</span></span>
    <div class="post"><p>Go</p></div></div>"""
    assert [(post.id, post.author, post.text) for post in read(html).posts] == [("2", "bran", "Go")]


def test_the_mybb_ru_api_writes_numbers_as_text():
    reply = {"response": [{"id": "9", "user_id": "4", "username": "Корг", "message": "Бью.", "posted": str(UNIX)}]}
    (post,) = read(reply).posts
    assert post == Post("9", "Корг", "4", MOMENT, "<p>Бью.</p>", "Бью.", "https://site.example/viewtopic.php?pid=9#p9")


def test_bloggers_feed_reads_alike_as_atom_and_as_json():
    blog, account, following = (
        "tag:blogger.com,1999:blog-1",
        "https://www.blogger.com/profile/047",
        "https://www.blogger.com/2",
    )
    entries = [(12, LATER, LATER), (11, WHEN, LATER)]
    atom = "".join(
        f"""<entry><id>{blog}.post-{number}</id><published>{published}</published><updated>{updated}</updated>
        <content type="html">Бью.&lt;br/&gt;Жду.</content>
        <author><name>Корг</name><uri>{account}</uri></author></entry>"""
        for number, published, updated in entries
    )
    removed = '<entry><id>x</id><extendedProperty name="blogger.contentRemoved" value="true"/></entry>'
    page = read(f'<feed xmlns="urn:atom"><id>{blog}</id><link rel="next" href="{following}"/>{atom}{removed}</feed>')
    assert (page.engine, page.next) == ("blogger", following)
    assert [(post.id, post.author_id, post.text, post.edited) for post in page.posts] == [
        ("11", "047", "Бью.\nЖду.", True),
        ("12", "047", "Бью.\nЖду.", False),
    ]
    as_json = [
        {
            "id": {"$t": f"{blog}.post-{number}"},
            "published": {"$t": published},
            "updated": {"$t": updated},
            "content": {"$t": "Бью.<br/>Жду."},
            "author": [{"name": {"$t": "Корг"}, "uri": {"$t": account}}],
        }
        for number, published, updated in entries
    ]
    assert read({"feed": {"id": {"$t": blog}, "link": [{"rel": "next", "href": following}], "entry": as_json}}) == page


def test_an_rss_comment_has_the_id_of_its_page_and_its_full_text():
    rss = """<?xml version="1.0" encoding="windows-1251"?><rss xmlns:dc="urn:dc" xmlns:content="urn:content"><channel>
    <item><guid>https://site.example/?p=4#comment-13</guid><dc:creator>Tom &amp; Co&nbsp;& son</dc:creator>
    <pubDate>Sun, 01 Mar 2026 13:20:00 +0300</pubDate><description>Бью…</description>
    <content:encoded><![CDATA[<p>Бью &laquo;огра&raquo;.</p>]]></content:encoded></item></channel></rss>"""
    page = read_page(rss.encode("cp1251"))
    assert (page.engine, page.posts) == (
        "feed",
        (Post("13", "Tom & Co & son", None, MOMENT, "<p>Бью «огра».</p>", "Бью «огра»."),),
    )


def test_a_feed_with_no_times_is_taken_as_newest_first():
    items = "".join(f"<item><guid>{name}</guid></item>" for name in "cba")
    assert [post.id for post in read(f"<rss><channel>{items}</channel></rss>").posts] == ["a", "b", "c"]


def test_a_feeds_own_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("dice key", encoding="utf-8")
    rss = f"""<!DOCTYPE rss [<!ENTITY a "ha"><!ENTITY b "&a;&a;"><!ENTITY file SYSTEM "{secret.as_uri()}">]>
    <rss><channel><item><guid>1</guid><description>&b; &file;</description></item></channel></rss>"""
    assert read(rss).posts[0].text == "&b; &file;"
