"""The models of class.json and records/. Records contain check results; points are computed later."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from autograder.store.submission import Submission
from selfcheck.feedback.scoring import CheckResult
from selfcheck.rubric import Rubric


class ExerciseResult(BaseModel):
    checks: list[CheckResult]
    figures: list[str] = []  # what the student's code drew, as base64 PNG
    notes: list[str] = []  # for the student: top-level statements of the module that were skipped
    blockers: list[str] = []  # for both: skipped code or refused operations that it depends on
    attention: list[str] = []  # for the instructor, such as an import that the rubric does not allow
    fault: str = ""  # an internal grader error: this exercise has no points yet


class Fingerprint(BaseModel):
    """The inputs of an exercise's result. The exercise is regraded when any of them changes."""

    work: str
    checks: str
    libraries: dict[str, str]
    release: str = ""  # a digest of the autograder; formats 1 and 2 have none

    def is_other_release(self, other: Fingerprint) -> bool:
        """Return whether the autograder, Python or a library differs from that of `other`."""
        shared = self.libraries.keys() & other.libraries.keys()
        return self.release != other.release or any(self.libraries[n] != other.libraries[n] for n in shared)


class Record(BaseModel):
    format: Literal[3] = 3
    student: str
    exercises: dict[str, ExerciseResult] = {}
    fingerprints: dict[str, Fingerprint] = {}  # for each exercise
    fault: str = ""  # from format 1, where a grader error invalidated all results of a submission


class WeightTable(BaseModel):
    """The weights for the results of one release's checks."""

    release: str  # as in Fingerprint
    weights: dict[str, dict[str, int]]  # by exercise and check
    check_names: dict[str, list[str]] = {}  # if given, the table is only for results with no other checks


class StoredScoring(BaseModel):
    """The rubric and weights that convert records to points."""

    rubric: Rubric
    last_read: dict[str, Any] = {}  # the scoring in the rubric's file, to find the instructor's edits
    release: str = ""  # the newest in grading/releases/ when that file was read
    weight_tables: list[WeightTable] = []


class ClassList(BaseModel):
    """The submissions of a class, and the course and rubric that they are graded by."""

    format: Literal[3] = 3
    is_migrated: bool = Field(default=False, exclude=True)  # it was read from format 1 or 2
    course: Path | None = None  # None stands for the bundled one
    rubric: Path | None = None
    parts: list[int] | None = None
    scoring: StoredScoring | None = None
    checks: dict[str, str] = {}  # the digest of each exercise's checks in the latest run
    submissions: list[Submission]
    work: dict[str, dict[str, str]] = {}  # for each student whose work is stored, each module's digest
    sources: dict[str, dict[str, Path]] = {}  # for each student, the download that each digest came from

    def get_module_digest(self, submission: Submission, module: str) -> str:
        """Return the digest of the active version of `module`, or of all of `submission` in format 1."""
        return self.work.get(submission.student, {}).get(module, submission.digest)

    def is_current(self, fingerprint: Fingerprint, submission: Submission, module: str) -> bool:
        """Return whether a result with `fingerprint` is for the active version of `module`."""
        return fingerprint.work in (self.get_module_digest(submission, module), submission.digest)
