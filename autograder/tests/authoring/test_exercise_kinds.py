"""Exercises that are variables, methods and generators; DataFrames, unsaved figures and forbidden names."""

import sys

import pytest

from autograder.authoring.audit.mutants import generate_mutants
from autograder.course import load_course
from autograder.course.stubs import generate_stub
from autograder.errors import UsageError
from autograder.files.writing import write_directory
from autograder.tests.support import read_grades, read_report, run_grade, run_process, write_class
from benchmarks.peers import create_cell, write_notebook
from selfcheck.forbidden import find_forbidden
from selfcheck.loading.loader import LoadRules

MODULE = """import matplotlib.pyplot as plt
import pandas as pd

RAIN = pd.DataFrame({"city": list("bab"), "mm": [1, 2, 4]})
total = RAIN["mm"].sum() + 1  # SOLUTION
doubled = total * 2


def sum_by_city(frame):
    # BEGIN SOLUTION
    return frame.groupby("city")[["mm"]].sum()
    # END SOLUTION


class Counter:
    def __init__(self):
        self.count = 0

    def add(self, n):
        # BEGIN SOLUTION
        self.count += n
        # END SOLUTION

    def scale(self, n):
        # BEGIN SOLUTION
        return self.count * n
        # END SOLUTION


def squares():
    # BEGIN SOLUTION
    yield from (n * n for n in __import__("itertools").count())
    # END SOLUTION


def plot_line(values):
    # BEGIN SOLUTION
    plt.plot(values)
    plt.show()
    # END SOLUTION
"""
EXERCISES = {
    'variable = "total"': "assert student().value == 8",
    'function = "sum_by_city"': """call = student(pd.DataFrame({"city": list("yxy"), "mm": [1, 2, 4]}))
    call.expect(pd.DataFrame({"mm": [2, 5]}, index=["x", "y"]), call.value, any_row_order=True)
    student.forbid("apply", loops=True)""",
    'function = "Counter.add"': """student(counter := student.create_instance(), 3)
    assert counter.read("count").value == 3""",
    'function = "Counter.scale"': """(counter := student.create_instance()).call("__setattr__", "count", 2)
    assert student(counter, 5).value == 10""",
    'function = "squares"': """call = student(take=4)
    assert (call.type, call.value) == ("generator", [0, 1, 4, 9])""",
    'function = "plot_line"': """call = student([5, 7], draw=True)
    assert call.figure().panels[0].series == [[(0, 5), (1, 7)]]""",
}
RUBRIC = """format = 1
title = "Kinds"
hidden_share = 0
libraries = ["pandas", "matplotlib"]
limits = { call_seconds = 2, exercise_seconds = 20, memory_mb = 400, files_mb = 9 }
"""
# By student: a replacement in MODULE, the exercises that then fail, and a part of the report.
STUDENTS = {
    "slow": ("RAIN =", "import time\noffset = time.sleep(2.5) or 1\nRAIN =", [], ""),
    "unsorted": ('groupby("city")', 'groupby("city", sort=False)', [], ""),
    "returns": ("plt.plot(values)\n    plt.show()", "return plt.Figure().subplots().plot(values)[0]", [], ""),
    "open": ("    plt.show()", "", [], ""),
    "mean": ('["mm"]].sum()', '["mm"]].mean()', ["1.2"], "In row 'y', column 'mm', it has 2.5 where 5 is"),
    "loop": (
        "    return frame",
        "    [0 for _ in frame]\n    return frame",
        ["1.2"],
        "Your code uses a loop",
    ),
    "method": ("+= n", "-= n", ["1.3"], "expected 3 got -3"),
    "known": ("sum() + 1", "sum()", ["1.1"], "1.1 total 0.5 / 1 Add one."),
    "blank": ('RAIN["mm"].sum() + 1', "...", ["1.1"], "not started"),
    "undrawn": ("plt.plot(values)", "pass", ["1.6"], "No figure was drawn."),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root, rubric, files = tmp_path_factory.mktemp("kinds"), RUBRIC, {"lab.py": MODULE}
    for index, (entry, check) in enumerate(EXERCISES.items(), 1):
        rubric += f'[exercises."1.{index}"]\nmodule = "lab"\n{entry}\npoints = 1\n'
        files[f"tests/test_1_{index}.py"] = f"import pandas as pd\ndef test_answer(student):\n    {check}\n"
    files["grading/catalogue/e1_1.py"] = "# hint: Add one.\n# share: 0.5\nslip_sum = RAIN['mm'].sum()"
    files["grading/catalogue/e1_4.py"] = "def right_sum(self, n):\n    return sum([self.count] * n)"
    write_class(root, {"course": files | {"grading/rubric.toml": rubric}})
    modules = {name: {"lab.py": MODULE.replace(old, new)} for name, (old, new, *_) in STUDENTS.items()}
    modules["slow"]["lab.py"] = modules["slow"]["lab.py"].replace("+ 1  #", "+ offset  #")
    write_notebook(root / "class/notebook/lab.ipynb", [create_cell("code", "total = len(RAIN) + 5", "")])
    run_grade("run", write_class(root / "class", modules), "--out", root / "out", "--course", root / "course")
    return root


@pytest.mark.parametrize("student", STUDENTS)
def test_grades(root, student):
    row, (*_, failed, text) = read_grades(root / "out")[student], STUDENTS[student]
    assert [number for number in row if number.startswith("1.") and row[number] != "1"] == failed
    assert text in " ".join(read_report(root / "out", student).split())


def test_variable_in_a_notebook(root):
    assert read_grades(root / "out")["notebook"]["1.1"] == "1"


def test_self_check_agrees_and_replays_a_dataframe(root, tmp_path):
    run_grade("handout", tmp_path / "h", "--course", root / "course")
    assert (
        run_process(sys.executable, "-m", "pytest", cwd=tmp_path / "h", exit_code=1).count("not started") == 6
    )
    write_directory(tmp_path / "h", {"lab.py": (root / "class/mean/lab.py").read_bytes()})
    assert "5 / 6" in run_process(sys.executable, "-m", "pytest", cwd=tmp_path / "h", exit_code=1)
    assert "2.5" in run_process(sys.executable, "-m", "failed.e1_2_1", cwd=tmp_path / "h")


def test_each_method_has_its_stub_and_mutants(root):
    stub = generate_stub("lab", course := load_course(root / "course"))
    assert all(text in stub for text in ("total = ...", "1.3 Counter.add is not", "1.4 Counter.scale is not"))
    mutants = {(mutant.exercise, mutant.name.partition(": ")[2]) for mutant in generate_mutants(course)}
    assert {("1.3", "self.count -= n"), ("1.4", "return self.count / n")} <= mutants
    assert ("1.3", "return self.count / n") not in mutants and (
        "1.1",
        "total = RAIN['mm'].sum() - 1",
    ) in mutants


def test_audit_of_a_variable_and_a_method(root):
    output = run_grade("audit", "1.1", "1.4", "--course", root / "course", exit_code=1)
    assert "3 of 3 correct solutions earn full marks" in output and "1 of 1 slips keep" in output


def test_unmarked_variable_is_refused(root, tmp_path):
    rubric = (root / "course/grading/rubric.toml").read_text()
    write_class(
        tmp_path, {".": {"grading/rubric.toml": rubric, "lab.py": MODULE.replace("  # SOLUTION", "")}}
    )
    with pytest.raises(UsageError, match="Write `# SOLUTION` after each assignment"):
        generate_stub("lab", load_course(tmp_path))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(x): return sorted(x)", "`sorted`"),
        ("from numpy.linalg import norm as n\ndef f(x): return n(x)", "`numpy.linalg.norm`"),
        ("def f(x):\n    import numpy as np\n    return np.linalg.norm(x)", "`numpy.linalg.norm`"),
        ("order = sorted\ndef f(x): return order(x)", "`sorted`"),
        ("def g(x):\n    while x: pass\ndef f(x): return g(x)", "a loop"),
        ("import helper\ndef f(x): return helper.g(x)", "`sorted`"),
        ("def f(x):\n    sorted = 1  # for\n    return sorted, 'sorted'", None),
        ("def sorted(x): return x\ndef f(x): return sorted(x)", None),
        ("def f(x): return sorted(x)\ndef f(x): return x\nfor _ in sorted([]): f(1)", None),
        (
            "def given(x): return sorted(x)\ndef other(x): return sorted(x)\n"
            "def f(x): return other(given(x))",
            None,
        ),
    ],
)
def test_forbidden_uses(tmp_path, source, expected):
    write_class(tmp_path, {".": {"lab.py": source, "helper.py": "def g(x): return sorted(x)"}})
    rules = LoadRules("lab", ["f", "other"], [], 1, {"lab": "def given(x): return sorted(x)"})
    match = find_forbidden(tmp_path, rules, "f", ["sorted", "numpy.linalg.norm"], loops=True)
    assert (match and match[0]) == expected
