"""Runs the public and hidden checks on one student's work in this process, under pytest."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from autograder.course import Course
from autograder.course.contents import describe_handout, list_runtime_files
from autograder.errors import UsageError
from selfcheck.feedback.summary import FAILED_DIRECTORY
from selfcheck.plugin import SelfCheck


def debug_submission(course: Course, work_directory: Path, pytest_options: list[str]) -> int:
    """Check a copy of `work_directory`, and return pytest's exit status. The copy stays if a check fails."""
    if course.rubric.notebooks:
        raise UsageError("an imported course has no pytest checks. Open the student's notebook in Jupyter.")
    directory = Path(tempfile.mkdtemp(prefix="grade-debug-"))
    work_copy = shutil.copytree(work_directory, directory / work_directory.name)
    try:
        for path in list_runtime_files(course):
            if not (copy := work_copy / path.relative_to(course.root)).exists():
                with suppress(FileExistsError, NotADirectoryError):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
        return _run_pytest(course, work_copy, pytest_options)
    finally:
        if (work_copy / FAILED_DIRECTORY).exists():
            print(
                f"{FAILED_DIRECTORY}/ is in {work_copy}, with a copy of the work. Run its scripts from there."
            )
        else:
            shutil.rmtree(directory, ignore_errors=True)


def _run_pytest(course: Course, work_copy: Path, options: list[str]) -> int:
    class Plugin:
        def pytest_configure(self, config: pytest.Config) -> None:
            plugin = SelfCheck(config, course.root, work_copy, describe_handout(course))
            plugin.repeated_exercises = course.list_repeated_exercises()
            config.pluginmanager.register(plugin)

    numbers = [number for number in course.rubric.assigned if number in options] or course.rubric.assigned
    files = [
        str(path) for n in numbers for hidden in (False, True) for path in course.list_check_files(n, hidden)
    ]
    course.make_importable()
    set_hypothesis_home_dir(work_copy.parent / "hypothesis")
    arguments = ["-c", os.devnull, "--noconftest", "--no-header", "-pno:cacheprovider"]
    arguments += [f"--rootdir={course.root}", f"--confcutdir={course.root}"]
    return int(pytest.main([*arguments, *files, *options], [Plugin()]))
