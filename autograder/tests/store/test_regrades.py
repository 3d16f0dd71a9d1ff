"""Which exercises are regraded, and from which files."""

import shutil
from pathlib import Path

import pytest

from autograder.authoring import course_validation
from autograder.runner import scheduler
from autograder.tests.gradebook_support import make_module, read_outcomes, run_report, run_unconfined
from autograder.tests.support import COURSE, write_class

SOM_EXERCISES, GNG_EXERCISES = (
    tuple(n for n in COURSE.rubric.assigned if n.startswith(part)) for part in "56"
)
OUTPUT_DIR = Path("results")


@pytest.fixture(autouse=True)
def check_digests(tmp_path, monkeypatch):
    """The digest of each exercise's checks, to be edited."""
    monkeypatch.chdir(tmp_path)
    digests = dict.fromkeys(COURSE.rubric.assigned, "first")
    monkeypatch.setattr(scheduler, "hash_checks", lambda course: dict(digests))
    return digests


@pytest.fixture
def jobs(graded):
    """The jobs that run after a first run, whose download has been deleted."""
    students = {name: make_module() | make_module(module="gng") for name in ("ann", "bob")}
    run_unconfined(write_class("class", students), "--parts", "5,6")
    shutil.rmtree("class")
    graded.clear()
    return graded


def test_changed_checks_regrade_that_exercise_from_stored_work(jobs, check_digests):
    check_digests["5.2"] = "edited"
    assert run_unconfined() == run_unconfined() == 0
    assert jobs == [("ann", ("5.2",)), ("bob", ("5.2",))]
    assert [total for total, _ in read_outcomes(OUTPUT_DIR).values()] == ["10", "10"]


def test_refreshing_stale_diagnoses_does_not_regrade_twice(jobs, check_digests, monkeypatch):
    check_digests["5.2"] = "edited"
    monkeypatch.setattr(
        course_validation, "find_stale_mistakes", lambda _: ["5.2"] * (check_digests["5.2"] == "edited")
    )
    monkeypatch.setattr(
        course_validation, "validate_course", lambda *_: check_digests.update({"5.2": "with new diagnoses"})
    )
    assert run_unconfined() == run_unconfined() == 0 and len(jobs) == 2


def test_only_and_again_options_select_the_jobs(jobs, check_digests, capsys):
    run_unconfined("--only", "Ann", "--again")
    check_digests["5.2"] = "edited"
    run_unconfined("--only", "bob")
    assert jobs == [("ann", SOM_EXERCISES + GNG_EXERCISES), ("bob", ("5.2",))]
    assert "1 submission(s) still have results of earlier checks" in capsys.readouterr().out
    assert run_unconfined("--only", "anne") == 2 and "Did you mean 'ann'?" in capsys.readouterr().err


def test_replace_with_only_keeps_the_other_students(jobs):
    write_class(
        "late", {name: make_module("wrong 5.1") | make_module(module="gng") for name in ("ann", "bob", "cy")}
    )
    run_unconfined("late", "--only", "bob", "--replace")
    assert {name: total for name, (total, _) in read_outcomes(OUTPUT_DIR).items()} == {
        "ann": "10",
        "bob": "9",
    }
    run_unconfined("late/cy", "--replace")
    assert [path.name for path in (*OUTPUT_DIR.glob("work/[!.]*"), *OUTPUT_DIR.glob("records/*"))] == [
        "cy",
        "cy.json",
    ]


@pytest.mark.parametrize(
    ("gng_source", "changed_file", "expected"),
    [
        ("", "som_tutorial.py", SOM_EXERCISES),
        ("", "gng.py", GNG_EXERCISES),
        ("", "inner.py", SOM_EXERCISES),
        ("", "words.txt", SOM_EXERCISES + GNG_EXERCISES),
        ("", "unnamed.py", SOM_EXERCISES + GNG_EXERCISES),
        ("import som_tutorial", "inner.py", SOM_EXERCISES + GNG_EXERCISES),
        ("importlib.import_module('outer')(", "inner.py", SOM_EXERCISES + GNG_EXERCISES),
    ],
)
def test_a_resubmission_regrades_the_modules_that_it_affects(graded, gng_source, changed_file, expected):
    files = make_module("\nimport outer") | make_module(f"\n{gng_source}", "gng")
    files |= {"outer.py": "import inner", "inner.py": "", "unnamed.py": "", "words.txt": "tea"}
    run_unconfined(write_class(".", {"ann": files}) + "/ann", "--parts", "5,6")
    write_class(".", {"ann": {changed_file: files[changed_file] + "\n# more"}})
    run_unconfined("ann")
    assert graded[1:] == [("ann", expected)]
    assert (OUTPUT_DIR / "work/ann" / changed_file).read_text().endswith("# more")


def test_edited_or_unstaged_modules_are_not_graded(jobs, check_digests, capsys):
    (OUTPUT_DIR / "work/ann/som_tutorial.py").unlink()
    check_digests["5.2"] = "edited"
    run_unconfined()
    assert jobs == [("bob", ("5.2",))] and read_outcomes(OUTPUT_DIR)["ann"][0] == "10"
    assert "1 cannot be graded without their download" in capsys.readouterr().err
    assert run_unconfined("--parts", "4,5,6") == 1 and read_outcomes(OUTPUT_DIR)["bob"] == (
        "",
        "grader fault",
    )


def test_an_interrupted_resubmission_keeps_the_modules_that_did_not_change(jobs, monkeypatch):
    monkeypatch.setattr(scheduler.Scheduler, "grade", lambda *_, **__: None)
    run_unconfined(
        write_class("late", {"ann": make_module("new") | make_module(module="gng"), "cy": make_module()})
    )
    assert run_report(OUTPUT_DIR) == 1
    assert "\nann,,,,,,1,1,1,1,1,,grader fault" in (OUTPUT_DIR / "grades.csv").read_text()


def test_work_directory_of_the_instructor_is_refused(capsys):
    write_class(".", {"results": {"work/ann/notes.txt": "mine"}, "ann": make_module()})
    assert run_unconfined("ann") == 2 and "work was not written by the grader" in capsys.readouterr().err
    assert (OUTPUT_DIR / "work/ann/notes.txt").exists()


def test_two_unnamed_uploads_are_two_students(graded):
    write_class("mail/ann", {"submission": make_module()})
    write_class("mail/bo", {"submission": make_module("wrong 5.1")})
    for sender in ("ann", "bo", "ann", "bo"):
        assert run_unconfined(f"mail/{sender}/submission", "--parts", 5) == 0
    assert read_outcomes(OUTPUT_DIR) == {"submission": ("5", "graded"), "submission (2)": ("4", "flagged")}
    write_class("mail/ann", {"submission": make_module("wrong 5.1 wrong 5.2")})
    assert run_unconfined("mail/ann/submission") == 0
    assert read_outcomes(OUTPUT_DIR) == {"submission": ("3", "flagged"), "submission (2)": ("4", "flagged")}


def test_unassigned_module_is_not_reported_missing(graded, capsys):
    run_unconfined(
        write_class("class", {"ann": make_module(), "bob": make_module("wrong 5.1")}), "--parts", "5,6"
    )
    assert "No gng.py was found." in (OUTPUT_DIR / "reports/ann.txt").read_text()
    assert run_unconfined("--parts", 5) == 0
    assert read_outcomes(OUTPUT_DIR) == {"ann": ("5", "graded"), "bob": ("4", "graded")}
    assert "gng.py" not in (OUTPUT_DIR / "reports/ann.txt").read_text()
    assert "Unsupervised learning, part 5 (bundled)" in capsys.readouterr().out
