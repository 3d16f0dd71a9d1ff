import ast
import re
import shutil
import sys
import zipfile

import pytest

from autograder.course.stubs import find_solution_spans
from autograder.errors import UsageError
from autograder.tests.support import (
    MODULES,
    read_grades,
    read_model_files,
    read_model_source,
    run_grade,
    run_process,
    write_class,
    write_rubric,
)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    directory = tmp_path_factory.mktemp("handout") / "blank"
    run_grade("handout", directory)
    return directory


def run_self_check(directory, *options, exit_code):
    return run_process(sys.executable, "-m", "pytest", *options, cwd=directory, exit_code=exit_code)


def parse_total(output):
    return re.search(r"Total +(.*)", output)[1]


@pytest.mark.parametrize(("parts", "points"), [("4", "10"), ("4,5,6", "20")])
def test_stubs_score_zero_and_model_answers_full_points(tmp_path, parts, points):
    blank, solved = tmp_path / "class/blank", tmp_path / "class/solved"
    run_grade("handout", blank, "--parts", parts)
    shutil.copytree(blank, solved)
    write_class(
        tmp_path / "class",
        {"solved": {name: text for name, text in read_model_files().items() if (blank / name).exists()}},
    )
    assert (
        (blank / "gng.py").exists()
        == (blank / "whatsapp.py").exists()
        == ("part6.md" in (blank / "README.md").read_text("utf-8"))
        == any(blank.rglob("part6.md"))
        == (parts != "4")
    )

    output = run_self_check(blank, exit_code=1)
    assert parse_total(output) == f"0 / {points}"
    assert output.count("not started") == (7 if parts == "4" else 17)
    assert "Traceback" not in output and "Error" not in output
    assert parse_total(run_self_check(solved, exit_code=0)) == f"{points} / {points}"
    run_grade("run", tmp_path / "class", "--out", tmp_path / "out", "--parts", parts, "--jobs=1")
    assert {name: row["total"] for name, row in read_grades(tmp_path / "out").items()} == {
        "blank": "0",
        "solved": points,
    }


def test_selected_exercise_shows_hint_and_rubric_points(tmp_path):
    run_grade("handout", tmp_path / "h", "--rubric", write_rubric(tmp_path, points=4.5))
    sums = read_model_source("assignment4").replace("[rows].mean(axis=0)", "[rows].sum(axis=0)")
    write_class(tmp_path, {"h": {"assignment4.py": sums}})
    output = run_self_check(tmp_path / "h", "-k", "4.2", exit_code=1)
    assert parse_total(output) == "1.4 / 2"
    assert "encode_people([" in output and "expected" in output and "Your code returns sums" in output
    assert parse_total(run_self_check(tmp_path / "h", "-k", "read_data", exit_code=0)) == "4.5 / 4.5"


def test_the_debugger_opens_in_the_students_frame(handout, tmp_path):
    shutil.copytree(handout, tmp_path / "h")
    write_class(
        tmp_path, {"h": {"gng.py": "def two_nearest(positions, x):\n    mine = 6 * 7\n    return 1 / 0\n"}}
    )
    output = run_process(
        sys.executable,
        "-m",
        "pytest",
        "-k",
        "6.1",
        "-x",
        "--pdb",
        cwd=tmp_path / "h",
        input="p mine + 1000\nc\n",
        exit_code=1,
    )
    assert "1042" in output


def test_no_line_of_a_solution_is_handed_out(handout):
    handout_text = "\n".join(
        path.read_text("utf-8")
        for path in handout.rglob("*")
        if path.suffix in (".py", ".md", ".toml", ".json")
    )
    for module in MODULES:
        lines = read_model_source(module).split("\n")
        marked = [
            lines[number - 1].strip()
            for span in find_solution_spans(read_model_source(module), module)
            for number in span
        ]
        assert [
            line for line in marked if len(line) > 40 and "import" not in line and line in handout_text
        ] == []
    assert "SOLUTION" not in handout_text
    assert not (handout / "tests/project").exists() and not (handout / "grading").exists()


def test_handout_imports_only_allowed_portable_modules(handout):
    paths = [*handout.rglob("*.py"), *zipfile.Path(handout / "selfcheck/modules.zip").glob("**/*.py")]
    paths += zipfile.Path(handout / "selfcheck/modules.zip").glob("*.py")
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imported = {name.partition(".")[0] for name in names} - {
        path.stem for path in handout.iterdir() if path.suffix != ".ini"
    }
    assert imported - sys.stdlib_module_names == {
        "numpy",
        "scipy",
        "sklearn",
        "matplotlib",
        "pytest",
        "hypothesis",
        "IPython",  # only for notebooks
        "pandas",  # only to decode a DataFrame, in a course that uses them
        "PIL",  # a dependency of matplotlib
        "threadpoolctl",  # a dependency of scikit-learn; optional
    }
    assert not imported & {"fcntl", "resource", "pwd", "grp", "termios", "pty", "posix"}


@pytest.mark.parametrize("script", MODULES)
def test_a_script_on_stubs_names_the_exercise(handout, script):
    output = run_process(sys.executable, f"{script}.py", cwd=handout, exit_code=1)
    assert "is not written yet" in output and "Traceback" not in output


def test_zip_matches_directory_and_existing_destination_is_rejected(handout, tmp_path):
    run_grade("handout", tmp_path / "a.zip")
    assert zipfile.Path(tmp_path / "a.zip", "gng.py").read_bytes() == (handout / "gng.py").read_bytes()
    for destination in (handout, tmp_path / "a.zip"):
        assert "already exists" in run_grade("handout", destination, exit_code=2)


@pytest.mark.parametrize("source", ["# BEGIN SOLUTION", "# END SOLUTION", "#begin solution\n# END SOLUTION"])
def test_malformed_marker_raises_usage_error(source):
    with pytest.raises(UsageError, match="line 1"):
        find_solution_spans(source, "module")


def test_the_stored_references_are_not_stale():
    assert "up to date" in run_grade("reference", "--check")
