"""The self-check and the grader apply the same loading rules, and report blockers that cost points first."""

import re
import sys
import zipfile

import pytest

from autograder.authoring.handout import build_handout_files
from autograder.course import load_course
from autograder.files.writing import write_directory
from autograder.tests.selfcheck.test_notebooks import build_notebook
from autograder.tests.support import read_grades, read_report, run_grade, run_process, write_class

CLASSIFIER = """class NearestMean:
    def fit(self, values, labels):
        self.groups = {n: [v for v, m in zip(values, labels) if m == n] for n in labels}
        return self
    def predict(self, values):
        return [min(self.groups, key=lambda n: abs(sum(g := self.groups[n]) / len(g) - v)) for v in values]
"""


def build_answer(statement="pass", top_level=""):
    return f"{top_level}\ndef value_range(values):\n    {statement}\n    return max(values) - min(values)\n"


def build_files(statement="pass", top_level=""):
    return {"scaling.py": build_answer(statement, top_level) + CLASSIFIER}


START_THREADS = (
    "import threading; done = threading.Event()\n    try: [threading.Thread(target=done.wait).start() "
    "for _ in range({})]\n    finally: done.set(); [t.join() for t in threading.enumerate()[1:]]"
)
FULL_MARKS = {
    "asyncio": build_files("import asyncio; asyncio.run(asyncio.wait_for(asyncio.to_thread(int), 5))"),
    "sqlite": build_files(
        "import sqlite3; db = sqlite3.connect('a.db'); db.executescript('create table t(x)'); db.close()"
    ),
    "threads": build_files(START_THREADS.format(64)),
    "large-stack": build_files(f"import threading; threading.stack_size(2**29); {START_THREADS.format(1)}"),
    "slow-answer": build_files("assert globals()['K']", "import time\nK = time.sleep(3) or 1"),
    "lazy": build_files("helper.check()", "lazy import helper, pandas")
    | {"helper.py": "from scaling import NearestMean\ndef check(): pass"},
    "unrelated-skip": build_files(top_level="data = open('missing.txt').read()"),
    "two-notebooks": {
        "q1.ipynb": build_notebook([(1, build_answer())]),
        "q2.ipynb": build_notebook([(1, CLASSIFIER)]),
    },
}
BLOCKED = {
    "skipped": (build_files("K", "K = open('missing.txt').read()"), "line 1 was skipped: K = open"),
    "skipped-change": (build_files("assert K", "K = []\nK.append(1 / 0)"), "line 2 was skipped: K.append"),
    "skipped-in-helper": (
        build_files("tools.K", "import tools") | {"tools.py": "K = 1 / 0"},
        "tools.py, line 1",
    ),
    "syntax": (build_files("x = = 1"), "SyntaxError"),
    "conflict": (build_files("pass\n<<<<<<< HEAD\n    x = 1\n=======\n>>>>>>> main"), "SyntaxError"),
    "network": (build_files("import socket; socket.socket()"), "cannot use the network"),
    "many-threads": (build_files(START_THREADS.format(150)), "cannot run more than 100 threads"),
    "caught": (build_files("import os\n    if os.system('true'): return"), "cannot start another process"),
    "script-cell": (
        {"a.ipynb": build_notebook([(1, CLASSIFIER), (2, f"%%script false\n{build_answer()}")])},
        "cell 2 was not run",
    ),
    "missing-run": (
        {"a.ipynb": build_notebook([(1, "%run util.py"), (2, build_answer("spread") + CLASSIFIER)])},
        "%run needs util.py",
    ),
}
LARGE_FILE = build_files("open('words.txt')") | {"words.txt": "x" * 2**21}
UNRELATED_BUG = build_files("return values[0]", "values = open('missing.txt').read()")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("blockers")
    run_grade("new", root / "course")
    students = FULL_MARKS | {name: files for name, (files, _) in BLOCKED.items()}
    write_class(root / "class", students | {"large-file": LARGE_FILE, "unrelated-bug": UNRELATED_BUG})
    run_grade("run", root / "class", "--out", root / "out", cwd=root / "course")
    return root


def pack_and_check(root, directory, files, code, rubric=None):
    write_directory(directory, build_handout_files(load_course(root / "course", rubric)))
    write_class(directory, {".": files})
    return " ".join(run_process(sys.executable, "-m", "selfcheck", cwd=directory, exit_code=code).split())


def get_flags(root, student):
    return re.sub("The code matches.*", "", read_grades(root / "out")[student]["attention"])


@pytest.mark.parametrize("student", FULL_MARKS)
def test_grader_and_selfcheck_give_full_marks(root, student, tmp_path):
    actual = read_grades(root / "out")[student]["total"], get_flags(root, student)
    assert actual == ("3", ""), read_report(root / "out", student)
    assert "Total 3 / 3" in pack_and_check(root, tmp_path, FULL_MARKS[student], 0)


@pytest.mark.parametrize("student", BLOCKED)
def test_blocker_is_reported_first_and_flagged(root, student, tmp_path):
    files, cause = BLOCKED[student]
    assert read_grades(root / "out")[student]["total"] == "2" and cause in get_flags(root, student)
    _, first_line, second_line, *_ = read_report(root / "out", student).splitlines()
    assert first_line.startswith("This may have cost points in 1.1") and cause in first_line + second_line
    output = pack_and_check(root, tmp_path, files, 1)
    assert "Total 2 / 3" in output and cause in output.partition("--- 1.1")[0]


def test_ignored_file_is_reported_first_and_flagged(root):
    assert read_report(root / "out", "large-file").splitlines()[1].startswith("words.txt was left out")
    assert "words.txt was left out" in get_flags(root, "large-file")


def test_skipped_statement_is_not_flagged_for_unrelated_failure(root):
    assert read_grades(root / "out")["unrelated-bug"]["1.1"] == "0" and get_flags(root, "unrelated-bug") == ""


def test_write_up_is_packed_or_reported_missing(root, tmp_path):
    rubric = tmp_path / "rubric.toml"
    rubric.write_text((root / "course/grading/rubric.toml").read_text() + "[manual.essay]\npoints = 1\n")
    files = build_files() | {"figure.pdf": "%PDF (Matplotlib pdf backend v3)"}
    assert "No write-up was found, and essay" in pack_and_check(root, tmp_path / "a", files, 0, rubric)
    assert "No write-up" not in pack_and_check(root, tmp_path / "b", files | {"answers.md": ""}, 0, rubric)
    with zipfile.ZipFile(tmp_path / "b/submission.zip") as archive:
        assert archive.namelist() == ["scaling.py", "answers.md"]
