"""Reads a source notebook of nbgrader."""

import re
import tomllib
from pathlib import Path
from typing import Any

from autograder.course.masters.master import (
    Cell,
    Item,
    Master,
    find_answer_name,
    parse_points,
    read_notebook,
    summarize_prompt,
)
from selfcheck.lab.questions import Case, Example
from selfcheck.loading.magics import CellConverter

CONFIG_FILE, AUTOTESTS_FILE = Path("grading", "nbgrader.toml"), Path("grading", "autotests.yml")
# The settings of nbgrader_config.py that are carried over, in nbgrader's spelling.
DEFAULT_CONFIG: dict[str, Any] = {
    "begin_solution_delimeter": "BEGIN SOLUTION",
    "end_solution_delimeter": "END SOLUTION",
    "begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "end_test_delimeter": "END HIDDEN TESTS",
    "begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "end_mark_scheme_delimeter": "END MARK SCHEME",
    "autotest_delimiter": "AUTOTEST",
    "hashed_delimiter": "HASHED",
    "code_stub": "# YOUR CODE HERE\nraise NotImplementedError()",
    "text_stub": "YOUR ANSWER HERE",
    "header": "",
    "footer": "",
}


def is_nbgrader_source(master: Master) -> bool:
    return any(_get_flags(cell).get(flag) for cell in master.cells for flag in ("grade", "solution", "task"))


def read_config(root: Path) -> dict[str, Any]:
    file = root / CONFIG_FILE
    return DEFAULT_CONFIG | (tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {})


def parse_nbgrader(master: Master) -> None:
    root, answer_name, prompt, grade_ids = master.path.parent, "", "", set[str]()
    config = read_config(root)
    header, footer = ([root / config[name]] if config[name] else [] for name in ("header", "footer"))
    master.source_files += filter(Path.exists, [root / CONFIG_FILE, root / AUTOTESTS_FILE, *header, *footer])
    master.has_solutions = not any(_is_released_stub(cell, config) for cell in master.cells)
    before, after = (
        [cell for path in paths for cell in read_notebook(path).cells] for paths in (header, footer)
    )
    for cell in [*before, *master.cells, *after]:
        flags, number, is_code = _get_flags(cell), cell["number"], cell["cell_type"] == "code"
        is_graded, grade_id = flags.get("grade") or flags.get("task"), str(flags.get("grade_id") or "")
        if grade_id in grade_ids or (is_graded and not re.fullmatch(r"[\w-]+", grade_id)):
            master.raise_error(
                number, f"the grade_id {grade_id!r} is used twice or invalid. Give it a new one."
            )
        grade_ids.update(filter(None, [grade_id]))
        if is_code and re.search(rf"(?m)^\s*#.*{re.escape(config['autotest_delimiter'])}", cell["source"]):
            cell = cell | {"source": master.request_value(cell) or cell["source"]}
        released = _release_cell(cell, master, config)
        master.solution_cells.append(cell)
        master.student_cells.append(released)
        if is_code and flags.get("solution"):
            answer_name = find_answer_name(cell["source"], released["source"]) or answer_name
        elif not is_code and not flags.get("solution"):
            prompt = summarize_prompt(released["source"])
        if not is_graded:
            if is_code and grade_id and flags.get("locked") and not flags.get("solution"):
                master.lab.locked_cells[grade_id] = CellConverter().convert_cell(released["source"])
            continue
        item = Item(grade_id, number, parse_points(flags.get("points", 0), master, number), prompt=prompt)
        if flags.get("solution"):
            item.placeholder = released["source"]
        elif is_code and not flags.get("task"):
            item.cases, item.case_points = [_create_case(cell, released, float(item.points))], [item.points]
            item.answer_name = answer_name
        master.items.append(item)


def _create_case(cell: Cell, released: Cell, points: float) -> Case:
    source, public_source = (CellConverter().convert_cell(version["source"]) for version in (cell, released))
    case = Case("the_test_cell", "cell", [Example(source)], source != public_source, max_score=points)
    has_public_code = re.sub(r"(?s)(\"{3}|'{3}).*?\1|#[^\n]*", "", public_source).strip()
    case.public_source = public_source if case.is_hidden and has_public_code else ""
    return case


def _is_released_stub(cell: Cell, config: dict[str, Any]) -> bool:
    """Return whether nbgrader has already replaced the solution in `cell`."""
    has_stub = "".join(config["code_stub"].split()) in "".join(cell["source"].split())
    is_marked = config["begin_solution_delimeter"] in cell["source"]
    return bool(_get_flags(cell).get("checksum") and has_stub and not is_marked)


def _release_cell(cell: Cell, master: Master, config: dict[str, Any]) -> Cell:
    """Return `cell` as students receive it."""
    flags, released = _get_flags(cell), dict(cell)
    stub = config["code_stub" if cell["cell_type"] == "code" else "text_stub"]
    for region in ("solution", "test", "mark_scheme"):
        begin, end = (re.escape(config[f"{side}_{region}_delimeter"]) for side in ("begin", "end"))
        released["source"] = master.replace_regions(released, begin, end, stub * (region == "solution"))
    has_region = config["begin_solution_delimeter"] in cell["source"]
    if flags.get("solution") and not has_region and not _is_released_stub(cell, config):
        released["source"] = stub
    elif released["source"] != cell["source"] and not any(map(flags.get, ("solution", "grade", "task"))):
        master.add_remark(cell["number"], "this cell is not graded, but its marked region is removed.")
    if any(flags.get(flag) for flag in ("grade", "solution", "task", "locked")):
        protection = {"deletable": False} | ({} if flags.get("solution") else {"editable": False})
        nbgrader = {key: value for key, value in flags.items() if key != "checksum"}
        released["metadata"] = (
            cell["metadata"] | protection | {"nbgrader": nbgrader | {"cell_type": cell["cell_type"]}}
        )
    return released


def _get_flags(cell: Cell) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))
