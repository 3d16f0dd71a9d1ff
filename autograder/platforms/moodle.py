"""Moodle: `<name>_<id>_assignsubmission_file`, as directories or flat, and its offline grading worksheet."""

import re
from decimal import Decimal

from autograder.errors import UsageError
from autograder.files.tables import NUMBER_PATTERN, normalize_text, parse_number
from autograder.platforms.base import FeedbackDeliveryError, Listing, Platform, Upload
from autograder.platforms.sheet import LAST_NAME, NAME, Row, Sheet
from autograder.store.submission import Person, Submission

_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
_PARTICIPANT = re.compile(r"[^\d@]+(\d+)")
_EXTENSION = re.compile(r"(?i)extension granted until:? *(.+?)(?: - |$)")
_TIME = re.compile(r"\d[:.]\d\d")
_LANGUAGE_WARNING = (
    "The worksheet is not in English, so its times, extensions and drafts were not read, nor which rows are "
    "locked. To have them count, set your language in Moodle to English for the download and the upload. "
    "Otherwise even the first upload may need the box that allows updating newer records."
)


class Worksheet(Sheet):
    """The offline grading worksheet. Its headings may be in any language, but its column order is fixed."""

    is_new_column_allowed = False

    @property
    def is_english(self) -> bool:
        return self.table.has_columns("last modified grade")

    @property
    def warning(self) -> str:
        return "" if self.is_english else _LANGUAGE_WARNING

    def is_recognized(self) -> bool:
        table = self.table
        invalid_lines = [line for line, platform_id in self.get_platform_ids().items() if not platform_id]
        if self.is_english:
            if invalid_lines:
                line = invalid_lines[0]
                raise UsageError(f"{table.path}, line {line}: the identifier is not like 'Participant 12'.")
            return True
        return not invalid_lines and len(table.header) >= 7 and table.find_column(*NAME, *LAST_NAME) is None

    def get_maximum_grade(self, column: int) -> str:
        return "" if self.table.has_columns("scale") else self._get_range_cell(column)

    def find_rejection(self, column: int, points: Decimal | None) -> str:
        maximum = self._get_range_cell(column)
        if self.table.has_columns("scale") or not (self.is_english or NUMBER_PATTERN.fullmatch(maximum)):
            return "Moodle grades this assignment on a scale, and imports only the scale's labels"
        if points == 0:
            return "Moodle's newest importer takes 0 for no change"
        if points and NUMBER_PATTERN.fullmatch(maximum) and points > parse_number(maximum):
            return f"Moodle skips a grade above its maximum of {maximum}"
        return ""

    def _get_range_cell(self, column: int) -> str:
        """Return the maximum grade or the scale's labels, which follow the grade in `column`."""
        index = self.table.find_column("maximum grade") or column + 1
        return "".join(next(iter(self.table.rows.values()), [])[index : index + 1]).strip()

    def list_required_columns(self, column: int) -> list[int]:
        table = self.table
        time_columns = [
            index
            for index in range(column + 2, len(table.header))
            if all(row[index] == "-" or _TIME.search(row[index]) for row in table.rows.values())
        ]
        modified_column = table.find_column("last modified grade")
        return [
            table.find_column("identifier") or 0,
            *([modified_column] if modified_column else time_columns),
        ]

    def get_platform_ids(self) -> dict[int, str]:
        matches = {line: _PARTICIPANT.fullmatch(cell) for line, cell in self._get_identifiers().items()}
        return {line: match[1] if match else "" for line, match in matches.items()}

    def parse_rows(self, column: int) -> list[Row]:
        table, identifiers = self.table, self._get_identifiers()
        if self.is_english:
            rows = super().parse_rows(column)
        else:  # without names, the second column is the status
            has_names = column > 2 and len({row[1] for row in table.rows.values()}) > len(table.rows) / 2
            rows = []
            for line, user_id in self.get_platform_ids().items():
                cells = table.rows[line]
                person = Person(name=cells[1] if has_names else identifiers[line], platform_id=user_id)
                rows.append(Row(line, person, groups=tuple(cells[2:column])))
        statuses, due_dates, times = map(table.get_cells, ["status", "due date", "last modified submission"])
        can_change = table.get_cells("grade can be changed")
        for row in rows:
            status = statuses[row.line]
            if normalize_text(can_change[row.line]) == "no":
                row.rejection_reason = "Moodle has locked their grade"
            row.person.login, row.submission_time = identifiers[row.line], times[row.line].strip("-")
            row.extended_deadlines = tuple(
                filter(None, [*_EXTENSION.findall(status), due_dates[row.line].strip("-")])
            )
            if re.match("(?i)draft|reopened", status):
                label = status.partition(" - ")[0]
                row.flag = f"Moodle's status is {label!r}, so this work may not be final."
        return rows

    def _get_identifiers(self) -> dict[int, str]:
        index = self.table.find_column("identifier") or 0
        return {line: row[index].strip() for line, row in self.table.rows.items()}


class Moodle(Platform):
    key, title, sheet = "moodle", "Moodle", Worksheet
    has_grade_import = has_bulk_feedback = has_feedback_by_row = has_complete_downloads = True
    sheet_steps = (
        "Under the assignment's Submissions, choose 'Upload grading worksheet' and upload upload.csv. For a "
        "second upload, tick 'Allow updating records that have been modified more recently in Moodle than in "
        "the spreadsheet', or Moodle skips those rows."
    )
    feedback_steps = "Then choose 'Upload multiple feedback files in a zip' and upload feedback.zip."

    def uploads(self, listing: Listing) -> list[Upload]:
        uploads: dict[tuple[str, str], Upload] = {}
        for entry in listing.entries:
            if match := _NAME.fullmatch(entry.name):
                upload = self.create_upload(match["name"], entry.name, match["id"] or "")
                if not match["id"]:
                    upload.submission.flags.append(
                        "This is Moodle's default group, which all students without a group share. "
                        "Check whose work it is."
                    )
                uploads.setdefault((match["name"], match["id"]), upload).add(entry, match["file"])
        return list(uploads.values())

    def feedback_names(self, submission: Submission, rows: list[Row]) -> list[str]:
        # The id in a download may be a group id, which Moodle would read as another participant's id.
        if not rows:
            raise FeedbackDeliveryError("that needs their row in its worksheet (--roster)")
        names = [
            (re.sub(r"[\W_]+", " ", row.person.name).strip()[:60], row.person.platform_id) for row in rows
        ]
        return [f"{name}_{user_id}_assignsubmission_file_feedback.html" for name, user_id in names]
