"""Synthetic stored results for the tests of the gradebook and the reports."""

import csv

import pytest

from autograder.authoring import course_validation
from autograder.cli import main
from autograder.course import load_course
from autograder.runner import pool
from autograder.store.schemas import ClassList, ExerciseResult, Fingerprint, Record
from autograder.store.storage import save_class, save_record
from autograder.store.submission import Submission
from selfcheck.failure import Failure
from selfcheck.feedback.scoring import CheckResult

EXERCISES = list(load_course(parts=[4]).rubric.assigned)
MISMATCH = Failure(call="f(1)", expected="1", got="2")


def make_check(failure=None, name="mean", hidden=False):
    return CheckResult(name=name, title=f"the {name} is right", hidden=hidden, failure=failure)


def make_student(name, results=None, fault="", **fields):
    """Return a submission and its record. Exercises missing from `results` earn full marks."""
    submission = Submission(student=name, **{"modules": {"assignment4": "assignment4.py"}} | fields)
    exercises = {number: ExerciseResult(checks=[make_check()]) for number in EXERCISES}
    for number, result in (results or {}).items():
        exercises[number] = ExerciseResult(checks=result) if isinstance(result, list) else result
    exercises = {} if fault else exercises
    fingerprints = dict.fromkeys(exercises, Fingerprint(work=submission.digest, checks="", libraries={}))
    return submission, Record(student=name, fingerprints=fingerprints, exercises=exercises, fault=fault)


def store_class(output_directory, *students):
    save_class(output_directory, ClassList(parts=[4], submissions=[submission for submission, _ in students]))
    for submission, record in students:
        if submission.modules:
            save_record(output_directory, submission, record)


def run_report(output_directory, *options):
    return main(["report", str(output_directory), *map(str, options)])


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_outcomes(output_directory):
    return {
        row["student"]: (row["total"], row["status"]) for row in read_rows(output_directory / "grades.csv")
    }


@pytest.fixture
def graded(monkeypatch):
    """Mock the runner and return its job log. An exercise fails if its module contains `wrong NUMBER`."""
    job_log = []

    def grade_all(jobs, on_result, course, *_):
        for job in jobs:
            results = {}
            for number in job.exercises:
                file = job.directory / f"{course.rubric.exercises[number].module}.py"
                is_wrong = not file.exists() or f"wrong {number}" in file.read_text()
                results[number] = ExerciseResult(checks=[make_check(MISMATCH if is_wrong else None)])
            job_log.append((job.directory.name, job.exercises))
            on_result(job, pool.Result(results))

    monkeypatch.setattr(course_validation, "validate_course", lambda *_: None)
    monkeypatch.setattr(pool, "grade_all", grade_all)
    return job_log


def run_unconfined(*arguments):
    return main(["run", *map(str, arguments), "--unconfined"])


def make_module(comment="", module="som_tutorial"):
    """Return a module that intake accepts, ending in `comment`. It earns points only under `graded`."""
    functions = "".join(f"def {name}():\n    return 1\n" for name in load_course().rubric.modules[module])
    return {f"{module}.py": f"{functions}# {comment}\n"}


def read_tree(directory):
    """Return every path under `directory`, with the content of those that are files."""
    return {
        path.relative_to(directory): path.is_file() and path.read_bytes() for path in directory.rglob("*")
    }


def get_totals(output_directory):
    return {student: total for student, (total, _) in read_outcomes(output_directory).items()}


def get_attention(output_directory, student):
    return next(
        row["attention"] for row in read_rows(output_directory / "grades.csv") if row["student"] == student
    )
