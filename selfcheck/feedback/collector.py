"""Converts the exceptions of an exercise's checks into the failures that are shown and stored."""

import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from selfcheck import mistakes
from selfcheck.failure import CheckFailed, Failure
from selfcheck.student import Student
from selfcheck.text import clip, printable

_TEXT_FIELDS = ("call", "expected", "got", "problem", "traceback", "hint")
# A course's `observe` may raise these on a malformed result. That costs the hint, not the grade.
_DIAGNOSIS_ERRORS = TypeError, ValueError, LookupError, AttributeError, ArithmeticError
STATEFUL_SHARE = 0.75  # for a function that is right at first, and then disturbed by its earlier calls


class FailureCollector:
    """Collects one student's failures in one exercise. `root` is the course or handout directory."""

    def __init__(self, student: Student, root: Path, number: str, module: str) -> None:
        self.student, self._root, self._number, self._module = student, root, number, module
        self._failures: list[tuple[Failure, str]] = []
        self._share: float | None = None  # of the known mistake, if one is recognised
        self._error_types: list[str] = []  # the exceptions that this mistake causes

    def collect_failure(self, error: AssertionError, item: Any, examples: Any) -> Failure:
        failed = self._to_check_failed(error)
        failure, check_name = failed.failure, item.originalname
        self.student.shortest_failure = min(self.student.shortest_failure, len(failure.call) or math.inf)
        other_failures = [earlier for earlier, name in self._failures if name != check_name]
        if not failure.call or any(_is_same_failure(failure, earlier) for earlier in other_failures):
            failure = replace(failure, unjudged=True)
        if (
            failed.written
            and failure.error_type != "ModuleNotFoundError"  # outside a check, that import may work
            and failure.call
            and all(failure.call != earlier.call for earlier, _ in self._failures)
        ):
            failure = replace(failure, replay=failed.written.format_script(self._module))
        if not self._failures and not failed.final:
            with suppress(*_DIAGNOSIS_ERRORS):
                failure = self._diagnose_failure(failure, item, examples)
        if (
            failure.kind in ("mismatch", "exception", "dependency")
            and failure.error_type in self._error_types
        ):
            failure = replace(failure, share=self._share)
        self._failures.append((failed.failure, check_name))
        return _clip_failure(failure)

    def get_raw_failure(self, error: AssertionError) -> Failure:
        """Return the failure for `error` without a diagnosis or a replay script."""
        return _clip_failure(self._to_check_failed(error).failure)

    def _to_check_failed(self, error: AssertionError) -> CheckFailed:
        if isinstance(error, CheckFailed):
            return error
        if not self.student.last_call:
            raise error
        try:
            self.student.last_call.fail(str(error) or "another result")  # a bare `assert` in a check
        except CheckFailed as failed:
            return failed

    def _diagnose_failure(self, failure: Failure, item: Any, examples: Any) -> Failure:
        mistake = mistakes.detect_mistake(self.student, item.module, self._root, self._number)
        if not mistake and self._is_stateful():
            has_passed = None in self.student.check_failures.values()
            mistake = {"key": "keeps_state", "share": STATEFUL_SHARE if has_passed else None}
        if not mistake and (diagnose := getattr(item.module, "diagnose", None)):
            with suppress(CheckFailed):
                if key := diagnose(self.student, examples):
                    stored = mistakes.load_mistakes(self._root, self._number)["mistakes"]
                    mistake = next((entry for entry in stored if entry["key"] == key), {"key": key})
        if not mistake:
            return failure
        self._share = mistake.get("share")
        self._error_types = ["", failure.error_type, *(seen[0] for seen in mistake.get("seen", {}).values())]
        hint = mistakes.hint(self._root, self._number, mistake["key"])
        return replace(failure, mistake=mistake["key"], hint=hint)

    def _is_stateful(self) -> bool:
        for request, first in self.student.call_log:
            if self.student.is_standalone(request) and not first.error:
                second = self.student.send(request)
                has_grown = len(second.printed.split()) > len(first.printed.split())
                return not second.error and (second.value != first.value or has_grown)
        return False


def _clip_failure(failure: Failure) -> Failure:
    texts: dict[str, Any] = {name: clip(getattr(failure, name), 2000) for name in _TEXT_FIELDS}
    return replace(failure, replay=printable(failure.replay), **texts)


def _is_same_failure(first: Failure, second: Failure) -> bool:
    if first.expected or second.expected:
        return (first.call, first.expected, first.got) == (second.call, second.expected, second.got)
    return (first.problem, first.traceback) == (second.problem, second.traceback)
