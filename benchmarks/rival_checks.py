"""Our checks, public and hidden, for Otter-Grader to call inside its kernel.

As a script, it runs them without a grader, which gives a lower bound on any grader's time.
"""

import functools
import gc
import importlib
import inspect
import itertools
import multiprocessing
import sys
import tempfile
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course import load_course
from autograder.sandbox.interpreter import preload_libraries
from autograder.sandbox.settings import UNCONFINED, Settings
from selfcheck.execution.in_process import InProcessBackend
from selfcheck.feedback.assertions import run_assertions
from selfcheck.loading.loader import LoadRules
from selfcheck.properties import run_property
from selfcheck.student import Student

COURSE = load_course()
_passed: set[tuple[str, str, str]] = set()  # (student's directory, exercise, check)


@functools.cache
def _get_backend(directory: str, module: str) -> InProcessBackend:
    rubric = COURSE.rubric
    rules = LoadRules(module, rubric.modules[module], rubric.libraries, rubric.limits.call_seconds, {})
    limits = replace(rubric.limits, memory_mb=10**6, exercise_seconds=10**6)
    scratch_directory = Path(tempfile.mkdtemp(dir=Path(directory).parents[1]))
    return InProcessBackend(Path(directory), scratch_directory, rules, limits)


@functools.cache
def _get_student(directory: str, number: str) -> Student:
    exercise = COURSE.rubric.exercises[number]
    student = Student(exercise.function, _get_backend(directory, exercise.module))
    student.shortest_failure = 0  # skip shrinking, diagnosis and report figures under Otter
    return student


def list_checks(number: str) -> Iterator[tuple[str, str]]:
    """Yield the module name and function name of each check of exercise `number`."""
    for path in (path for is_hidden in (False, True) for path in COURSE.list_check_files(number, is_hidden)):
        file = ".".join(path.relative_to(COURSE.root).with_suffix("").parts)
        yield from ((file, name) for name in vars(importlib.import_module(file)) if name.startswith("test_"))


def run_check(directory: str, number: str, file: str, name: str) -> None:
    """Run the check `name` of the module `file` as the grader's plugin does, with all its parameters."""
    module, seed = importlib.import_module(file), int(file.startswith("grading"))
    test, student = getattr(module, name), _get_student(directory, number)
    marks = getattr(test, "pytestmark", [])

    def resolve_fixtures(function: Any, values: dict[str, Any], fixture_name: str = "") -> dict[str, Any]:
        arguments = {}
        for key in inspect.signature(function).parameters:
            fixture = (
                inspect.unwrap(getattr(module, key)) if key != fixture_name and key in vars(module) else None
            )
            arguments[key] = fixture(**resolve_fixtures(fixture, values, key)) if fixture else values[key]
        return arguments

    required = {f"test_{key}" for mark in marks if mark.name == "depends_on" for key in mark.args}
    _passed.discard((directory, number, name))  # a hidden check's outcome replaces its public twin's
    assert all((directory, number, key) in _passed for key in required)
    for case in itertools.product(*(_list_cases(*mark.args) for mark in marks if mark.name == "parametrize")):
        arguments = resolve_fixtures(test, dict(ChainMap(*case, {"student": student, "seed": seed})))
        run_property(test, arguments, seed) if hasattr(test, "hypothesis") else run_assertions(
            test, arguments
        )
    _passed.add((directory, number, name))


def _list_cases(names: str | Sequence[str], rows: Sequence[Any]) -> list[dict[str, Any]]:
    """Return the arguments of each case of `parametrize(names, rows)`."""
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    return [dict(zip(names, row if len(names) > 1 else [row], strict=True)) for row in rows]


def _run_all_checks(directory: str) -> None:
    for number in COURSE.rubric.assigned:
        for file, name in list_checks(number):
            with suppress(AssertionError):
                run_check(directory, number, file, name)


if __name__ == "__main__":
    rubric, warm_up_source = (
        COURSE.rubric,
        (COURSE.private_directory / "warm_up.py").read_text(encoding="utf-8"),
    )
    preload_libraries(Settings("", [], 0, 0, 0, UNCONFINED, rubric.libraries, rubric.preload, warm_up_source))
    _run_all_checks(sys.argv[2])  # draws the inputs once, as the grader does
    gc.freeze()
    with multiprocessing.get_context("fork").Pool(int(sys.argv[1]), maxtasksperchild=1) as pool:
        pool.map(_run_all_checks, sys.argv[3:], chunksize=1)
