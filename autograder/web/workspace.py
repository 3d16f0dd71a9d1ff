"""The scored class in memory. It is only a cache: each request first reads what has changed on disk."""

import hashlib
import threading
from collections.abc import Iterable
from pathlib import Path

from autograder.assignment import Assignment, Request, open_assignment
from autograder.course import RUBRIC
from autograder.errors import UsageError
from autograder.gradebook.grade import TOTAL, Grade
from autograder.gradebook.results import StoredResults
from autograder.gradebook.scoring import ClassScores
from autograder.reports.feedback import build_report
from autograder.reports.groups import NOT_STARTED
from autograder.reports.overview import Overview
from autograder.reports.report_state import build_report_state
from autograder.store.marks_log import Key
from autograder.store.output_directory import list_instructor_paths
from autograder.store.packs import ReportState
from autograder.store.schemas import ExerciseResult
from autograder.store.transaction import is_directory_locked
from selfcheck.rubric import Rubric

type Stamps = dict[Path, tuple[int, int]]


class ScoredClass:
    """Everything that the pages show, except what they read from one student's record and files."""

    def __init__(self, assignment: Assignment) -> None:
        self.directory, self.class_list = assignment.output_directory, assignment.class_list
        self.course, self.gradebook = assignment.course, assignment.gradebook
        self.rubric, self.logged = self.course.rubric, self.gradebook.logged
        self.results, self.overview = StoredResults(self.directory, self.class_list), Overview(self.rubric)
        self.scores = ClassScores(
            self.directory, self.class_list, self.course, self.gradebook, self._add_results
        )
        # URLs have ids instead of names. Anonymous numbers follow the ids, and not the alphabet.
        self.ids = {s: hashlib.sha256(ascii(s).encode()).hexdigest()[:12] for s in self.scores.grades}
        self.grades_by_id = {
            self.ids[s]: self.scores.grades[s] for s in sorted(self.ids, key=self.ids.__getitem__)
        }
        self.numbers = {g.submission.student: n for n, g in enumerate(self.grades_by_id.values(), 1)}
        self._report_states: dict[str, ReportState] = {}

    def _add_results(self, grade: Grade, results: dict[str, ExerciseResult], rubric: Rubric) -> None:
        self.overview.add_report(grade, build_report(grade, results, rubric))

    def apply_changes(self, keys: set[Key]) -> None:
        """Rescore the students whom new values of `keys` affect."""
        log, students = self.logged.log, {key.student for key in keys}
        for key in keys:
            if key.kind == "dismissal":
                students.add(key.name)
            elif key.kind == "criterion":
                students.update(log.list_users(key.name))
            elif key.kind == "start":
                students.update(log.students)
        for grade in self.scores.rescore_students(students):
            self._report_states.pop(grade.submission.student, None)

    def get_report_state(self, grade: Grade) -> ReportState:
        student = grade.submission.student
        if student not in self._report_states:
            self._report_states[student] = build_report_state(grade, self.overview.feedback_digests[student])
        return self._report_states[student]

    def is_due(self, grade: Grade, item: str) -> bool:
        """Return whether `item` of `grade` is for a marker to look at, whether or not one has."""
        if item in grade.review_reasons:
            return True
        if not grade.is_submitted or grade.is_excused:
            return False
        if item == TOTAL:
            return grade.subtotal is None
        if item in self.rubric.manual:
            return True
        group = self.overview.groups.get_student_group(item, grade.submission.student)
        is_started = bool(grade.submission.modules) and not (group and group.key == NOT_STARTED)
        return is_started and grade.earned.get(item, 0) < self.logged.possible[item]

    def is_unmarked(self, grade: Grade, item: str) -> bool:
        if item in grade.review_reasons:
            return True
        if not self.is_due(grade, item):
            return False
        if item == TOTAL:
            return grade.total is None
        if item in self.rubric.manual:
            return item in grade.unmarked_items
        is_marked = item in grade.reviewed_items or any(mark.item == item for mark in grade.marks)
        return not (is_marked or grade.has_final_total)

    def count_progress(self, item: str, grades: Iterable[Grade]) -> tuple[int, int]:
        """Return how many of `grades` are marked in `item`, and how many are due."""
        due = [grade for grade in grades if self.is_due(grade, item)]
        return sum(not self.is_unmarked(grade, item) for grade in due), len(due)


class Workspace:
    """Hold `lock` to use the result of `refresh_class`."""

    def __init__(self, directory: Path) -> None:
        self.directory, self.lock = directory, threading.Lock()
        self.is_outdated = False  # another command is changing the directory
        self.last_summary = ""  # of the last publication from this server
        self._external_paths: list[Path] = []  # the rubric and the sheets that options name
        self._stamps: Stamps = {}
        self._class: ScoredClass | None = self._load_class()

    def refresh_class(self) -> ScoredClass:
        """Return the class as it is on disk, or as it last was while another command is changing it."""
        scored, self._class = self._class, None  # after an error, the next request starts over
        has_changed = self._read_stamps() != self._stamps
        self.is_outdated = has_changed and is_directory_locked(self.directory)
        is_usable = self.is_outdated or not has_changed
        if scored and is_usable and (keys := scored.logged.log.read_new_changes()) is not None:
            if keys:
                scored.apply_changes(keys)
            self._class = scored
            return scored
        if is_directory_locked(self.directory):
            raise UsageError(f"Another command is working in {self.directory}. Reload when it has finished.")
        self._class = self._load_class()
        return self._class

    def _load_class(self) -> ScoredClass:
        earlier_stamps = self._read_stamps() if self.directory.is_dir() else {}
        with open_assignment(Request(self.directory), is_read_only=True) as assignment:
            assignment.validate_sheets()
            scored = ScoredClass(assignment)
        options = scored.gradebook.policy.options
        paths = [scored.class_list.rubric, options.roster, options.overrides, options.extensions]
        self._external_paths = [
            scored.course.root / RUBRIC,
            *(self.directory / path for path in paths if path),
        ]
        # With the earlier stamps, an edit during the load causes another load.
        self._stamps = self._read_stamps() | earlier_stamps
        return scored

    def _read_stamps(self) -> Stamps:
        """Return the time and size of each input, except the markers' logs."""
        paths = [path for path in list_instructor_paths(self.directory) if path.suffix.lower() != ".jsonl"]
        paths += [self.directory / "records", *self._external_paths]
        stats = {path: path.stat() for path in paths if path.exists()}
        return {path: (stat.st_mtime_ns, stat.st_size) for path, stat in stats.items()}
