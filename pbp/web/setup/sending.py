"""What the long forms share."""

from flask import g, request

from pbp.config.editing import ChangedError


def only_rearranged() -> bool:
    """Whether the button pressed adds or drops a row, which saves nothing."""
    return "add" in request.form or "drop" in request.form


def version_to_send(current: str) -> str:
    """The version that the form was filled from. Once the GM has been told of a newer one, saving overrules it."""
    if request.method == "GET" or "saved" in g or isinstance(g.get("mistake"), ChangedError):
        return current
    return request.form.get("version", "")
