"""The columns of grades.csv."""

from collections.abc import Callable

from autograder.files.tables import encode_csv
from autograder.gradebook.changes import format_cell
from autograder.gradebook.grade import Grade

_LAST_COLUMNS: dict[str, Callable[[Grade], str]] = {
    "total": lambda grade: format_cell(grade.total),
    "status": lambda grade: grade.status,
    "days_late": lambda grade: str(grade.lateness.days or ""),
    "late_penalty": lambda grade: format_cell(grade.penalty or None),
    "attention": lambda grade: " ".join(" ".join(grade.attention).split()),
}


def serialize_grades(grades: list[Grade], items: list[str]) -> bytes:
    """Return the file with a row for each of `grades`, and a column for each exercise or manual item."""
    rows = [["student", *items, *_LAST_COLUMNS]]
    for grade in grades:
        points = [format_cell(grade.points.get(item)) for item in items]
        rows.append([grade.submission.student, *points, *(cell(grade) for cell in _LAST_COLUMNS.values())])
    return encode_csv(rows)
