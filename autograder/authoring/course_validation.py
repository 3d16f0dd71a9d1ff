"""Validates a course before handout or grading: its diagnoses are current and its model answers pass."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from textwrap import indent

from platformdirs import user_cache_path

from autograder.course import Course
from autograder.errors import GraderFault, UsageError
from autograder.runner.fingerprint import get_library_versions, hash_checks, hash_mistakes
from selfcheck.mistakes import load_mistakes
lazy from autograder.authoring.audit.audit_run import grade_samples
lazy from autograder.authoring.audit.labs import validate_solutions
lazy from autograder.authoring.audit.samples import list_model_samples
lazy from autograder.authoring.reference import solution_values
lazy from autograder.authoring.reference.mistakes import store_mistakes


def find_stale_mistakes(course: Course) -> list[str]:
    """Return the exercises whose stored diagnoses are stale, or the notebooks whose stored values are."""
    if course.rubric.notebooks:
        return solution_values.find_stale_notebooks(course)
    return [
        number
        for number in course.rubric.assigned
        if load_mistakes(course.root, number).get("digest", "") != hash_mistakes(course, number)
    ]


def refresh_mistakes(course: Course, processes: int) -> list[str]:
    if (stale := find_stale_mistakes(course)) and course.rubric.notebooks:
        solution_values.store_values(course)
    elif stale:
        print(f"Running the known mistakes of {', '.join(stale)} ...", file=sys.stderr)
        store_mistakes(course.select_exercises(stale), processes)
    return stale


def validate_course(course: Course, processes: int) -> None:
    """Raise UsageError if a model answer fails. Exercises that passed here and are unchanged are skipped."""
    if not hasattr(os, "fork"):
        print("The model answers cannot be graded on this system. Try them with `pytest`.", file=sys.stderr)
        return
    try:
        refresh_mistakes(course, processes)
        if pending := {n: stamp for n, stamp in _get_stamp_files(course).items() if not stamp.exists()}:
            _validate_models(course.select_exercises(list(pending)), processes)
    except GraderFault as fault:
        raise UsageError(f"the checks of this course do not work: {fault}") from None
    with suppress(OSError):  # without a cache, the next command validates them again
        for stamp in pending.values():
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.touch()


def _get_stamp_files(course: Course) -> dict[str, Path]:
    """Return, by exercise number, the cache file whose existence records that the model answer passed."""
    directory, libraries = user_cache_path("grade") / "passed", get_library_versions(course)
    digests = hash_checks(course)
    keys = {n: repr((digest, libraries, course.rubric.get_score(n).weights)) for n, digest in digests.items()}
    return {number: directory / hashlib.sha256(key.encode()).hexdigest() for number, key in keys.items()}


def _validate_models(course: Course, processes: int) -> None:
    if course.rubric.notebooks:
        return validate_solutions(course)
    # Starting a process costs more than grading one module's answers.
    processes = min(processes, len(course.rubric.modules))
    for verdict in grade_samples(list_model_samples(course), course, processes):
        if verdict.notes:
            raise UsageError(f"the model answers do not load in the grader: {verdict.notes[0]}")
        if verdict.causes:
            files = course.list_check_files(verdict.sample.exercise, hidden=False)
            raise UsageError(
                f"the model answer of {verdict.sample.exercise} fails its own check: "
                f"{indent(verdict.first_failure, '  ').lstrip()}\n"
                "Fix the answer, or the check in "
                f"{', '.join(path.name for path in files)}. "
                "If its examples are out of date, run `grade reference`."
            )
    return None
