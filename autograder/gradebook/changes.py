"""Finds grade changes by comparing the existing grades.csv with the new grades."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from autograder.errors import UsageError
from autograder.files.tables import NUMBER_PATTERN, encode_csv, escape_formula, parse_number, read_table
from autograder.gradebook.grade import TOTAL, Grade
from selfcheck.feedback.scoring import format_points

CHANGES_FILE = "changes.csv"
HEADER = ["student", "exercise", "before", "after"]
KINDS = ("fell", "rose", "even", "new")
Points = Decimal | None


@dataclass
class Change:
    """The old and new points of each changed item of one student."""

    student: str
    points: dict[str, tuple[Points, Points]] = field(default_factory=dict)

    @property
    def is_decrease(self) -> bool:
        return self.sort_key[0] == 0

    @property
    def sort_key(self) -> tuple[int, Decimal]:
        """The index in KINDS and the negated magnitude, so that the largest change of a kind sorts first."""
        has_old_total = self.points.get(TOTAL, (None,))[0] is not None
        pairs = [self.points[TOTAL]] if has_old_total else self.points.values()
        deltas = [(after or 0) - before for before, after in pairs if before is not None]
        net = sum(deltas, Decimal(0))
        return KINDS.index("fell" if net < 0 else "rose" if net else "even" if deltas else "new"), -abs(net)

    @property
    def descriptions(self) -> list[str]:
        """One text per changed item, the total first. New items appear only if nothing else changed."""
        changed = {item: pair for item, pair in self.points.items() if pair[0] is not None or item == TOTAL}
        ordered = sorted((changed or self.points).items(), key=lambda entry: entry[0] != TOTAL)
        return [f"{item}: {' → '.join(format_cell(p) or 'none' for p in pair)}" for item, pair in ordered]


def summarize_changes(changes: list[Change]) -> str:
    counts = Counter(change.sort_key[0] for change in changes)
    return ", ".join(f"{counts[kind]} {word}" for kind, word in enumerate(KINDS) if counts[kind])


def find_changes(path: Path, grades: list[Grade], items: list[str]) -> list[Change]:
    """Return the sorted differences between `grades` and the file at `path`, or [] if it is absent."""
    if not (rows := _read_rows(path)):
        return []
    before = {row.get("student", ""): row for row in rows}
    after = {escape_formula(grade.submission.student).strip(): grade for grade in grades}
    changes = []
    for student in after | before:
        row, grade = before.get(student, {}), after.get(student)
        points = grade.points | {TOTAL: grade.total} if grade else {}
        pairs = {item: (_parse_cell(row.get(item, "")), points.get(item)) for item in [*items, TOTAL]}
        if changed := {item: (old, new) for item, (old, new) in pairs.items() if old != new}:
            changes.append(Change(student, changed))
    return sorted(changes, key=lambda change: change.sort_key)


def read_changes(path: Path) -> list[Change]:
    changes: dict[str, Change] = {}
    for row in _read_rows(path):
        student, item, before, after = (row.get(heading, "") for heading in HEADER)
        changes.setdefault(student, Change(student)).points[item] = _parse_cell(before), _parse_cell(after)
    return list(changes.values())


def serialize_changes(changes: list[Change]) -> bytes:
    rows = [[c.student, item, *map(format_cell, pair)] for c in changes for item, pair in c.points.items()]
    return encode_csv([HEADER, *rows])


def format_cell(points: Points) -> str:
    return "" if points is None else format_points(points)


def _parse_cell(cell: str) -> Points:
    return parse_number(cell) if NUMBER_PATTERN.fullmatch(cell) else None


def _read_rows(path: Path) -> list[dict[str, str]]:
    """Return the rows at `path` by heading, restoring a heading 4.1 that a spreadsheet saved as 4,1."""
    if not path.exists():
        return []
    try:
        table = read_table(path, {*HEADER, TOTAL})
    except UsageError as error:
        raise UsageError(f"{error} The grader recreates this file if you delete it.") from None
    header = [heading.replace(",", ".") for heading in table.header]
    return [dict(zip(header, map(str.strip, row), strict=True)) for row in table.rows.values()]
