"""`grade debug` shows an instructor why a student lost points."""

import pytest

from autograder.cli import main
from autograder.tests.gradebook_support import run_unconfined
from autograder.tests.support import make_som_files, run_grade, write_class


@pytest.fixture
def output_directory(tmp_path, graded):
    files = make_som_files("import helper; helper.divide(len(counts))") | {
        "helper.py": "def divide(rows):\n    rows / 0"
    }
    run_unconfined(
        write_class(tmp_path, {"Ann Lee": files}) / "Ann Lee", "--out", tmp_path / "out", "--parts", 5
    )
    return tmp_path / "out"


def test_debug_requires_unconfined(output_directory, capsys):
    assert main(["debug", str(output_directory), "ann lee", "-k", "5.1"]) == 2
    assert "Then add --unconfined" in capsys.readouterr().err


def test_debug_runs_hidden_checks_and_enters_pdb_in_student_code(output_directory):
    paths_before = set(output_directory.rglob("*"))
    options = ["-k", "5.1", "--pdb", "--unconfined"]
    output = run_grade(
        "debug",
        output_directory,
        "ann lee",
        *options,
        exit_code=1,
        env={"TMPDIR": str(output_directory.parent)},
        input="p 'rows', rows > 0\n" + "continue\n" * 99,
    )
    assert "('rows', True)" in output and "public checks" not in output
    assert "0 / 1" in output and "5.2" not in output
    assert set(output_directory.rglob("*")) == paths_before
