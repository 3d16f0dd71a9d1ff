"""A lab's questions and test cases, and the conversion of a notebook to the module that is graded."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from selfcheck.loading.magics import CellConverter
from selfcheck.loading.notebooks import HEADER, convert_notebook

QUESTIONS_FILE = "tests/questions.json"


@dataclass
class Example:
    """Test code. For a doctest, `expected` is its output and `exception` the last line of its traceback."""

    source: str
    expected: str = ""
    exception: str = ""
    flags: int = 0


@dataclass
class Case:
    name: str
    kind: Literal["doctest", "function", "cell"]  # the first two are Otter's, and the last is nbgrader's
    examples: list[Example]
    is_hidden: bool = False
    failure_message: str = ""
    success_message: str = ""
    public_source: str = ""  # of a hidden cell: the part that students receive
    max_score: float = 0  # of a cell, which may display its own score
    cell_number: int = field(default=0, repr=False)  # in the master; moving a cell changes no digest


@dataclass
class Question:
    name: str  # the argument of `grader.check`, or the `grade_id`
    cases: list[Case]


@dataclass
class Lab:
    questions: dict[str, Question] = field(default_factory=dict)  # by exercise id
    locked_cells: dict[str, str] = field(default_factory=dict)  # the code that is restored, by `grade_id`
    seed_code: str = ""  # runs before each cell


def parse_labs(text: str) -> dict[str, Lab]:
    """Return the labs in `text`, the content of QUESTIONS_FILE, by module."""
    classes: list[Any] = [Example, Case, Question, Lab]

    def build_object(fields: dict[str, Any]) -> Any:
        matches = (cls for cls in classes if cls.__dataclass_fields__.keys() == fields.keys())
        return next(matches, dict)(**fields)

    return dict(json.loads(text, object_hook=build_object))


def convert_lab(content: bytes) -> str:
    """Convert notebook JSON to module source, in document order. Raise ValueError if `content` is invalid."""
    try:
        return join_lab_cells(json.loads(content)["cells"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        convert_notebook(content)  # raises with the cause, unless only the metadata is invalid
        raise ValueError("the metadata of a cell is damaged") from None


def join_lab_cells(cells: list[Any], cell_numbers: Sequence[int] = ()) -> str:
    """Return the code of `cells`, each below a marker with its number and any `grade_id`.

    `cell_numbers` replaces the cells' positions in the markers.
    """
    metadata = [cell.get("metadata") or {} for cell in cells]
    grade_ids = [
        re.sub(r"[^\w-]", "_", entry.get("nbgrader", {}).get("grade_id") or "") for entry in metadata
    ]
    last_numbers = {grade_id: number for number, grade_id in enumerate(grade_ids, 1)}
    converter, parts = CellConverter(), [HEADER]
    for number, (cell, entry, grade_id) in enumerate(zip(cells, metadata, grade_ids, strict=True), 1):
        if "otter_ignore" in entry.get("tags", []) or entry.get("otter", {}).get("ignore"):
            continue
        label = f"{grade_id}, " if grade_id and last_numbers[grade_id] == number else ""
        location = f"cell {cell_numbers[number - 1] if cell_numbers else number}"
        is_code = "code" in (cell.get("cell_type"), label and entry["nbgrader"].get("cell_type"))
        if is_code or label:
            source = re.sub(r"\r\n?", "\n", "".join(cell["source"])).encode(errors="replace").decode()
            parts.append(f"# ---- {label}{location} ----\n{converter.convert_cell(source * is_code)}\n")
        for name in entry.get("otter", {}).get("tests", []):
            parts.append(f"# ---- after {location} ----\n__check__({str(name)!r})\n")
    return "".join(parts)
