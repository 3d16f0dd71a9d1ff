"""The pytest plugin of a lab's self-check: runs each saved notebook once, with the public cases."""

import functools
import linecache
import os
import sys
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from selfcheck.execution.runtime_patches import ENVIRONMENT
from selfcheck.feedback.summary import FAILED_DIRECTORY, ExerciseRun, TerminalSummary
from selfcheck.lab.kernel import Kernel
from selfcheck.lab.notebook_run import NotebookRun
from selfcheck.lab.questions import QUESTIONS_FILE, convert_lab, parse_labs
from selfcheck.rubric import ROOT, read_handout

_RUBRIC = read_handout().rubric
_LABS = parse_labs((ROOT / QUESTIONS_FILE).read_text(encoding="utf-8"))
_runs: dict[str, ExerciseRun] = {}
_notes: list[str] = []


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--code", type=Path, default=ROOT, metavar="DIR", help="check the notebooks in DIR")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    metafunc.parametrize("question", [key for lab in _LABS.values() for key in lab.questions])


@pytest.fixture
def has_passed(question: str, pytestconfig: pytest.Config) -> bool:
    run = _run_notebook(pytestconfig.getoption("code").resolve(), _RUBRIC.exercises[question].module)
    _runs[question] = ExerciseRun(len(run.results[question]), run.results[question])
    return not any(check.failure for check in run.results[question])


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if _runs:
        summary = TerminalSummary(terminalreporter, _RUBRIC, ROOT / FAILED_DIRECTORY, set())
        summary.print_report(
            _runs, _notes, is_verbose=bool(config.option.keyword) or config.option.verbose >= 0
        )
    if unchecked := [key for key, exercise in _RUBRIC.exercises.items() if not exercise.case_points]:
        terminalreporter.line(f"Only hidden tests: {', '.join(unchecked)}")


@functools.cache
def _run_notebook(directory: Path, module: str) -> NotebookRun:
    notebook, file = directory / _RUBRIC.notebooks[module], directory / f"{module}.py"
    try:
        source = convert_lab(notebook.read_bytes())
    except (OSError, ValueError) as error:
        pytest.exit(f"{notebook.name} cannot be checked: {error}", 1)
    linecache.cache[str(file)] = (len(source), None, source.splitlines(keepends=True), str(file))
    os.environ.update(ENVIRONMENT)
    sys.path.append(str(directory))
    kernel = Kernel(file)
    run = NotebookRun(_LABS[module], lambda request, _: kernel.call(request), _RUBRIC.limits.call_seconds)
    with chdir(directory):
        kernel.load()
        run.run_notebook(source)
    _notes.extend([*run.blockers, *run.notes.values()])
    return run
