"""An upgrade changes no grade.

demo_outputs/ has the output of `grade demo` at those commits, without the work and the failures' details.
"""

import shutil
import tomllib
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
import tomli_w

from autograder.course import Course
from autograder.course.releases import read_releases, replace_retired_weights
from autograder.runner import pool, scheduler
from autograder.store.schemas import ExerciseResult
from autograder.store.storage import load_class
from autograder.store.stored_scoring import SCORING_SETTINGS
from autograder.tests.gradebook_support import (
    MISMATCH,
    get_totals,
    make_check,
    make_module,
    read_rows,
    run_report,
    run_unconfined,
)
from autograder.tests.support import COURSE, DEFAULT_RUBRIC, copy_course, write_class


def read_points(output_directory):
    table = read_rows(output_directory / "grades.csv")
    return [{name: row[name] for name in row if name[0].isdigit() or name == "total"} for row in table]


@pytest.mark.parametrize("commit", ["d7bf8be", "95f0084", "d16eacb", "1c7fb41"])
def test_old_demo_keeps_its_points_when_a_submission_is_added(tmp_path, commit, graded):
    directory = tmp_path / "out"
    with zipfile.ZipFile(Path(__file__).with_name("demo_outputs") / f"{commit}.zip") as archive:
        archive.extractall(directory)
    expected = read_points(directory)
    assert len(expected) == 16
    for _ in range(2):
        assert run_report(directory) == 0 and read_points(directory) == expected
    assert run_unconfined(write_class(tmp_path / "late", {"zed": make_module()}), "--out", directory) == 0
    assert read_points(directory)[:16] == expected and [name for name, _ in graded] == ["zed"]


def test_the_newest_release_file_has_the_rubrics_scoring():
    """After a change to the points or weights, add a file for the new release to grading/releases/."""
    rubric = tomllib.loads(DEFAULT_RUBRIC.read_text(encoding="utf-8"), parse_float=Decimal)
    *_, newest = read_releases(DEFAULT_RUBRIC).values()
    assert all(rubric.get(name) == newest.get(name) for name in SCORING_SETTINGS)


@pytest.fixture
def course(tmp_path, monkeypatch, graded):
    """A course with releases, graded into results/. In 5.1, everyone fails `rescaled` and passes `other`."""
    monkeypatch.chdir(tmp_path)
    course = copy_course(tmp_path / "course")
    shutil.copytree(DEFAULT_RUBRIC.with_name("releases"), course / "grading/releases")

    def grade_all(jobs, on_result, *_):
        for job in jobs:
            checks = dict.fromkeys(job.exercises, [make_check()])
            checks["5.1"] = [make_check(MISMATCH, "rescaled"), make_check(name="other")]
            on_result(job, pool.Result({number: ExerciseResult(checks=checks[number]) for number in checks}))

    monkeypatch.setattr(pool, "grade_all", grade_all)
    run_unconfined(write_class("class", {"ann": make_module()}), "--course", course, "--parts", 5)
    assert get_totals(Path("results")) == {"ann": "4.25"}
    return course


def edit_file(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def upgrade_course(course):
    shutil.copy(course / "grading/releases/3.0.0.toml", course / "grading/releases/10.0.0.toml")
    for name in ("rubric.toml", "releases/10.0.0.toml"):
        edit_file(course / "grading" / name, "rescaled = 3", "rescaled = 1")
        edit_file(course / "grading" / name, "hidden_share = 0.8", "hidden_share = 0.5")


def test_a_new_releases_weights_apply_only_to_what_it_grades(course):
    upgrade_course(course)
    run_report("results")
    run_unconfined(write_class("class", {"bo": make_module()}))
    assert get_totals(Path("results")) == {"ann": "4.25", "bo": "4.5"}
    run_unconfined()
    assert get_totals(Path("results")) == {"ann": "4.5", "bo": "4.5"}


@pytest.mark.parametrize("has_intermediate_report", [False, True])
def test_the_instructors_edit_applies_after_an_upgrade(course, has_intermediate_report):
    upgrade_course(course)
    if has_intermediate_report:
        run_report("results")
    edit_file(course / "grading/rubric.toml", '"normalize"\npoints = 1', '"normalize"\npoints = 4')
    run_report("results")
    assert get_totals(Path("results")) == {"ann": "5"}
    edit_file(course / "grading/rubric.toml", "rescaled = 1", "rescaled = 0")
    run_report("results")
    assert get_totals(Path("results")) == {"ann": "8"}


def test_edit_before_an_upgrade_persists_after_the_rubric_is_replaced(course):
    original = (course / "grading/rubric.toml").read_text()
    edit_file(course / "grading/rubric.toml", "rescaled = 3", "rescaled = 0")
    run_report("results")
    (course / "grading/rubric.toml").write_text(original)
    upgrade_course(course)
    run_report("results")
    assert get_totals(Path("results")) == {"ann": "5"}


def test_a_library_upgrade_regrades_nobody_when_a_download_is_given(course, monkeypatch, capsys):
    monkeypatch.setattr(scheduler, "get_library_versions", lambda _: {"numpy": "99"})
    assert run_unconfined("class") == 0 and "0 to grade" in capsys.readouterr().err.splitlines()[-1]
    assert run_unconfined() == 0 and "1 to grade" in capsys.readouterr().err


def test_an_output_directory_is_reported_without_its_course(course, capsys):
    shutil.rmtree(course)
    assert run_report("results") == 0 and get_totals(Path("results")) == {"ann": "4.25"}
    assert "the stored ones" in capsys.readouterr().out
    assert run_unconfined() == 2


def test_marks_that_format_2_accepted_keep_their_effect(tmp_path):
    directory = shutil.copytree(Path(__file__).with_name("format2"), tmp_path / "out")
    (directory / "overrides-al.csv").write_text(
        "student,exercise,points,reason\nmade-up,5.1,+0.25,made-up change."
    )
    key = "\"('made-up', '5.1', 0.25, 'made-up change.') change\": \"\","
    edit_file(directory / ".overridden.json", "{\n", "{\n" + key)
    for _ in range(2):
        assert run_report(directory) == 0 and get_totals(directory) == {"made-up": "1.6"}


def test_rubric_copy_with_retired_checks_keeps_totals_and_grades_new_work(tmp_path, graded):
    with zipfile.ZipFile(Path(__file__).with_name("demo_outputs") / "d16eacb.zip") as archive:
        archive.extractall(directory := tmp_path / "out")
    rubric, releases = tomllib.loads(DEFAULT_RUBRIC.read_text("utf-8")), read_releases(DEFAULT_RUBRIC)
    (copy := tmp_path / "copy.toml").write_text(
        tomli_w.dumps(rubric | {"exercises": releases["2.0.0"]["exercises"]}), "utf-8"
    )
    expected = read_points(directory)
    assert run_report(directory, "--rubric", copy) == 0 and read_points(directory) == expected
    assert run_unconfined(write_class(tmp_path / "late", {"zed": make_module()}), "--out", directory) == 0
    assert read_points(directory)[:16] == expected
    current_weights = rubric["exercises"]["5.1"]["weights"]
    assert load_class(directory).scoring.weight_tables[-1].weights["5.1"] == current_weights


def test_voided_check_stays_voided_beside_retired_weights():
    rubric = COURSE.rubric.replace_weights({"4.3": {"most_first": 2, "ties": 0}})
    weights = replace_retired_weights(Course(COURSE.root, rubric)).rubric.exercises["4.3"].weights
    assert weights == COURSE.rubric.exercises["4.3"].weights | {"ties": 0}
