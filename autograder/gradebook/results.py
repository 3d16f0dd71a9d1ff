"""Loads the stored results that are valid for each student's current submission."""

from pathlib import Path

from autograder.store.schemas import ClassList, ExerciseResult, Record
from autograder.store.storage import CorruptFileError, load_record
from autograder.store.stored_scoring import find_weights
from autograder.store.submission import Submission
from selfcheck.rubric import Rubric

MISSING_RESULT = "no result is stored for this upload. Repeat `grade run`."


class StoredResults:
    def __init__(self, output_directory: Path, class_list: ClassList) -> None:
        assert class_list.scoring
        self._directory, self._class, self._scoring = output_directory, class_list, class_list.scoring
        self._stale_students: set[str] = set()  # students with results of earlier checks

    def load_results(self, submission: Submission) -> tuple[Rubric, dict[str, ExerciseResult]]:
        """Return the rubric with the weights for the results of `submission`, and those results.

        An exercise without a current stored result gets one with a `fault` message.
        """
        rubric = self._scoring.rubric
        if not submission.modules:
            return rubric, {}
        try:
            record = load_record(self._directory, submission) or Record(student=submission.student)
        except CorruptFileError as error:
            record = Record(student=submission.student, fault=str(error))
        results, weights = {}, {}
        for number, exercise in rubric.assigned.items():
            result, fingerprint = record.exercises.get(number), record.fingerprints.get(number)
            if result and fingerprint and self._class.is_current(fingerprint, submission, exercise.module):
                results[number] = result
                weights[number] = find_weights(self._scoring, number, result, fingerprint)
                if fingerprint.checks != self._class.checks.get(number, fingerprint.checks):
                    self._stale_students.add(submission.student)
            else:
                results[number] = ExerciseResult(checks=[], fault=record.fault or MISSING_RESULT)
        return rubric.replace_weights(weights), results

    @property
    def notices(self) -> list[str]:
        if not self._stale_students:
            return []
        arguments = "" if self._stale_students <= self._class.work.keys() else " SUBMISSIONS --again"
        return [
            f"{len(self._stale_students)} submission(s) still have results of earlier checks. "
            f"`grade run{arguments} --out {self._directory}` grades them by the present ones."
        ]
