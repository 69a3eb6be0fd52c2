"""Pasting posts and pages in, and the GM's say on which posts count."""

from codecs import BOM_UTF8

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from pbp.errors import InputError
from pbp.game import pasting
from pbp.messages import Message
from pbp.web.context import installation, say
from pbp.web.forms import back, field, on_mistake, required, typed
from pbp.web.round import show, to_round

blueprint = Blueprint("posts", __name__, url_prefix="/games/<game:name>/posts")


@blueprint.post("")
@on_mistake(show)
def paste_post(name: str) -> ResponseReturnValue:
    """`rich` is the same text as the clipboard gave it, where its quotes can still be told from the author's words."""
    author, text = required("author"), required("text")
    with field("text"):
        pasting.paste_post(installation(), name, author, typed("rich") or text, typed("post"))
    say(Message("The post by {author} is taken in.", author=author))
    return to_round(name)


@blueprint.post("/page")
@on_mistake(show)
def paste_page(name: str) -> ResponseReturnValue:
    file = request.files.get("file")
    with field("file" if file else "page"):
        if not file and not typed("page"):
            raise InputError("Paste the page, or choose a saved one.")
        # The mark outweighs whatever charset the page claims: the browser has decoded it already.
        content = file.read() if file else BOM_UTF8 + (typed("rich") or typed("page")).encode()
        found, new = pasting.paste_page(installation(), name, content)
    say(Message("Posts on the page: {found}. New or edited: {new}.", found=found, new=new))
    return to_round(name)


@blueprint.post("/judge")
def judge(name: str) -> ResponseReturnValue:
    counts = bool(typed("counts"))
    pasting.judge_post(installation(), name, typed("post"), counts=counts)
    say(Message("The post counts.") if counts else Message("The post does not count."))
    return back()


@blueprint.post("/move")
def move(name: str) -> ResponseReturnValue:
    pasting.move_post(installation(), name, typed("post"), earlier=bool(typed("earlier")))
    return back()
