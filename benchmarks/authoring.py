"""Times the instructor's commands on made-up courses of 20 exercises: as modules, and as an Otter master."""

import os
import tomllib
from pathlib import Path
from unittest.mock import patch

import tomli_w

from autograder.course import RUBRIC
from autograder.files.writing import write_directory
from benchmarks import peers
from benchmarks.measure import GRADE, PYTEST, measure_command, print_row

SOLUTION = '''def shift_{index}(values):
    """1.{index} Return each value plus {index}."""
    # BEGIN SOLUTION
    return [value + {index} for value in values]
    # END SOLUTION
'''
CHECKS = '''from hypothesis import given
from hypothesis import strategies as st

PROBES = [([3, 1, 7],)]


@given(values=st.lists(st.integers(-99, 99), min_size=1))
def test_values(student, values):
    """each value is shifted"""
    assert student(values).value == [value + {index} for value in values]
'''
MISTAKE = """# hint: Your code adds {offset} too much.
# share: 0.5
def slip_{offset}(values):
    return [value + {index} + {offset} for value in values]
"""


def measure_authoring(directory: Path, scale: int) -> None:
    with patch.dict(os.environ, XDG_CACHE_HOME=str(directory / "cache")):  # no model answer has passed yet
        _measure_commands(directory, range(1, 20 * scale + 1))


def _measure_commands(directory: Path, indices: range) -> None:
    def measure_grade(command: str, course: str) -> None:
        cost = measure_command(
            *GRADE, *command.split(), "--course", course, cwd=directory, may_fail=command == "audit"
        )
        print_row(f"grade {command.split()[0]}, {len(indices)} exercises, {course}", cost)

    _write_module_course(directory / "modules", indices)
    for command in ("reference", "handout handout", "audit"):
        measure_grade(command, "modules")
    (directory / "handout/scaling.py").write_bytes((directory / "modules/scaling.py").read_bytes())
    print_row("pytest, all solved", measure_command(*PYTEST, cwd=directory / "handout"))

    cells = []
    for index in indices:
        cells += peers.create_question(
            f"q{index}", f"x{index} = {index} # SOLUTION", (f"x{index}", str(index))
        )
    master = peers.write_notebook(directory / "source/lab.ipynb", cells)
    cost = measure_command(*GRADE, "new", directory / "notebook", "--from", master)
    print_row(f"grade new --from, {len(indices)} questions", cost)
    for command in ("handout lab", "audit"):
        measure_grade(command, "notebook")


def _write_module_course(directory: Path, indices: range) -> None:
    """Write a course with an exercise for each of `indices`. Each has five known mistakes."""
    measure_command(*GRADE, "new", directory)
    for path in directory.glob("tests/test_*.py"):
        path.unlink()
    rubric = tomllib.loads((directory / RUBRIC).read_text(encoding="utf-8"))
    rubric["exercises"] = {
        f"1.{i}": {"module": "scaling", "function": f"shift_{i}", "points": 1} for i in indices
    }
    files = {
        str(RUBRIC): tomli_w.dumps(rubric),
        "scaling.py": "\n\n".join(SOLUTION.format(index=i) for i in indices),
    }
    for index in indices:
        mistakes = (MISTAKE.format(index=index, offset=offset) for offset in range(1, 6))
        files[f"tests/test_1_{index}.py"] = CHECKS.format(index=index)
        files[f"grading/catalogue/e1_{index}.py"] = "\n\n".join(mistakes)
    write_directory(directory, {name: text.encode() for name, text in files.items()})
