"""Runs checks that use Hypothesis. Their inputs are drawn once, and replayed for each student."""

import functools
import inspect
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import hypothesis
from hypothesis.errors import Flaky, HypothesisDeprecationWarning, HypothesisException
from hypothesis.strategies import SearchStrategy

from selfcheck.failure import CheckFailed
from selfcheck.feedback.assertions import run_assertions

MAX_SHRINKS = 40  # calls, not seconds: the result must not depend on the machine
Arguments = dict[str, Any]

hypothesis.settings.register_profile(
    "checks",
    database=None,
    deadline=None,
    derandomize=True,
    phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate, hypothesis.Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("checks")
# Hypothesis mixes in constants from whatever source files are loaded, so inputs would vary by student.
_providers: Any = sys.modules.get("hypothesis.internal.conjecture.providers")
if hasattr(_providers, "_local_constants"):
    _providers._get_local_constants = lambda: _providers._local_constants
_pickled_cases: dict[object, list[bytes] | None] = {}


class _StopShrinking(BaseException):
    """Aborts shrinking. It is a BaseException so that Hypothesis does not catch it."""


def for_all(strategy: SearchStrategy[Any], examples: int = 100) -> Callable[[Callable[..., None]], Any]:
    """Decorate `check(student, case)`, as `@given(case=strategy)` does."""

    def decorate(check: Callable[..., None]) -> Any:
        @hypothesis.settings(max_examples=examples)
        @hypothesis.given(case=strategy)
        def test(student: Any, case: Any) -> None:
            check(student, case)

        def run_check(student: Any, seed: int) -> None:
            run_property(test, {"student": student}, seed)

        run_check.__name__, run_check.__doc__ = check.__name__, check.__doc__
        return run_check

    return decorate


def run_property(test: Any, fixtures: Arguments, seed: int) -> None:
    """Run the `@given` function `test` on its inputs for `seed`, and raise the shortest failure."""
    cases, student = _draw_cases(test, fixtures, seed), fixtures["student"]
    failure, index = None, 0
    try:
        with warnings.catch_warnings(action="error", category=HypothesisDeprecationWarning):
            for index, case in enumerate(cases or []):  # noqa: B007 (read after a failure)
                run_assertions(test.hypothesis.inner_test, fixtures | pickle.loads(case))
        if cases:
            return
    except HypothesisException:
        pass  # `assume` and `note` work only inside Hypothesis
    except CheckFailed as failed:
        # The first case is the shortest, and an earlier check may have shown a shorter one.
        if failed.final or index == 0 or student.shortest_failure < len(failed.failure.call):
            raise
        failure = failed
    if failure := _find_shortest_failure(test, fixtures, seed, failure):
        raise failure


def prepare_cases(test: Any, seed: int) -> None:
    """Draw the inputs of `test` for `seed` in advance, if it is a `@given` function."""
    if hasattr(test, "hypothesis"):
        with suppress(Exception):  # `run_property` raises it again
            _draw_cases(test, dict.fromkeys(inspect.signature(test).parameters), seed)


def _draw_cases(test: Any, fixtures: Arguments, seed: int) -> list[bytes] | None:
    """Return the inputs of `test`, shortest first, or None if they cannot be stored for replay."""
    key: object = (test, seed)
    with suppress(AttributeError):  # checks with the same strategies share their inputs
        if not getattr(test, "hypothesis_explicit_examples", None):
            example_count = test._hypothesis_internal_use_settings.max_examples
            key = (*test.hypothesis._given_kwargs.items(), example_count, seed)
    if key not in _pickled_cases:
        cases: list[Arguments] = []
        _run_hypothesis(test, fixtures, seed, cases.append)
        try:
            inputs = ({name: case[name] for name in case if name not in fixtures} for case in cases)
            _pickled_cases[key] = sorted(dict.fromkeys(map(pickle.dumps, inputs)), key=len)
        except (pickle.PicklingError, TypeError, AttributeError):  # as for `st.data()` or a function
            _pickled_cases[key] = None
    return _pickled_cases[key]


def _find_shortest_failure(
    test: Any, fixtures: Arguments, seed: int, shortest: CheckFailed | None
) -> CheckFailed | None:
    """Let Hypothesis search and shrink. Return the shortest of its failures and `shortest`."""
    check, has_failed, shrink_count = test.hypothesis.inner_test, False, 0

    def visit(arguments: Arguments) -> None:
        nonlocal shortest, has_failed, shrink_count
        if has_failed and (shrink_count := shrink_count + 1) >= MAX_SHRINKS:
            raise _StopShrinking
        try:
            run_assertions(check, arguments)
        except CheckFailed as failed:
            has_failed = True
            if not shortest or (not failed.final and len(failed.failure.call) <= len(shortest.failure.call)):
                shortest = failed
            raise _StopShrinking if failed.final else failed from None

    with suppress(_StopShrinking, CheckFailed, Flaky):
        _run_hypothesis(test, fixtures, seed, visit)
    return shortest


def _run_hypothesis(test: Any, fixtures: Arguments, seed: int, visit: Callable[[Arguments], None]) -> None:
    """Run `test` with `visit` in place of its body."""
    check = test.hypothesis.inner_test
    signature = inspect.signature(check)
    test.hypothesis.inner_test = functools.wraps(check)(
        lambda *args, **kwargs: visit(signature.bind(*args, **kwargs).arguments)
    )
    try:
        hypothesis.seed(seed)(test)(**fixtures)
    finally:
        test.hypothesis.inner_test = check
