"""Records the code that the loader skipped, and finds the skipped code that a function depends on."""

import ast
import linecache
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from selfcheck.execution.protocol import Error
from selfcheck.loading.dependencies import ANY_NAME, find_reachable
from selfcheck.loading.notebooks import find_cell, format_location
from selfcheck.loading.outline import is_stub
from selfcheck.loading.statements import Statement

MAX_NOTES = 20


@dataclass(frozen=True)
class _SkippedStatement:
    file: Path
    line: int
    reason: str

    def __str__(self) -> str:
        code = linecache.getline(str(self.file), self.line).strip()[:100]
        return f"{format_location(self.file, self.line)} was skipped: {code}\n  {self.reason}"


class SkippedCode:
    def __init__(self, notes: list[str], functions: Collection[str]) -> None:
        """Append a message to `notes` for each skipped statement. `functions` are the graded names."""
        self._notes, self._functions = notes, functions
        self._causes: dict[str, _SkippedStatement | str] = {}  # by the name that may lack its value
        self._cell_notes: dict[str, str] = {}
        self._nodes: list[ast.stmt] = []
        self._dependencies: dict[str, list[str]] = {}
        self._last_file: Path | None = None  # the graded module, which finishes loading last

    def add_statement(self, file: Path, line: int, error: Error, names: Collection[str]) -> None:
        """Record a failed statement, which would have set or changed `names`."""
        skip = _SkippedStatement(file, line, error.summary)
        self._causes |= dict.fromkeys(names, skip)
        if len(self._notes) < MAX_NOTES:
            self._notes.append(str(skip))

    def add_cell(self, file: Path, line: int, magic: str, names: Collection[str]) -> None:
        """Record a cell that seems to define `names`, but that `magic` does not run in the notebook."""
        location = find_cell(file, line)[0] or format_location(file, line)
        note = f"{location} was not run: what a %%{magic} cell defines does not reach the notebook."
        self._cell_notes |= dict.fromkeys(names, note)

    def add_file(self, file: Path, statements: Sequence[Statement], last_bindings: dict[str, int]) -> None:
        """Record a loaded file. `last_bindings` has the index of the last statement that set each name."""
        self._nodes += [statement.node for statement in statements]
        self._last_file = file
        self._dependencies.clear()
        self._causes |= {name: note for name, note in self._cell_notes.items() if name not in last_bindings}
        self._cell_notes.clear()
        cells = defaultdict(list)
        counts = Counter(statement.defines for statement in statements)
        for statement in statements:
            is_redefined = statement.defines in self._functions and counts[statement.defines] > 1
            if statement.code and is_redefined and not is_stub(ast.unparse(statement.node)):
                cells[statement.defines].append(find_cell(file, statement.line)[0])
        for name in cells.keys() & last_bindings.keys():
            sorted_cells = sorted(set(cells[name]), key=lambda cell: int(cell.rpartition(" ")[2] or 0))
            active_cell = find_cell(file, statements[last_bindings[name]].line)[0]
            if len(sorted_cells) > 1 and active_cell in sorted_cells:
                cell_list = " and ".join(sorted_cells[-9:])
                note = f"{name} is defined in {cell_list}. The one run last counts: {active_cell}."
                self._notes.append(note)
                if active_cell != sorted_cells[-1]:  # Run All would bind a different definition
                    self._causes.setdefault(name, note)

    def find_cause(self, name: str) -> str:
        return str(self._causes.get(name, ""))

    def find_blockers(self, function: str, error: Error | None) -> list[str]:
        """Return the notes on skipped code that `function` uses, or that its `error` names."""
        if not self._causes:
            return []
        if function not in self._dependencies:
            global_names = find_reachable([function], self._nodes)
            attributes = [
                name
                for name in find_reachable([function], self._nodes, across_modules=True)
                if getattr(self._causes.get(name), "file", self._last_file) != self._last_file
            ]
            self._dependencies[function] = global_names + attributes
        names = list(self._dependencies[function])
        if error and error.error_type in ("NameError", "KeyError", "AttributeError", "ImportError"):
            names += re.findall(r"'(\w+)'", error.message)
        if error and (error.kind == "missing" or error.error_type in ("NameError", "NotImplementedError")):
            names.append(ANY_NAME)
        return list(dict.fromkeys(str(self._causes[name]) for name in names if name in self._causes))[:3]
