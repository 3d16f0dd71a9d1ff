"""Attempts are merged, replaced work is archived, and unrelated downloads are refused. Data is synthetic."""

import shutil
import unicodedata
import zipfile
from itertools import permutations
from pathlib import Path

import pytest

from autograder.cli import main
from autograder.files.writing import write_zip
from autograder.tests.gradebook_support import (
    get_attention,
    get_totals,
    make_module,
    read_outcomes,
    read_tree,
    run_report,
    run_unconfined,
)
from autograder.tests.support import write_class

pytestmark = pytest.mark.usefixtures("graded")
OUTPUT_DIR = Path("results")
(RIGHT,), (WRONG,) = make_module().values(), make_module("wrong 5.1").values()
LATE_POLICY = ["--deadline", "2020-01-15", "--timezone", "UTC", "--late-penalty", "10%"]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_download(files, *options, name="download.zip"):
    write_zip(Path(name), {path: text.encode() for path, text in files.items()})
    return run_unconfined(name, "--parts", 5, *options)


def name_blackboard_file(user, day, file="som_tutorial.py"):
    return f"HW_{user}_attempt_2020-01-{day}-12-00-00_{file}"


def find_stored_texts():
    return {path.read_text() for name in ("work", "versions") for path in (OUTPUT_DIR / name).rglob("*.py")}


def test_a_replaced_upload_is_kept_and_restored_with_its_results(graded, capsys):
    run_download({"ann/som_tutorial.py": RIGHT, "ann/notes.md": "first", "bo/som_tutorial.py": RIGHT})
    run_download({"ann/som_tutorial.py": WRONG, "ann/notes.md": "second"}, name="second.zip")
    assert get_totals(OUTPUT_DIR)["ann"] == "4"
    assert (OUTPUT_DIR / "versions/ann/1/work/som_tutorial.py").read_text() == RIGHT
    before = read_tree(OUTPUT_DIR)
    capsys.readouterr()
    assert main(["restore", "results", "Ann"]) == 0 and read_tree(OUTPUT_DIR) == before
    assert "2  som_tutorial.py, notes.md; counts" in capsys.readouterr().out
    graded.clear()
    assert main(["restore", "results", "ann", "1"]) == 0
    assert run_unconfined("second.zip") == run_unconfined("download.zip") == 0
    assert get_totals(OUTPUT_DIR)["ann"] == "5" and graded == []
    assert (OUTPUT_DIR / "work/ann.writeups/notes.md").read_text() == "first" and WRONG in find_stored_texts()
    assert main(["restore", "results", "ann", "9"]) == 2


def test_a_student_whom_replace_removes_can_be_restored():
    run_download({"ann/som_tutorial.py": RIGHT, "bo/som_tutorial.py": WRONG})
    run_download({"ann/som_tutorial.py": RIGHT}, "--replace")
    assert get_totals(OUTPUT_DIR) == {"ann": "5"}
    assert main(["restore", "results", "bo", "1"]) == 0 and get_totals(OUTPUT_DIR) == {"ann": "5", "bo": "4"}


@pytest.mark.parametrize("options", [[], ["--replace"]])
def test_the_same_download_again_changes_nothing(options):
    files = {name_blackboard_file("ann", 10): WRONG, name_blackboard_file("ann", 11, "notes.md"): ""}
    run_download(files | {name_blackboard_file("bo", 10): RIGHT})
    before = read_tree(OUTPUT_DIR)
    assert run_unconfined("download.zip", *options) == 0 and read_tree(OUTPUT_DIR) == before


def test_work_that_is_edited_or_unlisted_is_not_overwritten():
    run_download({"ann/som_tutorial.py": RIGHT, "bo/som_tutorial.py": WRONG})
    (OUTPUT_DIR / "work/ann/som_tutorial.py").write_text("edited")
    run_unconfined("download.zip")
    assert (OUTPUT_DIR / "work/ann/som_tutorial.py").read_text() == RIGHT
    (OUTPUT_DIR / "class.json").unlink()
    run_download({"ann/som_tutorial.py": RIGHT, "bo/som_tutorial.py": RIGHT})
    assert find_stored_texts() == {RIGHT, WRONG, "edited"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ann/", "ann/"),
        ("ann_11_901_", "ann_11_902_"),
        ("Ann_7_assignsubmission_file/", "Ann_7_assignsubmission_file/"),
        ("101-9 - Ann - Oct 5, 2020 926 PM/", "101-9 - Ann - Oct 5, 2020 931 PM/"),
    ],
)
def test_a_newer_upload_of_only_a_document_keeps_the_code(first, second, graded):
    run_download({f"{first}som_tutorial.py": RIGHT, f"{first}a.pdf": "a"})
    run_download({f"{second}b.pdf": "b"}, name="second.zip")
    assert list(get_totals(OUTPUT_DIR).values()) == ["5"] and len(graded) == 1
    assert sorted(path.name for path in OUTPUT_DIR.glob("work/*.writeups/*")) == ["a.pdf", "b.pdf"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_attempts_with_a_module_each_are_merged_in_either_order(order):
    downloads = [
        {"ann_11_901_som_tutorial.py": RIGHT},
        {"ann_11_902_gng.py": make_module(module="gng")["gng.py"]},
    ]
    for index in (*order, *order):
        run_download(downloads[index], "--parts", "5,6", name=f"{index}.zip")
    assert read_outcomes(OUTPUT_DIR) == {"ann": ("10", "graded")}


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_the_order_of_downloads_changes_no_grade(order):
    gng_source, wrong_gng_source = (make_module(remark, "gng")["gng.py"] for remark in ("", "wrong 6.1"))
    downloads = [
        {name_blackboard_file("ann", 11): WRONG, name_blackboard_file("ann", 11, "gng.py"): wrong_gng_source},
        {name_blackboard_file("ann", 12, "gng.py"): gng_source},
        {name_blackboard_file("ann", 13): RIGHT},
        {name_blackboard_file("ann", 25): make_module("wrong 5.2 wrong 5.3")["som_tutorial.py"]},
    ]
    for index in order:
        assert run_download(downloads[index], "--parts", "5,6", *LATE_POLICY, "--late-limit", 2) == 0
    assert get_totals(OUTPUT_DIR) == {"ann": "10"}


def run_moodle(code, day):
    header = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade)"
    Path("sheet.csv").write_text(f'{header}\nParticipant 7,Ann,,5,"{day} January 2020, 9:00 AM",-')
    options = ["--roster", "sheet.csv", *LATE_POLICY, "--late-limit", 2]
    assert (
        run_download({"Ann_7_assignsubmission_file/a.py": code}, *options) if code else run_report(OUTPUT_DIR)
    ) == 0


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([(RIGHT, 14), (RIGHT, 25)], ("5", "graded")),  # saved again
        ([(RIGHT, 14), (None, 25)], ("5", "flagged")),  # a newer worksheet, without its download
        ([(RIGHT, 17), (WRONG, 25)], ("4", "flagged")),  # the earlier version keeps its own penalty
        ([(RIGHT, 16), (WRONG, 14), (RIGHT, 16)], ("4.5", "late")),  # out of order
        ([(WRONG, 14), (RIGHT, 14)], ("5", "flagged")),  # a newer download, without its worksheet
        ([(WRONG, 14), (RIGHT, 14), (None, 16)], ("4.5", "late")),
    ],
)
def test_a_time_in_moodles_worksheet_stays_with_its_upload(steps, expected):
    for code, day in steps:
        run_moodle(code, day)
    assert read_outcomes(OUTPUT_DIR) == {"Ann": expected}


@pytest.mark.parametrize(
    "pattern", ["HW{}_ann_attempt_2020-01-1{}-12-00-00_a.py", "101-{} - ann - Oct {}, 2020 926 PM/a.py"]
)
def test_a_download_that_names_another_assignment_is_refused(pattern, capsys):
    run_download({pattern.format(1, 1): WRONG})
    assert run_download({pattern.format(2, 2): RIGHT}) == 2
    assert "another assignment" in capsys.readouterr().err
    assert run_unconfined("download.zip", "--only", "ann") == 0 and get_totals(OUTPUT_DIR) == {"ann": "5"}


def test_helper_uploaded_later_is_added_and_kept_while_imported():
    source = f"import helper, random\n{RIGHT}"
    files = {name_blackboard_file("ann", 10): source, name_blackboard_file("ann", 10, "random.py"): ""}
    files |= {name_blackboard_file("ann", 11, "helper.py"): "K = 1", name_blackboard_file("bo", 10): RIGHT}
    run_download(files)
    assert (
        read_outcomes(OUTPUT_DIR)["ann"] == ("5", "graded") and (OUTPUT_DIR / "work/ann/helper.py").exists()
    )
    run_download(files | {name_blackboard_file("ann", 12): f"{source}# fixed"})
    assert sorted(path.name for path in (OUTPUT_DIR / "work/ann").iterdir()) == [
        "helper.py",
        "som_tutorial.py",
    ]


def test_a_newer_stub_does_not_replace_work_and_is_flagged():
    run_download({"ann/som_tutorial.py": RIGHT})
    run_download({"ann/som_tutorial.py": "def normalize(counts):\n    raise NotImplementedError"})
    assert get_totals(OUTPUT_DIR) == {"ann": "5"} and "holds no work on som_tutorial.py" in get_attention(
        OUTPUT_DIR, "ann"
    )


def test_attempt_past_the_late_limit_does_not_invalidate_an_on_time_attempt():
    files = {name_blackboard_file("ann", 14): WRONG, name_blackboard_file("ann", 20): RIGHT}
    run_download(files | {name_blackboard_file("bo", 14): RIGHT}, *LATE_POLICY, "--late-limit", 2)
    assert read_outcomes(OUTPUT_DIR)["ann"] == ("4", "flagged")
    assert "past the late limit" in (OUTPUT_DIR / "reports/ann.txt").read_text()
    (OUTPUT_DIR / "extensions.csv").write_text("student,days\nann,4")
    assert run_report(OUTPUT_DIR) == 1  # the newer version has no results yet
    assert run_unconfined() == 0 and read_outcomes(OUTPUT_DIR)["ann"] == ("4.5", "late")
    (OUTPUT_DIR / "extensions.csv").unlink()
    assert run_report(OUTPUT_DIR) == 0 and get_totals(OUTPUT_DIR)["ann"] == "4"


def test_a_late_upload_that_changes_no_graded_file_has_no_penalty():
    files = {name_blackboard_file(user, 14): RIGHT for user in ("ann", "bo")}
    files |= {
        name_blackboard_file("ann", 16, "notes.md"): "",
        name_blackboard_file("bo", 16): f"{RIGHT}# more",
    }
    run_download(files, *LATE_POLICY)
    assert get_totals(OUTPUT_DIR) == {"ann": "5", "bo": "4.5"}


def test_newer_upload_invalidates_a_manually_entered_time():
    run_download({"ann_LATE_11_901_a.py": WRONG}, *LATE_POLICY)
    (OUTPUT_DIR / "extensions.csv").write_text("student,submitted\nann,2020-01-16 08:00")
    run_report(OUTPUT_DIR)
    assert read_outcomes(OUTPUT_DIR) == {"ann": ("3.6", "late")}
    run_download({"ann_LATE_11_902_a.py": RIGHT})
    assert get_totals(OUTPUT_DIR) == {"ann": "5"} and "that time no longer counts" in get_attention(
        OUTPUT_DIR, "ann"
    )
    (OUTPUT_DIR / "extensions.csv").write_text("student,submitted\nann,2020-01-17 08:00")
    run_report(OUTPUT_DIR)
    assert read_outcomes(OUTPUT_DIR) == {"ann": ("4", "late")}
    (OUTPUT_DIR / "extensions.csv").write_text("student,submitted\nann,2020-01-25 08:00")
    run_report(OUTPUT_DIR, "--late-limit", 1)
    assert get_totals(OUTPUT_DIR) == {"ann": "4"}  # the first upload, whose time is no longer given


@pytest.mark.parametrize("spelling", [unicodedata.normalize("NFD", "Zoë"), "ZOË", "zoë"])
def test_another_spelling_of_a_name_is_the_same_student(spelling):
    run_download({"Zoë/som_tutorial.py": WRONG, "bo/som_tutorial.py": RIGHT})
    run_download({f"{spelling}/som_tutorial.py": RIGHT, "bo/som_tutorial.py": RIGHT})
    assert get_totals(OUTPUT_DIR) == {"Zoë": "5", "bo": "5"}


@pytest.mark.parametrize("options", [[], ["--replace"], ["--parts", 6]])
@pytest.mark.parametrize("file", ["gng.py", "som_tutorial.py", "work.ipynb"])
def test_another_assignments_download_is_refused(file, options, capsys):
    run_download({"ann_11_901_a.py": RIGHT, "bo_12_902_a.py": WRONG})
    before, code = read_tree(OUTPUT_DIR), "def two_nearest(x): return x"
    content = f'{{"cells": [{{"cell_type": "code", "source": "{code}"}}]}}' if "ipynb" in file else code
    assert run_download({f"ann_11_951_{file}": content, f"bo_12_952_{file}": content}, *options) == 2
    assert "another assignment" in capsys.readouterr().err and read_tree(OUTPUT_DIR) == before


@pytest.mark.parametrize(
    "pattern",
    ["{0}_1{1}_90{1}_a.py", "{0}/a.py", "1{1}-9 - {0} - Oct 5, 2020 926 PM/a.py", "Lee_{0}_l_{1}/a.py"],
)
def test_run_refuses_grader_feedback_under_any_name(pattern, capsys):
    run_download({pattern.format("Ann", 1): RIGHT, pattern.format("Bo", 2): WRONG})
    before = read_tree(OUTPUT_DIR)
    with zipfile.ZipFile(shutil.copy(OUTPUT_DIR / "feedback.zip", "copy.zip")) as archive:
        archive.extractall("unpacked")
    for source in (OUTPUT_DIR / "feedback.zip", "copy.zip", "unpacked", OUTPUT_DIR / "reports"):
        assert run_unconfined(source) == 2 and "grader's own" in capsys.readouterr().err
    assert read_tree(OUTPUT_DIR) == before and run_unconfined("download.zip") == 0


def test_a_new_student_with_unrelated_code_is_only_flagged():
    run_download({"ann/som_tutorial.py": RIGHT})
    assert run_unconfined(write_class("late", {"cy": {"other.py": "print(1)"}})) == 0
    assert read_outcomes(OUTPUT_DIR)["cy"] == ("", "not graded")
