"""Digests of the inputs of a stored result, other than the submission."""

import hashlib
import platform
from importlib import metadata
from pathlib import Path

from autograder.course import PACKAGE, SELFCHECK, Course, list_files
from autograder.course.contents import collect_check_files, list_runtime_files, resolve_imports
from autograder.errors import UsageError
from selfcheck.loading.libraries import parse_distribution_name
from selfcheck.mistakes import load_hints, load_mistakes
from selfcheck.rubric import hash_file


def get_library_versions(course: Course) -> dict[str, str]:
    names = [*map(parse_distribution_name, course.rubric.libraries), "numpy", "pytest", "hypothesis"]
    try:
        return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}
    except metadata.PackageNotFoundError as error:
        raise UsageError(
            f"the rubric allows {error.name}, which is not installed: pip install {error.name}"
        ) from None


def hash_release(course_release: str) -> str:
    """Return a digest that changes with each upgrade of the autograder or of its bundled course."""
    sources = [path for package in (SELFCHECK, PACKAGE) for path in sorted(package.rglob("*.py"))]
    excluded = {PACKAGE / "bundled", PACKAGE / "tests"}
    included = [path for path in sources if excluded.isdisjoint(path.parents)]
    return _hash_files(included, (metadata.version("unsupervised-assignment"), course_release))[:16]


def hash_checks(course: Course) -> dict[str, str]:
    """Return a digest of each exercise's checks. Points and weights are excluded: scoring applies them."""
    rubric = course.rubric
    packages = SELFCHECK, PACKAGE / "runner", PACKAGE / "sandbox"
    grader_files = [path for package in packages for path in list_files(package)]
    shared = _hash_files(
        [*grader_files, *list_runtime_files(course)], (rubric.limits, sorted(rubric.libraries))
    )
    if masters := course.masters:  # any cell or case may affect a later question
        labs = {module: _hash_files([], (shared, m.solution_source, m.lab)) for module, m in masters.items()}
        return {number: labs[exercise.module] for number, exercise in rubric.assigned.items()}
    models = {module: resolve_imports(course, [course.root / f"{module}.py"]) for module in rubric.modules}
    digests = {}
    for number, exercise in rubric.assigned.items():
        paths = [path for hidden in (False, True) for path in collect_check_files(course, number, hidden)]
        checks = [path for path in paths if path.name != "hints.toml"]
        diagnoses = load_hints(course.root, number), load_mistakes(course.root, number)
        settings = (
            shared,
            exercise.module,
            exercise.function,
            exercise.variable,
            rubric.repeat_checks,
            diagnoses,
        )
        digests[number] = _hash_files([*checks, *models[exercise.module]], settings)
    return digests


def hash_mistakes(course: Course, number: str) -> str:
    """Return a digest of the inputs of exercise `number`'s stored diagnoses, or "" without a catalogue."""
    catalogue = course.get_catalogue_file(number)
    if not catalogue.exists():
        return ""
    examples = course.get_examples_directory(hidden=False).glob(f"{number}.json")
    return _hash_files(
        [catalogue, *examples, *resolve_imports(course, course.list_check_files(number, hidden=False))], ""
    )


def _hash_files(files: list[Path], settings: object) -> str:
    file_digests = [(path.name, hash_file(path)) for path in files]
    return hashlib.sha256(repr((settings, file_digests)).encode()).hexdigest()
