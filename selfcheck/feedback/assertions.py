"""Converts a failed `assert` or `numpy.testing` assertion into a failure with the call and both values."""

import re
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pytest

from selfcheck.call import Call
from selfcheck.compare import close
from selfcheck.failure import CheckFailed
from selfcheck.show import format_block

comparisons: list[tuple[str, Any, Any]] = []  # (operator, left, right) of a failing `assert`, from pytest


def run_assertions(check: Callable[..., None], arguments: dict[str, Any]) -> None:
    """Call `check` with `arguments`. A failed assertion is attributed to the student's latest call."""
    comparisons.clear()
    try:
        check(**arguments)
    except (AssertionError, pytest.fail.Exception) as error:
        call = getattr(arguments.get("student"), "last_call", None)
        if isinstance(error, CheckFailed) or not call:
            raise
        _fail_call(call, error)


def _fail_call(call: Call, error: BaseException) -> NoReturn:
    for frame, _ in traceback.walk_tb(error.__traceback__):
        values = frame.f_locals
        if frame.f_globals.get("__name__", "").startswith("numpy.testing") and "desired" in values:
            expected, actual, hint = values["desired"], values["actual"], str(values.get("err_msg", ""))
            with suppress(ValueError):
                expected = expected if np.ndim(expected) else np.full(np.shape(actual), expected)
            _fail_comparison(call, expected, actual, hint, values.get("rtol", 0), values.get("atol", 0))
    hint = re.split(r"(?:^|\n)assert ", str(error))[0]  # pytest appends its own explanation
    if not comparisons:
        statement = traceback.extract_tb(error.__traceback__)[-1].line or ""
        condition = re.match(r"assert (.*?)(?:, [f(]?\"|, \(|, hint|$)", statement)
        expected = f"that `{condition[1]}` is true" if condition else "another result"
        call.fail(expected, "it is false" if condition and call.value is None else "", hint=hint)
    operator, actual, expected = comparisons[-1]
    if operator == "==":
        _fail_comparison(call, getattr(expected, "expected", expected), actual, hint)  # of `pytest.approx`
    call.fail(format_block(expected, f"a value {operator} "), format_block(actual), hint=hint)


def _fail_comparison(
    call: Call, expected: Any, actual: Any, hint: str, tolerance: float = 0, floor: float = 0
) -> NoReturn:
    try:
        call.expect(expected, actual, hint=hint, tolerance=tolerance, floor=floor)
        if type(expected) is not type(actual):  # `expect` ignores the container
            hint = hint or f"It is of type {type(actual).__name__}. It should be {type(expected).__name__}."
        call.fail(format_block(expected), format_block(actual), hint=hint)
    except CheckFailed as failed:
        if call.value is not None and not (failed.failure.problem or close(call.value, actual)):
            failed.failure = replace(failed.failure, problem=format_block(call.value, "returned  "))
        raise
