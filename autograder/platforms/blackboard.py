"""Blackboard: a flat zip of `<assignment>_<username>_attempt_<time>_<file>`, and its Grade Center's sheet."""

import re
from contextlib import suppress
from datetime import datetime

from autograder.files.entries import Entry, EntryError
from autograder.platforms.base import Listing, Platform, Upload, find_common_prefix, select_latest_attempts
from autograder.platforms.sheet import Sheet
from autograder.store.submission import Submission

# The word before the time may be translated. A name with no `file` group is the attempt's description.
_NAME = re.compile(r"(?P<key>[^_]*_.+?)_[^_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL)
_ASSIGNMENT = re.compile(r"(.*?)(?: \[([^\[\]]*)\])? ?\|(\d+)\s*", re.DOTALL)


class GradeCenter(Sheet):
    default_column, is_new_column_allowed = None, False

    def is_recognized(self) -> bool:
        has_marker = self.table.has_columns("last access") or any(
            map(_ASSIGNMENT.fullmatch, self.table.header)
        )
        return has_marker and self.table.has_columns("username")

    def find_grade_columns(self, requested_title: str | None) -> dict[int, list[str]]:
        matches = {index: _ASSIGNMENT.fullmatch(title) for index, title in enumerate(self.table.header)}
        # The titles of calculated columns contain "up to".
        return {i: [m[0], m[1], m[3]] for i, m in matches.items() if m and "up to" not in (m[2] or "")}

    def get_maximum_grade(self, column: int) -> str:
        match = re.search(r"\[[^\[\]\d]*([\d.,]+)[^\[\]\d]*\] ?\|", self.table.header[column])
        return match[1] if match else ""

    def list_required_columns(self, column: int) -> list[int]:
        return [self.table.find_column("username") or 0]

    def get_platform_ids(self) -> dict[int, str]:
        return self.table.get_cells("username")


class Blackboard(Platform):
    key, title, sheet = "blackboard", "Blackboard", GradeCenter
    has_grade_import = True
    sheet_steps = (
        "Upload upload.csv: in Ultra with the Gradebook's upload icon, and in an Original course's Grade "
        "Center with Work Offline, then Upload."
    )

    def uploads(self, listing: Listing) -> list[Upload]:
        matches = [(entry, match) for entry in listing.entries if (match := _NAME.fullmatch(entry.name))]
        context_keys = [match["key"] for match in map(_NAME.fullmatch, listing.context_names) if match]
        prefix = find_common_prefix([*context_keys, *(match["key"] for _, match in matches)], "_")
        usernames = {match["key"]: _read_username(entry) for entry, match in matches if not match["file"]}
        attempts: dict[tuple[str, str], Upload] = {}
        for entry, match in matches:
            # Both the assignment's name and the username may contain underscores.
            key = match["key"]
            user = usernames.get(key, "")
            if not key.endswith(f"_{user}"):
                user = key.removeprefix(prefix) if prefix else key.rpartition("_")[2]
            attempt = attempts.setdefault((key, match["time"]), self.create_upload(user, entry.name, user))
            with suppress(ValueError):
                attempt.submission.submitted_at = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            if match["file"]:
                attempt.add(entry, match["file"])
            else:
                attempt.entries.append(entry)
        return select_latest_attempts(attempts.values())

    def find_assignment(self, submission: Submission) -> str:
        match = _NAME.fullmatch(submission.origin)
        return match["key"].removesuffix(f"_{submission.people[0].platform_id}") if match else ""


def _read_username(description: Entry) -> str:
    """Return the username in the first line of `description`, such as `Name: Ann Lee (a_lee)`, or ""."""
    with suppress(EntryError), description.open() as stream:
        return stream.readline(500).decode(errors="replace").strip().rpartition("(")[2].removesuffix(")")
    return ""
