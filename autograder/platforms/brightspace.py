"""Brightspace: `<user>-<assignment> - <name> - <time>` for each attempt, and its exported grades.

Some sites write `<user>-<assignment> - <org id>_<name>_<time>_<file>` instead.
"""

import re
from contextlib import suppress
from datetime import datetime

from dateutil import parser

from autograder.files.tables import normalize_text
from autograder.platforms.base import Listing, Platform, Upload, select_latest_attempts
from autograder.platforms.sheet import Row, Sheet
from autograder.store.submission import Submission
from selfcheck.text import printable

_TIME = r"(?P<day>[^-_]{0,30}\d{4}[^-\d]{1,5})(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<am_pm>[^-_\d]{0,6}?)"
_PATTERNS = [
    re.compile(rf"(?P<attempt>(?P<id>\d+)-\d+ - {pattern}{_TIME})(?:{separator}(?P<file>.+))?", re.DOTALL)
    for pattern, separator in [
        (r"(?P<org_id>)(?P<name>.+?) - ", " - "),
        (r"(?P<org_id>[^_]*)_(?P<name>.+?)_", "_"),
    ]
]
_ASSIGNMENT = re.compile(r"(.*) Points Grade(?: <.*>)?\s*", re.DOTALL | re.IGNORECASE)
_REQUIRED = ("orgdefinedid", "username", "end of line indicator")


class GradeExport(Sheet):
    """The grade export. It has no user ids, so submissions are matched by org id, if given, or by name."""

    default_column, is_new_column_allowed = None, False

    def is_recognized(self) -> bool:
        return self.table.has_columns("end of line indicator")

    def find_grade_columns(self, requested_title: str | None) -> dict[int, list[str]]:
        matches = {index: _ASSIGNMENT.fullmatch(title) for index, title in enumerate(self.table.header)}
        return {index: [m[0], m[1], f"{m[1]} Points Grade"] for index, m in matches.items() if m}

    def get_maximum_grade(self, column: int) -> str:
        return "".join(re.findall(r"(?i)MaxPoints: ?([\d.,]+)", self.table.header[column])[-1:])

    def list_required_columns(self, column: int) -> list[int]:
        return [index for index, title in enumerate(self.table.header) if normalize_text(title) in _REQUIRED]


class Brightspace(Platform):
    key, title, sheet = "brightspace", "Brightspace", GradeExport
    has_grade_import = True
    sheet_steps = "In Grades, choose Enter Grades, then Import, and upload upload.csv."
    feedback_steps = (
        "Under the assignment's submissions, try 'Add Feedback Files' with feedback.zip, and check the "
        "matches before you publish. If that fails, its recipients.csv says who gets which page."
    )

    def uploads(self, listing: Listing) -> list[Upload]:
        attempts: dict[str, Upload] = {}
        for entry in listing.entries:
            if match := next(filter(None, (pattern.fullmatch(entry.name) for pattern in _PATTERNS)), None):
                upload = self.create_upload(match["name"], match["attempt"], match["id"])
                upload.submission.people[0].student_id = printable(match["org_id"])
                upload.submission.submitted_at = _parse_time(match)
                attempts.setdefault(match["attempt"], upload).add(entry, match["file"])
        return select_latest_attempts(attempts.values())

    def find_assignment(self, submission: Submission) -> str:
        return submission.origin.partition(" - ")[0].partition("-")[2]

    def feedback_names(self, submission: Submission, rows: list[Row]) -> list[str]:
        return [f"{submission.origin}/feedback.html"]


def _parse_time(match: re.Match[str]) -> datetime | None:
    """Return the time in `match`, or None if it has no English month name, since 01.02. is ambiguous."""
    with suppress(ValueError, OverflowError):
        if re.search("[A-Za-z]{3}", match["day"]):
            text = f"{match['day']} {match['hour']}:{match['minute']}{match['am_pm']}"
            return parser.parse(text, ignoretz=True)
    return None
