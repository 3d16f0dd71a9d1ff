"""Each public check has one verdict: in the self-check, in `grade run` and on Gradescope.

Two synthetic students are graded. With --whole-catalogue, there are enough to cover every entry.
"""

import functools
import json
import shutil
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from autograder.authoring.audit.example_class import generate_covering_class
from autograder.tests.support import COURSE, run_grade, run_process, write_class

# results.json aggregates the checks, so this script also saves the individual results.
# Switching to STUDENT_USER requires root, and test_gradescope.py covers it.
AUTOGRADER = """import json, pathlib, sys
from autograder.authoring.gradescope import autograder
root, build_results = pathlib.Path(sys.argv[1]), autograder._serialize_results
assert pathlib.Path(autograder.__file__).is_relative_to(pathlib.Path.cwd())
def save_record(rubric, graded, output):
    exercises = {number: result.model_dump(mode="json") for number, result in graded.items()}
    (root / "record.json").write_text(json.dumps({"exercises": exercises}))
    return build_results(rubric, graded, output)
autograder._serialize_results, autograder.STUDENT_USER = save_record, None
autograder.main(root)"""


@functools.cache
def get_students(config):
    students = list(generate_covering_class(COURSE).items())
    return dict(students if config.getoption("whole_catalogue", False) else students[:2])


def pytest_generate_tests(metafunc):
    metafunc.parametrize("student", get_students(metafunc.config))


@pytest.fixture(scope="module")
def directory(tmp_path_factory, pytestconfig):
    directory, students = tmp_path_factory.mktemp("agreement"), get_students(pytestconfig)
    run_grade("handout", directory / "handout")
    run_grade("gradescope", directory / "autograder.zip")
    with zipfile.ZipFile(directory / "autograder.zip") as archive:
        archive.extractall(directory / "source")
    run_grade(
        "run",
        write_class(directory / "class", students),
        "--out",
        directory / "out",
        *["--jobs=1"] * (len(students) == 2),
    )
    return directory


def filter_weighted(verdicts):
    """Return `verdicts` sorted, without the checks of weight 0, which always pass in the self-check."""
    exercises = COURSE.rubric.exercises
    return sorted((n, name, passed) for n, name, passed in verdicts if exercises[n].weights.get(name) != 0)


def read_verdicts(record_file):
    return filter_weighted(
        (number, check["name"], not check["failure"])
        for number, result in json.loads(record_file.read_bytes())["exercises"].items()
        for check in result["checks"]
        if not check["hidden"]
    )


def run_self_check(directory, exit_code):
    run_process(sys.executable, "-m", "pytest", "--junitxml=verdicts.xml", cwd=directory, exit_code=exit_code)
    return filter_weighted(
        (
            ".".join(case.get("classname").split("_")[1:3]),
            case.get("name").removeprefix("test_").partition("[")[0],
            len(case) == 0,
        )
        for case in ElementTree.parse(directory / "verdicts.xml").iter("testcase")
    )


def test_public_verdicts_match_in_self_check_run_and_gradescope(directory, student, tmp_path):
    expected = read_verdicts(directory / f"out/records/{student}.json")
    assert {number for number, *_ in expected} == set(COURSE.rubric.assigned)

    for source in (directory / "handout", directory / "class" / student):
        shutil.copytree(source, tmp_path / "work", dirs_exist_ok=True)
    exit_code = int(not all(passed for *_, passed in expected))
    assert run_self_check(tmp_path / "work", exit_code) == expected

    shutil.copytree(directory / "class" / student, tmp_path / "submission")
    (tmp_path / "results").mkdir()
    run_process(sys.executable, "-c", AUTOGRADER, tmp_path, cwd=directory / "source/project")
    assert read_verdicts(tmp_path / "record.json") == expected
    tests = json.loads((tmp_path / "results/results.json").read_bytes())["tests"]
    visible_failures = {
        t["number"][:-2] for t in tests if (t["visibility"], t["status"]) == ("visible", "failed")
    }
    assert visible_failures == {number for number, _, passed in expected if not passed}
