"""The flagged pairs, and two students' code side by side."""

from dataclasses import dataclass

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.gradebook.copies import Match
from autograder.gradebook.fragments import TokenizedDefinition, tokenize_exercises
from autograder.gradebook.grade import Grade
from autograder.reports.listings import Listing, build_definition_listing
from autograder.store.marks_log import Value
from autograder.web.editor import RefusedEdit
from autograder.web.rendering import render_page
from autograder.web.session import Session, get_session

MODEL_ID = "model"
MAX_LISTED_MATCHES = 500
blueprint = Blueprint("copies", __name__)


@dataclass(frozen=True)
class Comparison:
    number: str
    percent: int  # of the two sides' fragments that they share
    sides: list[list[Listing]]


@blueprint.get("/copies")
def list_matches() -> str:
    session = get_session()
    matches, log = session.scored.scores.matches, session.scored.logged.log
    if student_id := request.args.get("student"):
        grade = session.get_grade(student_id)
        matches = [match for match in matches if any(other is grade for other in match.grades)]
    rows = sorted(
        ((match, match.is_dismissed(log)) for match in matches), key=lambda r: (r[1], -len(r[0].numbers))
    )
    omitted_count = max(len(rows) - MAX_LISTED_MATCHES, 0)
    return render_page("copies.html", rows=rows[:MAX_LISTED_MATCHES], omitted_count=omitted_count)


@blueprint.get("/copies/choose")
def choose_pair() -> Response:
    return redirect(
        url_for(".compare_code", first_id=request.args["first"], second_id=request.args["second"])
    )


@blueprint.get("/copies/<first_id>/<second_id>")
def compare_code(first_id: str, second_id: str) -> str:
    session = get_session()
    rubric, detector = session.scored.rubric, session.scored.scores.detector
    if not detector:
        abort(404, "Comparing code needs the course's model answers, which cannot be read.")
    grades, match = _find_pair(session, first_id, second_id)
    codes = [session.redact_code(grade, session.read_code(grade)) for grade in grades]
    first, second = (tokenize_exercises(code, rubric) for code in [*codes, detector.model_code][:2])
    numbers = [number for number in rubric.assigned if request.args.get("item", number) == number]
    comparisons = [_compare_exercise(n, first[n], second[n], detector.stub_fragments) for n in numbers]
    is_dismissed = bool(match and match.is_dismissed(session.scored.logged.log))
    context = {"grades": grades, "match": match, "is_dismissed": is_dismissed}
    return render_page(
        "comparison.html", comparisons=sorted(comparisons, key=lambda c: -c.percent), **context
    )


@blueprint.post("/copies/<first_id>/<second_id>")
def dismiss_match(first_id: str, second_id: str) -> Response:
    session = get_session()
    match = _find_pair(session, first_id, second_id)[1]
    if not match or match.work_digest != request.form["work"]:
        raise RefusedEdit("The code has changed since you opened this page. Reload it.")
    log, is_dismissal = session.scored.logged.log, request.form["action"] == "dismiss"
    if is_dismissal != match.is_dismissed(log):
        action = "Dismissed a copy flag" if is_dismissal else "Restored a copy flag"
        value = Value(work=match.work_digest) if is_dismissal else None
        log.append_change(session.require_marker(), action, {match.dismissal_key: value})
    return redirect(url_for(".compare_code", first_id=first_id, second_id=second_id), 303)


def _find_pair(session: Session, first_id: str, second_id: str) -> tuple[list[Grade], Match | None]:
    """Return the one or two students with these ids, and their flagged match if they have one."""
    grades = [session.get_grade(first_id), *([] if second_id == MODEL_ID else [session.get_grade(second_id)])]
    key = Match(grades[0], grades[1] if grades[1:] else None, []).dismissal_key
    return grades, next(
        (match for match in session.scored.scores.matches if match.dismissal_key == key), None
    )


def _compare_exercise(
    number: str, first: list[TokenizedDefinition], second: list[TokenizedDefinition], stub_fragments: set[int]
) -> Comparison:
    left, right = ({f for part in side for f in part.fragments} - stub_fragments for side in (first, second))
    shared = left & right
    sides = [
        [build_definition_listing(part.definition, part.find_lines(shared)) for part in side]
        for side in (first, second)
    ]
    return Comparison(number, 200 * len(shared) // (len(left) + len(right) or 1), sides)
