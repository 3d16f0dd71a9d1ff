"""How a check is named and run, and its fixtures: shared by the self-check and the grader."""

import functools
import inspect
import re
import sys
from pathlib import Path
from typing import Any

import pytest

from selfcheck.examples import Examples, read_examples
from selfcheck.failure import CheckFailed, Failure
from selfcheck.feedback.assertions import comparisons, run_assertions
from selfcheck.feedback.scoring import CheckResult
from selfcheck.properties import run_property
from selfcheck.student import Student


class CheckFixtures:
    """The base of both pytest plugins. `root` is the directory of the course or handout."""

    def __init__(self, root: Path) -> None:
        self.root, self.base_seed = root, 0
        self.repeated_exercises: set[str] = set()  # their public checks run again, as hidden ones

    def get_student(self, request: pytest.FixtureRequest) -> Student:
        raise NotImplementedError

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest) -> Student:
        return self.get_student(request)

    @pytest.fixture
    def seed(self, request: pytest.FixtureRequest) -> int:
        return self.get_seed(request.path)

    @pytest.fixture
    def examples(self, request: pytest.FixtureRequest) -> Examples:
        return self.load_examples(request.path)

    @pytest.hookimpl(specname="pytest_configure")
    def pytest_configure_checks(self, config: pytest.Config) -> None:
        config.addinivalue_line(
            "markers", "depends_on(*names): run only if those checks of the exercise passed"
        )
        helpers = {f"tests.{path.stem}" for path in self.root.glob("tests/[!_.]*")}
        pytest.register_assert_rewrite(*helpers - sys.modules.keys())

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if parse_exercise_number(metafunc.definition.path) in self.repeated_exercises:
            metafunc.fixturenames.append("is_repetition")
            metafunc.parametrize("is_repetition", [False, True], ids=["public", "hidden"])

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        """Move each repetition to the hidden directory, after the public checks of its exercise."""
        ranks = {parse_exercise_number(item.path): index for index, item in enumerate(items)}
        for item in items:
            if hasattr(item, "callspec") and item.callspec.params.get("is_repetition"):
                item.path = self.root / "grading" / "hidden" / item.path.name
        if self.repeated_exercises:
            items.sort(key=lambda item: (ranks[parse_exercise_number(item.path)], self.is_hidden(item.path)))

    def pytest_assertrepr_compare(self, op: str, left: Any, right: Any) -> None:
        comparisons.append((op, left, right))

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """Run a check, unless one that it depends on has failed."""
        item, fixtures = pyfuncitem, pyfuncitem.funcargs
        if not isinstance(student := fixtures.get("student"), Student):
            return None
        failures, key = student.check_failures, (get_check_name(item), self.is_hidden(item.path))
        fixtures = {name: fixtures[name] for name in _list_parameters(item.obj) if name in fixtures}
        try:
            for name in list_dependencies(item):
                if failure := failures.get((name, key[1]), failures.get((name, False))):
                    problem = "Not run, since an earlier check failed."
                    skipped = Failure(problem=problem, not_started=failure.not_started, kind="dependency")
                    raise CheckFailed(skipped, final=True)
            if hasattr(item.obj, "hypothesis"):
                run_property(item.obj, fixtures, self.get_seed(item.path))
            else:
                run_assertions(item.obj, fixtures)
        except CheckFailed as failed:
            failures[key] = failed.failure
            raise
        failures.setdefault(key, None)  # a parametrized check passes only if all its cases do
        return True

    def get_seed(self, file: Path) -> int:
        return 2 * self.base_seed + self.is_hidden(file)

    def is_hidden(self, file: Path) -> bool:
        return _is_hidden(self.root, file)

    def load_examples(self, file: Path) -> Examples:
        directory = file.parent if self.is_hidden(file) else self.root / "data"
        return read_examples(directory / "reference", parse_exercise_number(file))

    def create_result(self, item: Any) -> CheckResult:
        """Return a passing result for `item`, whose title is the first line of its docstring."""
        title = str(item.function.__doc__ or get_check_name(item).replace("_", " ")).strip().split("\n")[0]
        return CheckResult(get_check_name(item), title, self.is_hidden(item.path))


@functools.cache
def _is_hidden(root: Path, file: Path) -> bool:
    return file.parent == root / "grading" / "hidden"


@functools.cache
def _list_parameters(check: Any) -> list[str]:
    return list(inspect.signature(check).parameters)


@functools.cache
def parse_exercise_number(file: Path) -> str | None:
    """Return the exercise number in the name of `file`: "4.2" for test_4_2_encode_people.py."""
    match = re.match(r"test_(\d+)_(\d+)", file.name)
    return f"{match[1]}.{match[2]}" if match else None


def get_check_name(item: Any) -> str:
    return str(item.originalname).removeprefix("test_")


def list_dependencies(item: pytest.Item) -> list[str]:
    """Return the names of the checks in the `depends_on` marks of `item`."""
    return [name.removeprefix("test_") for mark in item.iter_markers("depends_on") for name in mark.args]
