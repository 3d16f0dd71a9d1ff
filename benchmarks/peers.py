"""Builds notebooks in the formats of Otter-Grader and nbgrader, and runs those tools on them."""

import json
import sqlite3
import sys
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.measure import measure_command

type Cell = dict[str, Any]
type Scores = dict[str, float]  # by question
NBGRADER = [sys.executable, "-m", "nbgrader"]


def create_cell(cell_type: str, source: str, output: str | None = None, **metadata: Any) -> Cell:
    """Return a cell. With `output`, it is a code cell that was run, and displayed that unless it is empty."""
    cell = {"cell_type": cell_type, "source": source, "metadata": metadata}
    result = {
        "output_type": "execute_result",
        "data": {"text/plain": output},
        "metadata": {},
        "execution_count": 1,
    }
    execution = {"outputs": [result] if output else [], "execution_count": None if output is None else 1}
    return cell | execution if cell_type == "code" else cell


def create_nbgrader_cell(
    grade_id: str, source: str, *flags: str, points: float = 0, cell_type: str = "code"
) -> Cell:
    metadata = {flag: flag in flags for flag in ("grade", "solution", "locked", "task")}
    graded = {"points": points} if {"grade", "task"} & set(flags) else {}
    return create_cell(
        cell_type, source, nbgrader=metadata | graded | {"grade_id": grade_id, "schema_version": 3}
    )


def create_question(config: str, solution: str | Cell, *tests: tuple[str, str | None]) -> list[Cell]:
    """Return the cells of an Otter question. `config` starts with its name; a test has its output."""
    name = config.partition("\n")[0]

    def enclose(block: str, cells: list[Cell]) -> list[Cell]:
        return (
            [create_cell("raw", f"# BEGIN {block}"), *cells, create_cell("raw", f"# END {block}")]
            if cells
            else []
        )

    answer = create_cell("code", f"# {name}\n{solution}") if isinstance(solution, str) else solution
    return [
        create_cell("raw", f"# BEGIN QUESTION\nname: {config}"),
        create_cell("markdown", f"**Question {name}.** A made-up task."),
        *enclose("SOLUTION", [answer]),
        *enclose("TESTS", [create_cell("code", *test) for test in tests]),
        create_cell("raw", "# END QUESTION"),
    ]


def write_notebook(path: Path, cells: list[Cell]) -> Path:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def write_submission(release: Path, path: Path, answers: Mapping[str, str | None]) -> Path:
    """Copy `release` with `answers`, by `grade_id` or first line without `# `. None deletes a cell."""
    notebook = json.loads(release.read_bytes())
    for cell in list(notebook["cells"]):
        first_line = "".join(cell["source"]).partition("\n")[0].removeprefix("# ")
        if (key := cell["metadata"].get("nbgrader", {}).get("grade_id", first_line)) in answers:
            cell["source"] = answers[key]
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["source"] is not None]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def release_with_otter(master: Path) -> tuple[Path, Path]:
    """Run `otter assign`, and return the students' notebook and the autograder's zip."""
    command = [sys.executable, "-m", "otter", "assign", master.name, "dist", "--no-run-tests", "--no-pdfs"]
    measure_command(*command, cwd=master.parent)
    return master.parent / "dist/student" / master.name, next(master.parent.glob("dist/autograder/*.zip"))


def grade_with_otter(autograder: Path, submission: Path, output_directory: Path) -> Scores:
    """Return the score of each question, and the `total` if Otter states one."""
    output_directory.mkdir(parents=True, exist_ok=True)
    measure_command(
        sys.executable, "-m", "otter", "run", "-a", autograder, "-o", output_directory, submission
    )
    results = json.loads((output_directory / "results.json").read_bytes())
    scores = {test["name"]: test["score"] for test in results["tests"] if "score" in test}
    return scores | ({"total": results["score"]} if "score" in results else {})


def release_with_nbgrader(root: Path, assignment: str) -> Path:
    measure_command(*NBGRADER, "generate_assignment", assignment, cwd=root)
    return root / "release" / assignment


def grade_with_nbgrader(root: Path, assignment: str) -> dict[str, Scores]:
    """Run `nbgrader autograde` on root/submitted, and return each student's automatic scores."""
    measure_command(*NBGRADER, "autograde", assignment, cwd=root)
    query = """SELECT work.student_id, cell.name, grade.auto_score FROM grade
        JOIN base_cell cell ON cell.id = grade.cell_id
        JOIN submitted_notebook notebook ON notebook.id = grade.notebook_id
        JOIN submitted_assignment work ON work.id = notebook.assignment_id
        WHERE grade.auto_score IS NOT NULL"""
    scores: dict[str, Scores] = {}
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        for student, question, score in database.execute(query):
            scores.setdefault(student, {})[question] = score
    return scores
