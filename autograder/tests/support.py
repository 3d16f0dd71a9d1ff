"""Builds classes, and runs `grade` on them as an instructor would."""

import csv
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from textwrap import dedent, indent

import pytest
import tomli_w

from autograder.course import BUNDLED, RUBRIC, load_course
from autograder.course.trust import trust_course
from autograder.runner.confinement import get_confinement_errors

ROOT, DEFAULT_RUBRIC, COURSE = BUNDLED, BUNDLED / RUBRIC, load_course()
read_model_source = COURSE.read_model_source
MODULES = ("assignment4", "som_tutorial", "gng")
TWO_EXERCISES = ("5.1", "5.3")
STARTER_CATALOGUE = {
    "grading/catalogue/e1_1.py": b"# hint: Your code returns the largest value.\n"
    b"# share: 0.25\ndef wrong_largest(values):\n    return max(values)\n"
}

# Test submissions are trusted, so they are graded unconfined if this machine cannot confine them.
_UNCONFINED = """import sys, autograder.cli
sys.exit(autograder.cli.main(sys.argv[1:] + ["--unconfined"] * (sys.argv[1:2] == ["run"])))"""
GRADE = [sys.executable, *(["-c", _UNCONFINED] if get_confinement_errors() else ["-m", "autograder"])]
needs_confinement = pytest.mark.skipif(
    bool(get_confinement_errors()),
    reason="this machine cannot confine code. "
    + " ".join(f"{n}: {reason}." for n, reason in get_confinement_errors().items()),
)


def disable_barriers(barriers):
    """Return a command prefix that makes the kernel features in `barriers` unavailable."""
    return (
        []
        if "seccomp" in get_confinement_errors()
        else [sys.executable, "-P", ROOT / "autograder/tests/without.py", barriers]
    )


def run_process(*command, cwd=ROOT, exit_code=0, env=None, **options):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    process = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment | (env or {}),
        capture_output=True,
        text=True,
        **options,
    )
    assert process.returncode == exit_code, process.stdout + process.stderr
    return process.stdout + process.stderr


def run_grade(*arguments, **options):
    return run_process(*GRADE, *arguments, **options)


def write_class(directory, students):
    """Write `students`, which maps each name to {file: text}, into `directory`."""
    for student, files in students.items():
        for name, text in files.items():
            path = Path(directory, student, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return directory


def read_model_files():
    return {f"{module}.py": read_model_source(module) for module in MODULES}


def make_som_files(before_normalize="pass", top_level=""):
    """Return part 5's model module, with `before_normalize` run first in 5.1 and `top_level` appended."""
    body = indent(dedent(before_normalize).strip(), "    ")
    wrapper = f"def normalize(counts, answer=normalize):\n{body}\n    return answer(counts)"
    return {"som_tutorial.py": f"{read_model_source('som_tutorial')}\n{wrapper}\n{dedent(top_level)}\n"}


def write_rubric(directory, **replacements):
    """Write a copy of the default rubric to `directory`, with the settings in `replacements` changed."""
    lines = DEFAULT_RUBRIC.read_text(encoding="utf-8").split("\n")
    for name, value in replacements.items():
        lines[next(index for index, line in enumerate(lines) if line.startswith(f"{name} ="))] = (
            f"{name} = {value}"
        )
    (directory / "rubric.toml").write_text("\n".join(lines), encoding="utf-8")
    return directory / "rubric.toml"


def write_short_rubric(directory, numbers=TWO_EXERCISES, **replacements):
    """Write a rubric with only the exercises in `numbers`, for tests of the grader rather than the checks."""
    file = write_rubric(directory, parts=sorted({int(number[0]) for number in numbers}), **replacements)
    rubric = tomllib.loads(file.read_text(encoding="utf-8"))
    rubric["exercises"] = {number: rubric["exercises"][number] for number in numbers}
    file.write_text(tomli_w.dumps(rubric | {"preload": ["joblib"]}), encoding="utf-8")
    return file


def copy_course(directory):
    for name in ("given", "grading", "tests", "data"):
        shutil.copytree(ROOT / name, directory / name)
    for module in ROOT.glob("*.py"):
        shutil.copy(module, directory)
    shutil.rmtree(directory / "grading/releases")
    trust_course(directory)
    return directory


def create_minimal_course(directory, numbers=TWO_EXERCISES):
    """Copy the course with a short rubric, so that the grader starts without scikit-learn or SciPy."""
    write_short_rubric(copy_course(directory) / "grading", numbers)
    (directory / "grading/warm_up.py").unlink()
    return directory


def read_grades(output_directory):
    with (output_directory / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def read_report(output_directory, student):
    return (output_directory / "reports" / f"{student}.txt").read_text(encoding="utf-8")
