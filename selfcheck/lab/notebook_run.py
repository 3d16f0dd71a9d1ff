"""Runs a student's notebook with its test cases, and judges their outcomes outside the kernel."""

import ast
import doctest
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from selfcheck.execution.protocol import Error, Outcome, Request, Stopped
from selfcheck.failure import Failure
from selfcheck.feedback.python_hints import find_python_hint
from selfcheck.feedback.scoring import CheckResult
from selfcheck.lab.questions import Case, Example, Lab
from selfcheck.loading.notebooks import split_cells
from selfcheck.loading.skipped import MAX_NOTES
from selfcheck.student import MAX_BLOCKERS, SHORT_TIMEOUT_SHARE
from selfcheck.text import clip

MAX_RESTARTS = 3
_MARKER = re.compile(r"# ---- ((?:([\w-]+), |after )?cell \d+) ----\n")
_NUMPY_SCALAR = re.compile(
    r"""\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_|bytes_)\(([-+\w.]+|b?'[^'\n]*'|b?"[^"\n]*")\))"""
)
Sender = Callable[[Request, float], Outcome]  # takes a timeout, and raises Stopped if the kernel is lost


class NotebookRun:
    """One run of `lab`. `seconds` is the timeout of each cell and each example."""

    def __init__(self, lab: Lab, send: Sender, seconds: float) -> None:
        self._lab, self._send, self._seconds = lab, send, seconds
        self._ids = {question.name: key for key, question in lab.questions.items()}
        self._stops: dict[tuple[str, str, int, str], Error] = {}  # the steps that hit a limit
        self.results: dict[str, list[CheckResult]] = {}  # by exercise id
        self.notes: dict[str, str] = {}  # the error of each cell that raised one
        self.outputs: dict[tuple[str, str], str] = {}  # of each doctest, by exercise id and case name
        self.blockers: list[str] = []  # the errors that the student's own Jupyter may not have shown

    def run_notebook(self, source: str) -> None:
        """Run the module `source`. After a step that kills the kernel, start again without that step."""
        attempts = []
        for _ in range(MAX_RESTARTS + 1):
            self.results = {}
            try:
                return self._run_cells(source)
            except Stopped as stop:
                attempts.append((self.results, stop))
        self.results, cause = max(attempts, key=lambda attempt: len(attempt[0]))
        self._add_blocker(problem := f"The notebook did not run to its end. {cause}")
        return self.fail_remaining(Failure(problem=problem, kind=cause.kind))

    def fail_remaining(self, failure: Failure) -> None:
        for key in self._lab.questions.keys() - self.results.keys():
            self.results[key] = [_create_result(case, failure) for case in self._lab.questions[key].cases]

    def _run_cells(self, source: str) -> None:
        checked: set[str] = set()
        for line, text in split_cells(source):
            marker = _MARKER.match(text)
            label, grade_id = (marker[1], marker[2]) if marker else ("The script", None)
            if key := self._ids.get(grade_id or ""):
                checked.add(key)
                self.run_question(key)
                continue
            if grade_id in self._lab.locked_cells:
                line, text = 0, self._lab.locked_cells[grade_id]
            if self._lab.seed_code:
                self.run_step("run_cell", self._lab.seed_code)
            outcome, pause_count = self.run_step("run_cell", text, line), 0
            while self._record_error(label, outcome) or outcome.checks:
                for key in dict.fromkeys(filter(None, map(self._ids.get, outcome.checks))):
                    checked.add(key)
                    self.run_question(key)
                pause_count += 1
                outcome = Outcome() if outcome.error else self.run_step("resume_cell", str(pause_count), line)
        for key, question in self._lab.questions.items():
            if key not in checked and question.cases[0].kind == "cell":
                problem = f"The test cell {question.name} is missing from the notebook, or lost its metadata."
                self.results[key] = [
                    _create_result(question.cases[0], Failure(problem=problem, kind="missing"))
                ]
                self._add_blocker(problem)
            elif key not in checked:
                self.run_question(key)

    def run_step(self, method: str, source: str, line: int = 0, share: float = 1, key: str = "") -> Outcome:
        """Call `method` of the kernel, within `share` of the timeout. A test passes its question's `key`."""
        step, seconds = (method, source, line, key), self._seconds * share
        if step in self._stops:
            return Outcome(error=self._stops[step])
        try:
            outcome = self._send(
                Request(method, json.dumps([source, line, seconds]).encode(), {}, 0), seconds
            )
        except Stopped as stop:
            self._stops[step] = Error(stop.kind, str(stop))
            raise
        if outcome.error and outcome.error.is_stop and line:
            self._stops[step] = outcome.error
        for text in outcome.blockers[:1]:
            self._add_blocker(f"The grader's rules refused an operation: {text}")
        return outcome

    def run_question(self, key: str) -> None:
        results: list[CheckResult] = []
        for case in self._lab.questions[key].cases:
            has_timed_out = any(result.failure and result.failure.kind == "timeout" for result in results)
            share = SHORT_TIMEOUT_SHARE if has_timed_out else 1
            failure = (
                self._run_doctest(key, case, share)
                if case.kind == "doctest"
                else self._run_test(key, case, share)
            )
            if failure and not failure.not_started:
                failure = replace(failure, hint=clip(case.failure_message) or failure.hint)
                if failure.kind in ("timeout", "memory", "limit", "crash"):
                    self._add_blocker(f"A test of {key} was stopped. {failure.problem}")
            if case.public_source:
                is_public = bool(failure and failure.call and failure.call in case.public_source)
                results.append(
                    CheckResult("public_part", "the public tests", False, failure if is_public else None)
                )
            results.append(_create_result(case, failure))
        self.results[key] = results

    def _run_doctest(self, key: str, case: Case, share: float) -> Failure | None:
        first_failure = None
        for index, example in enumerate(case.examples):
            outcome = self.run_step(
                "run_example" if index else "run_first_example", example.source, 0, share, key
            )
            self.outputs[key, case.name] = outcome.printed
            if not first_failure and not _is_expected(example, outcome):
                code = "\n".join(earlier.source.rstrip() for earlier in case.examples[: index + 1])
                expected = example.exception or example.expected
                expected, actual = (
                    clip(text.rstrip()) or "no output" for text in (expected, outcome.printed)
                )
                hint = f"The output of {_get_title(case)} is not the expected one."
                mismatch = Failure(clip(code), expected, actual, hint=hint)
                first_failure = _describe_error(outcome.error, code) if outcome.error else mismatch
            if outcome.error and outcome.error.is_stop:
                break
        return first_failure

    def _run_test(self, key: str, case: Case, share: float) -> Failure | None:
        source = case.examples[0].source
        outcome = self.run_step("run_cell" if case.kind == "cell" else "run_function", source, 0, share, key)
        if outcome.error:
            failure = _describe_error(outcome.error, _find_statement(source, outcome.test_line))
            return replace(failure, got=clip(outcome.printed))
        if case.kind == "cell" and outcome.stderr:
            hint = "The test cell wrote a warning or other text to stderr, which fails it."
            return Failure(problem=clip(outcome.stderr.strip()), hint=hint)
        with suppress(ValueError):
            if 0 <= (score := float(simplify_scalars(outcome.printed))) != case.max_score:
                problem = f"The test cell gives {score:g} of {case.max_score:g} points."
                if score > case.max_score:
                    self._add_blocker(problem)
                return Failure(
                    problem=problem, share=score / case.max_score if score < case.max_score else None
                )
        return None

    def _record_error(self, label: str, outcome: Outcome) -> bool:
        """Record the error in `outcome`, of the cell `label`, and return whether there is one."""
        if (error := outcome.error) and error.error_type != "NotImplementedError":
            note = clip(
                f"{label[0].upper() + label[1:] if ',' not in label else label} stopped. {error.summary}", 400
            )
            if len(self.notes) < MAX_NOTES:
                self.notes[label] = note
            if error.is_stop or error.error_type in (
                "ModuleNotFoundError",
                "FileNotFoundError",
                "MemoryError",
            ):
                self._add_blocker(note)
        return bool(error)

    def _add_blocker(self, text: str) -> None:
        self.blockers = list(dict.fromkeys([*self.blockers, clip(text)]))[:MAX_BLOCKERS]


def simplify_scalars(text: str) -> str:
    """Return `text` with the repr of each NumPy scalar replaced by that of its plain value."""
    return _NUMPY_SCALAR.sub(lambda match: match[1] or match[2], text)


def _is_expected(example: Example, outcome: Outcome) -> bool:
    expected, actual = example.expected, outcome.printed
    if error := outcome.error:
        if not (example.exception and error.bases):
            return False
        name, _, message = example.exception.strip().partition(":")
        is_ignored = example.flags & doctest.IGNORE_EXCEPTION_DETAIL
        expected = f"{name.rpartition('.')[2]}: {'' if is_ignored else message.strip()}"
        actual = f"{error.error_type}: {'' if is_ignored else error.message}"
    expected, actual = (
        simplify_scalars(text.removesuffix("\n") + "\n" * bool(text)) for text in (expected, actual)
    )
    return doctest.OutputChecker().check_output(expected, actual, example.flags)


def _describe_error(error: Error, code: str) -> Failure:
    if error.error_type == "NotImplementedError":
        return Failure(clip(code), problem="not started", not_started=True, kind=error.kind)
    return Failure(
        clip(code),
        problem=clip(error.summary.removesuffix(": ")),
        traceback=clip(error.traceback),
        hint=find_python_hint(error.message[:1000]),
        kind=error.kind,
        error_type=clip(error.error_type, 100),
    )


def _find_statement(source: str, line: int) -> str:
    """Return the innermost statement of the test code `source` that contains `line`, or ""."""
    with suppress(SyntaxError, IndexError):
        statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
        matches = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]
        return ast.get_source_segment(source, matches[-1]) or ""
    return ""


def _get_title(case: Case) -> str:
    return case.name.replace("_", " ")


def _create_result(case: Case, failure: Failure | None) -> CheckResult:
    return CheckResult(case.name, _get_title(case), case.is_hidden, failure)
