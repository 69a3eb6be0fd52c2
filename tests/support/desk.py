"""The desk, through Flask's test client or on loopback in a real browser."""

from contextlib import contextmanager

from bs4 import BeautifulSoup

from pbp.game.app import App
from pbp.web.app import create_desk
from pbp.web.serving import serve_desk
from tests.support.browser import new_page

FREE_PORT = "[desk]\nport = 0\n"


def empty_app(folder, more=""):
    """An installation in a folder, with no games unless `more` adds them."""
    config = folder / "config.toml"
    config.write_text(FREE_PORT + more, encoding="utf-8")
    return App(config)


class Visitor:
    """A GM who has the token. `get` and `post` follow redirects, and give the response with its parsed `.soup`."""

    def __init__(self, app, language="en"):
        self.desk = create_desk(app)
        self.desk.testing = True
        self.client = self.desk.test_client()
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
        self.client.get("/", query_string={"token": self.desk.config["TOKEN"]})

    def get(self, path, **options):
        return _parsed(self.client.get(path, follow_redirects=True, **options))

    def post(self, path, data=None, **options):
        fields = {"csrf": self.desk.config["CSRF"], **(data or {})}
        return _parsed(self.client.post(path, data=fields, follow_redirects=True, **options))

    def submit(self, page, selector, changes=None):
        """Sends a form of a page as a browser would, with some fields changed."""
        form = page.soup.select_one(selector)
        assert form is not None, f"no {selector} on the page"
        return self.post(form["action"], _filled(form) | (changes or {}), headers={"Referer": page.request.url})


def _parsed(response):
    if response.mimetype == "text/html":
        response.soup = BeautifulSoup(response.text, "lxml")
    return response


def _filled(form):
    fields = {}
    for control in form.select("input[name], select[name], textarea[name]"):
        if control.name == "select":
            option = control.select_one("option[selected]") or control.option
            value = option["value"] if option else ""
        elif control.name == "textarea":
            value = control.text.removeprefix("\n")
        elif control.get("type") not in ("checkbox", "radio"):
            value = control.get("value", "")
        elif control.has_attr("checked"):
            value = control.get("value", "on")
        else:
            continue
        fields.setdefault(control["name"], []).append(value)
    return fields


@contextmanager
def desk_page(browser, app, **options):
    """A tab that is let in to a served desk. Paths may be relative, and a breach of the content policy fails."""
    with serve_desk(app) as address, new_page(browser, base_url=address, **options) as page:
        breaches = []
        page.on("console", lambda line: "Content Security Policy" in line.text and breaches.append(line.text))
        page.set_default_timeout(15_000)
        page.goto(address)
        yield page
    assert not breaches, breaches
