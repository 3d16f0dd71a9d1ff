"""Identifies a known mistake by its outputs on the examples, which `grade reference` stores."""

import functools
import json
import math
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from selfcheck import plain
from selfcheck.compare import items, numbers
from selfcheck.examples import Examples, read_examples
from selfcheck.failure import GENERAL_HINTS, CheckFailed
from selfcheck.frames import is_frame
from selfcheck.student import Student

MISTAKES_FILE = "data/reference/mistakes.json"
MAX_NUMBERS = 12
Summary = list[Any]  # [checksum of the value's structure, list of numbers], or [reason for no value]


@functools.cache
def read_mistakes_file(root: Path) -> dict[str, dict[str, Any]]:
    """Return the stored mistakes of the course or handout at `root`, by exercise number."""
    return dict(json.loads(file.read_bytes())) if (file := root / MISTAKES_FILE).exists() else {}


def load_mistakes(root: Path, number: str) -> dict[str, Any]:
    return read_mistakes_file(root).get(number, {"mistakes": []})


@functools.cache
def _read_hints_file(file: Path) -> dict[str, dict[str, str]]:
    return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}


def load_hints(root: Path, number: str) -> dict[str, str]:
    return _read_hints_file(root / "tests" / "hints.toml").get(number, {})


def hint(root: Path, number: str, key: str) -> str:
    entries = load_mistakes(root, number)["mistakes"]
    stored_hints = {entry["key"]: entry["hint"] for entry in entries if "hint" in entry}
    return str((GENERAL_HINTS | stored_hints | load_hints(root, number))[key])


def examples_of(root: Path, number: str, calls: Sequence[str]) -> Examples:
    """Return the stored examples of exercise `number`, or else examples built from `calls`."""
    fallback = Examples(plain.Instance("Example", topic="", args=plain.loads(call)) for call in calls)
    return read_examples((root / MISTAKES_FILE).parent, number) or fallback


def list_probes(checks: ModuleType, root: Path, number: str, calls: Sequence[str]) -> Examples:
    """Return the inputs that tell mistakes apart: `checks.PROBES`, or else those of `examples_of`."""
    probes = Examples(plain.Instance("Example", args=args) for args in getattr(checks, "PROBES", []))
    return probes or examples_of(root, number, calls)


def observe_example(student: Student, checks: ModuleType, example: Any) -> Summary:
    """Return the summary of what `checks.observe` returns for `student` on `example`."""
    try:
        return summarize_value(getattr(checks, "observe", _observe_call)(student, example))
    except CheckFailed as failed:
        return ["unreadable" if failed.failure.expected else failed.failure.error_type or failed.failure.kind]


def _observe_call(student: Student, example: Any) -> Any:
    call = student(*example.args, keep=True)
    return call.value, call.arguments


def detect_mistake(student: Student, checks: ModuleType, root: Path, number: str) -> dict[str, Any]:
    """Return the stored entry of the only known mistake that matches `student` on every probe, or {}."""
    stored = load_mistakes(root, number)
    matches = [mistake for mistake in stored["mistakes"] if mistake["seen"]]
    for index, probe in enumerate(list_probes(checks, root, number, stored["calls"]) if matches else []):
        actual, expected = observe_example(student, checks, probe), stored["right"][index]
        matches = [m for m in matches if is_same_summary(m["seen"].get(str(index), expected), actual)]
        if not matches:
            break
    is_unambiguous = len({mistake["key"] for mistake in matches}) == 1
    return dict(max(matches, key=lambda mistake: mistake.get("share", 0))) if is_unambiguous else {}


def summarize_value(value: Any) -> Summary:
    parts = list(_flatten_value(value))
    structure = zlib.crc32(ascii([part if isinstance(part, str) else part.shape for part in parts]).encode())
    values = np.concatenate([[], *(part.ravel() for part in parts if not isinstance(part, str))])
    values = np.nan_to_num(values, nan=-7e7, posinf=8e8, neginf=-9e9).clip(-1e200, 1e200)
    if len(values) > MAX_NUMBERS:  # reduce to weighted sums; arcsinh keeps small entries significant
        scaled = np.arcsinh(values / (np.median(abs(values[values != 0])) if values.any() else 1))
        weights = np.sin(np.outer(np.sqrt([2, 3, 5, 7]), np.arange(1, len(values) + 1) ** 1.5))
        values = np.array([abs(values).mean(), *(weights @ scaled / math.sqrt(len(values)) + 10)])
    return [structure, [float(f"{number:.8g}") for number in values]]


def _flatten_value(value: Any) -> Iterator[str | np.ndarray]:
    """Yield the strings and arrays in `value`, independent of its container types."""
    if is_frame(value):
        value = [[axis.tolist() for axis in value.axes], items(value)]
    if isinstance(value, plain.Instance | plain.Sparse):
        value = value.fields if isinstance(value, plain.Instance) else ["sparse", value.block]
    if isinstance(value, dict | set | frozenset):
        keys = sorted(value, key=lambda key: (len(repr(key)), repr(key)))
        value = [(key, value[key]) for key in keys] if isinstance(value, dict) else keys
    if (array := numbers(value)) is not None:
        yield array
    elif (parts := items(value)) is not None:
        yield f"{len(parts)} items"
        for part in parts:
            yield from _flatten_value(part)
    else:
        yield str(value)


def is_same_summary(first: Summary, second: Summary) -> bool:
    if first[0] != second[0] or len(first) == 1:
        return first == second
    floor = 1e-7 * max(map(abs, first[1]), default=0) + 1e-14
    return all(
        math.isclose(a, b, rel_tol=2e-5, abs_tol=floor) for a, b in zip(first[1], second[1], strict=True)
    )
