"""Small thread pages in the shape of each engine and version."""

from html import escape
from typing import NamedTuple


class Said(NamedTuple):
    id: int
    author: str
    account: int
    html: str


class Layout(NamedTuple):
    engine: str
    post: str
    quote: str = "<blockquote>{}</blockquote>"
    around: str = "{}"
    timed: bool = False


WHEN = "2026-03-01T10:20:00+00:00"
UNIX = 1772360400
SIGNATURE = "Атакую всех, кто читает подпись"
THREAD = (
    Said(1000000000101, "Мастер", 2, "На мосту стоит огр.<br>Ваши действия?"),
    Said(1000000000107, "Bran O'Neil", 31, "I shoot the ogre."),
    Said(1000000000112, "Ярослава", 47, "Лечу <b>Брана</b> и отхожу."),
    Said(1000000000130, "Bran O'Neil", 31, "And I hide behind the cart."),
)

LAYOUTS = {
    "phpbb prosilver": Layout(
        "phpbb",
        """<div id="p{id}" class="post bg2"><dl class="postprofile"><dt>
        <a class="username" href="./memberlist.php?mode=viewprofile&amp;u={account}">{author}</a></dt></dl>
        <div class="postbody"><h3><a href="./viewtopic.php?p={id}&amp;sid=0123456789abcdef0123#p{id}">Re: Мост</a></h3>
        <p class="author"><time datetime="{when}">Sun</time></p><div class="content">{html}</div>
        <div class="signature">{signature}</div></div></div>""",
        timed=True,
    ),
    "phpbb 3.0": Layout(
        "phpbb",
        """<div id="p{id}" class="post bg1"><div class="postbody"><p class="author">
        <strong><a href="./memberlist.php?mode=viewprofile&amp;u={account}">{author}</a></strong> » Вчера, 10:20</p>
        <div class="content">{html}</div><div class="signature">{signature}</div></div></div>""",
    ),
    "phpbb subsilver2": Layout(
        "phpbb",
        """<table class="tablebg"><tr class="row1"><td><a name="p{id}"></a><b class="postauthor">{author}</b></td></tr>
        <tr><td><table><tr><td><div class="postbody">{html}</div>
        <div class="postbody"><br>_________________<br>{signature}</div></td></tr></table></td></tr>
        <tr><td><div class="gensmall"><a href="./memberlist.php?mode=viewprofile&amp;u={account}"></a></div></td></tr>
        </table>""",
        '<div class="quotetitle">Корг:</div><div class="quotecontent">{}</div>',
    ),
    "mybb": Layout(
        "mybb",
        """<div class="post classic" id="post_{id}"><div class="post_author"><span class="largetext">
        <a href="member.php?action=profile&amp;uid={account}">{author}</a></span></div>
        <span class="post_edit" id="edited_by_{id}"> </span><div class="post_body" id="pid_{id}">{html}</div>
        <div class="signature">{signature}</div></div>""",
    ),
    "smf": Layout(
        "smf",
        """<div class="windowbg"><div class="post_wrapper"><div class="poster">
        <h4><a href="index.php?action=profile;u={account}">{author}</a></h4></div>
        <div class="post"><div class="inner" id="msg_{id}">{html}</div></div>
        <div class="signature">{signature}</div></div></div>""",
        '<div class="quoteheader">Цитата: Корг</div><blockquote>{}</blockquote><div class="quotefooter"></div>',
    ),
    "punbb 1.4": Layout(
        "punbb",
        """<div class="post"><div id="p{id}" class="posthead"><span class="post-byline"><span>Reply by </span>
        <a href="profile.php?id={account}">{author}</a></span></div>
        <div class="entry-content"><p>{html}</p><div class="sig-content">{signature}</div></div></div>""",
        '</p><div class="quotebox"><cite>Корг:</cite><blockquote>{}</blockquote></div><p>',
    ),
    "mybb.ru": Layout(
        "punbb",
        """<div id="p{id}" class="post" data-posted="{unix}" data-user-id="{account}"><ul><li class="pa-author">
        <span class="acchide">Автор:&nbsp;</span><a href="javascript:to()">{author}</a></li></ul>
        <div class="post-content"><p>{html}</p><dl class="post-sig"><dd>{signature}</dd></dl></div></div>""",
        '</p><div class="quote-box answer-box"><cite>Корг:</cite><blockquote>{}</blockquote></div><p>',
        timed=True,
    ),
    "fluxbb": Layout(
        "fluxbb",
        """<div id="p{id}" class="blockpost"><div class="postleft"><dl><dt><strong>
        <a href="profile.php?id={account}">{author}</a></strong></dt></dl></div><div class="postmsg">{html}</div>
        <div class="postsignature postmsg">{signature}</div></div>""",
    ),
    "xenforo 2": Layout(
        "xenforo",
        """<article class="message" data-author="{author}" data-content="post-{id}">
        <h4 class="message-name"><a data-user-id="{account}">{author}</a></h4>
        <time class="u-dt" datetime="{when}"></time>
        <article class="message-body"><div class="bbWrapper">{html}</div></article>
        <aside class="message-signature"><div class="bbWrapper">{signature}</div></aside></article>""",
        timed=True,
    ),
    "xenforo 1": Layout(
        "xenforo",
        """<li id="post-{id}" class="message" data-author="{author}"><div class="messageUserInfo">
        <a class="username" href="members/name.{account}/">{author}</a></div>
        <blockquote class="messageText">{html}</blockquote><div class="signature">{signature}</div>
        <a class="datePermalink"><abbr class="DateTime" data-time="{unix}"></abbr></a></li>""",
        '<div class="bbCodeBlock bbCodeQuote"><aside>Корг: <blockquote>{}</blockquote></aside></div>',
        timed=True,
    ),
    "invision 4": Layout(
        "invision",
        """<article id="elComment_{id}"><aside><h3 class="cAuthorPane_author">
        <a href="/profile/{account}-name/">{author}</a></h3></aside><time datetime="{when}"></time>
        <div data-role="commentContent">{html}</div><div data-role="memberSignature">{signature}</div></article>""",
        timed=True,
    ),
    "invision 3": Layout(
        "invision",
        """<div class="post_block" id="post_id_{id}"><span class="author vcard">
        <a href="/user/{account}-name/">{author}</a></span><abbr class="published" title="{when}"></abbr>
        <div class="post entry-content">{html}</div></div>""",
        '<p class="citation">Корг said:</p><div class="blockquote">{}</div>',
        timed=True,
    ),
    "vbulletin 3": Layout(
        "vbulletin",
        """<table id="post{id}"><tr><td><a class="bigusername" href="member.php?u={account}">{author}</a></td>
        <td><div id="post_message_{id}">{html}</div><div>__________________<br>{signature}</div></td></tr></table>""",
        """<div style="margin:20px; margin-top:5px"><div class="smallfont">Quote:</div>
        <table><tr><td class="alt2">{}</td></tr></table></div>""",
    ),
    "vbulletin 4": Layout(
        "vbulletin",
        """<li class="postcontainer" id="post_{id}"><a class="username" href="members/{account}-name">{author}</a>
        <div id="post_message_{id}"><blockquote class="postcontent">{html}</blockquote></div></li>""",
        '<div class="bbcode_container"><div class="bbcode_quote">{}</div></div>',
    ),
    "vbulletin 6": Layout(
        "vbulletin",
        """<li class="b-post js-post"><a id="post{id}" class="anchor"></a>
        <div class="author"><strong><a href="/member/{account}-name">{author}</a></strong></div>
        <time datetime="{when}"></time><div class="js-post__content-text">{html}</div></li>""",
        '<div class="bbcode_container"><div class="bbcode_quote">{}</div></div>',
        timed=True,
    ),
    "discourse": Layout(
        "discourse",
        """<article id="post_1" data-post-id="{id}" data-user-id="{account}">
        <div class="names"><a data-user-card="{author}">{author}</a></div>
        <a class="post-date"><span data-time="{unix}000"></span></a><div class="cooked">{html}</div></article>""",
        '<aside class="quote"><div class="title">Корг:</div><blockquote>{}</blockquote></aside>',
        timed=True,
    ),
    "blogger threaded": Layout(
        "blogger",
        """<li class="comment" id="c{id}"><div class="comment-header"><cite class="user">
        <a href="https://www.blogger.com/profile/{account}">{author}</a></cite>
        <span class="datetime"><a href="/post.html?showComment={unix}000#c{id}">вчера</a></span></div>
        <p class="comment-content">{html}</p></li>""",
        "&gt; {}<br>",
        timed=True,
    ),
    "blogger classic": Layout(
        "blogger",
        """<dt class="comment-author" id="c{id}">
        <a href="https://www.blogger.com/profile/{account}" rel="nofollow">{author}</a> комментирует...</dt>
        <dd class="comment-body"><p>{html}</p></dd><dd class="comment-footer"><span class="comment-timestamp">
        <a href="/post.html?showComment={unix}000#c{id}">вчера</a></span></dd>""",
        "[quote]{}[/quote]",
        '<dl id="comments-block">{}</dl>',
        timed=True,
    ),
    "wordpress blocks": Layout(
        "wordpress",
        """<li id="comment-{id}" class="comment comment-author-{account}">
        <div class="wp-block-comment-author-name">{author}</div><time datetime="{when}"></time>
        <div class="wp-block-comment-content">{html}</div></li>""",
        timed=True,
    ),
    "wordpress classic": Layout(
        "wordpress",
        """<li id="comment-{id}" class="comment comment-author-{account}">
        <div id="div-comment-{id}" class="comment-body">
        <div class="comment-author vcard"><cite class="fn">{author}</cite> <span class="says">:</span></div>
        <div class="comment-meta commentmetadata"><a href="/?p=4#comment-{id}">01.03.2026 в 10:20</a></div>
        <p>{html}</p><div class="reply"><a class="comment-reply-link">Ответить</a></div></div></li>""",
        "</p><blockquote><p>{}</p></blockquote><p>",
    ),
    "wordpress custom": Layout(
        "wordpress",
        """<li id="li-comment-{id}" class="thread-even comment-author-{account}"><div id="comment-{id}" class="scroll">
        <header><p><a class="scroll__author-name">{author}</a> вчера</p></header>
        <section class="ink"><p>{html}</p><div class="hearts">3 likes</div></section></div></li>""",
        "</p><blockquote><p>{}</p></blockquote><p>",
    ),
}


def document(body, head="", title="Мост"):
    return f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def posts_html(layout, posts=THREAD):
    fixed = {"when": WHEN, "unix": UNIX, "signature": SIGNATURE}
    written = (layout.post.format(**said._replace(author=escape(said.author))._asdict(), **fixed) for said in posts)
    return layout.around.format("\n".join(written))


def thread_page(name="phpbb prosilver", posts=THREAD, *, after="", head=""):
    return document(posts_html(LAYOUTS[name], posts) + after, head)
