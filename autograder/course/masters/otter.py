"""Reads a master notebook of Otter-Grader, or a notebook that comes with Otter's test files."""

import ast
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.course.masters import otter_tests
from autograder.course.masters.master import Cell, Master, create_cell, find_answer_name, summarize_prompt
from autograder.course.masters.otter_blocks import BOUNDARY, is_old_master, list_cells, load_yaml
from autograder.course.masters.otter_config import apply_config, read_config

ANSWER_PROMPT = "_Write your answer in this cell._"
_QUESTION_KEYS = {"name", "points", "manual", "all_or_nothing", "check_cell", "export"}
_SOLUTION_MARKER = re.compile(r"# ?(?:BEGIN )?SOLUTION\b")
_REMOVED_LINE = re.compile(r"# (?:SOLUTION NO PROMPT|BEGIN PROMPT|END PROMPT|SEED)\s*$")


def list_test_files(master: Master) -> list[Path]:
    files = sorted(master.path.parent.glob("tests/*.py"))
    return [file for file in files if re.search(rb"(?m)^(?:OK_FORMAT|test) *=", file.read_bytes())]


def has_otter_tests(master: Master) -> bool:
    return bool(master.metadata.get("otter", {}).get("tests") or list_test_files(master))


def is_otter_master(master: Master) -> bool:
    """Return whether `master` has blocks. Those of a notebook that old Otter generated have no tests."""
    raw_cells = (cell for cell in list_cells(master) if cell["cell_type"] == "raw")
    blocks = {(match[2] or "").lower() for cell in raw_cells if (match := BOUNDARY.match(cell["source"]))}
    return "tests" in blocks or bool(blocks and not has_otter_tests(master))


def parse_released_notebook(master: Master) -> None:
    """Read a notebook that Otter has generated. Test files override the tests in its metadata."""
    master.source_files = list_test_files(master)
    tests = dict(master.metadata.get("otter", {}).get("tests") or {})
    tests |= {file.stem: file.read_text(encoding="utf-8-sig") for file in master.source_files}
    parser = _Parser(master, {"strip_solutions_from_all_cells": True})
    for cell in master.cells:
        parser.add_cell(
            cell, "solution" if "otter_assign_solution_cell" in cell["metadata"].get("tags", []) else ""
        )
        if "<!-- BEGIN QUESTION -->" in cell["source"]:
            text = "this manual question has no name or points. To mark it, add [manual.NAME] to the rubric."
            master.add_remark(cell["number"], text)
    master.has_solutions = any(_SOLUTION_MARKER.search(cell["source"]) for cell in master.cells)
    for name, test in tests.items():
        config, specs = otter_tests.read_test_file(test, f"The test {name}")
        checks = (
            cell for cell in master.cells if re.search(rf"check\(.{re.escape(name)}.\)", cell["source"])
        )
        number = next(checks, master.cells[-1])["number"]
        master.items.append(item := otter_tests.create_item(config | {"name": name}, specs, master, number))
        item.answer_name = find_answer_name("", master.cells[number - 2]["source"])
    master.items.sort(key=lambda item: item.cell_number)


def parse_otter_master(master: Master) -> None:
    cells = list_cells(master)
    config, config_number = read_config(master, cells)
    config.setdefault("strip_solutions_from_all_cells", is_old_master(master))
    parser = _Parser(master, config)
    if config.get("init_cell", True):
        parser.add_code(f"import otter\n\ngrader = otter.Notebook({master.path.name!r})")
    for cell in cells:
        parser.parse_cell(cell)
    for block, number in parser.open_blocks[-1:]:
        master.raise_error(number, f"this block is not closed. Add a raw cell with `# END {block.upper()}`.")
    if config.get("check_all_cell"):
        parser.add_code("grader.check_all()")
    if export := config.get("export_cell", True):
        instructions = export.get("instructions", "") if isinstance(export, dict) else ""
        text = (
            f"## Hand in\n\nSave the notebook. The next cell then writes `submission.zip`.\n\n{instructions}"
        )
        parser.add_cell(create_cell("markdown", text.strip()), "")
        parser.add_code("grader.export()")
    apply_config(master, config, config_number)


class _Parser:
    """Adds the cells and questions of a master to it, in order."""

    def __init__(self, master: Master, config: dict[str, Any]) -> None:
        self._master, self._config = master, config
        self.open_blocks: list[tuple[str, int]] = []  # with the number of the cell that opens each
        self._question: dict[str, Any] = {}
        self._specs: list[otter_tests.CaseSpec] = []
        self._prompt = self._answer_name = ""
        self._has_prompt = self._has_solution = self._has_removal = False

    def parse_cell(self, cell: Cell) -> None:
        master, number = self._master, cell["number"]
        block = self.open_blocks[-1][0] if self.open_blocks else ""
        boundary = BOUNDARY.match(cell["source"])
        if not (boundary and cell["cell_type"] == "raw"):
            if (
                boundary
                and (boundary[2] or "").lower() in ("question", "tests")
                and cell["cell_type"] != "raw"
            ):
                master.raise_error(
                    number, f"`{boundary[0].strip()}` is in a {cell['cell_type']} cell. Make it raw."
                )
            if block == "tests" and cell["cell_type"] == "code":
                tests = self._config.get("tests")
                is_doctest = tests.get("ok_format", True) if isinstance(tests, dict) else True
                self._specs += (
                    [otter_tests.read_test_cell(cell, master, is_doctest)] if cell["source"].strip() else []
                )
            elif block == "tests":
                master.add_remark(number, "text among the tests is not handed out.")
            else:
                self.add_cell(cell, block)
        elif boundary[1]:
            side, name = boundary[1].lower(), boundary[2].lower()
            if block != (name if side == "end" else "" if name == "question" else "question"):
                expected = f"# END {block.upper()}" if block else "# BEGIN QUESTION"
                master.raise_error(
                    number, f"`{boundary[0].strip()}` is misplaced. Write `{expected}` before it."
                )
            if side == "begin":
                self.open_blocks.append((name, number))
                self._has_prompt |= name == "prompt"
                if name == "question":
                    self._begin_question(cell)
            elif (first_number := self.open_blocks.pop()[1]) and name == "question":
                self._end_question(first_number)

    def add_code(self, source: str) -> None:
        self.add_cell(create_cell("code", source) | {"metadata": {"deletable": False, "editable": False}}, "")

    def add_cell(self, cell: Cell, block: str) -> None:
        master, tags = self._master, cell["metadata"].get("tags", [])
        if "# BEGIN PLUGIN" in cell["source"]:
            master.add_remark(cell["number"], "Otter's plugins do not run here, so this call is left out.")
        for begin, end in [(r"(?i:#\s*BEGIN\s*IGNORE)", "# END IGNORE"), ("# BEGIN PLUGIN", "# END PLUGIN")]:
            cell = cell | {"source": master.replace_regions(cell, begin, end)}
        cell["source"] = re.sub(r"(?m)^.*# IGNORE[ \t]*$\n?", "", cell["source"])
        master.solution_cells.append(cell)
        is_code, source = cell["cell_type"] == "code", cell["source"]
        if is_code and (block == "solution" or self._config.get("strip_solutions_from_all_cells")):
            source = _remove_solutions(cell, master)
        elif is_code and _SOLUTION_MARKER.search(source):
            master.add_remark(
                cell["number"], "this solution is outside a solution block, but is removed too."
            )
            source = _remove_solutions(cell, master)
        elif (cell.get("is_solution") or block == "solution") and "otter_include" not in tags:
            self._has_removal, source = True, ANSWER_PROMPT
            if self._has_prompt and block:
                return
            self._has_prompt = True
        elif block == "question" and not is_code:
            self._prompt = self._prompt or summarize_prompt(source)
        if block in ("solution", "prompt"):
            self._has_solution, self._has_removal = True, self._has_removal or source != cell["source"]
            self._answer_name = is_code and find_answer_name(cell["source"], source) or self._answer_name
            tags = [tag for tag in tags if tag not in ("otter_include", "otter_assign_solution_cell")]
            cell = cell | {"metadata": cell["metadata"] | {"tags": sorted({*tags, "otter_answer_cell"})}}
        master.student_cells.append(cell | {"source": source})

    def _begin_question(self, cell: Cell) -> None:
        master, number = self._master, cell["number"]
        question = self._question = load_yaml(cell["source"], master, number)
        self._specs, self._prompt, self._answer_name = [], "", ""
        self._has_prompt = self._has_solution = self._has_removal = False
        if str(question.get("name") or "") in ("", *(item.name for item in master.items)):
            master.raise_error(
                number, "the question's name is missing or used twice. Write `name: q1` or another."
            )
        for key in sorted(question.keys() - _QUESTION_KEYS, key=str):
            master.add_remark(number, f"`{key}` is no setting of a question, and has no effect.")
        if question.get("manual") or question.get("export"):
            self.add_cell(create_cell("markdown", "<!-- BEGIN QUESTION -->"), "")

    def _end_question(self, number: int) -> None:
        master, question = self._master, self._question
        master.items.append(item := otter_tests.create_item(question, self._specs, master, number))
        item.prompt, item.answer_name = self._prompt, self._answer_name
        if bool(item.cases) == bool(question.get("manual")):
            result = (
                "is manual but has tests, which give its points"
                if item.cases
                else "has no tests, so it is marked by hand"
            )
            master.add_remark(number, f"{item.name} {result}.")
        if self._has_solution and not (self._has_removal or self._has_prompt):
            master.add_remark(
                number, f"the solution of {item.name} has no marker, so students receive all of it."
            )
        has_public = not all(case.is_hidden for case in item.cases)
        if has_public and question.get("check_cell", True):
            self.add_code(f'grader.check("{item.name}")')
        elif item.cases:
            self.add_cell(create_cell("markdown", "") | {"metadata": {"otter": {"tests": [item.name]}}}, "")
        if question.get("manual") or question.get("export"):
            self.add_cell(create_cell("markdown", "<!-- END QUESTION -->"), "")


def _remove_solutions(cell: Cell, master: Master) -> str:
    kept = "\n".join(line for line in cell["source"].split("\n") if not _REMOVED_LINE.search(line))
    source = master.replace_regions(cell | {"source": kept}, "# ?BEGIN SOLUTION", "# ?END SOLUTION", "...")
    return re.sub(
        r"(?m)^([ \t]*)(.*)# ?SOLUTION\b.*", lambda match: f"{match[1]}{_find_target(match[2])}...", source
    )


def _find_target(code: str) -> str:
    """Return `code` up to and including the equals sign if it starts an assignment, or else ""."""
    for match in re.finditer(r"(?<![=!<>])=(?!=)", code):
        with suppress(SyntaxError, ValueError):
            if isinstance(ast.parse(f"{code[: match.end()]}0").body[0], ast.Assign | ast.AnnAssign):
                return f"{code[: match.end()]} "
    return ""
