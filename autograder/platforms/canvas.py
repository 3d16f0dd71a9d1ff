"""Canvas: a flat zip of `<name>[_LATE]_<user id>_<attachment id>_<file>`, and its gradebook's CSV."""

import re
from collections import defaultdict
from math import log
from pathlib import PurePosixPath
from statistics import median

from autograder.errors import UsageError
from autograder.files.entries import File
from autograder.files.tables import Table, normalize_text
from autograder.platforms.base import FeedbackDeliveryError, Listing, Platform, Upload
from autograder.platforms.sheet import STUDENT_ID, Row, Sheet
from autograder.store.submission import Submission
from selfcheck.text import printable

_AFTER_NAME = (
    r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{0,19}|(?<=anon_)[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?:\d+_)?(?P<page>(?:text|link)\.html))"
)
_NAME = re.compile(r"(?P<anonymous_late>LATE_)?(?P<name>anon|.*?)" + _AFTER_NAME, re.DOTALL)
_GROUP = re.compile(
    r"(?P<anonymous_late>)(?P<name>[^_]*(?:_\d*[^\d_][^_]*)*_\d{1,4})" + _AFTER_NAME, re.DOTALL
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_RESUBMISSION_SUFFIX = re.compile(rf"^([^.]+?)-(?:\d\d?|{_UUID})(?=\.|$)")
_ASSIGNMENT = re.compile(r"(.*)\((\d+)\)\s*", re.DOTALL)
_ID_HEADINGS = {"student", "lastname", "firstname", "last name", "first name", "id", "section"}
_ID_HEADINGS |= {"sis user id", "sis login id", "integration id", "root account"}


class Gradebook(Sheet):
    default_column = None
    student_id_headings = STUDENT_ID

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.is_new_column_allowed = not any(map(_ASSIGNMENT.fullmatch, table.header))

    def is_recognized(self) -> bool:
        return self.table.has_columns("id", "section") and (
            self.table.has_columns("student") or self.table.has_columns("lastname")
        )

    def find_grade_columns(self, requested_title: str | None) -> dict[int, list[str]]:
        titles = {}
        for index, (title,) in super().find_grade_columns(requested_title).items():
            if match := _ASSIGNMENT.fullmatch(title):
                titles[index] = [title, *match.groups()]
            elif requested_title and self.get_maximum_grade(index) != "(read only)":
                titles[index] = [title]
        return titles

    def get_maximum_grade(self, column: int) -> str:
        ids = self.table.get_cells("id")
        rows = (row for line, row in self.table.rows.items() if not ids[line])
        return next((row[column] for row in rows if "points possible" in map(normalize_text, row)), "")

    def list_required_columns(self, column: int) -> list[int]:
        return [
            index for index, title in enumerate(self.table.header) if normalize_text(title) in _ID_HEADINGS
        ]

    def get_platform_ids(self) -> dict[int, str]:
        ids = self.table.get_cells("id")
        for line, value in ids.items():
            if value and not value.isdecimal():
                raise UsageError(
                    f"{self.table.path}, line {line}: {value!r} is not a Canvas ID. "
                    "A spreadsheet may have rounded it: download the sheet again."
                )
        return ids

    def parse_rows(self, column: int) -> list[Row]:
        rows = [row for row in super().parse_rows(column) if row.person.platform_id]  # not "Points Possible"
        for row in rows:
            if self.table.rows[row.line][column].strip().upper() == "N/A":
                row.rejection_reason = "Canvas has not assigned this to them (N/A)"
        return rows


class Canvas(Platform):
    key, title, sheet = "canvas", "Canvas", Gradebook
    has_distinctive_names, has_late_marker = False, True
    has_grade_import = has_bulk_feedback = True
    sheet_steps = (
        "In Grades, choose Import and upload upload.csv. Check the changes that Canvas lists, and save."
    )
    feedback_steps = (
        "On the assignment's page, choose Re-Upload Submissions and upload feedback.zip, once: a second "
        "upload adds a second comment. Tell the class that the report is text, named like their own upload."
    )

    def uploads(self, listing: Listing) -> list[Upload]:
        files = [entry for entry in listing.entries if entry.kind != "folder"]
        matches = _parse_names({*listing.context_names, *(entry.name for entry in files)})
        uploads: dict[tuple[str, str], Upload] = {}
        # The last file sets `origin`, which names the feedback. Sort .py files last: they open as text.
        for entry in sorted(files, key=lambda entry: (entry.name.lower().endswith(".py"), entry.name)):
            if not (match := matches.get(entry.name)):
                continue
            student, user_id = match["name"], match["id"]
            upload = uploads.setdefault((student, user_id), self.create_upload(student, "", user_id))
            submission, name, serial = upload.submission, match["file"] or match["page"], _get_serial(match)
            submission.marked_late |= bool(match["late"] or match["anonymous_late"])
            submission.serial = max(submission.serial, serial)
            submission.origin = printable(entry.name) if serial else submission.origin
            original = _RESUBMISSION_SUFFIX.sub(r"\1", name)
            upload.entries.append(entry)
            upload.files.append(
                File(entry.copy_with_name(name), name, PurePosixPath(original), (), original.lower(), serial)
            )
        return list(uploads.values())

    def find_mismatch(self, submission: Submission) -> str:
        if not re.match("(?:LATE_)?anon_", submission.origin):
            return ""
        return (
            "Canvas imports no grade for anonymous work. Enter it in SpeedGrader, or post the grades, "
            "download again and run with --replace."
        )

    def feedback_names(self, submission: Submission, rows: list[Row]) -> list[str]:
        user_id = "".join(person.platform_id for person in submission.people)
        if not (match := re.search(rf"_{user_id}_(\d+)_", submission.origin)):
            raise FeedbackDeliveryError("they uploaded no file, or the download must be run again")
        # Canvas parses the first two numbers between underscores as the ids, so `name` must have none.
        name = re.sub(r"[\W\d_]", "", submission.people[0].name) or "student"
        return [f"{name}_{user_id}_{match[1]}_feedback.txt"]


def _get_serial(match: re.Match[str]) -> int:
    return int(match["attachment"] or 0)


def _parse_names(names: set[str]) -> dict[str, re.Match[str]]:
    """Return the match for each of `names` that has the Canvas format.

    In `mon_1_101_9001_x.py`, 1 is a user id or the end of a group name. The other `names` disambiguate it.
    """
    by_id: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in filter(None, map(_NAME.fullmatch, sorted(names))):
        by_id[match["id"]].append(match)
    matches = {match.string: match for candidates in by_id.values() for match in candidates}
    known_serials = [_get_serial(match) for name, match in matches.items() if not _GROUP.fullmatch(name)]
    median_serial = median(filter(None, known_serials)) if any(known_serials) else 0
    for user_id, as_user in by_id.items():
        as_group = [group for match in as_user if (group := _GROUP.fullmatch(match.string))]
        if len(as_group) < len(as_user) or not _is_consistent(as_group, "name", "id"):
            continue
        user_serial, group_serial = (max(map(_get_serial, parsed)) or 1 for parsed in (as_user, as_group))
        if median_serial:  # the attachment ids of one assignment have a similar magnitude
            is_group = abs(log(group_serial / median_serial)) < abs(log(user_serial / median_serial))
        else:  # group numbers are small
            is_group = len(user_id) < 3 and user_serial < group_serial
        if is_group or not _is_consistent(as_user, "id", "name") or all(match["page"] for match in as_group):
            matches |= {match.string: match for match in as_group}
    return matches


def _is_consistent(files: list[re.Match[str]], key: str, value: str) -> bool:
    """Return whether the attachment ids in `files` are unique, and each group `key` has one group `value`."""
    serials = list(filter(None, map(_get_serial, files)))
    pairs = {(match[key], match[value]) for match in files}
    return len(set(serials)) == len(serials) and len(pairs) == len(dict(pairs))
