"""Selects the course files that students receive. A file is never included for its directory alone."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from autograder.course import SELFCHECK, Course
from autograder.course.stubs import generate_stub
from selfcheck.loading.dependencies import find_import_closure
from selfcheck.rubric import Handout, hash_file


def describe_handout(course: Course) -> Handout:
    """Return the rubric, stubs and given-file digests of `course`, for the self-check."""
    given = {path.relative_to(course.root).as_posix(): hash_file(path) for path in list_given_files(course)}
    return Handout(
        course.rubric, {name: generate_stub(name, course) for name in course.rubric.modules}, given
    )


def list_runtime_files(course: Course) -> list[Path]:
    """Return the course's files that graded code can read."""
    return sorted({*list_given_files(course), *course.resolve_rubric_files(hidden=True)})


def list_master_files(course: Course) -> list[Path]:
    """Return the notebooks of an imported course, and the other files that its questions are read from."""
    paths = [path for master in course.masters.values() for path in (master.path, *master.source_files)]
    return [*paths, *course.private_directory.glob("solution_values.json")]


def list_given_files(course: Course) -> list[Path]:
    """Return the rubric's `files`, and the course modules that they and the stubs import."""
    if course.rubric.notebooks:  # the original tools hand out only what is listed
        return sorted(set(course.resolve_rubric_files()))
    stubs = {course.root / f"{module}.py": generate_stub(module, course) for module in course.rubric.modules}
    return [
        path
        for path in resolve_imports(course, [*stubs, *course.resolve_rubric_files()], stubs)
        if path not in stubs
    ]


def collect_check_files(course: Course, number: str, hidden: bool) -> list[Path]:
    """Return the public or `hidden` check files of exercise `number`, with imports, examples and hints."""
    shared = [course.get_checks_directory(hidden) / name for name in ("conftest.py", "hints.toml")]
    examples = course.get_examples_directory(hidden).glob(f"{number}.json")
    return resolve_imports(
        course, [*course.list_check_files(number, hidden), *filter(Path.exists, shared), *examples]
    )


def serialize_mistakes(stored: Mapping[str, Any], numbers: Iterable[str]) -> bytes:
    """Return the JSON of the `stored` mistakes of the exercises `numbers`, with one line per exercise."""
    lines = [f"{json.dumps(number)}: {json.dumps(stored[number])}" for number in numbers if number in stored]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def resolve_imports(course: Course, files: list[Path], sources: dict[Path, str] | None = None) -> list[Path]:
    """Return `files` and the course modules that they import. `sources` overrides file contents."""
    return find_import_closure(
        course.root, files, sources or {}, excluded_packages=(SELFCHECK.name, "autograder")
    )
