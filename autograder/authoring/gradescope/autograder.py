"""Grades one submission on Gradescope, and rewrites results.json after each exercise."""

import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any

from autograder.course import load_course
from autograder.files.writing import write_atomically
from autograder.intake import collect_uploads
from autograder.reports.text import format_exercise_feedback
from autograder.runner.checker import Job, Result
from autograder.runner.confinement import detect_confinement
from autograder.runner.pool import grade_all
from autograder.runner.remote import LoadState
from autograder.store.schemas import ExerciseResult
from selfcheck.feedback.scoring import scale_points
from selfcheck.rubric import Rubric
from selfcheck.text import printable

STUDENT_USER = 60321  # a UID that no account uses
UNFINISHED = "The autograder did not finish {}. This is not your final grade: tell your instructor."


def main(root: Path) -> None:
    course = load_course()
    rubric = course.rubric
    graded: dict[str, ExerciseResult] = {}

    with tempfile.TemporaryDirectory() as staging:
        (submission,) = collect_uploads(root / "submission", Path(staging), rubric, is_single=True)
        files = ", ".join(submission.modules.values())
        notes = [
            f"Graded: {files}" if files else "Nothing could be graded.",
            *submission.flags,
            *submission.notes,
            *submission.describe_missing_modules(rubric.modules),
        ]

        def write_results() -> None:
            unfinished = [number for number in rubric.assigned if files and number not in graded]
            output = list(dict.fromkeys(notes))
            if unfinished:
                output.append(UNFINISHED.format(", ".join(unfinished)))
            write_atomically(root / "results" / "results.json", _serialize_results(rubric, graded, output))

        def record_result(job: Job, result: Result) -> None:
            print(result.fault, end="", file=sys.stderr)
            for number, exercise in result.exercises.items():
                print(exercise.fault, end="", file=sys.stderr)
                graded.update({} if exercise.fault else {number: exercise})
                notes[:] = [*exercise.blockers, *notes, *exercise.notes]
            write_results()

        write_results()
        if files:
            restarts: dict[str, LoadState] = {}
            directory = Path(staging, submission.slug)
            # A lab's notebook runs once for all its questions.
            groups = groupby(rubric.assigned, lambda n: rubric.exercises[n].module if rubric.notebooks else n)
            jobs = [Job(directory, tuple(numbers), load_states=restarts) for _, numbers in groups]
            secrets = [root / name for name in ("source", "results")]
            confinement = detect_confinement(user=STUDENT_USER)
            grade_all(jobs, record_result, course, confinement, processes=1, secrets=secrets)


def _serialize_results(rubric: Rubric, graded: dict[str, ExerciseResult], output: list[str]) -> bytes:
    results = {
        "score": float(
            rubric.sum_points(
                {n: rubric.get_score(n).compute_points(result.checks) for n, result in graded.items()}
            )
        ),
        "output": printable("\n".join(output)),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [test for number, result in graded.items() for test in _build_tests(rubric, number, result)],
    }
    return json.dumps(results, indent=1).encode()


def _build_tests(rubric: Rubric, number: str, result: ExerciseResult) -> Iterator[dict[str, Any]]:
    """Yield Gradescope's entries for the public and the hidden checks. Their scores sum to the total."""
    scoring = rubric.get_score(number)
    shares = list(zip(scoring.compute_shares(result.checks), result.checks, strict=True))
    public_share = 1 - sum((share for share, check in shares if check.hidden), Fraction(0))
    losses = zip(scoring.compute_losses(result.checks), result.checks, strict=True)
    lost_share = min(public_share, sum((loss for loss, check in losses if not check.hidden), Fraction(0)))
    public = scale_points(scoring.points, public_share - lost_share)
    public_max = scale_points(scoring.points, public_share)
    hidden_scores = scoring.compute_points(result.checks) - public, scoring.points - public_max
    scores = {False: (public, public_max), True: hidden_scores}
    for is_hidden, (score, max_score) in scores.items():
        if checks := [check for check in result.checks if check.hidden == is_hidden]:
            kind = "hidden" if is_hidden else "public"
            feedback = format_exercise_feedback(checks, replace(scoring, points=max_score))
            yield {
                "number": f"{number}.{1 + is_hidden}",
                "name": f"{number if rubric.notebooks else rubric.exercises[number].function}: {kind} checks",
                "score": float(score),
                "max_score": float(max_score),
                "status": "failed" if feedback else "passed",
                "output": feedback or f"All {len(checks)} checks pass.",
                "output_format": "text",
                "visibility": "after_published" if is_hidden else "visible",
            }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
