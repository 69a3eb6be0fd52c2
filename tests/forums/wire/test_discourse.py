import json
from urllib.parse import parse_qs, urlsplit

import pytest

from pbp.forums.connect import connect
from pbp.forums.forum import Delivery, ForumError, Login, Trouble
from pbp.forums.thread import Thread
from pbp.forums.wire.discourse import topic_address
from tests.support.board_server import Response, serve

LOGIN = Login("gm", "key")


def as_json(value, status=200):
    return Response(json.dumps(value), status, {"Content-Type": "application/json"})


class Discourse:
    """Topic 12 of a forum that lives in a folder of its site."""

    def __init__(self):
        self.ids = list(range(100, 170))
        self.private = self.closed = False
        self.reply = as_json({"id": 500})

    def __call__(self, request):
        if not request.path.endswith(".json"):
            return Response('<meta name="generator" content="Discourse 3.2"><body class="crawler"></body>')
        key = request.headers["Api-Key"]
        if key != "key" and (key or self.private):
            return as_json({"errors": ["Нет доступа."], "error_type": "invalid_access"}, 403)
        if request.method == "POST":
            return self.reply
        if request.path == "/forum/t/12/posts.json":
            asked = parse_qs(urlsplit(request.target).query)["post_ids[]"]
            return as_json({"post_stream": {"posts": self.posts(map(int, asked))}})
        stream = {"posts": self.posts(self.ids[-20:]), "stream": self.ids}
        return as_json({"post_stream": stream, "details": {} if self.closed else {"can_create_post": True}})

    def posts(self, ids):
        return [{"id": post, "username": "anna", "cooked": f"<p>Ход {post}</p>", "topic_id": 12} for post in ids]


@pytest.fixture
def site():
    with serve(Discourse()) as server:
        server.topic = f"{server.url}/forum/t/fight/12/3?u=anna"
        yield server


@pytest.mark.parametrize("path", ["/t/fight/12", "/t/fight/12/7", "/t/12/7", "/t/12.json", "/t/2nd-fight/12?page=2"])
def test_any_address_names_its_topic(path):
    assert topic_address(f"https://forum.test{path}") == "https://forum.test/t/12"


def test_a_topic_is_followed_from_a_deleted_post_through_its_stream(site):
    thread = connect(Thread(site.topic))
    everything = thread.read_all()
    assert [int(post.id) for post in everything] == site.answer.ids
    site.answer.ids.remove(110)
    assert [int(post.id) for post in thread.read(everything[10].bookmark).posts] == list(range(111, 170))


def test_a_quiet_private_topic_is_one_request(site):
    site.answer.private = True
    batch = connect(Thread(site.topic, login=LOGIN)).read(None)
    site.requests.clear()
    assert connect(Thread(site.topic, login=LOGIN)).read(batch.posts[-1].bookmark, batch.fingerprint).unchanged
    assert [request.path for request in site.requests] == ["/forum/t/12/last.json"]


@pytest.mark.parametrize(
    ("reply", "delivery"),
    [
        (as_json({"id": 500}), Delivery.ACCEPTED),
        (as_json({"action": "enqueued", "success": True}), Delivery.HELD),
        (as_json({"errors": ["Body is too similar to what you recently posted"]}, 422), Delivery.DUPLICATE),
        (as_json({"errors": ["Слишком много ссылок."]}, 422), Delivery.REFUSED),
        (as_json({"errors": ["Подождите."], "error_type": "rate_limit"}, 429), Delivery.RETRY),
        (Response("Bad gateway", 502), Delivery.DOUBTFUL),
    ],
)
def test_each_answer_to_a_post_is_classed(site, reply, delivery):
    site.answer.reply = reply
    assert connect(Thread(site.topic, login=LOGIN)).send("Раунд 1").delivery is delivery
    (posted,) = (request for request in site.requests if request.method == "POST")
    assert (posted.path, json.loads(posted.body)) == ("/forum/posts.json", {"topic_id": 12, "raw": "Раунд 1"})


def test_a_wrong_key_and_a_closed_topic_are_told_apart(site):
    assert connect(Thread(site.topic, login=Login("gm", "old"))).send("1").error.trouble is Trouble.WRONG_PASSWORD
    site.answer.closed = True
    with pytest.raises(ForumError) as error:
        connect(Thread(site.topic, login=LOGIN)).check_login()
    assert error.value.trouble is Trouble.LOCKED
