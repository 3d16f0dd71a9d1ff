"""Grades the solutions and the unanswered notebooks of an imported course."""

import tempfile
from decimal import Decimal
from pathlib import Path
from textwrap import indent

from autograder.course import Course
from autograder.course.masters import iter_items
from autograder.errors import GraderFault, UsageError
from autograder.files.writing import write_directory
from autograder.runner.checker import Job, Result
from autograder.runner.confinement import detect_confinement
from autograder.runner.pool import grade_all
from autograder.store.schemas import ExerciseResult
from selfcheck.feedback.scoring import format_points
from selfcheck.text import join_truncated


def validate_solutions(course: Course) -> None:
    """Raise UsageError if a solution loses points."""
    results = _grade_sources(course, is_solved=True)
    failures = {}
    for module, number, item in iter_items(course.masters):
        if (
            number in results
            and _compute_points(course, number, results) < course.rubric.exercises[number].points
        ):
            check = next(check for check in reversed(results[number].checks) if check.failure)
            failures[f"{number} ({course.rubric.notebooks[module]}, cell {item.cell_number})"] = number, check
    if failures:
        number, check = next(iter(failures.values()))
        lines = [*(check.failure.format_lines() if check.failure else []), *results[number].notes[:3]]
        raise UsageError(
            f"the solution fails the tests of {join_truncated(list(failures), 20, ', ')}. In {number}:\n"
            f"{indent('\n'.join(lines), '  ')}\n"
            f"Install what is missing, or correct the notebook in {course.root}, run it and save it. To void "
            f'this test, write `weights.{check.name} = 0` under `[exercises."{number}"]` in the rubric.'
        )


def audit_labs(course: Course) -> tuple[list[str], list[tuple[bool, str]]]:
    """Return the lines of a table, and each target's outcome and text, as `audit_course` does."""
    solved, blank = (_grade_sources(course, is_solved) for is_solved in (True, False))
    table, wrong, free = [f"{'':<32}{'points':>8}{'solution':>10}{'handout':>10}"], [], []
    for number in filter(solved.__contains__, course.rubric.assigned):
        points = [
            course.rubric.exercises[number].points,
            *(_compute_points(course, number, r) for r in (solved, blank)),
        ]
        table.append("{:<32}{:>8}{:>10}{:>10}".format(number, *map(format_points, points)))
        wrong += [number] * (points[1] < points[0])
        free += [number] * (points[2] > 0)
    targets = {"the solutions earn full marks": wrong, "the unanswered handout earns nothing": free}
    return table, [
        (not ids, text + f", except in {', '.join(ids)}" * bool(ids)) for text, ids in targets.items()
    ]


def _compute_points(course: Course, number: str, results: dict[str, ExerciseResult]) -> Decimal:
    return course.rubric.get_score(number).compute_points(results[number].checks)


def _grade_sources(course: Course, is_solved: bool) -> dict[str, ExerciseResult]:
    masters = {module: master for module, master in course.masters.items() if master.has_solutions}
    sources = {name: m.solution_source if is_solved else m.student_source for name, m in masters.items()}
    numbers = tuple(n for n, exercise in course.rubric.assigned.items() if exercise.module in masters)
    results: list[Result] = []
    with tempfile.TemporaryDirectory(prefix="grade-") as directory:
        write_directory(Path(directory), {f"{name}.py": source.encode() for name, source in sources.items()})
        job = Job(Path(directory), numbers)
        grade_all([job], lambda _, result: results.append(result), course, detect_confinement(), 1)
    if results[0].fault:
        raise GraderFault(results[0].fault)
    return results[0].exercises
