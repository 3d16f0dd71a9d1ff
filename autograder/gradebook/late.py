"""The late policy. An unknown submission time causes a flag for the instructor, and no penalty."""

import math
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from autograder.errors import UsageError
from autograder.gradebook.extensions import Extension
from autograder.gradebook.grade import TOTAL, Grade, Lateness
from autograder.gradebook.options import Options
from autograder.platforms import PLATFORMS
from autograder.platforms.sheet import Row
from selfcheck.feedback.scoring import format_points

MINUTES_PER_DAY = 24 * 60
# Days by which all submissions may be late before the deadline counts as mistyped, by class size.
MAX_DAYS, SMALL_CLASS_MAX_DAYS, SMALL_CLASS_SIZE = 14, 180, 4
SUPPLY_TIME = "Nothing was deducted. Give the time in extensions.csv (columns student, submitted)."
OUTDATED_TIME = (
    "The work has changed since you gave its time as {}, so that time no longer counts. Give the new time, "
    "or write something into that line's column `note` to keep it."
)
NEWER_IN_SHEET = (
    "The sheet has a newer upload than the stored one, whose time counts. Download the work again."
)
SUPPLY_DEADLINE = "Nothing was deducted. Give the extension in extensions.csv (columns student, deadline)."


class LatePolicy:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.clock = options.clock
        self.deadline = self.clock.parse_time(options.deadline) if options.deadline else None
        self.extended: dict[str, datetime] = {}  # extended deadlines, by student
        self._has_commit_times = False
        self._unextended_times: dict[str, datetime] = {}  # submission times of students without an extension

    def __str__(self) -> str:
        if self.deadline is None:
            return ""
        percent, points = self.options.parse_late_penalty()
        cost = f"{format_points(percent)}% of the points earned" if percent else f"{format_points(points)} pt"
        limit = self.options.late_limit
        terms = [
            self.clock.format_time(self.deadline),
            f"{self.options.grace} minutes' grace" if self.options.grace else "",
            f"each day begun costs {cost}" if percent or points else "no daily penalty",
            "" if limit is None else f"no points when over {_format_days(limit)} late",
            "commit times are the students' own claim" if self._has_commit_times else "",
        ]
        return "; ".join(filter(None, terms))

    def validate_deadline(self) -> None:
        """Raise UsageError if every submission is implausibly late. Call after all `apply_deadline` calls."""
        if self.deadline and (times := self._unextended_times.values()):
            first = min(map(self.clock.localize, times))
            max_days = MAX_DAYS if len(times) > SMALL_CLASS_SIZE else SMALL_CLASS_MAX_DAYS
            if (days := (first - self.deadline).days) > max_days:
                raise UsageError(
                    f"The deadline {self.clock.format_time(self.deadline)} looks mistyped: the first "
                    f"submission, of {self.clock.format_time(first)}, would be {days} days late. "
                    "Give --deadline again."
                )

    def apply_deadline(self, grade: Grade, extension: Extension, rows: list[Row]) -> None:
        submission = grade.submission
        # The sheet has the time of the newest upload.
        is_newest = grade.is_submitted and not (submission.too_late_versions or submission.restored_from)
        sheet_time = self._parse_latest_time(
            grade, [(row.line, row.submission_time) for row in rows if is_newest]
        )
        manual_time = extension.submitted if extension.work_digest == submission.digest else None
        if extension.submitted and not manual_time and is_newest and not grade.has_final_total:
            grade.attention.append(OUTDATED_TIME.format(self.clock.format_time(extension.submitted)))
        # A Moodle submission already has the sheet's time in `submitted_at`.
        fallback_time = sheet_time if submission.platform != "moodle" else None
        submitted = manual_time or submission.submitted_at or fallback_time
        stored_time = submission.upload_time
        if self.deadline and sheet_time and stored_time and self.clock.localize(stored_time) < sheet_time:
            grade.attention += [] if grade.has_final_total else [NEWER_IN_SHEET]
        self._has_commit_times |= submission.platform == "git" and submitted is not None
        due = self._get_deadline(grade, extension, rows)
        if due and due != self.deadline:
            self.extended[submission.student] = due
        elif submitted and due and not extension.is_waived:
            self._unextended_times[submission.student] = submitted
        if extension.is_waived:
            grade.lateness = Lateness("The deadline was waived.")
        elif self.deadline and due and submitted:
            grade.lateness = self._compute_lateness(self.clock.localize(submitted), due)
        else:
            if submission.marked_late:
                grade.lateness = Lateness("The course platform marked this submission late.", is_late=True)
            is_on_time = PLATFORMS[submission.platform].has_late_marker and not submission.marked_late
            if self.deadline and grade.is_submitted and not is_on_time and TOTAL not in grade.overrides:
                cause = "Marked late, but not by how much." if submission.marked_late else "No time is known."
                grade.attention.append(f"{cause} {SUPPLY_TIME}" if not submitted else SUPPLY_DEADLINE)
        self._explain_late_limit(grade)

    def is_submission_open(self, student: str = "") -> bool:
        """Return whether the deadline of `student`, or of the class, is still ahead, with its grace."""
        due = self.extended.get(student, self.deadline)
        return bool(due and datetime.now(UTC) < due + timedelta(minutes=self.options.grace + 1))

    def _explain_late_limit(self, grade: Grade) -> None:
        submission, flags = grade.submission, []
        if submission.too_late_versions:
            note = "A newer upload is past the late limit, so this earlier one counts."
            grade.lateness = replace(grade.lateness, note=f"{grade.lateness.note} {note}".strip())
            flags.append(f"{note} To count the newer one, give an extension.")
        elif grade.lateness.is_past_limit and submission.platform == "git":
            flags.append(
                "The last commit is past the late limit. To count an earlier one, check it out, and give the "
                "clone to `grade run` with --replace --only."
            )
        grade.attention += [] if grade.has_final_total else flags

    def _get_deadline(self, grade: Grade, extension: Extension, rows: list[Row]) -> datetime | None:
        """Return the instructor's extension, else the platform's, else the deadline; None if unparsable."""
        if self.deadline and (extension.deadline or extension.days):
            return extension.deadline or self.deadline + timedelta(days=float(extension.days))
        if not (extensions := [(row.line, text) for row in rows for text in row.extended_deadlines]):
            return self.deadline
        latest = self._parse_latest_time(grade, extensions)
        return max(latest, self.deadline) if latest and self.deadline else latest

    def _parse_latest_time(self, grade: Grade, times: list[tuple[int, str]]) -> datetime | None:
        """Return the latest of `times` (roster line, text). If one is unparsable, flag it and return None."""
        parsed = []
        for line, text in times:
            try:
                parsed += [self.clock.parse_time(text, require_hour=True)] if text else []
            except ValueError as error:
                if self.deadline and not grade.has_final_total:
                    grade.attention.append(f"Line {line} of the roster: {error}.")
                return None
        return max(parsed, default=None)

    def _compute_lateness(self, submitted: datetime, due: datetime) -> Lateness:
        # In whole minutes, so that 23:59:30 meets a deadline of 23:59.
        elapsed = submitted.timestamp() // 60 - due.timestamp() // 60
        kind = "deadline" if due == self.deadline else "extended deadline"
        deadline = f"the {kind} of {self.clock.format_time(due)}"
        if elapsed <= self.options.grace:
            return Lateness(f"Submitted {self.clock.format_time(submitted)}, in time for {deadline}.")
        # Count wall-clock days, so that a day with a DST transition still ends at the deadline's hour.
        wall_minutes = (submitted.replace(tzinfo=None) - due.replace(tzinfo=None)) // timedelta(minutes=1)
        days = max(1, math.ceil((wall_minutes - self.options.grace) / MINUTES_PER_DAY))
        note = f"Submitted {self.clock.format_time(submitted)}, {_format_days(days)} late for {deadline}."
        if self.options.late_limit is not None and days > self.options.late_limit:
            note += " Work this late earns no points."
            return Lateness(note, True, days, Fraction(1), is_past_limit=True)
        percent, points = self.options.parse_late_penalty()
        return Lateness(note, True, days, Fraction(percent) / 100 * days, points * days)


def _format_days(count: int) -> str:
    return f"{count} day{'' if count == 1 else 's'}"
