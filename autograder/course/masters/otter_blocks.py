"""Splits an Otter master into its blocks, in the current format and in the one before Otter 5."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from autograder.course.masters.master import Cell, Master, create_cell

BOUNDARY = re.compile(r"(?i)\s*#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)")
_FENCE = re.compile(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$")
_OLD_FENCE = re.compile(
    r"(?ms)^[ \t]*(?:```\w*|<!--)\s*BEGIN (QUESTION|ASSIGNMENT)[ \t]*\n(?![ \t]*-->)(.*?)^[ \t]*(?:```|-->)"
)
_OLD_TEST = re.compile(r"\s*(?:#+ *(?:(?i:hidden *test\b|test *(?:#|\n))|TEST\b)|.*# *BEGIN TEST CONFIG)")
_OLD_SOLUTION = re.compile(r"(?im)^\s*(?:\*\*|__|<(?:strong|b)>)solution:?(?:\*\*|__|</(?:strong|b)>)")
_IGNORED_CELL = re.compile(r"(?i)##\s*ignore\s*##|#\s*ignore")


def is_old_master(master: Master) -> bool:
    return any(_OLD_FENCE.search(cell["source"]) for cell in master.cells if cell["cell_type"] == "markdown")


def list_cells(master: Master) -> list[Cell]:
    """Return the cells that are not ignored, with a raw cell for each boundary of a block."""
    cells = [cell for cell in master.cells if not _IGNORED_CELL.match(cell["source"].partition("\n")[0])]
    if is_old_master(master):
        return list(_convert_old_cells(cells, master))
    return [part for cell in cells for part in _split_fences(cell, master)]


def load_yaml(text: str, master: Master, cell_number: int) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        config = " ".join(str(error).split())
    if not isinstance(config, dict):
        master.raise_error(cell_number, f"the configuration is invalid ({config}). Write `key: value` lines.")
    return config


def _split_fences(cell: Cell, master: Master) -> list[Cell]:
    if cell["cell_type"] != "markdown" or "```otter" not in cell["source"]:
        return [cell]
    texts = _FENCE.split(cell["source"])
    if any("```otter" in text for text in texts):
        master.raise_error(cell["number"], "a ```otter fence is not closed. End it with a line of ```.")
    parts = [
        create_cell("raw", text, cell["number"]) if i % 2 else cell | {"source": text.strip("\n")}
        for i, text in enumerate(texts)
    ]
    return [part for part in parts if part["source"].strip()]


def _convert_old_cells(cells: list[Cell], master: Master) -> Iterator[Cell]:
    """Yield `cells` in blocks. A question ends after its last test, or else after its first answer cell."""

    def create_block(block: str, cell: Cell) -> list[Cell]:
        begin, end = (create_cell("raw", f"# {side} {block}", cell["number"]) for side in ("BEGIN", "END"))
        return [begin, cell, end]

    fences = [_OLD_FENCE.search(c["source"]) if c["cell_type"] == "markdown" else None for c in cells]
    tests = {i for i, c in enumerate(cells) if c["cell_type"] == "code" and _OLD_TEST.match(c["source"])}
    start = end = -1
    for index, (cell, fence) in enumerate(zip(cells, fences, strict=True)):
        is_written = cell["cell_type"] == "markdown" and _OLD_SOLUTION.search(cell["source"])
        if fence:
            is_question = fence[1] == "QUESTION"
            title = "# BEGIN QUESTION" if is_question else "# ASSIGNMENT CONFIG"
            yield create_cell("raw", f"{title}\n{fence[2]}", cell["number"])
            text = re.sub(r"<!--\s*-->", "", cell["source"].replace(fence[0], "")).strip()
            yield from [cell | {"source": text}] if text else []
            if is_question:
                stop = next((i for i in range(index + 1, len(cells)) if fences[i]), len(cells))
                start, end = index, max(tests & set(range(index, stop)), default=min(index + 1, stop - 1))
        elif index in tests and start < index <= end:
            yield from create_block("TESTS", cell)
        elif start < index <= end and (is_written or cell["cell_type"] == "code"):
            yield from create_block("SOLUTION", cell)
        elif index in tests and "hidden" in cell["source"].partition("\n")[0].lower():
            master.add_remark(cell["number"], "this hidden test follows no question, so it is left out.")
        else:
            yield cell | {"is_solution": bool(is_written)}
        if index == end:
            yield create_cell("raw", "# END QUESTION", cell["number"])
