"""What is read from an instructor's notebook, in either format."""

import functools
import json
import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

from autograder.errors import UsageError
from selfcheck.lab.questions import Case, Lab, join_lab_cells
from selfcheck.loading.notebooks import convert_notebook
from selfcheck.rubric import hash_content

VALUES_FILE = Path("grading", "solution_values.json")
type Cell = dict[
    str, Any
]  # as in nbformat 4, with a string as `source` and the cell's `number` in the master


@dataclass
class Item:
    """A question. It is marked by hand if it has no `cases`."""

    name: str
    cell_number: int
    points: Fraction = Fraction(0)
    cases: list[Case] = field(default_factory=list)
    case_points: list[Fraction] = field(default_factory=list)
    is_all_or_nothing: bool = False
    answer_name: str = ""  # a function or variable that its solution defines
    prompt: str = ""
    placeholder: str = ""  # the answer cell as it is handed out, if an unchanged one earns 0


@dataclass
class Master:
    path: Path
    metadata: dict[str, Any]
    cells: list[Cell]
    items: list[Item] = field(default_factory=list)
    solution_cells: list[Cell] = field(default_factory=list)
    student_cells: list[Cell] = field(default_factory=list)
    lab: Lab = field(default_factory=Lab)
    settings: dict[str, Any] = field(default_factory=dict)  # of the rubric
    requirements: list[str] = field(default_factory=list)
    source_files: list[Path] = field(default_factory=list)  # the other files that it is read from
    remarks: list[str] = field(default_factory=list)  # on what is not imported as it is written
    has_solutions: bool = True
    # The test cells whose expected values come from running the solution, by `hash_cell`.
    unevaluated: dict[str, Cell] = field(default_factory=dict)

    @functools.cached_property
    def solution_source(self) -> str:
        return join_lab_cells(self.solution_cells, [cell["number"] for cell in self.solution_cells])

    @functools.cached_property
    def student_source(self) -> str:
        return join_lab_cells(self.student_cells)

    @functools.cached_property
    def _values(self) -> dict[str, str]:
        file = self.path.parent / VALUES_FILE
        return dict(json.loads(file.read_bytes()).get(self.path.name, {})) if file.exists() else {}

    def request_value(self, cell: Cell) -> str | None:
        """Return the text that running the solution gave for the test `cell`, or None until it is run."""
        key = hash_content(f"{cell['number']} {cell['source']}".encode())
        self.unevaluated[key] = cell
        return self._values.get(key)

    def add_remark(self, cell_number: int, text: str) -> None:
        self.remarks.append(f"{self.path.name}, cell {cell_number}: {text}")

    def raise_error(self, cell_number: int, text: str) -> NoReturn:
        raise UsageError(f"{self.path.name}, cell {cell_number}: {text}")

    def replace_regions(self, cell: Cell, begin: str, end: str, stub: str = "") -> str:
        """Return the source of `cell` with `stub` for each range from a match of `begin` to one of `end`."""
        lines, is_inside = [], False
        for line in cell["source"].split("\n"):
            if is_inside and re.search(end, line):
                is_inside = False
            elif re.search(begin, line) and not is_inside:
                is_inside, indent = True, line[: len(line) - len(line.lstrip())]
                lines += [indent + text for text in stub.splitlines()] if "NO PROMPT" not in line else []
            elif re.search(f"{begin}|{end}", line):
                self.raise_error(
                    cell["number"], f"`{line.strip()}` is unpaired. Write one END after each BEGIN."
                )
            elif not is_inside:
                lines.append(line)
        if is_inside:
            self.raise_error(
                cell["number"], "a BEGIN marker is not closed. Write its END marker in this cell."
            )
        return "\n".join(lines)


def read_notebook(path: Path) -> Master:
    try:
        content = path.read_bytes()
        convert_notebook(content)  # raises with the cause
        notebook = json.loads(content)
        cells = [
            cell
            | create_cell(cell["cell_type"], re.sub(r"\r\n?", "\n", "".join(cell["source"])), number)
            | {"metadata": cell.get("metadata", {})}
            for number, cell in enumerate(notebook["cells"], 1)
        ]
        if unknown := {cell["cell_type"] for cell in cells} - {"code", "markdown", "raw"}:
            raise ValueError(f"{min(unknown)!r} is no type of cell")
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise UsageError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    return Master(path, notebook.get("metadata", {}), cells)


def create_cell(cell_type: str, source: str, number: int = 0) -> Cell:
    return {"cell_type": cell_type, "source": source, "number": number, "metadata": {}}


def parse_points(value: Any, master: Master, cell_number: int) -> Fraction:
    if isinstance(value, bool) or not re.fullmatch(r"\d+\.?\d*|\.\d+", str(value)):
        master.raise_error(cell_number, f"the points are {value!r}. Write a number that is at least 0.")
    return Fraction(str(value))


def find_answer_name(solution: str, stub: str) -> str:
    """Return the last top-level name in the code `stub`, or else in its `solution`, or ""."""
    pattern = r"(?m)^(?:(?:def|class) +([A-Za-z_]\w*)|([A-Za-z_]\w*) *=(?!=)%s)"
    matches = re.findall(pattern % r" *\.\.\.", stub) or re.findall(pattern % "", solution)
    return "".join(matches[-1]) if matches else ""


def summarize_prompt(text: str) -> str:
    """Return the start of the Markdown `text` as one line."""
    words = re.sub(r"<!--.*?-->|<[^<>]*>|[#*`]|-{3,}", " ", text, flags=re.DOTALL).split()
    line = " ".join(words)
    return line if len(line) <= 50 else line[:47].rpartition(" ")[0] + " ..."
