"""grades.csv, overrides, stored options and the late policy."""

from datetime import datetime

import pytest

from autograder.cli import main
from autograder.gradebook.times import parse_time
from autograder.store.submission import Person
from autograder.tests.gradebook_support import (
    MISMATCH,
    make_check,
    make_student,
    read_outcomes,
    read_rows,
    run_report,
    store_class,
)
from autograder.tests.support import DEFAULT_RUBRIC

POLICY = ["--deadline", "2027-03-13 23:59", "--timezone", "America/New_York", "--late-penalty", "10%"]
OVERRIDES = "student,exercise,points,reason\n"


def test_ungraded_cells_are_blank_and_totals_are_exact(tmp_path):
    public_only = [make_check(), make_check(MISMATCH, hidden=True)]
    store_class(
        tmp_path,
        make_student("ann", dict.fromkeys(["4.1", "4.2", "4.5"], public_only)),
        make_student("bob", modules={}, flags=["Only a PDF."]),
        make_student("cy", fault="KeyError in the grader"),
        make_student("=1+1", flags=["Two files could be it."]),
    )
    assert run_report(tmp_path) == 1
    assert read_outcomes(tmp_path) == {
        "ann": ("6.8", "graded"),
        "bob": ("", "not graded"),
        "cy": ("", "grader fault"),
        "'=1+1": ("10", "flagged"),
    }
    ann, bob, cy, _ = read_rows(tmp_path / "grades.csv")
    assert (ann["4.1"], ann["4.2"], bob["4.1"], cy["4.1"]) == ("0.2", "0.4", "", "")
    assert bob["attention"] == "Only a PDF."


def test_rubric_option_persists_and_missing_record_is_a_grader_fault(tmp_path):
    store_class(tmp_path, make_student("ann"), make_student("bob"))
    (tmp_path / "records/bob.json").unlink()
    rubric = tmp_path / "mine.toml"
    rubric.write_text(DEFAULT_RUBRIC.read_text().replace("points = 2", "points = 3"))
    assert run_report(tmp_path, "--rubric", rubric) == run_report(tmp_path) == 1
    assert read_outcomes(tmp_path) == {"ann": ("13", "graded"), "bob": ("", "grader fault")}


def test_result_of_an_earlier_upload_is_ignored(tmp_path):
    (resubmitted, _), (_, earlier) = make_student("ann", digest="new"), make_student("ann", digest="old")
    store_class(tmp_path, (resubmitted, earlier))
    assert run_report(tmp_path) == 1
    assert read_outcomes(tmp_path) == {"ann": ("", "grader fault")}


def test_overrides_file_is_stored_reread_reported_and_removed_by_forget(tmp_path):
    directory, file = tmp_path / "out", tmp_path / "mine.csv"
    store_class(directory, make_student("Ann Lee"), make_student("bob", modules={}, flags=["Only a PDF."]))
    file.write_text(OVERRIDES + "ann lee,4.2,set 0.5,Copied the loop\nbob,4.1,1,\n")
    run_report(directory, "--overrides", file)
    assert read_outcomes(directory) == {"Ann Lee": ("8.5", "graded"), "bob": ("", "not graded")}
    text = next(directory.glob("reports/Ann*.txt")).read_text()
    assert "Set to 0.5 by the instructor (the checks gave 2): Copied the loop" in text

    file.write_text("Regrades\n\nStudent;Exercise;Points\nLee, Ann;4,2;1,25\nbob;Total;7\n", "utf-16")
    run_report(directory)
    assert read_outcomes(directory) == {"Ann Lee": ("9.25", "graded"), "bob": ("7", "graded")}
    run_report(directory, "--forget", "overrides")
    assert read_outcomes(directory)["Ann Lee"] == ("10", "graded")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("anne,4.1,1,", "line 2: 'anne' matches nobody. Did you mean 'ann'?"),
        ("ann,4.1,1.5,", "more than the 1 points of 4.1"),
        ("ann,4.1,--1,", "not a plain number"),
        ("ann,4.1,+5,", "5 is more than the 1 points of 4.1"),
        ("ann,,1,", "say which of 4.1"),
        ("ann,4.2,1,\nann,4.2,+1,", "line 3: 'ann' already has another override"),
        ("ann,4.1,nan,", "not a plain number"),
        ("ann,4.1,0.333,", "more than two decimals"),
        ("ann,4.2,1,5", "the reason is a number"),
        ("ann,5.1,1,", "'5.1' is none of 4.1"),
        ("ann,4.1,1,\nann,4.1,0,", "line 3: 'ann' already has another override"),
        ('ann,4.1,1,"oops\nann,4.2,0,', "line 2: unexpected end of data"),
        ("Cy,4.1,0,", "shares a group's grade"),
    ],
)
def test_invalid_override_is_an_error_and_nothing_is_published(tmp_path, capsys, line, message):
    store_class(
        tmp_path, make_student("ann"), make_student("Cy & Di", people=[Person(name="Cy"), Person(name="Di")])
    )
    (tmp_path / "overrides.csv").write_text(OVERRIDES + line)
    assert run_report(tmp_path) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "grades.csv").exists()


@pytest.mark.parametrize(
    ("submitted", "options", "expected"),
    [
        ("2027-03-14T04:59:59Z", [], ("10", "graded")),
        ("2027-03-14T05:00:00Z", [], ("9", "late")),
        ("2027-03-14T05:14:00Z", ["--grace", 15], ("10", "graded")),
        ("2027-03-15T03:59:00Z", [], ("9", "late")),  # the clocks went forward on the 14th
        ("2027-03-15T04:00:00Z", [], ("8", "late")),
        ("2027-03-15T04:00:00Z", ["--late-penalty", "1.5pt"], ("7", "late")),
        ("2027-03-15T04:00:00Z", ["--late-limit", 1], ("0", "late")),
        ("2027-05-01T00:00:00Z", [], ("0", "late")),
    ],
)
def test_late_policy(tmp_path, submitted, options, expected):
    store_class(tmp_path, make_student("ann", submitted_at=submitted))
    run_report(tmp_path, *POLICY, *options)
    run_report(tmp_path)
    assert read_outcomes(tmp_path) == {"ann": expected}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("zed,,2", "'zed' matches nobody"),
        ("ann,2026-03-15", "is before the deadline"),
        ("ann,2027-03-15,2", "either `deadline` or `days`"),
        ("ann,,400", "limit of 366"),
        ("ann,,,2027-03-15", "needs a time of day"),
        ("ann,,1\nann,,2", "already has a line"),
    ],
)
def test_invalid_extension_is_an_error(tmp_path, capsys, line, message):
    store_class(tmp_path, make_student("ann"))
    (tmp_path / "extensions.csv").write_text("student,deadline,days,submitted\n" + line)
    assert run_report(tmp_path, *POLICY) == 2
    assert message in capsys.readouterr().err


def test_extensions_and_unknown_times(tmp_path, capsys):
    two_days_late = {"submitted_at": "2027-03-15T20:00:00Z"}
    store_class(
        tmp_path,
        *(make_student(name, **two_days_late) for name in ("ann", "bob", "cy")),
        *(make_student(name, platform="canvas", marked_late=True) for name in ("di", "ed")),
        make_student("flo", platform="canvas"),
        make_student("gus", platform="git"),
    )
    (tmp_path / "extensions.csv").write_text(
        "student,deadline,days,submitted\nann,15 March 2027\nbob,,1\ncy,waived\ndi,,,2027-03-16 8:00\n"
    )
    run_report(tmp_path, *POLICY)
    assert read_outcomes(tmp_path) == {
        "ann": ("10", "graded"),
        "bob": ("9", "late"),
        "cy": ("10", "graded"),
        "di": ("7", "late"),
        "ed": ("10", "flagged"),
        "flo": ("10", "graded"),
        "gus": ("10", "flagged"),
    }
    assert "ed: Marked late, but not by how much. Nothing was deducted." in capsys.readouterr().out
    assert "Late penalty: 3 off 10 points." in (tmp_path / "reports/di.txt").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--deadline", "2027-03-13"], "time zone"),
        (["--deadline", "01/02/2027 10:00Z"], "could be 01 February 2027 or 02 January 2027"),
        (["--deadline", "March 13 10:00Z"], "needs a year"),
        (["--deadline", "27-03-13 10:00Z"], "begin or end with its year"),
        (["--deadline", "2027-03-13 10:00 CST"], "'CST' is ambiguous"),
        (["--timezone", "Mars/Base"], "not a time zone"),
        (["--late-penalty", "10%"], "needs --deadline"),
        ([*POLICY, "--late-penalty", "10"], "like 10% or 2pt"),
        (["--grace", "0"], "--grace needs --deadline"),
        (["--timezone", "UTC"], "--timezone needs --deadline"),
        (["--dates", "day-first"], "--dates needs --deadline"),
        (["--scale"], "--scale needs --roster"),
        (["--column", "Quiz"], "--column needs --roster"),
        (["--roster", "absent.csv"], "--forget roster"),
    ],
)
def test_invalid_options_are_rejected_and_not_stored(tmp_path, capsys, options, message):
    store_class(tmp_path, make_student("ann"))
    assert run_report(tmp_path, *options) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "gradebook.toml").exists()


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("2027-01-02", "day-first", "2027-01-02 23:59"),
        ("01/02/2027 9:30", "day-first", "2027-02-01 09:30"),
        ("1/2/27 0:00", "month-first", "2027-01-02 00:00"),
        ("15.01.2027 17:00", None, "2027-01-15 17:00"),
        ("Friday, 8 January 2027, 11:05 PM", None, "2027-01-08 23:05"),
        ("2027-01-15 17:00 UTC+2", None, "2027-01-15 17:00+02:00"),
    ],
)
def test_parse_time_accepts_common_formats(text, order, expected):
    assert parse_time(text, order) == datetime.fromisoformat(expected)


def test_total_override_suppresses_flags_until_the_digest_changes(tmp_path, capsys):
    (tmp_path / "overrides.csv").write_text(OVERRIDES + "ann,total,set 3.0,Read it\nbob,total,4,")
    for digest, status in [("first", "graded"), *[("second", "flagged")] * 2, ("first", "graded")]:
        store_class(
            tmp_path,
            make_student("ann", digest=digest, flags=["Two files."]),
            make_student("bob", fault="Oops"),
        )
        assert run_report(tmp_path) == 0
        assert read_outcomes(tmp_path) == {"ann": ("3", status), "bob": ("4", "graded")}
        assert ("Needs attention" in capsys.readouterr().out) == (status == "flagged")
        (tmp_path / "overrides.csv").write_text(OVERRIDES + "bob,total,4,\nann,total,set 3,Read it")
    assert "Nobody." in (tmp_path / "index.html").read_text()


def test_new_notebook_makes_an_override_written_before_the_run_stale(tmp_path):
    notebook, directory = tmp_path / "ann.ipynb", tmp_path / "out"
    for content, reason, status in [
        ("1", "", "not graded"),
        ("2", "Read", "flagged"),
        ("2", "Reread", "graded"),
    ]:
        notebook.write_text(content)
        if reason:
            (directory / "overrides.csv").write_text(f"{OVERRIDES}ann,total,3,{reason}")
        assert main(["run", str(notebook), "--out", str(directory), "--unconfined"]) == 0
        assert read_outcomes(directory) == {"ann": ("3" if reason else "", status)}


@pytest.mark.parametrize(("deadline", "count"), [("2026-03-13", 1), ("2027-02-13", 5)])
def test_deadline_long_before_all_submissions_is_rejected(tmp_path, capsys, deadline, count):
    store_class(tmp_path, *(make_student(f"s{n}", submitted_at="2027-03-12T12:00:00Z") for n in range(count)))
    assert run_report(tmp_path, *POLICY, "--deadline", deadline) == 2
    assert "looks mistyped" in capsys.readouterr().err and not (tmp_path / "grades.csv").exists()
    assert run_report(tmp_path, *POLICY) == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("report a.csv", "a.csv is not a folder"),
        ("run . --out a.csv", "a.csv is a file"),
        ("run . --out a.csv/out", "a.csv is a file"),
        ("run a.csv", "a.csv is no submission"),
    ],
)
def test_error_names_a_file_given_as_a_directory_or_submission(
    tmp_path, monkeypatch, capsys, command, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("Name\nAnn")
    assert main(command.split() + ["--unconfined"] * command.startswith("run")) == 2
    assert message in capsys.readouterr().err
