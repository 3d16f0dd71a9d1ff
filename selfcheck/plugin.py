"""The pytest plugin of the self-check: provides the fixtures, and collects the failures."""

import atexit
import gc
import os
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from selfcheck.execution.in_process import InProcessBackend
from selfcheck.execution.runtime_patches import ENVIRONMENT
from selfcheck.failure import Failure
from selfcheck.feedback.causes import is_not_started
from selfcheck.feedback.collector import FailureCollector
from selfcheck.feedback.summary import FAILED_DIRECTORY, ExerciseRun, TerminalSummary
from selfcheck.fixtures import CheckFixtures, get_check_name, parse_exercise_number
from selfcheck.handin.packing import has_notebook_answers
from selfcheck.loading.loader import LoadRules
from selfcheck.rubric import Handout, read_handout
from selfcheck.student import Student


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--code", type=Path, metavar="DIR", help="check the modules in this directory")
    parser.addoption("--cells", action="store_true", help="the modules are a notebook's executed cells")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(SelfCheck(config, code=config.getoption("code", None)))


class SelfCheck(CheckFixtures):
    """`root` is the directory of the checks, and `code` that of the student's modules and the given files."""

    def __init__(
        self,
        config: pytest.Config,
        root: Path | None = None,
        code: Path | None = None,
        handout: Handout | None = None,
    ) -> None:
        _limit_threads()
        gc.set_threshold(20_000)  # importing and drawing make many objects and little garbage
        super().__init__(root or config.rootpath)
        handout = handout or read_handout(self.root, allow_course=True)
        self.config, self.code = config, (code or self.root).resolve()
        self.rubric, self.exercises, self._handout = handout.rubric, handout.rubric.assigned, handout
        self._failed_directory = (self.code if root else self.root) / FAILED_DIRECTORY
        self.backends: dict[str, InProcessBackend] = {}
        self.runs: dict[str, ExerciseRun] = {}
        self._collectors: dict[str, FailureCollector] = {}
        self._check_counts: Counter[str] = Counter()

    def get_student(self, request: pytest.FixtureRequest) -> Student:
        number, rubric = str(parse_exercise_number(request.path)), self.rubric
        if (module := self.exercises[number].module) not in self.backends:
            scratch = request.getfixturevalue("tmp_path_factory").mktemp(module)
            seconds, stubs = rubric.limits.call_seconds, self._handout.stubs
            rules = LoadRules(module, rubric.modules[module], rubric.libraries, seconds, stubs)
            rules.variables = rubric.get_variable_seconds(module)
            self.backends[module] = InProcessBackend(self.code, scratch, rules, rubric.limits)
        backend = self.backends[module]
        backend.echo = self.config.getoption("capture") == "no"
        if number not in self._collectors:
            backend.used_seconds = backend.slowest_seconds = 0
            exercise = self.exercises[number]
            student = Student(exercise.function, backend, is_variable=bool(exercise.variable))
            self._collectors[number] = FailureCollector(student, self.root, number, module)
        return self._collectors[number].student

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        # pytest imports every file before it applies -k, and some imports are slow.
        selected = self.exercises.keys() & {self.config.option.keyword} or self.exercises
        return True if parse_exercise_number(collection_path) not in (None, *selected) else None

    def pytest_unconfigure(self) -> None:
        atexit.register(gc.freeze)  # skips the garbage collection of library objects at exit

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if number := parse_exercise_number(item.path):
            self._check_counts[number] += 1
            item.extra_keyword_matches.update({number, f"part{number.split('.')[0]}"})

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
        number = parse_exercise_number(item.path)
        if not number or call.when != "call":
            return (yield)
        run = self.runs.setdefault(number, ExerciseRun(self._check_counts[number]))
        failure = self._create_failure(item, call.excinfo.value, number) if call.excinfo else None
        run.checks.append(replace(self.create_result(item), failure=failure))
        if backend := self.backends.get(self.exercises[number].module):
            run.slowest = backend.slowest_seconds
        if self.exercises[number].weights.get(get_check_name(item)) == 0:
            failure = None
        if not (failure and failure.traceback and self.config.getoption("usepdb")):
            call.excinfo = None  # skips pytest's slow formatting of the check's traceback
        report = yield
        if failure:
            report.outcome, report.longrepr = "failed", "\n".join(failure.format_lines())
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_exception_interact(self, node: pytest.Item, call: Any) -> None:
        """With --pdb, start the debugger in the frame of the student's code."""
        if (number := parse_exercise_number(node.path)) in self.runs:
            failure = self.runs[number].checks[-1].failure
            error = self.backends[self.exercises[number].module].executor.last_error
            if failure and failure.traceback and error:
                call.excinfo = pytest.ExceptionInfo.from_exception(error)

    def _create_failure(self, item: pytest.Item, error: BaseException, number: str) -> Failure:
        if not isinstance(error, AssertionError):
            problem = f"The check itself broke. Please tell your instructor: {error!r}"
            return Failure(problem=problem, kind="check")
        backend, collector = self.backends[self.exercises[number].module], self._collectors[number]
        backend.echo, failed_call = False, collector.student.last_call
        failure = collector.collect_failure(error, item, self.load_examples(item.path))
        figures = self.runs[number].figures
        if failed_call and failed_call.outcome.drawings and failure.call not in figures:
            figures[failure.call] = collector.student.render_preview(failed_call, 1)
        return failure

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None]:
        # Failed checks are shown below, each cause once, and not again by pytest.
        failed = terminalreporter.stats.get("failed", [])
        terminalreporter.stats["failed"] = [r for r in failed if not parse_exercise_number(Path(r.fspath))]
        yield
        terminalreporter.stats["failed"] = failed
        if self.runs:
            notes = [
                note
                for number, collector in self._collectors.items()
                if number in self.runs and any(check.failure for check in self.runs[number].checks)
                for note in collector.student.list_blockers()
            ]
            if not self.config.getoption("cells", False):  # a notebook has already shown its cells' errors
                notes += [note for backend in self.backends.values() for note in backend.load_result.notes]
            is_verbose = bool(self.config.option.keyword) or self.config.option.verbose >= 0  # -q by default
            notebooks = {module for module, backend in self.backends.items() if backend.executor.in_notebook}
            summary = TerminalSummary(terminalreporter, self.rubric, self._failed_directory, notebooks)
            summary.print_report(self.runs, notes, is_verbose)
            has_stubs = any(is_not_started(run.checks) for run in self.runs.values())
            if has_stubs and self.code == self.root and has_notebook_answers(self.root, self._handout):
                hint = "pytest reads the .py files. For a notebook, run `python -m selfcheck`."
                terminalreporter.line(hint)


def _limit_threads() -> None:
    """Limit numeric libraries to one thread, as the grader does, so that timings are comparable."""
    os.environ.update(ENVIRONMENT)
    # threadpoolctl is installed with scikit-learn, and also limits libraries that are already loaded.
    with suppress(ImportError):
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
