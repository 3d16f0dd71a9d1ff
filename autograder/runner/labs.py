"""Grades the notebook of a lab in a worker."""

import math
from pathlib import Path

from autograder.course import Course
from autograder.runner.remote import GRACE_SECONDS, RemoteBackend
from autograder.store.schemas import ExerciseResult
from selfcheck.failure import Failure
from selfcheck.lab.notebook_run import NotebookRun
from selfcheck.loading.statements import read_source


def create_run(course: Course, module: str, backend: RemoteBackend) -> NotebookRun:
    """Return a run whose worker is killed only if it fails to stop a cell at the timeout itself."""
    limit = course.rubric.limits.call_seconds
    backend.start_exercise(timeout_factor=math.inf)
    lab = course.masters[module].lab
    return NotebookRun(
        lab, lambda request, seconds: backend.call(request, (seconds + GRACE_SECONDS) / limit), limit
    )


def grade_notebook(
    course: Course, directory: Path, module: str, backend: RemoteBackend
) -> dict[str, ExerciseResult]:
    """Return the result of each question of `module`, whose converted notebook is in `directory`."""
    run = create_run(course, module, backend)
    if (file := directory / f"{module}.py").exists():
        run.run_notebook(read_source(file))
    else:
        run.fail_remaining(Failure(problem=f"There is no {course.rubric.notebooks[module]}.", kind="missing"))
    notes = list(run.notes.values())
    return {
        number: ExerciseResult(checks=checks, notes=notes, blockers=run.blockers)
        for number, checks in run.results.items()
    }
