"""Follows docs/writing-checks.md in a copy of the project."""

import gzip
import re
import sys

import pytest

from autograder.tests.support import (
    ROOT,
    copy_course,
    create_minimal_course,
    make_som_files,
    read_grades,
    read_report,
    run_grade,
    run_process,
    write_class,
    write_short_rubric,
)

# Release 1.0 diagnosed mistakes in the check module, and stored the hint text in hints.toml.
DIAGNOSE = """def diagnose(student, examples):
    return "inclusive" if student([1, 1], 1).value == 2 else None
"""
HINTS = '["1.3"]\ninclusive = "Your code also counts the values that equal the limit."\n'


@pytest.fixture
def project(tmp_path):
    return create_minimal_course(tmp_path / "project", ["5.2"])


def append_text(path, text):
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n\n{text}")


@pytest.mark.parametrize("diagnosis", ["above the entry", "by a function"])
def test_adding_an_exercise(tmp_path, diagnosis):
    run_grade("new", project := tmp_path / "project")
    recipe = (ROOT / "docs/writing-checks.md").read_text(encoding="utf-8")
    for path, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", recipe, re.DOTALL):
        append_text(project / path, text)
    if diagnosis == "by a function":
        append_text(project / "tests/test_1_3_count_above.py", DIAGNOSE)
        append_text(project / "tests/hints.toml", HINTS)
        entries = project / "grading/catalogue/e1_3.py"
        entries.write_text(re.sub("# hint: .*", "# hint: inclusive", entries.read_text()))
    run_grade("handout", tmp_path / "handout", "--jobs=1", cwd=project)
    assert re.search(
        r"count_above +0 / 2 +not started",
        run_process(sys.executable, "-m", "pytest", cwd=tmp_path / "handout", exit_code=1),
    )

    solved = (project / "scaling.py").read_text(encoding="utf-8")
    students = {
        "right": {"scaling.py": solved},
        "wrong": {"scaling.py": solved.replace("> limit", ">= limit")},
    }
    run_grade(
        "run", write_class(tmp_path / "class", students), "--out", tmp_path / "out", "--jobs=1", cwd=project
    )
    assert [(row["1.3"], row["total"]) for row in read_grades(tmp_path / "out").values()] == [
        ("2", "5"),
        ("1", "4"),
    ]
    assert "values that equal the limit" in read_report(tmp_path / "out", "wrong")
    assert "1 of 1 wrong solutions get their own diagnosis" in run_grade(
        "audit", "1.3", "--jobs=1", cwd=project
    )


@pytest.mark.parametrize("text_count", [2000, 250_000])
def test_swapping_the_corpus(tmp_path, text_count):
    project = copy_course(tmp_path / "project")
    write_short_rubric(project / "grading", [f"4.{index}" for index in range(1, 8)])
    (old,) = (project / "data").glob("*.tsv.gz")
    header, *lines = gzip.decompress(old.read_bytes()).splitlines(keepends=True)
    lines = (lines[-6000::3] * 125)[:text_count]
    old.unlink()
    (project / "data/mine.tsv.gz").write_bytes(gzip.compress(b"".join([header, *lines]), 1))
    run_grade("handout", tmp_path / "handout", cwd=project)  # fails unless the model answers pass
    assert f"{text_count:,} texts" in run_process(sys.executable, "assignment4.py", cwd=project)


def test_audit_detects_a_weakened_check(project):
    append_text(
        project / "tests/test_5_2_map_distances.py", "def test_circle(): pass\ndef test_values(): pass"
    )
    (project / "grading/hidden/test_5_2_map_distances.py").unlink()
    assert re.search(
        r"MISSED .* wrong solutions lose points",
        run_grade("audit", "5.2", "--jobs=1", cwd=project, exit_code=1),
    )


def test_exception_in_check_is_a_grader_fault_without_a_score(project, tmp_path):
    broken = "def test_broken(student):\n    1 / (student(2, 'line').printed.count('!') - 1)"
    append_text(project / "grading/hidden/test_5_2_map_distances.py", broken)
    printing_source = "quiet = map_distances\ndef map_distances(*args): return print('!') or quiet(*args)"
    directory = write_class(
        tmp_path / "class", {"ann": make_som_files(top_level=printing_source), "bob": make_som_files()}
    )
    output = run_grade("run", directory, "--out", tmp_path / "out", "--jobs=1", cwd=project, exit_code=1)
    assert "ZeroDivisionError" in output and "ZeroDivisionError" not in read_report(tmp_path / "out", "ann")
    assert [(r["total"], r["status"]) for r in read_grades(tmp_path / "out").values()] == [
        ("", "grader fault"),
        ("1", "flagged"),  # as a copy of the model answers
    ]
