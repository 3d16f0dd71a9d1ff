"""Compares values regardless of container type, and describes how they differ."""

import datetime
from functools import partial
from typing import Any

import numpy as np

from selfcheck.frames import describe_frame_difference, is_frame
from selfcheck.plain import MAX_CELLS, Instance, Sparse
from selfcheck.show import show

TOLERANCE = 1e-5  # covers float32 rounding error


def items(value: Any) -> list[Any] | None:
    """Return the items of a list, tuple, array, DataFrame or Series, or None for any other `value`."""
    if is_frame(value):
        return list(value.to_numpy().tolist())
    if isinstance(value, np.ndarray):
        return list(value) if value.ndim else None
    return list(value) if isinstance(value, list | tuple) else None


def _has_text(value: Any) -> bool:
    if not isinstance(value, list | tuple):
        return isinstance(value, str | bytes)
    return not set(map(type, value)) <= {int, float} and any(map(_has_text, value))


def numbers(value: Any) -> np.ndarray | None:
    """Return `value` as a float array, or None unless it is a rectangular nesting of numbers."""
    if isinstance(value, Sparse) and value.was_dense and value.shape[0] * value.shape[1] <= MAX_CELLS:
        value = value.dense()
    try:
        if _has_text(value):  # NumPy would pad every string to the longest
            return None
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def close(expected: Any, actual: Any, tolerance: float = TOLERANCE, floor: float | None = None) -> bool:
    """Return whether the values are equal within relative `tolerance` plus absolute `floor`."""
    floor = tolerance if floor is None else floor
    if is_frame(expected):
        return not describe_frame_difference(
            expected, actual, partial(close, tolerance=tolerance, floor=floor)
        )
    if isinstance(expected, datetime.date | datetime.timedelta):  # pandas has subclasses of these
        return isinstance(actual, datetime.date | datetime.timedelta) and expected == actual
    if isinstance(expected, Instance):
        return isinstance(actual, Instance) and close(expected.fields, actual.fields, tolerance, floor)
    if isinstance(expected, dict):
        has_keys = isinstance(actual, dict) and expected.keys() == actual.keys()
        return has_keys and all(close(expected[key], actual[key], tolerance, floor) for key in expected)
    expected_array, actual_array = numbers(expected), numbers(actual)
    if expected_array is not None and actual_array is not None:
        is_same_shape = expected_array.shape == actual_array.shape
        return is_same_shape and np.allclose(actual_array, expected_array, tolerance, floor, equal_nan=True)
    first, second = items(expected), items(actual)
    if first is None or second is None:
        is_numeric = expected_array is not None or actual_array is not None
        return type(expected) is type(actual) and not is_numeric and expected == actual
    return len(first) == len(second) and all(
        close(a, b, tolerance, floor) for a, b in zip(first, second, strict=True)
    )


def describe_difference(expected: Any, actual: Any, tolerance: float, floor: float | None) -> str:
    """Return a sentence on how `actual` differs from `expected`, without guessing the cause."""
    if is_frame(expected):
        return describe_frame_difference(expected, actual, partial(close, tolerance=tolerance, floor=floor))
    expected_array, actual_array = numbers(expected), numbers(actual)
    if expected_array is None:
        first, second = items(expected), items(actual)
        if first is None or second is None:
            return f"It is {show(actual):.80} where {show(expected):.80} is expected."
        if len(first) != len(second):
            return f"It has {len(second)} entries where {len(first)} are expected."
        pairs = enumerate(zip(first, second, strict=True))
        i = next(i for i, pair in pairs if not close(*pair, tolerance, floor))
        return f"The first wrong entry is [{i}]: {show(second[i]):.80} in place of {show(first[i]):.80}."
    if actual_array is None:
        subject = "numbers are" if expected_array.ndim else "a number is"
        return f"It is {show(actual):.80} where {subject} expected."
    return _describe_arrays(expected_array, actual_array, tolerance, floor)


def _describe_arrays(expected: np.ndarray, actual: np.ndarray, tolerance: float, floor: float | None) -> str:
    if expected.ndim == 2 and close(expected.T, actual, tolerance, floor):
        return "It is transposed: rows and columns have changed places."
    if expected.shape != actual.shape:
        subject = "The numbers are right, but it" if close(expected.ravel(), actual.ravel()) else "It"
        return f"{subject} has the shape {actual.shape} where {expected.shape} is expected."
    wrong = ~np.isclose(actual, expected, tolerance, tolerance if floor is None else floor, equal_nan=True)
    if not np.isfinite(actual[wrong]).all():
        return "It holds NaN or infinity where a number is expected."
    if not expected.ndim:
        return f"It is too {'large' if actual > expected else 'small'} by {show(abs(actual - expected))}."
    verb = "are" if wrong.sum() > 1 else "is"
    subject = "All entries are" if wrong.all() else f"{wrong.sum()} of the {wrong.size} entries {verb}"
    index = np.argwhere(wrong)[0].tolist()
    return _describe_pattern(expected, actual) or f"{subject} wrong, first at {index}."


def _describe_pattern(expected: np.ndarray, actual: np.ndarray) -> str:
    if len(np.unique(expected)) < 3 or not np.isfinite(expected).all():  # any pattern would match
        return ""
    index, floor = abs(expected).argmax(), TOLERANCE * abs(expected).max()
    factor, offset = actual.flat[index] / expected.flat[index], actual.flat[index] - expected.flat[index]
    patterns = [
        (-expected, "Every entry has the wrong sign."),
        (expected[::-1], "The entries are right, but in reverse order."),
        (expected * 0, "Every entry is 0."),
        (expected * factor, f"Every entry is {factor:.6g} times what it should be."),
        (expected + offset, f"Every entry is too {'large' if offset > 0 else 'small'} by {abs(offset):.6g}."),
    ]
    if close(expected, actual, floor=floor):
        return ""
    return next((sentence for values, sentence in patterns if close(values, actual, floor=floor)), "")
