"""Creating, selecting and adapting a course."""

import json
import re
import shutil
import sys
import zipfile

import pytest

from autograder.authoring.gradescope.bundle import build_bundle_files
from autograder.authoring.handout import build_handout_files
from autograder.cli import main
from autograder.course import RUBRIC, load_course
from autograder.course.stubs import generate_stub
from autograder.errors import UsageError
from autograder.files.writing import write_directory
from autograder.tests.support import (
    COURSE,
    DEFAULT_RUBRIC,
    STARTER_CATALOGUE,
    read_grades,
    read_report,
    run_grade,
    run_process,
    write_class,
)
from selfcheck.mistakes import MISTAKES_FILE


@pytest.fixture(scope="module")
def starter_course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("new") / "course"
    run_grade("new", directory)
    return directory


@pytest.fixture
def course(starter_course, tmp_path):
    return shutil.copytree(starter_course, tmp_path / "course")


def replace_in_file(file, old, replacement):
    assert old in (text := file.read_text(encoding="utf-8"))
    file.write_text(text.replace(old, replacement), encoding="utf-8")


def test_a_new_course_passes_its_audit(starter_course):
    assert "MISSED" not in run_grade("audit", cwd=starter_course)
    assert main(["new", str(starter_course)]) == 2


def test_checks_repeat_on_hidden_inputs_without_a_hidden_file(course, tmp_path):
    check = "def test_seed(student, seed):\n    assert student([0, seed]).value == seed\n"
    (course / "tests/test_1_1_value_range.py").write_text(check)
    replace_in_file(course / RUBRIC, "weights = { sorted_values = 2 }", "")
    write_class(tmp_path / "class", {"ann": {"scaling.py": "def value_range(values):\n    return 0\n"}})
    run_grade("run", tmp_path / "class", cwd=course)
    assert read_grades(course / "results")["ann"]["1.1"] == "0.2"


def test_replaced_exercises_leave_nothing_in_the_handout(course):
    for file in course.glob("tests/test_*"):
        file.unlink()
    rubric = (course / RUBRIC).read_text().partition("[exercises")[0]
    files = {
        "scaling.py": "answer = 6 * 7  # SOLUTION\n",
        "tests/test_2_1.py": "def test_answer(student):\n    assert student().value == 42\n",
        RUBRIC: rubric + '[exercises."2.1"]\nmodule = "scaling"\nvariable = "answer"\npoints = 1\n',
    }
    write_class(course, {".": files})
    run_grade("handout", "handout", cwd=course)
    texts = [
        path.read_bytes()
        for path in (course / "handout").rglob("*.*")
        if path.suffix != ".zip" and path.is_file()
    ]
    assert not [text for text in texts if re.search(rb"(?i)value_range|nearest|classifier|1\.2\b", text)]


def test_rubric_library_applies_to_grading_handout_and_bundle(course, tmp_path):
    replace_in_file(
        course / "grading/rubric.toml",
        "libraries = [",
        'deadline = "Soon"\nhand_in = "Post it."\nlibraries = ["pandas", ',
    )
    write_directory(course, STARTER_CATALOGUE)
    solved = (
        (course / "scaling.py")
        .read_text()
        .replace("return [min", "import pandas\n        return pandas.Series([min")
    )
    solved = solved.replace("for value in values]", "for value in values])")
    largest = solved.replace(" - min(values)", "")
    write_class(tmp_path / "class", {"ann": {"scaling.py": solved}, "bob": {"scaling.py": largest}})
    run_grade("run", tmp_path / "class", "--out", tmp_path / "out", cwd=course)
    assert [row["total"] for row in read_grades(tmp_path / "out").values()] == ["3", "2.25"]
    assert "Your code returns the largest value." in read_report(tmp_path / "out", "bob")
    run_grade("report", tmp_path / "out")  # the output directory records its course
    assert "A first course" in (tmp_path / "out/index.html").read_text()

    files = build_handout_files(load_course(course))
    assert all(word in files["README.md"] for word in (b"pandas", b"Soon", b"Post it."))
    assert b"pandas" in files["requirements.txt"]
    assert b"pandas==" in build_bundle_files(load_course(course))["constraints.txt"]
    write_directory(tmp_path / "handout", files | {"scaling.py": solved.encode()})
    assert "3 / 3" in run_process(sys.executable, "-m", "pytest", cwd=tmp_path / "handout")


def test_failing_model_answer_is_rejected_until_check_has_zero_weight(course, tmp_path):
    replace_in_file(course / "tests/test_1_1_value_range.py", "== width", "== -width")
    write_class(tmp_path / "class", {"ann": {"scaling.py": (course / "scaling.py").read_text()}})
    for command in (
        ["handout", tmp_path / "h"],
        ["gradescope", tmp_path / "a.zip"],
        ["run", tmp_path / "class"],
    ):
        assert "model answer of 1.1 fails its own check" in run_grade(*command, cwd=course, exit_code=2)
    assert not (tmp_path / "h").exists() and not (tmp_path / "a.zip").exists()
    replace_in_file(course / "grading/rubric.toml", "sorted_values = 2", "any_order = 0")
    run_grade("run", tmp_path / "class", cwd=course)
    assert read_grades(course / "results")["ann"]["total"] == "3"


def test_new_catalogue_entry_adds_a_diagnosis(course, tmp_path):
    entry = b"# hint: The two are added up.\ndef wrong_sum(v):\n    return max(v) + min(v)\n"
    write_directory(course, {"grading/catalogue/e1_1.py": entry})
    run_grade("handout", tmp_path / "h", cwd=course)
    (tmp_path / "h/scaling.py").write_text(
        "def value_range(v):\n    return sum(sorted(v)[:: len(v) - 1]) if v else min(v)"
    )
    assert "The two are added up." in run_process(
        sys.executable, "-m", "pytest", cwd=tmp_path / "h", exit_code=1
    )


def test_handout_excludes_unlisted_files(course):
    before = build_handout_files(load_course(course)).keys()
    unlisted = [
        "data/answers.csv",
        "tests/solution.py",
        "tests/notes.txt",
        "data/reference/9.9.json",
        "trick.py",
    ]
    write_directory(course, dict.fromkeys(unlisted, b"secret = 1"))
    replace_in_file(course / "scaling.py", "import statistics", "import statistics\nimport trick")
    assert build_handout_files(load_course(course)).keys() == before

    replace_in_file(course / "grading/rubric.toml", "files = []", 'files = ["data/*.csv"]')
    assert build_handout_files(load_course(course)).keys() - before == {"data/answers.csv"}
    (course / "data/another.csv").touch()
    with pytest.raises(UsageError, match="matches another.csv and answers.csv"):
        build_handout_files(load_course(course))


@pytest.mark.parametrize("line", ["import scaling", "import grading.catalogue.e1_1"])
def test_handout_rejects_public_check_that_imports_answers(course, line):
    write_directory(course, STARTER_CATALOGUE)
    replace_in_file(course / "tests/test_1_1_value_range.py", "from hypothesis", f"{line}\nfrom hypothesis")
    with pytest.raises(UsageError, match="is private"):
        build_handout_files(load_course(course))


def load_course_without(tmp_path, *numbers):
    tables = DEFAULT_RUBRIC.read_text(encoding="utf-8").split("\n[")
    kept = [table for table in tables if not any(table.startswith(f'exercises."{n}"') for n in numbers)]
    (tmp_path / "rubric.toml").write_text("\n[".join(kept), encoding="utf-8")
    return load_course(rubric=tmp_path / "rubric.toml")


@pytest.mark.parametrize("number", COURSE.rubric.assigned)
def test_removed_exercise_becomes_given_code_and_others_stay_stubs(tmp_path, number):
    exercise = COURSE.rubric.exercises[number]
    source = generate_stub(exercise.module, load_course_without(tmp_path, number))
    assert source.count("is not written yet") == len(COURSE.rubric.modules[exercise.module]) - 1
    assert f"{exercise.function} is not written" not in source and "SOLUTION" not in source
    (tmp_path / "module.py").write_text(source, encoding="utf-8")
    run_process(
        sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", tmp_path / "module.py"
    )


def test_script_runs_removed_exercises_as_given_code(tmp_path):
    files = build_handout_files(load_course_without(tmp_path, "4.1", "4.2", "4.3"))
    write_directory(tmp_path / "h", files)
    assert not [name for name in files if "4_1" in name]
    assert "4.1" not in json.loads(files[MISTAKES_FILE])
    assert b"Exercise 4.1 is not set" in files["part4.md"]
    output = run_process(sys.executable, "assignment4.py", cwd=tmp_path / "h", exit_code=1)
    assert "Most similar" in output and "4.4 reduce_dimensions is not written yet" in output


def test_gradescope_reports_required_container_memory(course, tmp_path):
    replace_in_file(course / "grading/rubric.toml", "memory_mb = 320", "memory_mb = 1024")
    assert "container of at least 1472 MB" in run_grade("gradescope", tmp_path / "a.zip", cwd=course)
    assert b"memory_mb = 1024" in zipfile.Path(tmp_path / "a.zip", "project/grading/rubric.toml").read_bytes()


def test_course_option_overrides_the_entry_points_course(course):
    assert "up to date" in run_process(
        sys.executable, "-m", "grading", "reference", "--check", "--course", course
    )


def test_bundled_copy_contains_exactly_the_course_files(tmp_path):
    assert main(["new", str(tmp_path), "--bundled"]) == 0
    directories = {path.name for path in tmp_path.iterdir() if path.is_dir()}
    assert directories == {"data", "given", "grading", "tests"}
    assert build_handout_files(load_course(tmp_path)) == build_handout_files(COURSE)
    assert "up to date" in run_grade("reference", "--check", "5.1", "6.2", cwd=tmp_path)


TIMEOUT_TOLERANT_CHECK = """from selfcheck.failure import CheckFailed
def test_slow_or_right(student):
    try:
        call = student.named("slow")()
    except CheckFailed as failed:
        assert "time limit" in failed.failure.problem
    else:
        call.expect(1, call.value)
"""


def test_check_that_tolerates_timeouts_gets_the_full_time_limit(course, tmp_path):
    """The first attempt in a reused worker has 1/8 of the limit; its timeout must not hide a wrong result."""
    for file in course.glob("**/test_1_2_*.py"):
        file.write_text(TIMEOUT_TOLERANT_CHECK, encoding="utf-8")
    replace_in_file(course / RUBRIC, "weights = { two_groups = 2 }", "")
    replace_in_file(course / RUBRIC, "call_seconds = 8", "call_seconds = 2")
    model = (course / "scaling.py").read_text(encoding="utf-8")
    (course / "scaling.py").write_text(f"{model}\ndef slow(): return 1\n", encoding="utf-8")
    slow = f"{model}\nimport time\ndef slow():\n    time.sleep(0.6)\n    return 2\n"
    run_grade("run", write_class(tmp_path / "class", {"ann": {"scaling.py": slow}}), cwd=course)
    assert read_grades(course / "results")["ann"]["1.2"] == "0"


def test_scikit_learn_works_without_a_warm_up(course, tmp_path):
    replace_in_file(course / "grading/rubric.toml", "libraries = [", 'libraries = ["scikit-learn", ')
    call = "from sklearn.cluster import KMeans; KMeans(1).fit([[0.0]])\n    return max("
    write_class(tmp_path / "class", {"ann": {"scaling.py": (course / "scaling.py").read_text()}})
    replace_in_file(tmp_path / "class/ann/scaling.py", "return max(", call)
    run_grade("run", tmp_path / "class", "--out", tmp_path / "out", cwd=course)
    assert read_grades(tmp_path / "out")["ann"]["total"] == "3", read_report(tmp_path / "out", "ann")
