"""Inputs for the checks with their reference outputs."""

import functools
from pathlib import Path
from typing import Any

from selfcheck import plain


class Examples(list[Any]):
    """Examples from smallest to largest. Each has a `topic`, call `args` and an `expected` result."""

    def on(self, *topics: str) -> "Examples":
        matches = Examples(example for example in self if example.topic in topics)
        if not matches:
            raise LookupError(f"no example has a topic in {topics}")
        return matches


@functools.cache
def read_examples(directory: Path, number: str | None) -> Examples:
    file = directory / f"{number}.json"
    return Examples(plain.loads(file.read_text(encoding="ascii")) if file.exists() else [])
