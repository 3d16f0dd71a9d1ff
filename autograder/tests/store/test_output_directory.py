"""Runs add to an output directory without losing data."""

from dataclasses import replace
from pathlib import Path

import pytest

from autograder.files.writing import write_zip
from autograder.store.schemas import ExerciseResult
from autograder.tests.gradebook_support import (
    MISMATCH,
    make_check,
    make_module,
    make_student,
    read_outcomes,
    read_rows,
    run_report,
    run_unconfined,
    store_class,
)
from autograder.tests.support import DEFAULT_RUBRIC, write_class

pytestmark = pytest.mark.usefixtures("graded")


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_totals():
    return {name: total for name, (total, _) in read_outcomes(Path("results")).items()}


def write_canvas_zip(name, **uploads):
    files = {f"{key}_{file}": text.encode() for key, texts in uploads.items() for file, text in texts.items()}
    write_zip(Path(name), files)
    return name


def test_a_run_adds_to_the_class_and_an_older_download_undoes_nothing():
    write_class("first", {"ann": make_module("wrong 5.1"), "bob": make_module()})
    write_class("late", {"ann": make_module(), "cy": make_module("wrong 5.2")})
    for download in ("first", "late", "first"):
        assert run_unconfined(download, "--parts", 5) == 0
    assert read_totals() == {"ann": "5", "bob": "5", "cy": "4"}
    write_class(
        "late", {"ann": make_module("wrong 5.1")}
    )  # reverted at the same path, so not an older download
    run_unconfined("late")
    assert read_totals()["ann"] == "4"
    run_unconfined("late", "--replace")
    assert list(read_totals()) == ["ann", "cy"] and not Path("results/reports/bob.html").exists()


def test_canvas_serial_orders_uploads_and_duplicate_names_stay_separate():
    run_unconfined(write_canvas_zip("new.zip", leeann_11_905=make_module()), "--parts", 5)
    run_unconfined(write_canvas_zip("old.zip", leeann_11_901=make_module("wrong 5.1")))
    for _ in range(2):
        run_unconfined(write_canvas_zip("other.zip", leeann_12_907=make_module("wrong 5.1, wrong 5.2")))
        run_unconfined(write_class("mailed", {"leeann": make_module("wrong 5.3"), "bob": make_module()}))
    assert read_totals() == {"bob": "5", "leeann": "5", "leeann (12)": "3", "leeann (2)": "4"}


@pytest.mark.parametrize("name", ["grades.csv", "index.html", "reports/ann.txt", "upload.csv"])
def test_directory_with_instructor_files_is_refused(name, capsys):
    write_class(".", {"results": {name: "mine"}, "ann": make_module()})
    assert run_unconfined("ann") == 2
    assert "was not written by the grader" in capsys.readouterr().err
    assert [path.read_text() for path in Path("results").rglob("*") if path.is_file()] == ["mine"]


def test_instructor_file_added_after_a_run_is_not_overwritten(tmp_path):
    store_class(tmp_path, make_student("ann"))
    run_report(tmp_path)
    Path("upload.csv").write_text("mine")
    Path("roster.csv").write_text("Name\nann\n")
    assert run_report(tmp_path, "--roster", "roster.csv") == 2
    assert Path("upload.csv").read_text() == "mine"


def test_override_is_flagged_when_the_maximum_points_change(tmp_path):
    store_class(tmp_path, make_student("ann"))
    Path("overrides.csv").write_text("student,exercise,points\nann,4.2,2")
    run_report(tmp_path)
    Path("mine.toml").write_text(DEFAULT_RUBRIC.read_text().replace("points = 2", "points = 4"))
    run_report(tmp_path, "--rubric", "mine.toml")
    assert "4.2 was out of 2, and is now out of 4" in read_rows(Path("grades.csv"))[0]["attention"]
    Path("overrides.csv").write_text("student,exercise,points\nann,4.2,4")
    run_report(tmp_path)
    assert read_outcomes(tmp_path)["ann"][1] == "graded"


def test_corrupt_file_is_reported_and_the_suggested_recovery_works(capsys, graded):
    run_unconfined(write_class("class", {"ann": make_module(), "bob": make_module()}), "--parts", 5)
    Path("results/records/ann.json").write_text("{")
    assert run_report("results") == 1 and read_totals() == {"ann": "", "bob": "5"}
    assert "ann.json is damaged" in capsys.readouterr().out
    Path("results/class.json").write_bytes(b"\xff")
    assert run_unconfined("class") == 2 and "class.json is damaged" in capsys.readouterr().err
    Path("results/class.json").unlink()
    assert run_unconfined("class", "--parts", 5) == 0 and read_totals() == {"ann": "5", "bob": "5"}
    assert [name for name, _ in graded] == ["ann", "bob", "ann"]


@pytest.mark.parametrize(
    "result",
    [ExerciseResult(checks=[], fault="A check broke."), [make_check(replace(MISMATCH, got=object()))]],
)
def test_fault_affects_only_its_exercise_until_overridden(tmp_path, result):
    store_class(
        tmp_path, make_student("ann", {"4.2": result, "4.1": [make_check(replace(MISMATCH, got="\udc80"))]})
    )
    assert run_report(tmp_path) == 1
    (row,) = read_rows(Path("grades.csv"))
    cells = [row[name] for name in ("4.1", "4.2", "4.5", "total", "status")]
    assert cells == ["0", "", "1", "", "grader fault"]
    assert row["attention"].startswith("No points yet for 4.2:")
    Path("overrides.csv").write_text("student,exercise,points\nann,4.2,2")
    assert run_report(tmp_path) == 0 and read_outcomes(tmp_path) == {"ann": ("9", "graded")}


def test_notes_reach_the_student_once_and_attention_the_instructor(tmp_path):
    result = ExerciseResult(
        checks=[make_check()], notes=["Line 3 was skipped."], attention=["Imports pandas."]
    )
    store_class(tmp_path, make_student("ann", {"4.1": result, "4.2": result}))
    run_report(tmp_path)
    report_text = Path("reports/ann.txt").read_text()
    assert report_text.count("Line 3 was skipped.") == 1 and "pandas" not in report_text
    assert read_rows(Path("grades.csv"))[0]["attention"] == "Imports pandas."
