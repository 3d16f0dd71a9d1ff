"""The marker's name and the option to hide students' names. Both belong to the browser."""

from urllib.parse import quote

from flask import Blueprint, redirect, request
from werkzeug.wrappers import Response

from autograder.files.tables import normalize_text
from autograder.web.editor import RefusedEdit
from autograder.web.rendering import render_page
from autograder.web.session import ANONYMITY_COOKIE, MARKER_COOKIE, MAX_MARKER_LENGTH, get_session
from selfcheck.text import one_line

blueprint = Blueprint("settings", __name__)


@blueprint.get("/settings")
def show_settings() -> str:
    markers = {change.marker for change in get_session().scored.logged.log.changes.values()}
    return render_page("settings.html", markers=sorted(markers), max_length=MAX_MARKER_LENGTH)


@blueprint.post("/settings")
def save_settings() -> Response:
    session = get_session()
    response = redirect(
        session.get_local_url(request.form.get("next", "")) or f"{session.access.prefix}/", 303
    )
    if "marker" in request.form:
        marker = one_line(request.form["marker"])
        words = normalize_text(marker)  # the name of the marker's file
        if not words or max(len(marker), len(words)) > MAX_MARKER_LENGTH:
            raise RefusedEdit(
                f"Your name needs a letter or digit, and at most {MAX_MARKER_LENGTH} characters."
            )
        session.access.set_cookie(response, MARKER_COOKIE, quote(marker))
    session.access.set_cookie(response, ANONYMITY_COOKIE, "1" if request.form.get("hide_names") else "")
    return response
