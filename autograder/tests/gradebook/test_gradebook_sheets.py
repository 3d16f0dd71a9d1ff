"""Filling in the sheets of Canvas and Moodle, and plain rosters. All people are fictional."""

import csv
import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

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

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Clustering (8),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"Lee, Ann",11,001,ann@example.edu,A,4.50,,
"Lee, Ann",12,002,ann2@example.edu,A,3.00,,
"Núñez, Zoë",13,003,zoe@example.edu,A,2.00,EX,
"=Roe, Bo",14,004,bo@example.edu,A,1.00,3.00,
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 21,Ann Lee,ann@example.edu,Submitted,,100.00,Yes,"Saturday, 16 January 2027, 12:05 AM",-,
Participant 22,Bo Roe,bo@example.edu,No submission,,100.00,Yes,-,-,
"""
SCORE_8 = {"4.2": [make_check(MISMATCH)]}


def make_platform_student(platform, name, number, results=None):
    people = [Person(name=name, platform_id=str(number))]
    return make_student(f"{name}{number}", results, platform=platform, people=people)


def read_column(directory, heading):
    return [row[heading] for row in read_rows(directory / "upload.csv")]


@pytest.fixture
def write_sheet(tmp_path):
    def write_file(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return write_file


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8", ","), ("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_canvas_sheet_as_excel_saves_it(tmp_path, write_sheet, capsys, encoding, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([["Spring"], [], *csv.reader(CANVAS.splitlines())])
    path = write_sheet(buffer.getvalue().replace(".00", ",00" if delimiter == ";" else ".00"), encoding)
    people = [("leeann", 12, SCORE_8), ("leeann", 11), ("nunezzoe", 13), ("roebo", 99)]
    store_class(tmp_path, *(make_platform_student("canvas", *person) for person in people))
    assert run_report(tmp_path, "--roster", path, "--column", "clustering") == 0
    assert read_column(tmp_path, "Clustering (8)") == ["10.00", "10", "8"]
    assert list(read_rows(tmp_path / "upload.csv")[0])[4:] == ["Section", "Clustering (8)"]
    assert "Núñez, Zoë" in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert read_outcomes(tmp_path)["nunezzoe13"] == ("10", "excused")
    stdout = capsys.readouterr().out
    assert "roebo matches nobody in the roster" in stdout
    assert "=Roe, Bo: Submitted nothing." in stdout


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CANVAS, [], "It has 'Quiz (7)', 'Clustering (8)'"),
        (CANVAS, ["--column", "Clusterin"], "no column is named 'Clusterin'"),
        (CANVAS.replace(",11,", ",1.1E+12,"), ["--column", "8"], "line 3: '1.1E+12' is not a Canvas ID"),
        (MOODLE, [], "out of 100, the rubric out of 10"),
        ("PK\3\4\0\0", [], "not a CSV file"),
        ("", [], "lists no students"),
    ],
)
def test_ambiguous_or_invalid_sheet_is_rejected(tmp_path, write_sheet, capsys, text, options, message):
    store_class(tmp_path, make_student("ann"))
    assert run_report(tmp_path, "--roster", write_sheet(text), *options) == 2
    assert message in capsys.readouterr().err


def test_moodle_worksheet_gives_the_time_and_is_scaled(tmp_path, write_sheet):
    store_class(tmp_path, make_platform_student("moodle", "Participant", 21, SCORE_8))
    policy = ["--deadline", "2027-01-15", "--timezone", "Europe/Berlin", "--late-penalty", "10%"]
    run_report(tmp_path, "--roster", write_sheet(MOODLE), "--scale", *policy)
    assert read_column(tmp_path, "Grade") == ["72"]
    assert read_column(tmp_path, "Last modified (grade)") == ["-"]
    assert read_outcomes(tmp_path) == {"Participant21": ("7.2", "late"), "Bo Roe": ("", "no submission")}

    (tmp_path / "overrides.csv").write_text("student,exercise,points\nbo@example.edu,total,5")
    run_report(tmp_path)
    assert read_column(tmp_path, "Grade") == ["72", "50"]
    assert run_report(tmp_path, "--roster", tmp_path / "upload.csv") == 2
    assert (tmp_path / "sheet.csv").read_text() == MOODLE


def test_headings_match_despite_case_and_spacing(tmp_path, write_sheet):
    store_class(tmp_path, make_student("ann"))
    text = "Username, HW POINTS GRADE <NUMERIC MAXPOINTS:20>, End-of-Line Indicator\n#ann,,#"
    run_report(tmp_path, "--roster", write_sheet(text), "--scale")
    assert read_column(tmp_path, "HW POINTS GRADE <NUMERIC MAXPOINTS:20>") == ["20"]


def test_moodle_worksheet_in_another_language(tmp_path, write_sheet):
    store_class(tmp_path, make_platform_student("moodle", "Ann Lee", 21))
    path = write_sheet(
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung)\n"
        'Teilnehmer/in21,Ann Lee,Abgegeben,,"20,00",Ja,-,-\n'
    )
    run_report(tmp_path, "--roster", path, "--column", "Bewertung", "--scale")
    assert read_column(tmp_path, "Bewertung") == ["20"]


def test_every_member_of_a_group_gets_the_grade(tmp_path, write_sheet):
    members = [Person(name="A. Lee", student_id="2"), Person(name="Bo", email="BO@example.edu")]
    store_class(tmp_path, make_student("team", SCORE_8, platform="gradescope", people=members))
    run_report(tmp_path, "--roster", write_sheet(CANVAS), "--column", "8")
    assert read_column(tmp_path, "Clustering (8)") == ["10.00", "8", "8"]
    assert read_column(tmp_path, "Student") == ["    Points Possible", "Lee, Ann", "=Roe, Bo"]


def test_upload_omits_rows_of_students_without_a_total(tmp_path, write_sheet):
    store_class(tmp_path, make_platform_student("canvas", "leeann", 12))
    run_report(tmp_path, "--roster", write_sheet(CANVAS), "--column", "8")
    assert read_column(tmp_path, "ID") == ["", "12"]  # not the blank cell of 11, the EX of 13 or the 3 of 14


def test_names_match_only_if_unambiguous(tmp_path, write_sheet):
    store_class(
        tmp_path,
        make_student("ann_lee"),
        make_student("zoe-nunez", SCORE_8),
        make_student("Bo Roe"),
        make_student("roe_bo", SCORE_8),
    )
    run_report(
        tmp_path, "--roster", write_sheet("First name,Last name\nAnn,Lee\nAnn,Lee\nZoë,Núñez\nBo,Roe\n")
    )
    assert read_column(tmp_path, "Grade") == ["", "", "8", ""]
    assert read_outcomes(tmp_path)["ann_lee"] == read_outcomes(tmp_path)["Bo Roe"] == ("10", "flagged")

    (tmp_path / "overrides.csv").write_text("student,exercise,points\nroe_bo,total,8")
    run_report(tmp_path)
    assert read_column(tmp_path, "Grade") == ["", "", "8", "8"]
    run_report(tmp_path, "--forget", "roster")
    assert not (tmp_path / "upload.csv").exists()


def test_git_classroom_roster(tmp_path, write_sheet):
    store_class(
        tmp_path, make_student("a4-alee", platform="git", people=[Person(name="alee", platform_id="alee")])
    )
    run_report(
        tmp_path, "--roster", write_sheet("identifier,github_username,github_id,name\ns1,ALee,5,\ns2,,,\n")
    )
    assert read_column(tmp_path, "Grade") == ["10", ""]
    assert read_outcomes(tmp_path)["s2"] == ("", "no submission")


@pytest.mark.parametrize(
    ("cell", "is_replaced"), [("3.00", True), ("B+", True), ("10.00", False), ("-", False)]
)
def test_the_summary_counts_replaced_grades(tmp_path, write_sheet, capsys, cell, is_replaced):
    store_class(
        tmp_path, make_platform_student("canvas", "leeann", 11), make_platform_student("canvas", "roebo", 14)
    )
    run_report(
        tmp_path, "--roster", write_sheet(CANVAS.replace("1.00,3.00", f"1.00,{cell}")), "--column", "8"
    )
    assert ("replacing 1 different grade " in capsys.readouterr().out) == is_replaced


def test_pages_show_roster_names_and_disambiguate_duplicates(tmp_path, write_sheet):
    store_class(
        tmp_path,
        make_platform_student("canvas", "leeann", 11),
        make_platform_student("canvas", "nunezzoe", 13),
    )
    run_report(tmp_path, "--roster", write_sheet(CANVAS), "--column", "8")
    index = (tmp_path / "index.html").read_text()
    assert "<bdi>Núñez, Zoë</bdi>" in index and "<bdi>Lee, Ann – leeann11</bdi>" in index
    assert "<h1>Núñez, Zoë</h1>" in (tmp_path / "reports/nunezzoe13.html").read_text()
    assert "nunezzoe13" in read_outcomes(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Name\nAnn Lee",
        'Term 1, "draft\n\nName;Quiz 1, part 2, resit\nLee, Ann;1,5',
        "Email,Name,Quiz; resit | 2\nx@example.edu,Ann Lee",
        'Email, Name\nx@example.edu, "Lee, Ann"',
        "sep=|\rName|Section\rAnn Lee|A",
    ],
)
def test_roster_delimiter_is_detected(tmp_path, write_sheet, text):
    store_class(tmp_path, make_student("ann_lee"))
    assert run_report(tmp_path, "--roster", write_sheet(text)) == 0
    assert read_column(tmp_path, "Grade") == ["10"] and "Quiz" not in (tmp_path / "upload.csv").read_text()


def test_every_sheet_may_be_a_workbook(tmp_path, capsys):
    workbooks = {
        "roster": [
            ["Spring"],
            [],
            ["Student", "ID", "Section", "Clustering (8)"],
            ["Lee, Ann", 123456789012, 1],
        ],
        "overrides": [["student", "exercise", "points"], ["Ann Lee", 4.2, 1.1 + 0.1]],
        "extensions": [["student", "deadline"], ["Ann Lee", date(2027, 1, 16)]],
    }
    submission, record = make_platform_student("canvas", "leeann", 123456789012)
    submission.submitted_at = datetime(2027, 1, 16, 22)
    store_class(tmp_path, (submission, record))
    for name, lines in workbooks.items():
        workbook = openpyxl.Workbook()
        for line in lines:
            workbook.active.append(line)
        workbook.save(tmp_path / f"{name}.xlsx")
    policy = ["--deadline", "2027-01-15", "--timezone", "UTC", "--late-penalty", "10%"]
    assert run_report(tmp_path, "--roster", tmp_path / "roster.xlsx", *policy) == 0
    assert (read_column(tmp_path, "ID"), read_column(tmp_path, "Clustering (8)")) == (
        ["123456789012"],
        ["9.2"],
    )
    with zipfile.ZipFile(tmp_path / "roster.xlsx", "w") as archive:
        archive.writestr("content.xml", "")
    assert run_report(tmp_path) == 2 and "roster.xlsx cannot be read as .xlsx" in capsys.readouterr().err
