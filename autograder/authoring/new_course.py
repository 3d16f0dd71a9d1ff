"""Writes the course of `grade new`."""

from pathlib import Path

from autograder.authoring.course_validation import validate_course
from autograder.authoring.handout import build_pytest_config
from autograder.course import BUNDLED, list_files, load_course
from autograder.course.contents import resolve_imports
from autograder.course.releases import RELEASES
from autograder.course.trust import create_token
from autograder.files.writing import write_directory

STARTER_COURSE = Path(__file__).with_name("template")


def write_starter_course(destination: Path, jobs: int) -> None:
    _copy_files(STARTER_COURSE, list_files(STARTER_COURSE), destination)
    validate_course(load_course(destination), jobs)


def copy_bundled_course(destination: Path) -> None:
    """Copy the bundled course to `destination`, without the autograder's packages."""
    course = load_course(BUNDLED)
    modules = {BUNDLED / f"{exercise.module}.py" for exercise in course.rubric.exercises.values()}
    directories = [course.private_directory, course.get_checks_directory(hidden=False), BUNDLED / "data"]
    paths = modules.union(course.resolve_rubric_files(), *map(list_files, directories))
    included = [path for path in paths if path.parent != course.private_directory / RELEASES]
    _copy_files(BUNDLED, resolve_imports(course, included), destination)


def _copy_files(root: Path, paths: list[Path], destination: Path) -> None:
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    write_directory(destination, files | {"pytest.ini": build_pytest_config(files)})
    create_token(destination)
