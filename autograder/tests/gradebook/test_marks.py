"""Manual marks from several markers, and the resulting grade changes."""

import pytest

from autograder.tests.gradebook_support import (
    MISMATCH,
    make_check,
    make_student,
    read_outcomes,
    read_rows,
    run_report,
    store_class,
)
from autograder.tests.support import DEFAULT_RUBRIC, write_class

HEADER = "student,exercise,points,reason\n"
HALF_CORRECT = {"4.2": [make_check(MISMATCH, "a"), make_check(name="b")]}


@pytest.fixture
def directory(tmp_path):
    store_class(
        tmp_path,
        make_student("ann", HALF_CORRECT, submitted_at="2027-01-16T10:00Z"),
        make_student("bob"),
        make_student("cy", HALF_CORRECT),
    )
    return tmp_path


def write_overrides(directory, marker, lines, header=HEADER):
    (directory / f"overrides-{marker}.csv").write_text(header + lines, encoding="utf-8")


def list_totals(directory):
    return [total for total, _ in read_outcomes(directory).values()]


def test_total_requires_manual_items_and_adds_them_before_the_late_penalty(directory, capsys):
    (directory / "mine.toml").write_text(DEFAULT_RUBRIC.read_text() + "[manual.Style]\npoints = 2\n")
    (directory / "roster.csv").write_text("Name\nann\nbob\ncy\ndi\n")
    write_overrides(
        directory, "jo", "ann,style,1,Long lines\nbob,style,,\ncy,style,-1,Late for the interview"
    )
    late_options = ["--deadline", "2027-01-15 23:59Z", "--late-penalty", "10%"]
    assert (
        run_report(
            directory,
            "--rubric",
            directory / "mine.toml",
            "--roster",
            directory / "roster.csv",
            *late_options,
        )
        == 0
    )
    assert list(read_outcomes(directory).values()) == [
        ("9", "late"),
        *[("", "unmarked")] * 2,
        ("", "no submission"),
    ]
    assert [row["Grade"] for row in read_rows(directory / "upload.csv")] == ["9", "", "", ""]
    assert (
        "Style for 2" in capsys.readouterr().out
        and "Left to mark: 2" in (directory / "index.html").read_text()
    )
    assert "10 points so far. Still to be marked: Style." in (directory / "reports/bob.txt").read_text()
    write_overrides(directory, "max", "bob,Style,0,\ncy,Style,2,")
    run_report(directory)
    assert (
        list_totals(directory) == ["9", "10", "10", ""]
        and read_rows(directory / "grades.csv")[2]["Style"] == "1"
    )


def test_new_writeup_makes_the_mark_of_a_manual_item_stale(tmp_path):
    store_class(tmp_path, make_student("ann", writeups=["report.txt"]))
    (tmp_path / "mine.toml").write_text(DEFAULT_RUBRIC.read_text() + "[manual.report]\npoints = 2\n")
    write_overrides(tmp_path, "jo", "ann,report,1,")
    for text, status in [("A draft", "graded"), ("The whole report", "flagged")]:
        write_class(tmp_path / "work", {"ann.writeups": {"report.txt": text}})
        run_report(tmp_path, "--rubric", tmp_path / "mine.toml")
        assert read_outcomes(tmp_path) == {"ann": ("11", status)}


def test_changes_are_summed_and_clamped_and_comments_appear_in_reports(directory):
    write_overrides(
        directory, "jo", "ann,4.2,+0.5,Nearly\nann,,\u22121,No name\nbob,4.1,'+1,\ncy,4.3,,Neat\ncy,,,See me"
    )
    write_overrides(directory, "jo copy", "ann,4.2,+0.50,Nearly")
    write_overrides(
        directory, "max", "Ann,encode_people,,0.25,Good test", "student,exercise,points,change,reason\n"
    )
    assert run_report(directory) == 0 and list_totals(directory) == ["8.75", "10", "9"]
    for suffix in ("txt", "html"):
        ann, cy = ((directory / f"reports/{name}.{suffix}").read_text() for name in ("ann", "cy"))
        assert "Changed by +0.5 by the instructor (the checks gave 1): Nearly" in ann and "No name" in ann
        assert "From the instructor: Neat" in cy and "See me" in cy


def test_conflicting_overrides_error_names_both_files(directory, capsys):
    write_overrides(directory, "jo", "bob,4.1,0,\nann,4.2,1.5,")
    write_overrides(directory, "max", "Ann,4.2,2,")
    assert run_report(directory) == 2
    output = capsys.readouterr().err
    assert "overrides-jo.csv, line 3" in output and "overrides-max.csv, line 2" in output


def test_duplicate_stale_mark_is_flagged_once(directory, capsys):
    for marker in "jo", "max":
        write_overrides(directory, marker, "ann,4.2,1.5,")
    run_report(directory)
    store_class(directory, make_student("ann", digest="resubmitted"))
    run_report(directory)
    assert "  ann: The work has changed" in capsys.readouterr().out


def test_removed_plus_sign_requires_confirmation(directory, capsys):
    for points, status in [("+1.5", 0), ("1.5", 2)]:
        write_overrides(directory, "jo", f"ann,4.2,{points},Regraded")
        assert run_report(directory) == status
    assert "1.5 for 4.2 was +1.5 before" in capsys.readouterr().err


def test_grade_changes_list_decreases_first_and_persist_until_the_next_change(directory, capsys):
    run_report(directory)
    assert not (directory / "changes.csv").exists()
    store_class(
        directory,
        make_student("al"),
        make_student("ann"),
        make_student("bob", HALF_CORRECT),
        make_student("cy", HALF_CORRECT),
    )
    write_overrides(directory, "jo", "cy,total,set 3,")
    run_report(directory)
    output = " ".join(capsys.readouterr().out.split())
    assert "cy total: 9 → 3 bob total: 10 → 9, 4.2: 2 → 1 ann total: 9 → 10" in output
    run_report(directory)
    assert "that moved" not in capsys.readouterr().out
    changes = [" ".join(row.values()) for row in read_rows(directory / "changes.csv")]
    assert changes[:5] == ["cy total 9 3", "bob 4.2 2 1", "bob total 10 9", "ann 4.2 1 2", "ann total 9 10"]
    assert changes[-1] == "al total  10" and "2 fell, 1 rose, 1 new" in (directory / "index.html").read_text()


def test_grades_csv_saved_by_a_spreadsheet_causes_no_changes(tmp_path):
    store_class(tmp_path, make_student("=Zoë", {"4.1": [make_check(MISMATCH, "a"), make_check(name="b")]}))
    run_report(tmp_path)
    sheet = tmp_path / "grades.csv"
    sheet.write_text(sheet.read_text("utf-8").replace(",", ";").replace(".", ","), "utf-8-sig")
    run_report(tmp_path)
    assert not (tmp_path / "changes.csv").exists()
