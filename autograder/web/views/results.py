"""The class page and the reports as they would be published now, and the students' write-ups."""

from flask import Blueprint, abort, send_file
from werkzeug.wrappers import Response

from autograder.reports.class_table import render_row
from autograder.reports.feedback import build_report
from autograder.reports.pages import render_student_page
from autograder.store.work import locate_writeups
from autograder.web.access import FILE_POLICY, PDF_POLICY
from autograder.web.rendering import render_page
from autograder.web.session import get_session
from autograder.web.writeups import FRAME_TYPES

blueprint = Blueprint("results", __name__)


@blueprint.get("/class")
def show_class() -> str:
    session = get_session()
    if session.hides_names:
        return render_page("names_hidden.html")
    scored, overview = session.scored, session.scored.overview
    rows = (render_row(overview, grade, session) for grade in overview.grades)
    context = {"overview": overview, "rubric": scored.rubric, "notices": scored.scores.notices, "rows": rows}
    return render_page("class.html", layout="app.html", links=session, files=[], directory="", **context)


@blueprint.get("/reports/<student_id>")
def show_report(student_id: str) -> bytes | str:
    session = get_session()
    if session.hides_names:
        return render_page("names_hidden.html")
    grade = session.get_grade(student_id)
    rubric, results = session.scored.results.load_results(grade.submission)
    return render_student_page(build_report(grade, results, rubric), grade, session.read_code(grade), rubric)


@blueprint.get("/writeups/<student_id>/<int:index>")
def send_writeup(student_id: str, index: int) -> Response:
    """Send a write-up. The URL has its index, so a request cannot name a path."""
    session = get_session()
    submission = session.get_grade(student_id).submission
    directory = locate_writeups(session.scored.directory, submission).resolve()
    paths = [(directory / name).resolve() for name in submission.writeups[index : index + 1]]
    if not (paths and paths[0].parent == directory and paths[0].is_file()):
        abort(404, "There is no such write-up.")
    suffix = paths[0].suffix.lower()
    mime_type = FRAME_TYPES.get(suffix, "application/octet-stream")
    name = f"write-up{suffix}" if session.hides_names else paths[0].name
    response = send_file(paths[0], mime_type, as_attachment=suffix not in FRAME_TYPES, download_name=name)
    response.headers["Content-Security-Policy"] = PDF_POLICY if suffix == ".pdf" else FILE_POLICY
    return response
