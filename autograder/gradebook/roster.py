"""Reads the roster or grade sheet that the instructor downloaded, and fills in its grade column."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from autograder.errors import UsageError
from autograder.files.tables import (
    NUMBER_PATTERN,
    Table,
    encode_csv,
    normalize_text,
    parse_number,
    read_table,
)
from autograder.platforms import PLATFORMS
from autograder.platforms.sheet import HEADINGS, Row, Sheet
from autograder.store.submission import PlatformKey
from selfcheck.feedback.scoring import format_points, scale_points
from selfcheck.text import join_truncated, one_line

MAX_NAMES = 30
NO_GRADE = ("", "-", "Needs Grading")


@dataclass
class Roster:
    table: Table
    platform: PlatformKey
    rows: list[Row]
    column: int
    required_columns: list[int]  # the other columns that the import needs
    factor: Fraction  # from the rubric's points to the sheet's
    sheet: Sheet

    @property
    def heading(self) -> str:
        return self.table.header[self.column]

    def find_rejection(self, row: Row, total: Decimal) -> str:
        """Return why the platform's import would not take `total` for `row`, or ""."""
        return row.rejection_reason or self.sheet.find_rejection(
            self.column, scale_points(total, self.factor)
        )

    def select_accepted(self, totals: dict[int, Decimal]) -> dict[int, Decimal]:
        """Return those of `totals`, by line, that the platform's import takes."""
        rows = (row for row in self.rows if row.line in totals)
        return {row.line: totals[row.line] for row in rows if not self.find_rejection(row, totals[row.line])}

    def list_notices(self, totals: dict[int, Decimal]) -> list[str]:
        """Return what could not be read, and whose `totals` must be entered on the platform."""
        names = defaultdict(list)
        for row in self.rows:
            if row.line in totals and (cause := self.find_rejection(row, totals[row.line])):
                names[cause].append(one_line(row.person.name))
        notices = [
            f"Not filled in, since {cause}: {join_truncated(students, MAX_NAMES)}. "
            "Enter these grades on the site."
            for cause, students in names.items()
        ]
        return [self.sheet.warning, *notices] if self.sheet.warning else notices

    def count_replaced(self, totals: dict[int, Decimal]) -> int:
        """Return how many of `totals` overwrite a different grade in the sheet."""
        count = 0
        for line, total in totals.items():
            if (cell := self.table.rows[line][self.column].strip()) not in NO_GRADE:
                count += not NUMBER_PATTERN.fullmatch(cell) or parse_number(cell) != scale_points(
                    total, self.factor
                )
        return count

    def serialize_upload(self, totals: dict[int, Decimal]) -> bytes:
        """Return the CSV to import, with `totals` by line and a platform's other cells unchanged.

        For a platform, rows without a total are omitted: they would undo grades entered since the download.
        """
        is_imported = PLATFORMS[self.platform].has_grade_import
        # A zero stays in the file, for the importers that take one.
        is_numeric = not self.sheet.find_rejection(self.column, None)
        zeros = {r.line: Decimal(0) for r in self.rows if totals.get(r.line) == 0 and not r.rejection_reason}
        totals = self.select_accepted(totals) | (zeros if is_numeric else {})
        unfilled = {row.line for row in self.rows} - totals.keys() if is_imported else set()
        rows = [[heading.strip() for heading in self.table.header]]
        for line, cells in self.table.rows.items():
            if line in unfilled:
                continue
            rows.append(row := list(cells))
            if line in totals:
                row[self.column] = format_points(scale_points(totals[line], self.factor))
            elif self.table.delimiter != "," and NUMBER_PATTERN.fullmatch(row[self.column]):
                row[self.column] = row[self.column].replace(",", ".")  # the output is comma-separated
        indices = sorted({*self.required_columns, self.column})
        return encode_csv(([row[index] for index in indices] for row in rows), verbatim=is_imported)


def read_roster(path: Path, column: str | None, scale: bool | None, possible: Decimal) -> Roster:
    """Read the sheet at `path` for an assignment with `possible` points."""
    table = read_table(path, HEADINGS)
    sheets = ((key, platform.sheet(table)) for key, platform in PLATFORMS.items() if platform.sheet)
    key, sheet = next((key, sheet) for key, sheet in sheets if sheet.is_recognized())
    index = _find_grade_column(sheet, column or sheet.default_column)
    if not (rows := sheet.parse_rows(index)):
        raise UsageError(f"{path} lists no students. It needs a column such as Name, Email or Student ID.")
    factor = _compute_factor(path, sheet.get_maximum_grade(index).strip(), scale, possible)
    return Roster(table, key, rows, index, sheet.list_required_columns(index), factor, sheet)


def _find_grade_column(sheet: Sheet, title: str | None) -> int:
    table, titles = sheet.table, sheet.find_grade_columns(title)
    matches = [i for i in titles if not title or normalize_text(title) in map(normalize_text, titles[i])]
    if len(matches) == 1:
        return matches[0]
    if title and not matches and sheet.is_new_column_allowed:
        for row in table.rows.values():
            row.append("")
        table.header.append(title)
        return len(table.header) - 1
    choices = ", ".join(repr(titles[index][0]) for index in matches or titles) or "no assignment's column"
    cause = f"{'several columns are' if matches else 'no column is'} named {title!r}, so " if title else ""
    raise UsageError(f"{table.path}: {cause}say with --column which takes the grades. It has {choices}.")


def _compute_factor(path: Path, maximum: str, scale: bool | None, possible: Decimal) -> Fraction:
    if scale is False:
        return Fraction(1)
    if not NUMBER_PATTERN.fullmatch(maximum):
        if scale:
            raise UsageError(f"{path} states no maximum grade to scale to. Give --no-scale.")
        return Fraction(1)
    if (sheet_total := parse_number(maximum)) != possible and not (scale and sheet_total):
        raise UsageError(
            f"{path} grades out of {format_points(sheet_total)}, "
            f"the rubric out of {format_points(possible)}. "
            "Give --scale to convert them, or --no-scale to enter them as they are."
        )
    return Fraction(sheet_total) / Fraction(possible)
