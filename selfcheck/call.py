"""The result of a call to student code, with the assertions that checks make on it."""

from functools import partial
from typing import Any, NoReturn

import numpy as np

from selfcheck import plain
from selfcheck.compare import TOLERANCE, close, describe_difference, items, numbers
from selfcheck.drawing import Drawing
from selfcheck.execution.protocol import Outcome, Request
from selfcheck.failure import CheckFailed, Failure, prerequisite
from selfcheck.feedback.reproduction import Reproduction
from selfcheck.frames import describe_frame_difference, is_frame
from selfcheck.show import format_block, show
from selfcheck.text import clip

FILE_SIGNATURES = {"pdf": b"%PDF", "png": b"\x89PNG"}


class Call:
    def __init__(self, request: Request, outcome: Outcome, replay: Reproduction, handle: Any = None) -> None:
        self.request, self.outcome, self.reproduction, self.handle = request, outcome, replay, handle
        self.printed, self.type = outcome.printed, outcome.type
        self.value: Any = plain.Opaque("unreadable")
        try:
            self.value = plain.unpack(outcome.value)
            self.arguments = plain.unpack(outcome.arguments) if request.keep_arguments else None
        except Exception:  # student code can send anything
            self.fail(problem="The result cannot be read as plain data, such as numbers, lists and arrays.")

    def fail(self, expected: Any = "", got: Any = "", problem: str = "", *, hint: str = "") -> NoReturn:
        """Fail the check. Strings are shown as they are, and `got` defaults to the returned value."""
        expected, got = (
            value if isinstance(value, str) else format_block(value) for value in (expected, got)
        )
        if expected and not got:
            got = format_block(self.value)
        if self.printed.strip() and not problem and self.printed.strip() not in got:
            problem = "It printed:\n" + clip(self.printed.rstrip(), 600)
        failure = Failure(self.reproduction.format_brief(), clip(expected), clip(got), problem, hint=hint)
        if self.value is None and got == "None" and not self.handle:
            failure = failure.assign_mistake("nothing_returned")
        raise CheckFailed(failure.blaming_changes() if self.outcome.repeated else failure, self.reproduction)

    def expect(
        self,
        expected: Any,
        got: Any,
        subject: str = "",
        *,
        hint: str = "",
        tolerance: float = TOLERANCE,
        floor: float | None = None,
        any_row_order: bool = False,
        any_column_order: bool = False,
    ) -> None:
        """Fail unless `got` has the same numbers as `expected`, in any container.

        If `expected` is a DataFrame or Series, `got` must be one too, with the same labels.
        """
        label = f"{subject}: " if subject else ""
        if is_frame(expected):
            is_close = partial(close, tolerance=tolerance, floor=floor)
            if text := describe_frame_difference(expected, got, is_close, any_row_order, any_column_order):
                self.fail(format_block(expected), format_block(got), hint=hint or label.capitalize() + text)
            return
        if any_row_order or any_column_order:
            raise TypeError(
                "any_row_order and any_column_order require `expected` to be a DataFrame or Series"
            )
        if close(expected, got, tolerance, floor):
            return
        hint = hint or label[:1].upper() + label[1:] + describe_difference(expected, got, tolerance, floor)
        expected_array, actual_array = numbers(expected), numbers(got)
        is_large = expected_array is not None and expected_array.size > 30
        is_same_text = show(expected) == show(got)
        # If the values are too large or too similar to compare visually, show only the first difference.
        if expected_array is not None and actual_array is not None and (is_large or is_same_text):
            if expected_array.shape != actual_array.shape:
                label += "shape "
                self.fail(f"{label}{expected_array.shape}", f"{label}{actual_array.shape}", hint=hint)
            floor = tolerance if floor is None else floor
            matches = np.isclose(actual_array, expected_array, tolerance, floor, equal_nan=True)
            index = np.unravel_index(matches.argmin(), actual_array.shape)
            label = f"{label}at {show(list(index))}: " if index else label
            expected, got = expected_array[index], actual_array[index]
            if show(expected) == show(got):
                self.fail(f"{label}{expected}", f"{label}{got}", hint=hint)
        self.fail(format_block(expected, label), format_block(got, label), hint=hint)

    @prerequisite()
    def array(self, shape: tuple[int | None, ...]) -> np.ndarray:
        """Return the value as a float array, or fail unless it has `shape`. None matches any length."""
        array, shape_text = numbers(self.value), f"shape {shape}".replace("None", "...")
        if array is None and isinstance(self.value, plain.Sparse) and self.value.was_dense:
            self.fail(shape_text, f"shape {self.value.shape}", hint=f"{plain.TooLarge()}.".capitalize())
        if array is None:
            hint = (
                f"The result, of type {self.type}, is not a dense array of numbers in rows of equal length."
            )
            self.fail(f"a {len(shape)}-dimensional array of numbers", hint=hint)
        lengths = zip(shape, array.shape, strict=True)
        if len(shape) != array.ndim or any(expected not in (None, actual) for expected, actual in lengths):
            hint = f"The result has the shape {array.shape}. It should have the {shape_text}."
            self.fail(shape_text, f"shape {array.shape}: {show(array)}", hint=hint)
        return array

    def expect_type(self, *types: type) -> None:
        """Fail unless the function returned exactly one of `types`. `expect` accepts any container."""
        if self.type not in (names := [kind.__name__ for kind in types]):
            hint = f"Your code returns type {self.type}. Return {' or '.join(names)}."
            self.fail(" or ".join(names), hint=hint)

    def expect_unchanged(self, arguments: tuple[Any, ...], *positions: int) -> None:
        """Fail if the call changed `arguments` at `positions` (default: all). Requires `keep=True`."""
        final_arguments = items(self.arguments) or []
        try:
            for position in positions or range(len(arguments)):
                actual = final_arguments[position] if position < len(final_arguments) else None
                label = f"argument {position + 1}, after the call"
                self.expect(arguments[position], actual, label, tolerance=0)
        except CheckFailed as failed:
            raise CheckFailed(failed.failure.blaming_changes(note=""), self.reproduction) from None

    @prerequisite()
    def parts(self, *names: str) -> list[Any]:
        """Return the items of the value, or fail unless it has one for each of `names`."""
        if len(parts := items(self.value) or []) != len(names):
            hint = f"The result should be a tuple of {len(names)} parts: {', '.join(names)}."
            self.fail(f"({', '.join(names)})", hint=hint)
        return parts

    @prerequisite()
    def figure(self, filename: str = "", or_any: bool = False) -> Drawing:
        """Return the drawing saved as `filename`. With `or_any`, fall back to the last one saved.

        Without `filename`, return the last one drawn, saved or not. That requires `draw=True`.
        """
        files, drawings = self.outcome.files, self.outcome.drawings
        if not (filename or self.request.draw):
            raise TypeError("write student(..., draw=True), or pass the filename to figure()")
        if not filename:
            return drawings[-1] if drawings else self.fail("a figure", "none", hint="No figure was drawn.")
        if or_any and files and drawings and filename not in files:
            return drawings[-1]
        if filename not in files:
            saved = f"saved {', '.join(files)}" if files else "no file"
            self.fail(f"a file named {filename}", saved, hint=f"No file named {filename} was saved.")
        extension = filename.rpartition(".")[2]
        signature = FILE_SIGNATURES.get(extension, b"").hex()
        if not drawings or not (or_any or files[filename].startswith(signature)):
            self.fail(
                f"a matplotlib figure, saved as {extension.upper()}",
                "a file with something else in it",
                hint=f"{filename} was written, but not by saving a figure as {extension.upper()}.",
            )
        return ([drawing for drawing in drawings if drawing.filename == filename] or drawings)[-1]
