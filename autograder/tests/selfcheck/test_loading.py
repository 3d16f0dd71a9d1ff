"""Loading a student's module: top-level experiments do not affect scores, and imports follow the rubric."""

import ast
import sys
import time

import pytest

from autograder.tests.support import (
    make_som_files,
    read_grades,
    read_report,
    run_grade,
    write_class,
    write_short_rubric,
)
from selfcheck.execution.protocol import Stopped
from selfcheck.execution.timeouts import limit_time
from selfcheck.loading.dependencies import Role, classify_statements

SETUP_CODE = "import sys\nsys.setrecursionlimit(5000)\nWORDS = []\nWORDS.append(time.sleep(0.3) or 'tea')"
ASSERT_SETUP = "import sys; assert WORDS == ['tea'] and sys.getrecursionlimit() == 5000"
FULL_MARKS = {
    "sleeps-then-loops": make_som_files(
        top_level="import time\n" + "time.sleep(1.2)\n" * 7 + "while True: pass"
    ),
    "long-sleeps": make_som_files(top_level="import time\n" + "time.sleep(7)\n" * 9),
    "needs-what-follows": make_som_files(ASSERT_SETUP, "import time\n" + "time.sleep(7)\n" * 3 + SETUP_CODE),
    "many-crashes": make_som_files(top_level="import os\n" + "os._exit(1)\n" * 30),
    "slow-helper": make_som_files("assert helper.WORD == 'tea'", "import helper")
    | {"helper.py": "import time\nwhile True: pass\nWORD = time.sleep(0.3) or 'tea'"},
    "slow-package": make_som_files("assert mine.deep.WORD", "import mine.deep")
    | {"mine/__init__.py": "", "mine/deep.py": "while True: pass\nWORD = 'tea'"},
    "keeps-memory": make_som_files(
        "bytearray(200 * 2**20)", "import time\nbig = time.sleep(0.2) or bytearray(200 * 2**20)"
    ),
}
DISALLOWED_IMPORTS = {
    "installed": ("import yaml", "yaml", "does not provide 'yaml'"),
    "by-name": ("import importlib; importlib.import_module('psutil')", "psutil", "does not provide 'psutil'"),
    "helper-missing": ("from helper import x", "helper", "may not have been uploaded"),
    "old-name": ("import som_script", "som_script", "Import it as given.som_script"),
}


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    root = tmp_path_factory.mktemp("loading")
    write_class(
        root / "class",
        FULL_MARKS | {name: make_som_files(code) for name, (code, *_) in DISALLOWED_IMPORTS.items()},
    )
    rubric = write_short_rubric(root, call_seconds=1.5, memory_mb=300, files_mb=16)
    run_grade("run", root / "class", "--out", root / "out", "--rubric", rubric, "--jobs", 3)
    return root / "out"


@pytest.mark.parametrize("student", FULL_MARKS)
def test_top_level_experiments_do_not_affect_score(output_directory, student):
    assert read_grades(output_directory)[student]["total"] == "2", read_report(output_directory, student)


@pytest.mark.parametrize("student", DISALLOWED_IMPORTS)
def test_disallowed_import_fails_and_is_flagged(output_directory, student):
    _, name, expected_message = DISALLOWED_IMPORTS[student]
    row = read_grades(output_directory)[student]
    assert (row["5.1"], row["total"]) == ("0", "1")
    assert f"imports {name}," in row["attention"]
    assert expected_message in " ".join(read_report(output_directory, student).split())


def test_classify_statements_finds_setup_statements():
    source = """
import numpy as np
def graded(x): return x * SCALE + TABLE[0] + LATE
def init():
    global LATE
    LATE = 1
BASE = 2  # setup
SCALE = BASE * 3  # setup
TABLE = {}  # setup
TABLE.update(a=1)  # setup
init()  # setup
x = graded(np.ones(3))
np.save("x", x)
for k in range(9): print(graded(k), SCALE)
"""
    nodes, lines = ast.parse(source).body, source.split("\n")
    effects = classify_statements(nodes, ["graded"])
    roles = {lines[node.lineno - 1]: role for node, (role, _) in zip(nodes, effects, strict=True)}
    expected = [line for line in lines if "# setup" in line]
    assert [line for line in roles if roles[line] == Role.SETUP] == expected
    assert list(roles.values()).count(Role.EXPERIMENT) == 1


@pytest.mark.parametrize("has_setitimer", [True, False], ids=["posix", "as on Windows"])
def test_timeout_counts_sleep_and_cpu_time(monkeypatch, has_setitimer):
    if not has_setitimer:
        monkeypatch.delattr("signal.setitimer")
    for wait in (lambda: time.sleep(0.01), lambda: None):
        with pytest.raises(Stopped), limit_time(0.1):
            while True:
                wait()


@pytest.mark.parametrize("attribute", ["gettrace", "monitoring"])
def test_timeout_is_paused_under_debugger(monkeypatch, attribute):
    class Monitoring:
        DEBUGGER_ID, get_tool = 0, {0: "debugger"}.get

    monkeypatch.setattr(
        sys, attribute, Monitoring if attribute == "monitoring" else lambda: print, raising=False
    )
    with limit_time(0.01) as limit:
        time.sleep(0.15)
    assert limit.used == 0
