"""A sheet keeps its meaning when a spreadsheet saves it, and no content is ignored silently."""

import openpyxl
import pytest

from autograder.store.schemas import ExerciseResult
from autograder.tests.gradebook_support import (
    MISMATCH,
    get_totals,
    make_check,
    make_student,
    run_report,
    store_class,
)
from autograder.tests.support import DEFAULT_RUBRIC

HEADER = "student,exercise,points,reason\n"
LATE_POLICY = ["--deadline", "2020-01-15", "--timezone", "UTC", "--late-penalty", "10%"]


@pytest.fixture
def directory(tmp_path):
    """An output directory in which Ann is three days late, with 1 of 2 points in 4.2 and 9 of 10 in total."""
    store_class(
        tmp_path,
        make_student(
            "ann",
            {"4.2": [make_check(MISMATCH, "a"), make_check(name="b")]},
            submitted_at="2020-01-18T10:00Z",
        ),
    )
    return tmp_path


@pytest.mark.parametrize(
    ("item", "amount", "total_if_added", "total_if_set"),
    [("4.3", "0.25", "9", "7.25"), ("total", "0.5", "9.5", "0.5"), ("4.2", "0.75", "9.75", "8.75")],
)
def test_points_with_a_possibly_dropped_plus_sign_require_confirmation(
    directory, capsys, item, amount, total_if_added, total_if_set
):
    (directory / "overrides.csv").write_text(f"{HEADER}ann,{item},{amount},Regraded")
    assert run_report(directory) == 2
    message = capsys.readouterr().err
    assert (
        "overrides.csv, line 2" in message and f"`add {amount}`" in message and f"`set {amount}`" in message
    )
    for keyword, expected in [("Add", total_if_added), ("set", total_if_set)]:
        (directory / "overrides.csv").write_text(f"{HEADER}ann,{item},{keyword} {amount},Regraded")
        assert run_report(directory) == 0 and get_totals(directory) == {"ann": expected}


@pytest.mark.parametrize(
    ("line", "total"), [("4.3,0", "7"), ("4.3,1.5", "8.5"), ("4.2,1.5", "9.5"), ("total,7", "7")]
)
def test_an_ordinary_override_needs_no_confirmation(directory, line, total):
    (directory / "overrides.csv").write_text(f"{HEADER}ann,{line},")
    assert run_report(directory) == 0 and get_totals(directory) == {"ann": total}


def test_number_4_1_requires_confirmation_if_4_10_exists(tmp_path, capsys):
    store_class(tmp_path, make_student("ann", {"4.10": ExerciseResult(checks=[make_check()])}))
    extra = '[exercises."4.10"]\nmodule = "assignment4"\nfunction = "extra"\npoints = 3\n'
    (tmp_path / "mine.toml").write_text(DEFAULT_RUBRIC.read_text() + extra)
    (tmp_path / "overrides.csv").write_text(f"{HEADER}ann,4.1,0,")
    assert run_report(tmp_path, "--rubric", tmp_path / "mine.toml") == 2
    assert "line 2: 4.1 may be 4.10, whose zero a spreadsheet drops" in capsys.readouterr().err
    for item, total in [("exercise 4.1", "12"), ("4.10", "10"), ("Exercise 4.10", "10"), ("read_data", "12")]:
        (tmp_path / "overrides.csv").write_text(f"{HEADER}ann,{item},0,")
        assert run_report(tmp_path, "--rubric", tmp_path / "mine.toml") == 0 and get_totals(tmp_path) == {
            "ann": total
        }


def test_duplicate_line_counts_once_and_summary_lists_each_file(directory, capsys):
    (directory / "overrides.csv").write_text(f"{HEADER}ann,4.3,-0.5,no docstring")
    (directory / "overrides - Copy.csv").write_text(f"{HEADER}Ann,4.3,-0.5,No docstring.\nann,4.3,-0.5,Slow")
    assert run_report(directory) == 0 and get_totals(directory) == {"ann": "8"}
    summary = capsys.readouterr().out
    assert "overrides - Copy.csv (2 lines)" in summary and "overrides.csv (1 line)" in summary


def test_a_note_is_private(directory):
    (directory / "overrides.csv").write_text(
        "student,exercise,points,note\nann,4.3,-0.5,Suspicious\nann,,,Lazy"
    )
    assert run_report(directory) == 0 and get_totals(directory) == {"ann": "8.5"}
    texts = [path.read_text() for path in directory.glob("reports/*")]
    assert len(texts) == 2 and not any("Suspicious" in text or "Lazy" in text for text in texts)


@pytest.mark.parametrize("name", ["extensions-jo.csv", "Extensions (1).CSV"])
def test_every_extensions_file_is_read(directory, name):
    (directory / name).write_text("student,days\nann,5")
    assert run_report(directory, *LATE_POLICY) == 0 and get_totals(directory) == {"ann": "9"}


@pytest.mark.parametrize(
    "name", ["override.csv", "extension.xlsx", "jo_overrides.csv", "overides.csv", "overrides.csv.txt"]
)
def test_a_sheet_with_a_similar_name_is_refused(directory, capsys, name):
    (directory / name).write_text("student,days\nann,5")
    assert run_report(directory, *LATE_POLICY) == 2 and f"{name} would not be read" in capsys.readouterr().err


def test_an_extension_under_an_unknown_heading_is_refused(directory, capsys):
    (directory / "extensions.csv").write_text("student,extension,submitted\nann,5,2020-01-18 10:00")
    assert (
        run_report(directory, *LATE_POLICY) == 2
        and "'5' under 'extension' would not be read" in capsys.readouterr().err
    )


def test_other_sheets_worksheets_and_columns_are_reported(directory, capsys):
    workbook = openpyxl.Workbook()
    for row in (["student", "exercise", "points", "bonus"], ["ann", "4.2", 2, 1]):
        workbook.active.append(row)
    workbook.create_sheet("Week 2").append(["ann"])
    workbook.create_sheet("Empty")
    workbook.save(directory / "overrides.xlsx")
    (directory / "marks.csv").touch()
    (directory / "~$overrides.xlsx").touch()
    assert run_report(directory) == 0
    expected = "marks.csv; the column 'bonus' of overrides.xlsx; the worksheet 'Week 2' of overrides.xlsx."
    assert f"Not read: {expected}" in capsys.readouterr().out

    workbook.active["C2"].number_format = "0%"
    workbook.save(directory / "overrides.xlsx")
    assert run_report(directory) == 2 and "'200%' is not a plain number" in capsys.readouterr().err
