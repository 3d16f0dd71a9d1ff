"""Output directories of old formats must load in every later release. Never regenerate these samples."""

import json
import shutil
from pathlib import Path

import pytest

from autograder.tests import support
from autograder.tests.gradebook_support import make_module, run_report, run_unconfined
from autograder.tests.support import read_grades, write_class


@pytest.fixture
def directory(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "out")


def read_points(directory):
    return [read_grades(directory)["made-up"][column] for column in ("5.1", "5.2", "total")]


def test_format_1_loads_completely(directory):
    record = json.loads((directory / "records/made-up.json").read_bytes())
    (directory / "records/made-up.json").write_text(json.dumps(record | {"notes": ["Line 3 was skipped."]}))
    assert run_report(directory, "--rubric", directory / "rubric.toml") == 0
    assert read_points(directory) == ["0.77", "0.5", "4.27"]
    report_text = support.read_report(directory, "made-up")
    assert (
        "standard deviation" in report_text
        and "Made-up reason" in report_text
        and report_text.count("Line 3 was") == 1
    )
    assert "2027-01-15" in (directory / "index.html").read_text(encoding="utf-8")


def test_format_1_accepts_a_new_submission_and_then_the_original_download(
    directory, tmp_path, graded, capsys
):
    write_class(tmp_path, {"late": make_module(), "made-up": make_module()})
    assert (
        run_unconfined(
            tmp_path / "late", "--out", directory, "--rubric", directory / "rubric.toml", "--parts", 5
        )
        == 0
    )
    assert (
        read_points(directory) == ["0.77", "0.5", "4.27"] and read_grades(directory)["late"]["total"] == "5"
    )
    assert "`grade run SUBMISSIONS --again --out" in capsys.readouterr().out
    assert run_unconfined(tmp_path / "made-up", "--out", directory) == 0 and read_points(directory) == [
        "1",
        "0.5",
        "4.5",
    ]
    assert {json.loads(path.read_bytes())["format"] for path in directory.glob("records/*")} == {3}


@pytest.mark.parametrize("file", ["class.json", "records/made-up.json"])
def test_a_later_format_is_refused(directory, file, capsys):
    (directory / file).write_text('{"format": 4}')
    assert run_report(directory) == 2 and "written by a newer release" in capsys.readouterr().err


def test_format_2_loads_completely_and_regrades_from_stored_work(tmp_path, graded):
    directory = shutil.copytree(Path(__file__).with_name("format2"), tmp_path / "out")
    assert run_report(directory) == 0
    assert [read_grades(directory)["made-up"][column] for column in ("5.1", "style", "total")] == [
        "0.85",
        "0.5",
        "1.35",
    ]
    assert "has changed" not in read_grades(directory)["made-up"]["attention"]
    page = (directory / "reports/made-up.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("standard deviation", "Made-up change", "report.md", "spread"))
    assert "0.6 → 0.85" in (directory / "index.html").read_text(encoding="utf-8")
    assert run_unconfined("--out", directory, "--again") == 0 and graded == [("made-up", ("5.1",))]


def test_marks_and_packs_of_format_1_load_completely(tmp_path, capsys):
    samples = Path(__file__).parent
    directory = shutil.copytree(
        samples / "format2", tmp_path / "out", ignore=shutil.ignore_patterns("overrides*", "gradebook.toml")
    )
    shutil.copytree(samples / "marks_format1", directory, dirs_exist_ok=True)
    assert run_report(directory, "--changed-since", 1) == 0 and "since pack 1" in capsys.readouterr().out
    grades = read_grades(directory)["made-up"]
    assert [grades[column] for column in ("5.1", "style", "total", "attention")] == [
        "0.9",
        "0.75",
        "1.65",
        "",
    ]
    report_text = support.read_report(directory, "made-up")
    assert "On line 1 of" in report_text and "Made-up award" in report_text and "Undone" not in report_text
