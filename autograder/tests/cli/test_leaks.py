"""With default settings, no submission runs as a course, and no solution or hidden input is published."""

import json
import shutil
from pathlib import Path

import pytest

from autograder.authoring.handout import build_handout_files
from autograder.cli import main
from autograder.course import PACKAGE, load_course
from autograder.course.trust import create_token
from autograder.errors import UsageError
from autograder.tests.gradebook_support import (
    get_totals,
    make_student,
    run_report,
    run_unconfined,
    store_class,
)
from autograder.tests.support import DEFAULT_RUBRIC, write_class

pytestmark = pytest.mark.usefixtures("graded")
TEMPLATE = PACKAGE / "authoring/template"


@pytest.mark.parametrize(
    "command",
    ["run ../../dl --out ../../out", "run . --out ../../out", "handout ../../out", "audit", "reference"],
)
def test_a_students_directory_never_runs_as_a_course(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(shutil.copytree(TEMPLATE, tmp_path / "dl/bob"))
    Path("grading/.course-token").write_text("guessed")
    assert main(command.split() + ["--unconfined"] * command.startswith("run")) == 2
    assert "you have not made or named it" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_course_named_by_a_submitted_output_directory_is_not_trusted(tmp_path, monkeypatch, capsys):
    course = shutil.copytree(TEMPLATE, tmp_path / "bob/hidden")
    class_list = {"format": 2, "course": str(course), "submissions": [{"student": "bob"}]}
    monkeypatch.chdir(write_class(tmp_path, {"bob": {"results/class.json": json.dumps(class_list)}}) / "bob")
    assert run_unconfined(".") == 2 and "you have not made or named it" in capsys.readouterr().err


@pytest.mark.parametrize("origin", ["made and moved", "named once"])
def test_trusted_course_grades_a_single_file_in_its_parent_directory(tmp_path, monkeypatch, origin):
    course = shutil.copytree(TEMPLATE, tmp_path / "course")
    submission = shutil.copy(course / "scaling.py", tmp_path / "ann.py")
    if origin == "named once":
        run_unconfined(submission, "--course", course, "--out", tmp_path / "other")
    else:
        create_token(course)
        course = course.rename(tmp_path / "moved")
    monkeypatch.chdir(course)
    assert run_unconfined(submission) == run_unconfined() == 0 and get_totals(Path("results")) == {"ann": "3"}


@pytest.mark.parametrize("source", ["option", "rubric"])
def test_feedback_archive_is_not_written_before_the_deadline(tmp_path, capsys, source):
    store_class(tmp_path, make_student("ann"))
    assert run_report(tmp_path) == 0 and (tmp_path / "feedback.zip").exists()
    (tmp_path / "custom.toml").write_text(
        f'deadline = "Friday 1 January 2999, 23:59"\n{DEFAULT_RUBRIC.read_text()}'
    )
    options = {
        "option": ["--deadline", "2999-01-01 10:00Z"],
        "rubric": ["--rubric", tmp_path / "custom.toml"],
    }
    capsys.readouterr()
    assert run_report(tmp_path, *options[source]) == 0 and not (tmp_path / "feedback.zip").exists()
    summary = capsys.readouterr().out
    assert "No feedback is packed before the deadline" in summary and "feedback.zip" not in summary
    assert (
        run_report(tmp_path, "--deadline", "2020-01-01 10:00Z") == 0 and (tmp_path / "feedback.zip").exists()
    )


def test_feedback_archive_is_not_written_if_the_rubric_deadline_is_invalid(tmp_path, capsys):
    store_class(tmp_path, make_student("ann"))
    (tmp_path / "custom.toml").write_text(f'deadline = "Freitag, 15. Januar"\n{DEFAULT_RUBRIC.read_text()}')
    assert (
        run_report(tmp_path, "--rubric", tmp_path / "custom.toml") == 0
        and not (tmp_path / "feedback.zip").exists()
    )
    assert "'Freitag, 15. Januar' is not a date" in capsys.readouterr().out


def build_handout(directory, name, text):
    course = shutil.copytree(TEMPLATE, directory / "course")
    (course / name).parent.mkdir(exist_ok=True)
    with (course / name).open("a") as file:
        file.write(f"\n{text}\n")
    return build_handout_files(load_course(course))


@pytest.mark.parametrize(
    ("statement", "stub"),
    [
        ('answer = "secret"  # SOLUTION', "answer = ..."),
        ('answers: list = [\n    "secret",\n]  # SOLUTION', "answers: list = ..."),
        (
            'def helper():\n    print("secret")  # SOLUTION\n    return "secret"  # SOLUTION',
            "...\n    return ...",
        ),
    ],
)
def test_a_statement_that_is_marked_as_a_solution_is_removed(tmp_path, statement, stub):
    files = build_handout(tmp_path, "scaling.py", statement)
    assert stub in files["scaling.py"].decode()
    assert not any(b'"secret"' in content for content in files.values())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("scaling.py", f"x = 1  {marker}")
            for marker in ["#solution", "# SOLUTION NO PROMPT", "## ANSWER"]
        ),
        *(
            ("scaling.py", f"{marker}\nx = 1")
            for marker in ["# <solution>", "# solution-start", "# SOLUTION"]
        ),
        *(
            ("scaling.py", f"{marker}\nx = 1")
            for marker in ["### BEGIN HIDDEN TESTS", "# Start of my answer"]
        ),
        ("scaling.py", '"""BEGIN SOLUTION"""\nx = 1'),
        ("scaling.py", "if True:  # SOLUTION\n    x = 1"),
        ("scaling.py", "x = 1  # noqa # BEGIN SOLUTION"),
        ("tests/test_1_1_value_range.py", "x = 1  # SOLUTION"),
        ("grading/handout/part1.md", "<!-- BEGIN SOLUTION -->\n42\n<!-- END SOLUTION -->"),
    ],
)
def test_an_unknown_marker_is_refused(tmp_path, name, text):
    with pytest.raises(UsageError, match="looks like a solution marker"):
        build_handout(tmp_path, name, text)


@pytest.mark.parametrize(
    "text",
    ["# YOUR ANSWER HERE", "# Your solution:", "# The solution of ax = b is b / a."],
)
def test_prose_about_solutions_is_handed_out(tmp_path, text):
    assert text in build_handout(tmp_path, "scaling.py", text)["scaling.py"].decode()
