"""Joins a class's submissions with the roster, the overrides and the deadline."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from autograder.errors import UsageError
from autograder.files.tables import normalize_text
from autograder.gradebook.enrolment import Enrolment
from autograder.gradebook.extensions import Extension, read_extensions
from autograder.gradebook.grade import TOTAL, Grade, Mark, get_possible_points, summarize_results
from autograder.gradebook.grades_csv import serialize_grades
from autograder.gradebook.late import LatePolicy
from autograder.gradebook.line_history import LineHistory
from autograder.gradebook.logged_marks import LoggedMarks
from autograder.gradebook.marks import find_ambiguity, read_marks
from autograder.gradebook.matching import RowFinder, StudentFinder
from autograder.gradebook.options import Options
from autograder.gradebook.results import StoredResults
from autograder.gradebook.roster import read_roster
from autograder.gradebook.sheets import SheetReader
from autograder.gradebook.times import parse_time
from autograder.store.marks_log import MarksLog
from autograder.store.submission import Submission
from selfcheck.rubric import Rubric

GRADES_FILE, UPLOAD_FILE = "grades.csv", "upload.csv"
STALE_MARK_ADVICE = "It still counts. Delete that line, or edit it (its reason will do) to keep it."


class Gradebook:
    """The constructor reads and validates the instructor's files; `enrol_submissions` applies them."""

    def __init__(self, directory: Path, options: Options, rubric: Rubric, is_migrated: bool = False) -> None:
        sheet = options.get_path(directory, "roster")
        if sheet and sheet.resolve() in [(directory / name).resolve() for name in (GRADES_FILE, UPLOAD_FILE)]:
            raise UsageError(f"{sheet} would be overwritten by the results. Give a copy with another name.")
        self.roster = read_roster(sheet, options.column, options.scale, rubric.total) if sheet else None
        self.rubric, self.policy = rubric, LatePolicy(options)
        self.grades: list[Grade] = []
        self.enrolment = Enrolment(None, [])
        self.line_history, self.sheets = LineHistory(directory, is_migrated), SheetReader(directory, options)
        self._marks = read_marks(self.sheets, rubric)
        self.logged = LoggedMarks(MarksLog(directory), rubric)
        self._sheet_grades: dict[str, Grade] = {}  # by student, with only the marks of the sheets
        self._extension_lines = read_extensions(self.sheets, self.policy.clock)
        self._extensions: dict[str, Extension] = {}
        for location, _, extension in self._extension_lines:
            if not self.policy.deadline and not extension.is_waived:
                raise UsageError(f"{location}: an extension needs a deadline to extend. Give --deadline.")
            if extension.deadline and self.policy.deadline and extension.deadline < self.policy.deadline:
                due = self.policy.clock.format_time(extension.deadline)
                raise UsageError(f"{location}: {due} is before the deadline.")

    def bind_lines(self, submissions: list[Submission]) -> None:
        """Record `submissions` as the work that new lines are for, skipping lines for anyone else."""
        finder = self._match_roster(submissions)[2]
        for _, student, mark in self._marks:
            with suppress(ValueError):
                self.line_history.find_changes(mark, finder.find_grade(student).submission, self.rubric)
        for _, student, extension in self._extension_lines:
            with suppress(ValueError):
                self._bind_time(student, extension, finder.find_grade(student))

    def enrol_submissions(self, submissions: list[Submission], validate: bool = True) -> None:
        """Create `grades`. Without `validate`, only the extensions are applied, for `choose_attempt`."""
        self.grades, self.enrolment, finder = self._match_roster(submissions)
        self._assign_extensions(finder)
        if not validate:
            return
        for location, student, mark in self._marks:
            self._apply_mark(mark, _find_grade(finder, location, student), location)
        self._sheet_grades = {}
        for grade in self.grades:
            self._sheet_grades[grade.submission.student] = copy = Grade(grade.submission)
            copy.reset_to(grade)
        self.policy = LatePolicy(self.policy.options)
        self.reset_grades(self.grades)
        self.policy.validate_deadline()

    def reset_grades(self, grades: list[Grade]) -> None:
        """Give `grades` their current marks, flags and lateness. They must then be scored again."""
        for grade in grades:
            grade.reset_to(self._sheet_grades[grade.submission.student])
            self.logged.apply_marks(grade)
        self.enrolment.assign_rows()
        modules = self.rubric.modules
        for grade in grades:
            grade.attention += self.enrolment.list_flags(grade)
            missing = grade.submission.describe_missing_modules(modules)
            grade.attention[:0] = [] if grade.has_final_total else grade.submission.flags + missing
            extension = self._extensions.get(grade.submission.student, Extension())
            self.policy.apply_deadline(grade, extension, self.enrolment.get_rows(grade))

    def find_sheet_times(self, submissions: list[Submission]) -> Iterator[tuple[Submission, datetime]]:
        """Yield each of `submissions` that has a time in its platform's sheet, with that time."""
        grades, enrolment, _ = self._match_roster(submissions, include_absent=False)
        for grade in grades:
            texts = [row.submission_time for row in enrolment.get_rows(grade) if row.submission_time]
            if texts and self.roster and self.roster.platform == grade.submission.platform:
                with suppress(ValueError):  # the late policy reports it
                    times = (parse_time(text, self.policy.options.dates, require_hour=True) for text in texts)
                    yield grade.submission, max(times)

    def choose_attempt(self, attempts: list[Submission]) -> int:
        """Return the index of the last of a student's `attempts` that has work and is not too late.

        If the last attempt is within the limit, or no earlier one is, its index is returned.
        """
        last_index, extension = len(attempts) - 1, self._extensions.get(attempts[-1].student, Extension())
        for index in range(last_index, -1, -1) if last_index else []:
            update = {"too_late_versions": [0] * (index < last_index)}
            grade = Grade(attempts[index].model_copy(update=update))
            self.policy.apply_deadline(grade, extension, self.enrolment.get_rows(grade))
            if not grade.lateness.is_past_limit and (grade.submission.modules or index == last_index):
                return index
        return last_index

    def confirm_overrides(self, results: StoredResults) -> None:
        """Refuse a new override that may be a change whose plus sign a spreadsheet dropped."""
        possible = get_possible_points(self.rubric)
        for grade in self.grades:
            overrides = [mark for mark in grade.marks if mark.points is not None and mark.origin == "sheet"]
            if not (marks := [mark for mark in overrides if not self.line_history.is_confirmed(mark)]):
                continue
            base_grade = Grade(grade.submission)
            summary = summarize_results(*results.load_results(grade.submission))
            base_grade.score_results(self.rubric, summary, possible)
            earned = base_grade.earned | {TOTAL: sum(base_grade.earned.values(), Decimal(0))}
            for mark in marks:
                was_change = self.line_history.is_former_change(mark)
                if cause := find_ambiguity(mark, earned.get(mark.item), possible[mark.item], was_change):
                    raise UsageError(f"{grade.marks[mark]}: {cause}")
                if not (base_grade.has_fault or mark.longer_numbers):
                    self.line_history.confirm_mark(mark)

    def select_submissions[Item: Submission](self, submissions: list[Item], names: list[str]) -> list[Item]:
        """Return the `submissions` that `names` identify, as in an override, or all if `names` is empty."""
        if not names:
            return submissions
        finder = self._match_roster(list(submissions), include_absent=False)[2]
        labels = {_find_grade(finder, "among the submissions", name).submission.student for name in names}
        return [submission for submission in submissions if submission.student in labels]

    def is_enrolled(self, name: str) -> bool:
        return bool(self.roster and RowFinder(self.roster).find_rows(Submission(student=name))[0])

    def _match_roster(
        self, submissions: list[Submission], include_absent: bool = True
    ) -> tuple[list[Grade], Enrolment, StudentFinder]:
        grades = [Grade(submission) for submission in submissions]
        enrolment = Enrolment(self.roster, grades if include_absent else list(grades))
        return grades, enrolment, StudentFinder((grade, enrolment.get_rows(grade)) for grade in grades)

    def _assign_extensions(self, finder: StudentFinder) -> None:
        self._extensions, locations = {}, dict[str, str]()
        for location, student, extension in self._extension_lines:
            grade = _find_grade(finder, location, student)
            label = grade.submission.student
            if self._extensions.setdefault(label, self._bind_time(student, extension, grade)) != extension:
                raise UsageError(
                    f"{location}: {label!r} already has a line, in {locations[label]}. Put both on one."
                )
            locations.setdefault(label, location)

    def _bind_time(self, student: str, extension: Extension, grade: Grade) -> Extension:
        if not (extension.submitted and grade.is_submitted):
            return extension
        digest = self.line_history.bind_time(student, extension.submitted, extension.note, grade.submission)
        return replace(extension, work_digest=digest)

    def _apply_mark(self, mark: Mark, grade: Grade, location: str) -> None:
        """Add `mark` to `grade`, unless it repeats another line."""
        label, history = grade.submission.student, self.line_history
        member_count = max(len(grade.submission.people), len(self.enrolment.get_rows(grade)))
        if member_count > 1 and normalize_text(mark.student) != normalize_text(label):
            raise UsageError(
                f"{location}: {mark.student!r} shares a group's grade. To change it, write {label!r}."
            )
        if mark.longer_numbers and not history.is_confirmed(replace(mark, is_explicit=False)):
            raise UsageError(
                f"{location}: {mark.item} may be {mark.longer_numbers[0]}, whose zero a spreadsheet drops. "
                f"Write `exercise {mark.item}` or `exercise {mark.longer_numbers[0]}`."
            )
        for change in history.find_changes(mark, grade.submission, self.rubric):
            grade.has_stale_override = True
            if (flag := f"{change} {STALE_MARK_ADVICE}") not in grade.attention:
                grade.attention.append(flag)
        for other, other_location in grade.marks.items():
            values = {mark.points, other.points} - {None}
            # A change combined with an override could apply to the checks' points or to the override's.
            is_ambiguous = values and (mark.change or other.change) and mark.item not in self.rubric.manual
            if other.item == mark.item and (len(values) > 1 or is_ambiguous):
                raise UsageError(
                    f"{location}: {label!r} already has another override of {mark.item}, in "
                    f"{other_location}. Keep one of the two, or make them agree."
                )
            # Formats 1 and 2 counted lines that differ only in spelling twice, and their totals must stay.
            if mark.is_duplicate(other) and not (history.is_confirmed(mark) and history.is_confirmed(other)):
                return
        grade.marks.setdefault(mark, location)

    @property
    def totals(self) -> dict[int, Decimal]:
        """The totals to upload, by roster line."""
        return self.enrolment.totals

    def serialize_files(self, rubric: Rubric) -> dict[str, bytes]:
        upload = {UPLOAD_FILE: self.roster.serialize_upload(self.totals)} if self.roster else {}
        return {GRADES_FILE: serialize_grades(self.grades, [*rubric.assigned, *rubric.manual])} | upload


def _find_grade(finder: StudentFinder, location: str, student: str) -> Grade:
    try:
        return finder.find_grade(student)
    except ValueError as error:
        raise UsageError(f"{location}: {error}") from None
