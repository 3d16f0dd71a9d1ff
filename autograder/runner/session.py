"""A pytest session whose checks are collected once, and then run for each submission."""

import itertools
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from pathlib import Path
from typing import Any

import pytest

from autograder.course import Course
from autograder.errors import GraderFault, UsageError
from autograder.runner.verdict_cache import VerdictCache
from selfcheck.fixtures import CheckFixtures, get_check_name, list_dependencies, parse_exercise_number
from selfcheck.properties import prepare_cases
from selfcheck.student import Student

_UNUSED_PLUGINS = """terminal cacheprovider faulthandler logging warnings unraisableexception threadexception
setuponly setupplan"""


class Session(CheckFixtures):
    """A pytest plugin that provides the checks' fixtures, and calls `callback` after collection."""

    def __init__(self, course: Course, callback: Callable[[Session], None]) -> None:
        super().__init__(course.root)
        self.course, self.rubric, self._callback = course, course.rubric, callback
        self.repeated_exercises = course.list_repeated_exercises()
        self.items: dict[str, list[pytest.Item]] = {}  # for each exercise, public ones first
        self.current_file = Path()  # the file of the check that is running
        self.verdict_caches = defaultdict[Hashable, VerdictCache](VerdictCache)
        self._selected_paths: set[Path] = set()
        self._session_error: BaseException | None = None
        self._check_error: BaseException | None = None

    def collect_and_run(self, numbers: Collection[str] = ()) -> None:
        """Collect the checks of the exercises `numbers` (of all, if it is empty), and call the callback."""
        course = self.course
        if course.rubric.notebooks:  # a lab's cases are no pytest tests
            return self._callback(self)
        course.make_importable()
        arguments = ["-c", os.devnull, "--noconftest", "-s"]
        arguments += [f"--rootdir={course.root}", f"--confcutdir={course.root}"]
        arguments += [f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS.split()]
        files: list[Path] = []
        for number in course.select_exercises(list(numbers)).rubric.assigned:
            self.items[number] = []
            if not (public_files := course.list_check_files(number, hidden=False)):
                raise UsageError(
                    f"exercise {number} has no check file. Write its checks in "
                    f"{course.get_checks_directory(False)}/test_{number.replace('.', '_')}.py."
                )
            files += [*public_files, *course.list_check_files(number, hidden=True)]
        # For each file among its arguments, pytest would scan the whole directory again.
        arguments += dict.fromkeys(str(file.parent) for file in files)
        self._selected_paths = {path for file in files for path in (file, *file.parents)}
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            os.environ.pop(name, None)
        exit_code = pytest.main(arguments, plugins=[self])
        if self._session_error or exit_code:
            raise self._session_error or GraderFault(f"pytest could not start the checks ({exit_code!r})")
        return None

    def load_inputs(self) -> None:
        """Read each check's stored examples, and draw its generated inputs for the default seed."""
        for item in itertools.chain(*self.items.values()):
            self.load_examples(item.path)
            prepare_cases(getattr(item, "obj", None), self.get_seed(item.path))

    def run_check(self, item: pytest.Item, student: Student) -> AssertionError | None:
        """Run the check `item`, and return its AssertionError, if any. Re-raise any other exception."""
        self._student, self._check_error, self.current_file = student, None, item.path
        self.base_seed = student.seed
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if self._check_error is None or isinstance(self._check_error, AssertionError):
            return self._check_error
        if isinstance(self._check_error, pytest.fail.Exception):
            return AssertionError(self._check_error.msg)
        if isinstance(self._check_error, pytest.skip.Exception):
            raise RuntimeError("a check must not be skipped; give it the weight 0")
        raise self._check_error

    def get_student(self, request: pytest.FixtureRequest) -> Student:
        return self._student

    def pytest_configure(self, config: pytest.Config) -> None:
        vars(config.option).update(verbose=0, tbstyle="short")  # options of the terminal plugin, which is off

    def pytest_ignore_collect(self, collection_path: Path) -> bool:
        return collection_path not in self._selected_paths

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir:
        return pytest.Dir.from_parent(parent, path=path)  # a Package would import itself before each check

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._session_error = GraderFault(f"a check file cannot be loaded:\n{report.longreprtext}")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for item in session.items:
            self.items[str(parse_exercise_number(item.path))].append(item)
        try:
            if not self._session_error:
                self._validate_names()
                self._callback(self)
        except BaseException as error:  # pytest would turn it into an exit code
            self._session_error = error
        return True

    def _validate_names(self) -> None:
        for number, items in self.items.items():
            names = list(dict.fromkeys(map(get_check_name, items)))
            if unknown := [name for name in self.rubric.exercises[number].weights if name not in names]:
                raise UsageError(
                    f"the rubric weighs `{unknown[0]}`, but the checks of {number} are: {', '.join(names)}. "
                    "Write one of these in `weights`, or remove the entry."
                )
            for index, item in enumerate(items):
                if unknown := sorted(set(list_dependencies(item)) - set(map(get_check_name, items[:index]))):
                    raise UsageError(
                        f"{item.nodeid} depends on `{unknown[0]}`, which is no earlier check. "
                        "Name a check above it."
                    )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> pytest.TestReport:
        """Store the exception, and return a minimal report so that pytest formats no traceback."""
        self._check_error = self._check_error or (call.excinfo and call.excinfo.value)
        return pytest.TestReport(
            item.nodeid, ("", 0, ""), {}, "skipped" if call.excinfo else "passed", None, call.when
        )
