import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbp.forums.forum import ForumError, Trouble
from pbp.forums.pages import detect_engine, read_page
from pbp.forums.reading.document import MOST_BYTES
from tests.support.pages import LAYOUTS, document, thread_page

PASSWORD = '<input type="password">'
PHPBB = f'<a href="ucp.php?mode=login"></a><form>{PASSWORD}</form>'
MYBB = 'MyBB<div id="content"><table class="tborder"><tr><td>Арена</td></tr><tr>{}</tr></table></div>'
WORDPRESS = '<link href="/wp-content/theme.css">'


@pytest.mark.parametrize(
    ("html", "engine", "trouble"),
    [
        (f'{PHPBB}<form id="login">{PASSWORD}</form>', "phpbb", Trouble.LOGIN_WALL),
        (f'{PHPBB}<div id="message"><p>Запрошенной темы не существует.</p></div>', "phpbb", Trouble.MISSING),
        (f'{PHPBB}<div id="message"><p>Идёт ремонт.</p></div>', "phpbb", Trouble.ERROR_PAGE),
        (f"{PHPBB}<p>A list of topics</p>", "phpbb", Trouble.ERROR_PAGE),
        (MYBB.format('<td class="trow1">You are not logged in.</td>'), "mybb", Trouble.LOGIN_WALL),
        (MYBB.format('<td class="trow1">That thread does not exist.</td>'), "mybb", Trouble.MISSING),
        ('<script>smf_scripturl</script><form id="frmLogin"></form>', "smf", Trouble.LOGIN_WALL),
        ('<div id="brd-wrap"><p class="main-message">Link incorrect or outdated.</p></div>', "punbb", Trouble.MISSING),
        ('<html id="XF" data-template="login"><body></body></html>', "xenforo", Trouble.LOGIN_WALL),
        (f'{WORDPRESS}<body class="error404"><div id="comments"></div></body>', "wordpress", Trouble.MISSING),
        (f'{WORDPRESS}<body class="single"><form class="post-password-form">', "wordpress", Trouble.LOGIN_WALL),
        (f'{WORDPRESS}<body class="single"><div id="disqus_thread">', "wordpress", Trouble.UNKNOWN_ENGINE),
        (f'{WORDPRESS}<div id="comments"><a class="comment-reply-link">', "wordpress", Trouble.UNKNOWN_ENGINE),
        ('{"code": "rest_cannot_read", "message": "No.", "data": {"status": 401}}', "wordpress", Trouble.LOGIN_WALL),
        ('{"errors": ["Нет."], "error_type": "not_found"}', "discourse", Trouble.MISSING),
        ('{"error": {"code": 1, "message": "Bad method"}}', "punbb", Trouble.ERROR_PAGE),
        ('[{"id": "x", "author_name": 5}]', "wordpress", Trouble.ERROR_PAGE),
        ('[{"id": 5, "author_na', None, Trouble.ERROR_PAGE),
        ('{"weather": "fine"}', None, Trouble.UNKNOWN_ENGINE),
        ("<rss><channel><item><title>cut", "feed", Trouble.ERROR_PAGE),
        (document("", title="Just a moment..."), None, Trouble.BOT_CHECK),
        (document('<div class="g-recaptcha"></div>'), None, Trouble.BOT_CHECK),
        (document("", title="502 Bad Gateway"), None, Trouble.ERROR_PAGE),
        (document(PASSWORD, title="Вход"), None, Trouble.LOGIN_WALL),
        (document('<li id="comment-1"><b class="author">A</b><p>Hi</p></li>'), None, Trouble.UNKNOWN_ENGINE),
        ("<!-- nothing -->", None, Trouble.UNKNOWN_ENGINE),
        ("", None, Trouble.ERROR_PAGE),
    ],
)
def test_a_page_that_is_no_thread_says_what_it_is(html, engine, trouble):
    with pytest.raises(ForumError) as raised:
        read_page(html.encode())
    assert (detect_engine(html.encode()), raised.value.trouble) == (engine, trouble)


@pytest.mark.parametrize(
    "html",
    [
        document(
            '<div id="respond"><div class="g-recaptcha"></div></div>', WORDPRESS, "Error 404, a just a moment's tale"
        ),
        document('<div id="comments"></div>', '<meta content="blogger" name="generator">'),
        "[]",
        '{"response": []}',
        "<rss><channel><title>Мост</title></channel></rss>",
    ],
)
def test_a_real_thread_with_no_comments_is_empty(html):
    assert read_page(html.encode()).posts == ()


def test_a_page_past_the_limit_is_refused():
    with pytest.raises(ForumError) as raised:
        read_page(b" " * (MOST_BYTES + 1))
    assert raised.value.trouble is Trouble.TOO_LARGE


@given(st.sampled_from(list(LAYOUTS)), st.integers(0, 2000), st.integers(0, 200), st.binary(max_size=20))
def test_a_damaged_page_is_read_or_named_as_trouble(name, start, length, noise):
    page = thread_page(name).encode()
    try:
        posts = read_page(page[:start] + noise + page[start + length :]).posts
    except ForumError:
        return
    assert posts
    assert len({post.id for post in posts}) == len(posts)
