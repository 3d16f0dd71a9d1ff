"""Grades each exercise whose result is stale, from the stored work, and saves each result on arrival."""

import sys
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from functools import partial
from pathlib import Path

from tqdm import tqdm

from autograder.course import Course
from autograder.runner.fingerprint import get_library_versions, hash_checks, hash_release
from autograder.sandbox.settings import Confinement
from autograder.store.schemas import ClassList, ExerciseResult, Fingerprint, Record
from autograder.store.storage import CorruptFileError, load_record, save_class, save_record
from autograder.store.stored_scoring import record_weights
from autograder.store.submission import Submission
from autograder.store.transaction import Transaction
from autograder.store.work import get_work_directory, is_work_intact
from selfcheck.feedback.scoring import format_points
from selfcheck.text import clip, one_line
lazy from autograder.runner import pool
lazy from autograder.runner.checker import Job, Result


class Scheduler:
    def __init__(
        self, transaction: Transaction, class_list: ClassList, course: Course, processes: int
    ) -> None:
        self._transaction, self._class_list, self._course = transaction, class_list, course
        self._root, self._processes = transaction.root.resolve(), processes
        assert class_list.scoring
        self._libraries, self._release = (
            get_library_versions(course),
            hash_release(class_list.scoring.release),
        )
        self._pending: dict[Path, tuple[Submission, tuple[str, ...]]] = {}
        class_list.checks = hash_checks(course)
        record_weights(class_list.scoring, course.rubric, self._release)
        save_class(transaction.root, class_list, transaction.write)

    def plan_jobs(self, students: Collection[Submission], is_forced: bool, keep_old_releases: bool) -> bool:
        """Queue the stale exercises of `students` (all, if `is_forced`), and return whether there are any."""
        exercises, unchanged_count, missing = self._course.rubric.assigned, 0, []
        for submission in filter(lambda submission: submission.modules, students):
            record = self._load_record(submission)
            is_valid = partial(self._is_valid, record, submission, keep_old_releases=keep_old_releases)
            stale = tuple(number for number in exercises if is_forced or not is_valid(number))
            if not stale:
                unchanged_count += 1
            elif is_work_intact(
                self._root, self._class_list, submission, {exercises[n].module for n in stale}
            ):
                self._pending[get_work_directory(self._root, submission)] = submission, stale
            else:
                missing.append(one_line(submission.student))
        numbers = [n for n in exercises if any(n in stale for _, stale in self._pending.values())]
        subset = f" ({', '.join(numbers)})" if 0 < len(numbers) < len(exercises) else ""
        counts = f"{len(self._pending)} to grade{subset}, {unchanged_count} unchanged"
        _print_status(f"{len(students)} submission(s): {counts}")
        if missing:
            _print_status(
                f"{len(missing)} cannot be graded without their download, since their work is not in "
                f"{self._root / 'work'} as it was handed in: {clip('; '.join(missing), 200)}"
            )
        return bool(self._pending)

    def grade(self, confinement: Confinement, secrets: Collection[Path]) -> None:
        self._transaction.create_checkpoint()
        jobs = [Job(directory, numbers) for directory, (_, numbers) in self._pending.items()]

        def save_result(job: Job, result: Result) -> None:
            submission, numbers = self._pending.pop(job.directory)
            record = self._load_record(submission)
            fault_result = ExerciseResult(checks=[], fault=result.fault)
            for number in numbers:
                record.exercises[number] = result.exercises.get(number, fault_result)
                record.fingerprints[number] = self._create_fingerprint(submission, number)
            save_record(self._transaction.root, submission, record, self._transaction.write)
            self._transaction.create_checkpoint()
            progress = f"[{len(jobs) - len(self._pending)}/{len(jobs)}]"
            _print_status(f"{progress} {one_line(submission.student)}: {self._format_score(record, numbers)}")

        pool.grade_all(jobs, save_result, self._course, confinement, self._processes, [self._root, *secrets])

    def _is_valid(self, record: Record, submission: Submission, number: str, keep_old_releases: bool) -> bool:
        """Return whether the result of exercise `number` in `record` needs no regrading."""
        result, stored = record.exercises.get(number), record.fingerprints.get(number)
        if not (result and stored) or result.fault:
            return False
        current = self._create_fingerprint(submission, number)
        module = self._course.rubric.exercises[number].module
        if keep_old_releases and stored.is_other_release(current):
            return self._class_list.is_current(stored, submission, module)
        return stored == current

    def _load_record(self, submission: Submission) -> Record:
        with suppress(CorruptFileError):
            if record := load_record(self._root, submission):
                return record.model_copy(update={"fault": ""})
        return Record(student=submission.student)

    def _create_fingerprint(self, submission: Submission, number: str) -> Fingerprint:
        return Fingerprint(
            work=self._class_list.get_module_digest(submission, self._course.rubric.exercises[number].module),
            checks=self._class_list.checks[number],
            libraries=self._libraries,
            release=self._release,
        )

    def _format_score(self, record: Record, numbers: tuple[str, ...]) -> str:
        rubric = self._course.rubric
        if any(record.exercises[number].fault for number in numbers):
            return "grader fault"
        earned = sum(
            (rubric.get_score(n).compute_points(record.exercises[n].checks) for n in numbers), Decimal(0)
        )
        possible = sum((rubric.exercises[number].points for number in numbers), Decimal(0))
        return f"{format_points(earned)} / {format_points(possible)}"


def _print_status(text: str) -> None:
    tqdm.write(text, file=sys.stderr)  # above the progress bar
