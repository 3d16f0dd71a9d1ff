"""What a check can use, in the grader and in the self-check."""

import csv
import json
import shutil
import sys
from fractions import Fraction

import numpy as np
import pytest

from autograder.authoring.handout import build_handout_files
from autograder.course import load_course
from autograder.files.writing import write_directory
from autograder.tests.support import (
    STARTER_CATALOGUE,
    read_grades,
    read_report,
    run_grade,
    run_process,
    write_class,
)
from selfcheck.failure import Failure
from selfcheck.feedback.python_hints import find_python_hint
from selfcheck.feedback.scoring import CheckResult, ExerciseScore
from selfcheck.show import format_block

CHECKS = """
import numpy as np
from hypothesis import assume, example, note
from numpy.testing import assert_allclose

@pytest.mark.parametrize(("values", "expected"), [([1, 4], 3), ([5, 5], 0)])
def test_parametrized(student, values, expected):
    assert student(values).value == expected

@given(values=st.lists(st.integers(0, 9), min_size=1))
def test_assume(student, values):
    assume(len(values) > 2)
    note(values)
    assert student(values).value < 10, "Too wide."

@given(st.data())
def test_data(student, data):
    assert student([data.draw(st.integers(0, 9))]).value == 0

@example(offset=12345)
@given(offset=st.just(0))
def test_example(student, offset):
    assert_allclose(student([offset, offset + 2.5]).value, 2.5)

def test_type(student):
    student([1, 2]).expect_type(int)

def test_condition(student):
    assert np.isfinite(student([2, 9]).value)

PROBES = [([3, 1, 7],), ([4, 9],)]
"""
# Each body, with the text that its feedback has.
ANSWERS = {
    "parametrized": ("return 8 if values == [1, 4] else right", "value_range([1, 4]) expected 3 got 8"),
    "assume": ("return 10 if len(values) == 3 and 0 in values else right", "expected a value < 10 got 10"),
    "data": ("return 1 if len(values) == 1 else right", "value_range([0]) expected 0 got 1"),
    "example": ("return right + (values[0] == 12345)", "[12345, 12347.5]) expected 2.5 got 3.5"),
    "type": ("return float(right)", "Your code returns type float. Return int."),
    "condition": (
        "return float('inf') if values == [2, 9] else right",
        "`np.isfinite(student([2, 9]).value)`",
    ),
    "shortest": ("return right + (values[-1] > 20)", "value_range([1, 21]) expected 20 got 21"),
    "dependency": ("raise ValueError", "Not judged: 8 further checks"),
    "power": ("return right ^ 2.0", "Write `x ** 2`."),
    "known": ("return max(values)", "Your code returns the largest value."),
}


def build_module(body):
    return {"scaling.py": f"def value_range(values):\n    right = max(values) - min(values)\n    {body}\n"}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("features")
    run_grade("new", root / "course")
    write_directory(root / "course", STARTER_CATALOGUE)
    with (root / "course/tests/test_1_1_value_range.py").open("a") as file:
        file.write(CHECKS)
    students = {name: build_module(body) for name, (body, _) in ANSWERS.items()}
    write_class(root / "class", students | {"right": build_module("return right")})
    run_grade("run", root / "class", "--out", root / "out", cwd=root / "course")
    write_directory(root / "handout", build_handout_files(load_course(root / "course")))
    return root


@pytest.mark.parametrize("student", ANSWERS)
def test_failure_shows_the_call_and_both_values(root, student, tmp_path):
    body, expected = ANSWERS[student]
    assert expected in " ".join(read_report(root / "out", student).split())
    handout = write_class(shutil.copytree(root / "handout", tmp_path / "handout"), {".": build_module(body)})
    output = run_process(sys.executable, "-m", "pytest", "-k", "1.1", cwd=handout, exit_code=1)
    assert expected in " ".join(output.split())


def test_points_follow_shares_and_dependencies(root):
    points = {student: row["1.1"] for student, row in read_grades(root / "out").items()}
    assert (points["right"], points["known"], points["dependency"]) == ("1", "0.25", "0")
    checks = json.loads((root / "out/records/dependency.json").read_text())["exercises"]["1.1"]["checks"]
    assert {check["failure"]["kind"] for check in checks if check["name"] == "no_values"} == {"dependency"}


def test_unknown_dependency_is_refused(root, tmp_path):
    course = shutil.copytree(root / "course", tmp_path / "course")
    file = course / "tests/test_1_1_value_range.py"
    file.write_text(file.read_text().replace('depends_on("sorted_values")', 'depends_on("sorted")'))
    assert "`sorted`, which is no earlier check" in run_grade("audit", "1.1", cwd=course, exit_code=2)


def test_known_mistake_costs_its_share_and_other_failures_cost_more():
    failures = [Failure(share=0.6), Failure(share=0.6), Failure(kind="timeout"), None]
    checks = [CheckResult(f"check{index}", "", False, failure) for index, failure in enumerate(failures)]
    assert ExerciseScore(1).compute_losses(checks) == [Fraction(1, 5), Fraction(1, 5), Fraction(3, 20), 0]
    assert ExerciseScore(1, {"check0": 0, "check1": 0, "check2": 0}).compute_points(checks) == 1


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("np.ones(2) ^ 2", "not a power"),
        ("b'a'.split('\\t')", "bytes and text"),
        ("next(csv.reader([b'a']))", "bytes and text"),
        ("d = {1: 1, 2: 2}\nfor key in d: del d[key]", "Loop over a copy"),
        ("np.ones(2).append(1)", "np.append"),
        ("np.ones(2).index(1)", "only lists"),
        ("bool(np.ones(2))", "one condition"),
        ("import math; math.exp(np.ones(2))", "np.exp"),
        ("a = np.arange(2); a /= 2", "astype"),
    ],
)
def test_beginners_exception_has_a_hint(statement, expected):
    with pytest.raises((TypeError, ValueError, AttributeError, RuntimeError, csv.Error)) as raised:
        exec(statement, {"np": np, "csv": csv})
    assert expected in find_python_hint(str(raised.value))


def test_matrix_has_a_line_for_each_row():
    assert format_block(np.array([[1, 20], [300, 4]]), "got ") == "got [[  1, 20],\n     [300,  4]]"
