"""The log as one page that needs no other file and no network."""

from collections.abc import Callable
from functools import partial

from jinja2 import Environment, FunctionLoader
from markupsafe import Markup

from pbp.inputs.shipped import shipped_templates
from pbp.inputs.text import read_text
from pbp.render.logs.chart import health_chart, health_percent
from pbp.render.logs.log import Log
from pbp.render.logs.summary import summarise
from pbp.render.logs.telling import Teller, Told, WebPage, harmless, running
from pbp.render.logs.words import Words, damage_text
from pbp.render.maps import map_svg
from pbp.render.preview import preview_html
from pbp.render.report import Style
from pbp.render.templates import post_environment
from pbp.render.verifier import verifier_widget

LOGS_FOLDER = "logs"
_PAGE = "page.j2"


def as_html(log: Log, style: Style) -> str:
    verifier = Markup(verifier_widget(style.language))
    with running(_PAGE):
        return _environment(style).get_template(_PAGE).render(log=log, language=style.language, verifier=verifier)


def _environment(style: Style) -> Environment:
    """The sandbox of the posts, with the log's own templates and helpers."""
    environment = post_environment(style).overlay(
        loader=FunctionLoader(partial(_source, style)), trim_blocks=True, lstrip_blocks=True
    )
    words, teller = Words(style), Teller(style, WebPage)
    environment.globals = {**environment.globals, "word": words}
    environment.filters = environment.filters | {
        "told": lambda action: _as_markup(teller.tell(action)),
        "day": words.day,
        "subtitle": words.subtitle,
        "rounds": lambda rounds: words.rounds(rounds[0], rounds[-1]),
        "summary": summarise,
        "chart": health_chart,
        "health": health_percent,
        "damage": damage_text,
        "picture": lambda scene: Markup(map_svg(scene, legend=False)),
        "preview": lambda text: Markup(preview_html(text, style.manner.markup)),
        "harmless": lambda written: Markup(harmless(str(Markup.escape(written)))),
    }
    return environment


def _source(style: Style, name: str) -> tuple[str, str, Callable[[], bool]] | None:
    """The GM's own copy wins. A template can name only those that pbp has."""
    ours = shipped_templates() / LOGS_FOLDER
    if name not in {file.name for file in ours.iterdir()}:
        return None
    own = style.templates and style.templates / LOGS_FOLDER / name
    file = own if own and own.is_file() else ours / name
    return read_text(file), str(file), lambda: True


def _as_markup(told: Told) -> Told:
    return Told(Markup(told.sentence), tuple(map(Markup, told.sums)))
