"""The content of a student's report, for both text and HTML. It excludes instructor-only information."""

from dataclasses import dataclass, field
from decimal import Decimal

from autograder.gradebook.grade import TOTAL, Grade, Mark
from autograder.store.schemas import ExerciseResult
from selfcheck.feedback.causes import Cause, group_failures, is_not_started
from selfcheck.feedback.scoring import CheckResult, format_points
from selfcheck.rubric import Rubric

UNGRADED_ADVICE = (
    "Run `python -m selfcheck` in your copy of the handout, which packs the right files, and ask your "
    "instructor whether you can hand that in."
)
UNTOUCHED_REMARKS = [
    "No exercise is started in the files that were graded: they may be the handout's own, or unsaved.",
    f"If you wrote answers, save them first. {UNGRADED_ADVICE}",
]


@dataclass
class Section:
    """An exercise, or a manual item."""

    item: str
    name: str  # the exercise's function, or the item's description
    points: Decimal | None
    possible: Decimal
    remarks: list[str]
    is_manual: bool = False
    adjustment: Decimal = Decimal(0)  # by markers, relative to the checks' points or else to the maximum
    checks: list[CheckResult] = field(default_factory=list)  # without those of weight 0
    causes: list[Cause] = field(default_factory=list)
    figures: list[tuple[str, str]] = field(default_factory=list)  # a check's title, and a base64 PNG
    marks: list[Mark] = field(default_factory=list)

    @property
    def is_unstarted(self) -> bool:
        return is_not_started(self.checks)

    @property
    def is_untouched(self) -> bool:
        """Whether the function is a stub, or is absent."""
        return self.is_unstarted or {cause.failure.kind for cause in self.causes} == {"missing"}


@dataclass
class Report:
    student: str
    total: Decimal | None
    possible: Decimal
    files: list[str]
    blockers: list[str]  # shown before anything else
    notes: list[str]
    remarks: list[str]  # about the total
    sections: list[Section]
    is_untouched: bool  # no exercise is started


def build_report(grade: Grade, results: dict[str, ExerciseResult], rubric: Rubric) -> Report:
    submission = grade.submission
    notes = submission.notes + submission.describe_missing_modules(rubric.modules)
    notes += [note for result in results.values() for note in result.notes]
    sections = [
        build_section(grade, number, results.get(number), rubric)
        for number in rubric.assigned
        if number in grade.points or results or list_remarks(grade, number)
    ]
    is_untouched = bool(results) and not any(grade.earned.values()) and all(s.is_untouched for s in sections)
    sections += [_build_manual_section(grade, item, rubric) for item in rubric.manual]
    files = [
        name if name == f"{module}.py" else f"{name} (as {module}.py)"
        for module, name in submission.modules.items()
    ]
    notes = [note for note in dict.fromkeys(notes) if not any(text.endswith(note) for text in grade.blockers)]
    remarks, blockers = list_total_remarks(grade), grade.blockers
    if grade.status == "not graded" and grade.is_submitted and not submission.modules:
        expected = ", ".join(f"{module}.py" for module in rubric.modules)
        causes = submission.absence_remarks + blockers or [f"No readable {expected} was found."]
        remarks, blockers = [*causes, UNGRADED_ADVICE, *remarks], []
    elif is_untouched and not grade.has_final_total:
        remarks = UNTOUCHED_REMARKS + remarks
    remarks = list(filter(None, [describe_status(grade), *remarks]))
    return Report(
        grade.name, grade.total, rubric.total, files, blockers, notes, remarks, sections, is_untouched
    )


def list_total_remarks(grade: Grade) -> list[str]:
    remarks = [*list_remarks(grade, TOTAL), grade.lateness.note]
    if grade.penalty and grade.subtotal:
        penalty, subtotal = format_points(grade.penalty), format_points(grade.subtotal)
        remarks.append(f"Late penalty: {penalty} off {subtotal} points.")
    return list(filter(None, remarks))


def format_signed(points: Decimal) -> str:
    return f"{'+' if points > 0 else ''}{format_points(points)}"


def describe_status(grade: Grade) -> str:
    if grade.is_excused:
        return "You are excused from this assignment."
    if grade.total is not None:
        return ""
    if grade.subtotal is not None:
        items = ", ".join(grade.unmarked_items)
        return f"{format_points(grade.subtotal)} points so far. Still to be marked: {items}."
    cause = "Grading did not finish" if grade.has_fault else "Nothing in this submission could be graded"
    return f"{cause}, so there is no grade yet. This is not a zero: ask your instructor."


def build_section(grade: Grade, number: str, result: ExerciseResult | None, rubric: Rubric) -> Section:
    exercise, points = rubric.exercises[number], grade.points.get(number)
    section = Section(number, exercise.function, points, exercise.points, list_remarks(grade, number))
    section.marks = _list_marks(grade, number)
    if points is not None:
        section.adjustment = points - grade.earned.get(number, exercise.points)
    if result and not result.fault:
        section.checks = [check for check in result.checks if exercise.weights.get(check.name) != 0]
        section.figures = [("", figure) for figure in result.figures]
        section.figures += [(check.title, figure) for check in result.checks for figure in check.figures]
        try:
            if any(check.failure for check in result.checks):
                section.causes = group_failures(result.checks, rubric.get_score(number))
        except Exception as error:  # one malformed result must not abort the other reports
            grade.attention.append(f"The points of {number} stand, but its feedback is missing: {error!r}")
    return section


def _build_manual_section(grade: Grade, item: str, rubric: Rubric) -> Section:
    manual, points = rubric.manual[item], grade.points.get(item)
    change = Decimal(0) if points is None else points - manual.points
    remarks, marks = list_remarks(grade, item), _list_marks(grade, item)
    return Section(item, manual.description, points, manual.points, remarks, True, change, marks=marks)


def list_remarks(grade: Grade, item: str) -> list[str]:
    return [describe_mark(grade, mark) for mark in _list_marks(grade, item)]


def describe_mark(grade: Grade, mark: Mark) -> str:
    """Return `mark` as a remark for the student."""
    if mark.origin == "criterion":
        return f"{mark.reason} ({format_signed(mark.change)})" if mark.change else mark.reason
    if line := mark.code_line:
        quote = f", `{line.text.strip()}`" if line.text.strip() else ""
        return f"On line {line.number} of {line.file}{quote}: {mark.reason}"
    if mark.points is not None:
        verb = f"set to {format_points(mark.points)}"
    else:
        verb = f"changed by {format_signed(mark.change)}" if mark.change else ""
    original = (
        f" (the checks gave {format_points(grade.earned[mark.item])})" if mark.item in grade.earned else ""
    )
    subject = f"The total was {verb}" if mark.item == TOTAL else verb.capitalize()
    prefix = f"{subject} by the instructor{original}" if verb else "From the instructor"
    return prefix + (f": {mark.reason}" if mark.reason else ".")


def _list_marks(grade: Grade, item: str) -> list[Mark]:
    return [mark for mark in grade.marks if mark.item == item and mark.origin != "start"]
