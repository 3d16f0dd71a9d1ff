"""Notebooks written for Otter-Grader and nbgrader get those tools' scores here, question by question."""

import pytest

from autograder.tests.authoring import made_up_labs as labs
from autograder.tests.support import read_grades, run_grade
from benchmarks import peers

pytestmark = pytest.mark.peers


def import_and_grade(source, submissions, directory):
    run_grade("new", directory / "course", "--from", source)
    run_grade("run", submissions, "--out", directory / "out", cwd=directory / "course")
    return read_grades(directory / "out")


def test_otter_doctests(tmp_path):
    release, autograder = peers.release_with_otter(master := labs.write_otter_master(tmp_path / "master"))
    submissions = labs.write_otter_class(release, tmp_path / "class")
    scores = {
        student: peers.grade_with_otter(autograder, submissions / student / release.name, tmp_path / student)
        for student in labs.OTTER_CLASS
    }
    for student, (_, changes) in labs.OTTER_CLASS.items():
        assert scores[student] == pytest.approx(labs.OTTER_SCORES | changes, abs=1e-4)
    labs.assert_scores(import_and_grade(master, submissions, tmp_path), scores)


def test_otter_functions(tmp_path):
    master = peers.write_notebook(tmp_path / "master/lab.ipynb", labs.FUNCTION_CELLS)
    release, autograder = peers.release_with_otter(master)
    submission = peers.write_submission(release, tmp_path / "class/ann/lab.ipynb", labs.FUNCTION_ANSWERS)
    scores = peers.grade_with_otter(autograder, submission, tmp_path / "ann")
    assert scores == labs.FUNCTION_SCORES
    labs.assert_scores(import_and_grade(master, tmp_path / "class", tmp_path), {"ann": scores})


def test_nbgrader(tmp_path):
    source = labs.write_nbgrader_course(root := tmp_path / "nbgrader")
    submissions = labs.write_nbgrader_class(peers.release_with_nbgrader(root, "ps"), root / "submitted")
    scores = peers.grade_with_nbgrader(root, "ps")
    assert scores == {
        student: labs.NBGRADER_SCORES | changes for student, (_, changes) in labs.NBGRADER_CLASS.items()
    }
    labs.assert_scores(import_and_grade(source, submissions, tmp_path), scores)
