"""The groups of students with the same wrong outputs, and marking a whole group at once."""

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.reports.groups import Group
from autograder.web.editor import RefusedEdit
from autograder.web.rendering import render_page
from autograder.web.session import Session, get_session
from autograder.web.work_views import build_answer_listings, build_exercise_section

MAX_SAMPLES, MAX_LISTED_GROUPS = 3, 300
blueprint = Blueprint("groups", __name__)


@blueprint.get("/groups")
def list_groups() -> str:
    scored, item = get_session().scored, request.args.get("item") or None
    groups = scored.overview.groups.list_groups(item)
    listed = groups if item else groups[:MAX_LISTED_GROUPS]
    rows = [(group, scored.count_progress(group.exercise, group.students.values())) for group in listed]
    return render_page("groups.html", item=item, rows=rows, omitted_count=len(groups) - len(listed))


@blueprint.get("/groups/<key>/<path:item>")
def show_group(key: str, item: str) -> str:
    session = get_session()
    group, logged = _get_group(session, item, key), session.scored.logged
    members, criteria = session.list_queue(group), logged.list_criteria(item)
    users = {c.id: group.students.keys() & logged.log.list_users(c.id) for c in criteria}
    samples = []
    for grade in members[:MAX_SAMPLES]:
        section, code = build_exercise_section(session, grade, item), session.read_code(grade)
        samples.append(
            (grade, section, build_answer_listings(session, section, session.redact_code(grade, code)))
        )
    selected = next((c for c in criteria if c.id == request.args.get("criterion")), None)
    context = {"members": members, "criteria": criteria, "users": users, "selected": selected}
    return render_page("group.html", group=group, item=item, samples=samples, **context)


@blueprint.post("/groups/<key>/<path:item>")
def mark_group(key: str, item: str) -> Response:
    """Apply a criterion to the ticked members. Remove it from those whom the marker has unticked."""
    session, form = get_session(), request.form
    group, editor = _get_group(session, item, key), session.create_editor(item)
    ticked_ids = set(form.getlist("member"))
    included = [session.get_grade(student_id) for student_id in sorted(ticked_ids)]
    excluded = [
        session.get_grade(student_id) for student_id in form.getlist("user") if student_id not in ticked_ids
    ]
    if any(grade.submission.student not in group.students for grade in included):
        raise RefusedEdit("A regrade has changed this group. Reload the page.")
    if criterion_id := form.get("id", ""):
        editor.apply_criterion(criterion_id, included, excluded)
    elif included:
        criterion_id = editor.add_criterion(form["text"], form["points"], included)
    else:
        raise RefusedEdit("No member is ticked.")
    return redirect(url_for(".show_group", key=key, item=item, criterion=criterion_id), 303)


def _get_group(session: Session, item: str, key: str) -> Group:
    return session.scored.overview.groups.get_group(item, key) or abort(404, "There is no such group now.")
