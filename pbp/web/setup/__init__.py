"""Setting up games, sheets and scenes."""

from flask import Blueprint, render_template

blueprint = Blueprint("setup", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
