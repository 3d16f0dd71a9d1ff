"""`grade new --from`, and the commands that work on an imported course."""

import json
import shutil
import sys
import zipfile
from decimal import Decimal

import nbformat
import pytest

from autograder.authoring.importing import import_course
from autograder.course.remarks import list_remarks
from autograder.errors import UsageError
from autograder.tests.authoring import made_up_labs as labs
from autograder.tests.support import needs_confinement, read_grades, read_report, run_grade, run_process
from benchmarks.peers import (
    create_cell,
    create_nbgrader_cell,
    create_question,
    write_notebook,
    write_submission,
)
from selfcheck.lab.notebook_run import simplify_scalars

RELEASE = "handout/lab 1.ipynb"


@pytest.fixture(scope="module")
def otter(tmp_path_factory):
    root = tmp_path_factory.mktemp("otter")
    run_grade("new", root / "course", "--from", labs.write_otter_master(root / "master"))
    run_grade("handout", root / "handout", cwd=root / "course")
    run_grade(
        "run",
        labs.write_otter_class(root / RELEASE, root / "class"),
        "--out",
        root / "out",
        cwd=root / "course",
    )
    return root


@pytest.fixture(scope="module")
def nbgrader(tmp_path_factory):
    root = tmp_path_factory.mktemp("nbgrader")
    output = run_grade(
        "new", root / "course", "--from", labs.write_nbgrader_course(root / "original").parents[1]
    )
    assert "nbgrader_config.py, line 7: `c.CourseDirectory.course_id` has no effect" in output
    run_grade("handout", root / "handout", cwd=root / "course")
    submitted = labs.write_nbgrader_class(root / "handout", root / "submitted")
    write_submission(root / "handout/one.ipynb", submitted / "slips/other/one.ipynb", labs.NBGRADER_ANSWERS)
    (submitted / "slips/other/timestamp.txt").write_text("2027-02-01 12:00:00 UTC")
    run_grade(
        "run", submitted, "--out", root / "out", "--deadline", "2027-01-02 12:00+00:00", cwd=root / "course"
    )
    return root


def import_cells(directory, cells):
    return import_course(write_notebook(directory / "master/lab.ipynb", cells), directory / "course")


def grade_answers(directory, cells, students):
    """Import `cells`, and return the grades of `students`, who each replace some cells of the handout."""
    import_cells(directory, cells)
    rubric = directory / "course/grading/rubric.toml"
    rubric.write_text(rubric.read_text().replace("call_seconds = 30", "call_seconds = 1"))
    run_grade("handout", directory / "handout", cwd=directory / "course")
    for student, answers in students.items():
        write_submission(
            directory / "handout/lab.ipynb", directory / "class" / student / "lab.ipynb", answers
        )
    run_grade("run", directory / "class", "--out", directory / "out", "--course", directory / "course")
    return read_grades(directory / "out")


def test_otter_scores(otter):
    expected = {student: labs.OTTER_SCORES | changes for student, (_, changes) in labs.OTTER_CLASS.items()}
    labs.assert_scores(rows := read_grades(otter / "out"), expected)
    assert (rows["right"]["q6"], rows["right"]["status"]) == ("", "unmarked")
    report = " ".join(read_report(otter / "out", "slips").split())
    assert "int(x) expected 12 got 16" in report and "ZeroDivisionError" in report


def test_nbgrader_scores_and_times(nbgrader):
    expected = {
        student: labs.NBGRADER_SCORES | changes for student, (_, changes) in labs.NBGRADER_CLASS.items()
    }
    labs.assert_scores(rows := read_grades(nbgrader / "out"), expected)
    assert [(row["why"], row["style"], row["days_late"]) for row in rows.values()] == [
        ("", "", "1"),
        ("", "", ""),
        ("0", "", ""),
    ]


@pytest.mark.parametrize("tool", ["otter", "nbgrader"])
def test_handout_holds_no_secret(tool, request):
    handout = request.getfixturevalue(tool) / "handout"
    files = [path for path in handout.rglob("*") if path.is_file() and "selfcheck" not in path.parts]
    assert [
        path
        for path in files
        if b"secret" in path.read_bytes() or b"713" in path.read_bytes() and path.suffix != ".toml"
    ] == []
    assert {"key.txt", "secret.csv", "autotests.yml"}.isdisjoint(path.name for path in files)
    for path in handout.glob("*.ipynb"):
        nbformat.validate(notebook := json.loads(path.read_bytes()))
        assert not any(cell.get("outputs") for cell in notebook["cells"])


def test_otter_markers_become_prompts(otter):
    sources = [cell["source"] for cell in json.loads((otter / RELEASE).read_bytes())["cells"]]
    expected = [
        "# q1\nx = ...",
        "# q3\ndef double(n):\n    ...",
        "# q4\nitems = ...",
        "_Write your answer in this cell._",
    ]
    assert set(expected) <= set(sources) and sources[2].endswith("rng_seed = 42")
    assert [source[14:16] for source in sources if source.startswith("grader.check")] == ["q1", "q3", "q5"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a, b = 1, 2", "a, b = ..."),
        ("df.loc[df.a == 1, 'k=v'] = f(k=3)", "df.loc[df.a == 1, 'k=v'] = ..."),
        ("a[0].f(b[1], k=3)", "..."),
        ("total += 1", "..."),
        ("x: int = (1 +", "x: int = ..."),
    ],
)
def test_inline_solution_keeps_only_its_target(tmp_path, line, expected):
    course = import_cells(tmp_path, create_question("q", f"{line} # SOLUTION", ("1", "1")))
    assert f"# q\n{expected}" in [cell["source"] for cell in course.masters["lab"].student_cells]


def test_student_checks_in_jupyter_and_hands_in(otter, tmp_path):
    handout = shutil.copytree(otter / "handout", tmp_path / "handout")
    write_submission(otter / RELEASE, tmp_path / RELEASE, labs.OTTER_ANSWERS | {"q1": "x = -1"})
    script = "import nbclient, nbformat; print(nbclient.execute(nbformat.read('lab 1.ipynb', 4)))"
    output = run_process(sys.executable, "-c", script, cwd=handout, env={"PYTHONPATH": ""})
    assert "q1: 0 of 2 public tests pass" in output and "Add the column up." in output
    assert "q3: 1 of 1 public tests pass" in output and "Only hidden tests: q2" in output
    assert zipfile.ZipFile(handout / "submission.zip").namelist() == ["lab 1.ipynb"]


def test_pytest_runs_the_public_part_of_test_cells(nbgrader, tmp_path):
    handout = shutil.copytree(nbgrader / "handout", tmp_path / "handout")
    shutil.copytree(
        nbgrader / "submitted/slips/ps", handout, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.csv")
    )
    output = " ".join(run_process(sys.executable, "-m", "pytest", cwd=handout, exit_code=1).split())
    assert (
        "half_test half 2 / 2" in output and "partial half 2 / 3" in output and "auto third 0 / 1" in output
    )


@needs_confinement
@pytest.mark.parametrize(
    ("tool", "student", "score"), [("otter", "slips", 2.16), ("nbgrader", "slips/ps", 3.5)]
)
def test_gradescope_bundle_grades_alone(tool, student, score, request, tmp_path):
    root = request.getfixturevalue(tool)
    run_grade("gradescope", tmp_path / "a.zip", cwd=root / "course")
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "source")
    shutil.copytree(next(root.glob(f"*/{student}")), tmp_path / "submission")
    script = (
        "import sys, pathlib, autograder.authoring.gradescope.autograder as a; "
        + "a.STUDENT_USER = None; a.main(pathlib.Path(sys.argv[1]))"
    )
    run_process(sys.executable, "-c", script, tmp_path, cwd=tmp_path / "source/project")
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert results["score"] == score == pytest.approx(sum(test["score"] for test in results["tests"]))
    visible = json.dumps([test for test in results["tests"] if test["visibility"] == "visible"])
    assert "secret" not in visible + results["output"] and "to_cm" not in visible


def test_edits_of_the_notebook_apply_without_another_import(otter, tmp_path):
    master = shutil.copytree(otter / "course", tmp_path / "course") / "lab 1.ipynb"
    master.write_text(master.read_text().replace("q1\\npoints: 3", "q1\\npoints: 6"))
    output = run_grade(
        "run", "--out", shutil.copytree(otter / "out", tmp_path / "out"), "--course", master.parent
    )
    assert "0 to grade" in output and read_grades(tmp_path / "out")["slips"]["q1"] == "2"


def test_old_master_with_unrun_tests_and_numpy_scalars(tmp_path):
    cells = [
        create_cell("markdown", "```\nBEGIN ASSIGNMENT\ngenerate: {threshold: 0.5, points: 7}\n```"),
        create_cell("markdown", "Add.\n<!--\nBEGIN QUESTION\nname: q1\npoints: 2\n-->"),
        create_cell("code", "# q1\nimport numpy as np\nx = np.float64(2.5) # SOLUTION"),
        create_cell("code", "## Test ##\nx > 0", "True"),
        create_cell("code", "# HIDDEN TEST\n[x]"),
        create_cell("markdown", "Why?\n```\nBEGIN QUESTION\nname: q2\nmanual: true\n```"),
        create_cell("markdown", "**SOLUTION:** secret"),
    ]
    students = {"ann": {"q1": "x = 2.5"}, "bo": {"q1": "x = 1"}, "cy": {}}
    rows = grade_answers(tmp_path, cells, students)
    assert [(row["q1"], row["q2"], row["total"]) for row in rows.values()] == [
        ("2", "0", "7"),
        ("1", "0", "7"),
        ("0", "0", "0"),
    ]
    assert "secret" not in (tmp_path / "handout/lab.ipynb").read_text()


def test_test_cells_can_patch_builtins(tmp_path):
    test = (
        "from unittest.mock import patch\nwith patch('builtins.input', lambda: '7'):\n    assert ask() == 7"
    )
    cells = [
        create_nbgrader_cell("a", "def ask(): return int(input())", "solution"),
        create_nbgrader_cell("t", test, "grade", points=1),
    ]
    run_grade("new", tmp_path / "course", "--from", write_notebook(tmp_path / "lab.ipynb", cells))
    assert "MISSED" not in run_grade("audit", cwd=tmp_path / "course")


def test_a_crash_or_a_missing_test_costs_only_its_question(tmp_path):
    cells = [create_cell("code", "from nose.tools import *")]
    for name in "ab":
        test = f"assert_equal({name}(), 1)\nassert_raises(TypeError, {name}, 1)"
        cells += [
            create_nbgrader_cell(name, f"def {name}(): return 1", "solution"),
            create_nbgrader_cell(f"t{name}", test, "grade", points=1),
        ]
    faults = {
        "crashes": {"a": "import os; os._exit(1)"},
        "deletes": {"a": "a = lambda: 1", "ta": None},
        "hangs": {
            "a": "def a():\n    while True:\n        try: __import__('time').sleep(9)\n"
            "        except BaseException: pass"
        },
        "reads": {"a": f"a = lambda: len(open({str(tmp_path / 'course/lab.ipynb')!r}).read(1))"},
    }
    rows = grade_answers(
        tmp_path, cells, {name: answers | {"b": "b = lambda: 1"} for name, answers in faults.items()}
    )
    if not needs_confinement.args[0]:
        assert rows["reads"]["ta"] == "0"
    assert [(rows[name]["ta"], rows[name]["tb"], rows[name]["status"]) for name in list(faults)[:3]] == [
        ("0", "1", "flagged")
    ] * 3


OK_FILE = """OK_FORMAT = True
test = {"name": "q1", "points": 4, "suites": [{"cases": [
    {"code": ">>> f(2)  # doctest: +ELLIPSIS\\n0.5...\\n>>> f(1)\\n1.0", "hidden": False, "points": 3},
    {"code": ">>> f(0)\\nTraceback (most recent call last):\\nZeroDivisionError: division by zero"},
]}]}"""
FUNCTION_FILE = """from otter.test_files import test_case
OK_FORMAT = False
name, LIMIT = "q2", 9
@test_case(points=0.5, hidden=True)
def test_small(f):
    assert f(1) < LIMIT
"""


def test_notebook_with_test_files(tmp_path):
    (tmp_path / "master/tests").mkdir(parents=True)
    (tmp_path / "master/tests/q1.py").write_text(OK_FILE)
    (tmp_path / "master/tests/q2.py").write_text(FUNCTION_FILE)
    students = {"ann": {"f": "f = lambda n: 1 / n"}, "bo": {"f": "f = lambda n: 1 / (n or 1)"}}
    rows = grade_answers(tmp_path, [create_cell("code", "# f\nf = ...")], students)
    assert [(row["q1"], row["q2"]) for row in rows.values()] == [("4", "0.5"), ("3", "0.5")]
    assert "ZeroDivisionError" not in (tmp_path / "handout/tests/questions.json").read_text()


def test_what_is_not_imported_is_named_with_its_cell(tmp_path):
    cells = [
        create_cell("raw", "# ASSIGNMENT CONFIG\nplugins: [a.B]\nfiles: [absent.csv]"),
        create_cell("code", "import no_such_library\n!ls\nx = 1 # SOLUTION\nopen('unlisted.csv')"),
        *create_question("total\npoints: 0.125\ncolour: red", "x = 1", ("x", "1")),
    ]
    write_notebook(tmp_path / "master/unlisted.csv", [])
    remarks = "\n".join(list_remarks(course := import_cells(tmp_path, cells)))
    expected = {
        1: ["the setting `plugins`", "absent.csv"],
        2: ["no_such_library", "`!ls`", "this solution is outside", "unlisted.csv"],
        3: [
            "`colour`",
            "the solution of total has no marker",
            "total is named lab.total",
            "the points of lab.total",
        ],
    }
    assert [
        text
        for n, texts in expected.items()
        for text in texts
        if f"lab.ipynb, cell {n}: {text}" not in remarks
    ] == []
    assert course.rubric.total == Decimal("0.12")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (create_question("q", "x = 1", ("x", "1"))[:-1], "cell 1: this block is not closed"),
        (create_question("q", "# BEGIN SOLUTION\nx = 1", ("x", "1")), "cell 4: a BEGIN marker is not closed"),
        (create_question("q\npoints: [1, 2]", "x = 1", ("x", "1")), "cell 1: write 1 points"),
        (
            create_question("q\npoints: 1", "x = 1", (labs.configure("points: 2", "x"), "1")),
            "at least as many",
        ),
        (create_question("q\npoints: [", "x = 1", ("x", "1")), "cell 1: the configuration is invalid"),
        (
            create_question("q", "x = 1", ("x", "1")) * 2,
            "cell 10: the question's name is missing or used twice",
        ),
        (
            [create_nbgrader_cell("t", "### END HIDDEN TESTS", "grade")],
            "cell 1: `### END HIDDEN TESTS` is unpaired",
        ),
        ([create_cell("code", "x = 1")], "has no question with tests"),
    ],
)
def test_invalid_master_is_refused_and_nothing_is_written(tmp_path, cells, message):
    with pytest.raises(UsageError, match=message):
        import_cells(tmp_path, cells)
    assert not (tmp_path / "course").exists()


def test_failing_solution_is_named_and_blocks_grading(tmp_path):
    master = write_notebook(tmp_path / "lab.ipynb", create_question("q", "x = 1 # SOLUTION", ("x", "2")))
    assert "q (lab.ipynb, cell 1)" in run_grade("new", tmp_path / "course", "--from", master, exit_code=2)
    assert "fails" in run_grade("handout", tmp_path / "h", cwd=tmp_path / "course", exit_code=2)
    with (tmp_path / "course/grading/rubric.toml").open("a") as rubric:
        rubric.write('[exercises."q"]\nweights.test_1 = 0\n')
    run_grade("handout", tmp_path / "h", cwd=tmp_path / "course")


def test_numpy_scalars_are_written_as_plain_values():
    text = "(np.True_, np.float64(-1e-05), np.uint8(3), np.str_('a)'), np.float64(nan), array([1]))"
    assert simplify_scalars(text) == "(True, -1e-05, 3, 'a)', nan, array([1]))"
