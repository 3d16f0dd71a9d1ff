"""The list of questions, and the page that marks one question of one student."""

from collections import Counter
from dataclasses import dataclass

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.gradebook.grade import TOTAL, CodeLine, Grade
from autograder.gradebook.student_code import StudentCode
from autograder.store.marks_log import Key, MarksLog, Value
from autograder.web.editor import RefusedEdit, get_item_revision
from autograder.web.rendering import render_page
from autograder.web.session import Session, get_session
from autograder.web.work_views import build_work_view

MAX_SAVED_COMMENTS = 100
blueprint = Blueprint("marking", __name__)


@dataclass(frozen=True)
class Position:
    """A student's position in the queue of a question."""

    number: int
    count: int
    previous: Grade | None
    next: Grade | None
    next_unmarked: Grade | None


@dataclass(frozen=True)
class Comment:
    key: Key
    value: Value
    marker: str
    is_attached: bool  # the code still has the line that it was written for


@blueprint.get("/")
def list_questions() -> str:
    scored, queue = get_session().scored, get_session().list_queue()
    progress = {item: scored.count_progress(item, queue) for item in _list_items(get_session())}
    return render_page("questions.html", progress=progress, student_count=len(queue))


@blueprint.get("/questions/<path:item>")
def open_question(item: str) -> Response:
    """Redirect to the first student who is unmarked in `item`."""
    session = get_session()
    group = session.scored.overview.groups.get_group(
        session.require_item(item), request.args.get("group", "")
    )
    queue = session.list_queue(group) or abort(404, "Nobody has submitted anything.")
    grade = next((grade for grade in queue if session.scored.is_unmarked(grade, item)), queue[0])
    return redirect(
        url_for(".show_marks", student_id=session.get_id(grade), item=item, group=group and group.key)
    )


@blueprint.get("/marks/<student_id>/<path:item>")
def show_marks(student_id: str, item: str) -> str:
    session = get_session()
    scored, grade, item = session.scored, session.get_grade(student_id), session.require_item(item)
    logged, student, code = scored.logged, grade.submission.student, session.read_code(grade)
    group = scored.overview.groups.get_group(item, request.args.get("group", ""))
    queue, values = session.list_queue(group), logged.collect_values(student, item)
    comments = [
        _build_comment(logged.log, key, value, code) for key, value in values.items() if key.kind == "comment"
    ]
    return render_page(
        "marking.html",
        grade=grade,
        item=item,
        items=_list_items(session),
        code=code,
        view=build_work_view(session, grade, item, code, request.args.get("view", "")),
        queue=queue,
        queue_group=group,
        position=_find_position(session, queue, grade, item),
        progress=scored.count_progress(item, queue),
        student_group=scored.overview.groups.get_student_group(item, student),
        criteria=logged.list_criteria(item),
        applied_ids={key.name for key in values if key.kind == "applied"},
        is_done=Key("done", item, student) in values,
        final_points=values.get(Key("points", item, student)),
        markers=sorted({logged.log.list_heads(key)[-1].change.marker for key in values}),
        sheet_marks={m: location for m, location in grade.marks.items() if m.item == item and location},
        comments=comments,
        saved_comments=_list_saved_comments(logged.log, item),
        revision=get_item_revision(logged.log, item, student),
        work=logged.get_work_digest(grade.submission, item),
        get_revision=lambda kind, owner, name: logged.log.get_head_id(Key(kind, item, owner, name)),
    )


@blueprint.post("/marks/<student_id>/<path:item>")
def save_marks(student_id: str, item: str) -> Response:
    session, form = get_session(), request.form
    grade, editor = session.get_grade(student_id), session.create_editor(item)
    if form["work"] != session.scored.logged.get_work_digest(grade.submission, item):
        raise RefusedEdit("Another upload has replaced the one that you were looking at. Reload the page.")
    match form["action"]:
        case "apply":
            editor.apply_criterion(form["id"], [grade], [])
        case "remove":
            editor.apply_criterion(form["id"], [], [grade])
        case "add-criterion":
            editor.add_criterion(form["text"], form["points"], [grade])
        case "edit-criterion":
            editor.edit_criterion(form["id"], form["text"], form["points"], form["revision"])
        case "delete-criterion":
            editor.delete_criterion(form["id"], form["revision"])
        case "start":
            editor.set_start(form["start"] == "zero")
        case "points":
            editor.set_points(grade, form["points"], form["revision"])
        case "done" | "not-done" as action:
            editor.set_done(grade, action == "done", form["revision"])
        case "comment":
            code, text = session.read_code(grade), form.get("saved_text") or form["text"]
            file = dict(enumerate(code.files)).get(form.get("file", -1, type=int), "")
            editor.add_comment(grade, text, code, file, form.get("line", ""))
        case "edit-comment":
            editor.edit_comment(grade, form["id"], form["text"], form["revision"])
        case "delete-comment":
            editor.edit_comment(grade, form["id"], None, form["revision"])
        case "keep":
            editor.keep_marks(grade, form["revision"])
        case _:
            abort(400, "The form has an unknown action.")
    view, group = request.args.get("view"), request.args.get("group")
    return redirect(url_for(".show_marks", student_id=student_id, item=item, view=view, group=group), 303)


def _list_items(session: Session) -> list[str]:
    """Return the questions, with those that only a marker can give points for first."""
    rubric = session.scored.rubric
    return [*rubric.manual, *rubric.assigned, TOTAL]


def _find_position(session: Session, queue: list[Grade], grade: Grade, item: str) -> Position:
    """Return the position of `grade`. Its number is 0 if it is not in `queue`."""
    number = next((number for number, other in enumerate(queue, 1) if other is grade), 0)
    earlier, later = queue[: max(number - 1, 0)], queue[number:]
    unmarked = (other for other in later + earlier if session.scored.is_unmarked(other, item))
    previous, following = earlier[-1] if earlier else None, later[0] if later else None
    return Position(number, len(queue), previous, following, next(unmarked, None))


def _build_comment(log: MarksLog, key: Key, value: Value, code: StudentCode) -> Comment:
    lines = dict(enumerate(code.files[value.file].split("\n"), 1)) if value.file in code.files else {}
    is_attached = CodeLine(value.file, value.line, value.code).is_quote_of(lines.get(value.line))
    return Comment(key, value, log.list_heads(key)[-1].change.marker, is_attached)


def _list_saved_comments(log: MarksLog, item: str) -> list[str]:
    """Return the texts of the comments on `item` in the whole class, commonest first."""
    keys = (key for student in log.students for key in log.list_keys(student))
    values = (log.get_value(key) for key in keys if key.kind == "comment" and key.item == item)
    counts = Counter(value.text for value in values if value)
    return [text for text, _ in counts.most_common(MAX_SAVED_COMMENTS)]
