"""The queue: what needs the GM, across all games."""

from flask import Blueprint, render_template

blueprint = Blueprint("queue", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
