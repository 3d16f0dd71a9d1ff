"""Every marker's changes, and undoing them."""

from itertools import islice

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.gradebook.grade import Grade
from autograder.store.marks_log import Change
from autograder.web.rendering import render_page
from autograder.web.session import Session, get_session
from autograder.web.undo import iterate_history, undo_change

CHANGES_PER_PAGE = 100
blueprint = Blueprint("history", __name__)


@blueprint.get("/history")
def list_changes() -> str:
    session, start = get_session(), max(request.args.get("start", 0, type=int), 0)
    log = session.scored.logged.log
    page = islice(iterate_history(log), min(start, len(log.changes)), None)
    rows = [
        (change, is_undone, *_get_subject(session, change))
        for change, is_undone in islice(page, CHANGES_PER_PAGE)
    ]
    next_start = start + CHANGES_PER_PAGE if start + CHANGES_PER_PAGE < len(log.changes) else None
    return render_page("history.html", rows=rows, next_start=next_start)


@blueprint.post("/history/<change_id>")
def revert_change(change_id: str) -> Response:
    """Undo a change. If it was for one student, whose marking page is not the open one, show that page."""
    session = get_session()
    log = session.scored.logged.log
    change = log.changes.get(change_id) or abort(404, "There is no such change.")
    undo_change(log, session.require_marker(), change)
    item, grades = _get_subject(session, change)
    page = session.get_local_url(request.form.get("next", ""))
    if item and len(grades) == 1 and page.startswith(f"{session.access.prefix}/marks/"):
        target = session.get_mark_url(grades[0], item)
        page = page if page.partition("?")[0] == target else target
    return redirect(page or url_for(".list_changes"), 303)


def _get_subject(session: Session, change: Change) -> tuple[str, list[Grade]]:
    """Return the item of `change`, or "" if the rubric has none, and the students that it names."""
    keys, grades = [entry.key for entry in change.entries], session.scored.scores.grades
    students = [key.student for key in keys] + [key.name for key in keys if key.kind == "dismissal"]
    item = next((key.item for key in keys if key.item in session.scored.logged.possible), "")
    return item, [grades[student] for student in dict.fromkeys(students) if student in grades]
