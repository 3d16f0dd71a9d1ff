"""Converts a notebook to a module: its code cells in execution order, each below a marker comment."""

import hashlib
import json
import linecache
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from selfcheck.loading.magics import CellConverter, is_valid_python

HEADER = "# The code cells of a notebook.\n"
_MARKER = re.compile(r"^# ---- (.*cell \d+) ----$", re.MULTILINE)
_CAUSE_BY_PATTERN = {
    rb"(?m)^<{7} ": "it has an unresolved merge conflict",
    rb"\A\s*\Z": "it is empty",
    rb"\Aversion https://git-lfs": "it is a Git LFS pointer, and not the file itself",
    rb"(?i)\A\s*<(?:!doctype|html)": "it is a web page, and not the notebook's file",
    rb'"worksheets"': "it is in the notebook format of IPython 2",
    rb'\A\W*"(?:cells|metadata|nbformat)"': "its JSON is cut off or damaged",
}


def is_notebook_json(content: bytes) -> bool:
    """Return whether `content` starts like notebook JSON."""
    return bool(re.match(rb'\W{0,3}\{\s*"(?:cells|metadata|nbformat\w*)"\s*:', content))


def convert_notebook(content: bytes) -> str:
    """Convert notebook JSON to module source. Raise ValueError with the cause if `content` is invalid.

    Cells are numbered from the top, text cells included.
    """
    try:
        cells = [
            (number, "".join(cell["source"]), int(cell.get("execution_count") or 0))
            for number, cell in enumerate(json.loads(content)["cells"], 1)
            if cell.get("cell_type", "code") == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        causes = (cause for pattern, cause in _CAUSE_BY_PATTERN.items() if re.search(pattern, content))
        raise ValueError(next(causes, "it is not a notebook in Jupyter's format")) from None
    return join_cells(cells)


def join_cells(cells: Iterable[tuple[int, str, int]]) -> str:
    """Return the module source for `cells`, each a (number, source, execution count or 0) tuple.

    Cells that were not run or do not compile come first, so that they override no other definitions.
    """
    converter, converted = CellConverter(), []
    for number, source, execution_count in cells:
        code = converter.convert_cell(re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode())
        converted.append((execution_count if is_valid_python(code) else 0, number, code))
    return HEADER + "".join(f"# ---- cell {number} ----\n{code}\n" for _, number, code in sorted(converted))


def split_cells(source: str) -> Iterator[tuple[int, str]]:
    """Yield the first line number and the code of each cell. A script is one cell."""
    starts = [match.start() for match in _MARKER.finditer(source)] if source.startswith(HEADER) else []
    line_number = 1
    for start, end in zip([0, *starts], [*starts, len(source)], strict=True):
        yield line_number, source[start:end]
        line_number += source.count("\n", start, end)


def find_cell(file: Path, line_number: int) -> tuple[str, int]:
    """Return the name of the cell that contains `line_number` and the line number within it, or ("", 0)."""
    lines = linecache.getlines(str(file))
    for index in range(min(line_number, len(lines)) - 1, 0, -1) if lines[:1] == [HEADER] else []:
        if marker := _MARKER.match(lines[index]):
            return marker[1], line_number - 1 - index
    return "", 0


def format_location(file: Path, line_number: int) -> str:
    cell, line_in_cell = find_cell(file, line_number)
    return f"{cell}, line {line_in_cell}" if cell else f"{file.name}, line {line_number}"


@dataclass(frozen=True)
class Part:
    """A file that implements a subset of a module's graded functions."""

    name: str
    source: str
    functions: Collection[str]  # the graded functions that it implements


def combine_parts(module: str, parts: Sequence[Part]) -> dict[str, str]:
    """Return the files of `module`, by name, with each function from the first of `parts` that has it.

    Each part has a separate namespace. The first notebook becomes `module`, and imports from the other parts.
    """
    main = next((part for part in parts if part.source.startswith(HEADER)), parts[0])
    files, imports, star_imports, seen = {}, "", "", set[str]()
    for part in parts:
        functions = sorted(set(part.functions) - seen)
        seen.update(functions)
        if part is not main and functions:
            name = f"{module}__{hashlib.sha256(part.source.encode()).hexdigest()[:8]}"
            files[f"{name}.py"] = _add_filename_to_markers(part)
            imports += f"from {name} import {', '.join(functions)}\n"
            star_imports += "" if part.source.startswith(HEADER) else f"from {name} import *\n"
    source = _add_filename_to_markers(main) if files else main.source
    if files and source.startswith(HEADER):  # the notebook may use the script's helpers, as after %run
        source = f"{HEADER}{star_imports}{source.removeprefix(HEADER)}# ---- added cell 0 ----"
    return {f"{module}.py": f"{source}\n{imports}" if files else source, **files}


def _add_filename_to_markers(part: Part) -> str:
    name = re.sub(r"[^\w. -]", "_", part.name)
    return re.sub(r"(?m)^# ---- (?=cell \d+ ----$)", f"# ---- {name}, ", part.source)
