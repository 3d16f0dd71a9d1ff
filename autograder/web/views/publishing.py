"""Shows who has moved and why, and then writes the sheets, the reports and the feedback."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug.wrappers import Response

from autograder import pipeline
from autograder.assignment import Request
from autograder.gradebook.changes import find_changes
from autograder.gradebook.grade import TOTAL, Grade
from autograder.gradebook.gradebook import GRADES_FILE, UPLOAD_FILE
from autograder.reports.feedback_archive import FEEDBACK_FILE, get_embargo_notice
from autograder.reports.report_state import explain_difference
from autograder.store.packs import Pack, PackHeader, ReportState, get_pack_path, list_pack_numbers, load_pack
from autograder.web.rendering import render_page
from autograder.web.session import get_session
from autograder.web.workspace import ScoredClass

DOWNLOADS = (GRADES_FILE, UPLOAD_FILE, FEEDBACK_FILE)
MOVES_PER_PAGE = 200
blueprint = Blueprint("publishing", __name__)


@dataclass(frozen=True)
class Move:
    """A student whose report differs from an earlier one, which `before` is None without."""

    grade: Grade
    before: ReportState | None
    after: ReportState

    @property
    def totals(self) -> tuple[Decimal | None, Decimal | None]:
        return self.before.points.get(TOTAL) if self.before else None, self.after.points.get(TOTAL)

    @property
    def direction(self) -> str:
        before, after = self.totals
        if before == after:
            return "same total"
        return "new total" if before is None else "fell" if after is None or after < before else "rose"

    @property
    def reasons(self) -> list[tuple[str, str]]:
        return (
            explain_difference(self.before, self.after)
            if self.before
            else [("", "Had no report in that pack.")]
        )


@blueprint.get("/publish")
def preview_publication() -> str:
    session = get_session()
    if session.hides_names:
        return render_page("names_hidden.html")
    scored, directory = session.scored, session.scored.directory
    numbers = list_pack_numbers(directory)
    number = request.args.get("since", max(numbers, default=0), type=int)
    if number and number not in numbers:
        abort(404, "There is no such pack.")
    states = _load_current_pack(directory, number, Pack).states if number else _read_published_states(scored)
    grades = [grade for grade in scored.overview.grades if grade.has_report]
    moves = [
        Move(grade, states.get(grade.submission.student), scored.get_report_state(grade)) for grade in grades
    ]
    moves = sorted((move for move in moves if move.before != move.after), key=_rank_move)
    start = max(request.args.get("start", 0, type=int), 0)
    return render_page(
        "publish.html",
        packs={n: _load_current_pack(directory, n, PackHeader) for n in reversed(numbers)},
        since=number,
        moves=moves,
        shown=range(start, min(start + MOVES_PER_PAGE, len(moves))),
        report_count=len(grades),
        unmarked=scored.overview.unmarked,
        unreviewed=[(grade, item) for grade in grades for item in grade.review_reasons],
        embargo=get_embargo_notice(scored.gradebook),
        downloads=[name for name in DOWNLOADS if (directory / name).is_file()],
    )


@blueprint.post("/publish")
def publish_results() -> Response:
    workspace = get_session().workspace
    g.locks.close()  # this takes long, and others can go on marking
    changed_since = request.form.get("changed_since", type=int)
    workspace.last_summary = pipeline.report_class(Request(workspace.directory), changed_since).summary
    return redirect(url_for(".preview_publication", published=1), 303)


@blueprint.get("/downloads/<name>")
def send_output(name: str) -> Response:
    path = get_session().scored.directory.resolve() / name
    if name not in DOWNLOADS or not path.is_file():
        abort(404, "That file has not been published.")
    return send_file(path, as_attachment=True)


def _rank_move(move: Move) -> tuple[int, Decimal]:
    """Sort by direction, and then by size, largest first."""
    before, after = move.totals
    return ("fell", "rose", "new total", "same total").index(move.direction), -abs(
        (after or 0) - (before or Decimal(0))
    )


def _read_published_states(scored: ScoredClass) -> dict[str, ReportState]:
    """Return what grades.csv says of each report, for a directory that has no pack."""
    grades = scored.overview.grades
    states = {grade.submission.student: scored.get_report_state(grade) for grade in grades}
    for change in find_changes(
        scored.directory / GRADES_FILE, grades, [*scored.rubric.assigned, *scored.rubric.manual]
    ):
        if grade := scored.overview.by_label.get(change.student):
            state = states[grade.submission.student]
            old_points = state.points | {item: old for item, (old, _) in change.points.items()}
            points = {item: value for item, value in old_points.items() if value is not None}
            remarks = {item: texts for item, texts in state.remarks.items() if item not in change.points}
            states[grade.submission.student] = state.model_copy(update={"points": points, "remarks": remarks})
    return states


def _load_current_pack[Model: PackHeader](directory: Path, number: int, model: type[Model]) -> Model:
    pack = _load_cached_pack(directory, number, model, get_pack_path(directory, number).stat().st_mtime_ns)
    assert isinstance(pack, model)
    return pack


@lru_cache(256)
def _load_cached_pack(directory: Path, number: int, model: type[PackHeader], modified: int) -> PackHeader:
    return load_pack(directory, number, model)
