"""A runtime error costs only its exercise, and the report describes the error."""

import pytest

from autograder.tests.support import (
    make_som_files,
    read_grades,
    read_report,
    run_grade,
    write_class,
    write_short_rubric,
)

IGNORE_SIGNALS = "import signal\nfor s in (2, 14, 15, 24): signal.signal(s, signal.SIG_IGN)\n"
FUNCTION_ERRORS = {
    "loop": (IGNORE_SIGNALS + "while True: pass", "time limit"),
    "sleep": (IGNORE_SIGNALS + "import time; time.sleep(1e6)", "time limit"),
    "sleep-loop": ("import time\nwhile True: time.sleep(0.01)", "time limit"),
    "memory": ("buffers = []\nwhile True: buffers.append(bytearray(10**7))", "out of memory"),
    "recursion": ("normalize(counts)", "RecursionError"),
    "output": ("while True: print('x' * 100)", "printed more than"),
    "big-file": ("open('big', 'wb').write(bytes(10**8))", "File too large"),
    "many-files": ("for n in range(10**6): open(f'f{n}', 'wb').write(bytes(10**5))", "MB of files"),
    "deep-directories": ("import os\nwhile True: os.mkdir('d'); os.chdir('d')", "MB of files"),
    "fork": ("import os\nfor _ in range(5): os.fork()", "cannot start another process"),
    "threads": (
        "import threading, time\nthreading.stack_size(2**16)\n"
        "for _ in range(300): threading.Thread(target=time.sleep, args=[99]).start()\ntime.sleep(99)",
        "threads",
    ),
    "huge-array": ("return np.zeros((5000, 5000), 'f4')", "<array (5000, 5000)>"),
    "long-strings": ("return ['x' * 10**6] + [''] * 10**5", "where numbers are expected"),
    "many-large-values": ("return np.ones((2000, 2000))", "far larger"),
    "large-empty-array": ("return np.zeros((2000, 2000))", "has the shape (2000, 2000)"),
    "endless-value": ("import itertools; return itertools.count()", "far larger"),
    "circular-value": ("cycle = []; cycle.append(cycle); return cycle", "deeply nested"),
    "exit": ("import sys; sys.exit(0)", "exit()"),
    "hard-exit": ("import os; os._exit(0)", "ended the Python process"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
    "interrupt": ("raise KeyboardInterrupt", "ended the Python process"),
    "input": ("input()", "nobody is at the keyboard"),
    "changed-argument": ("counts[:] = 0", "expected"),
    "patched-library": ("np.exp = np.divide = np.abs = None", "TypeError"),
    "missing-package": ("import not_a_package", "does not provide 'not_a_package'"),
    "garbled-channel": ("import os; os.write(3, b'\\0\\0\\0\\2' + bytes(8) + b'{]')", "interfered"),
    "closed-channel": ("import os, time; os.close(3); time.sleep(99)", "time limit"),
    "lone-surrogate": ("import selfcheck.plain; return selfcheck.plain.Instance('\\udc80')", "udc80"),
    "control-characters": ("raise ValueError('\\udc80 \\x1b[2J')", "ValueError"),
}
TOP_LEVEL_ERRORS = {
    "local-path": ("open('/home/me/tweets.txt')", "FileNotFoundError"),
    "hangs": ("while True: pass", "time limit"),
    "reads-input": ("name = input()", "nobody is at the keyboard"),
    "exits": ("import os; os._exit(3)", "exit code 3"),
    # Writing to the pages could reach the top-level timeout first, so they are only allocated.
    "exhausts-memory": ("buffers = []\nwhile True: buffers.append(bytes(10**7))", "out of memory"),
    "floods-stdout": ("while True: print('x' * 100)", "printed more than"),
    "imports": ("import numpy, not_a_package", "does not provide 'not_a_package'"),
    "magic": ("%matplotlib inline", "SyntaxError"),
}
VALID_SUBMISSIONS = {
    "raises-the-recursion-limit": make_som_files(
        "recurse(3000)", "import sys; sys.setrecursionlimit(5000)\ndef recurse(n): n and recurse(n - 1)"
    ),
    "shows": make_som_files(
        "import matplotlib; matplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt; plt.show()"
    ),
    "pool": make_som_files(
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]"
    ),
    "joblib": make_som_files("import joblib; joblib.Parallel(-1)([joblib.delayed(abs)(1)])"),
    "rewraps-stdout": make_som_files(
        "print('é')", "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')"
    ),
    "helper": make_som_files("assert helper.WORDS == 'tea'", "import helper")
    | {"helper.py": "input()\nWORDS = open('words.txt').read()", "words.txt": "tea"},
    "course-data": make_som_files("import gzip; gzip.open('data/presidents.tsv.gz').readline()"),
    "student-tests": make_som_files()
    | {"conftest.py": "raise SystemExit", "tests/test_5_1_normalize.py": "assert False"},
}


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("runtime_errors")
    students = {name: make_som_files(code) for name, (code, _) in FUNCTION_ERRORS.items()} | VALID_SUBMISSIONS
    students |= {name: make_som_files(top_level=code) for name, (code, _) in TOP_LEVEL_ERRORS.items()}
    source = make_som_files()["som_tutorial.py"]
    students["syntax"] = {"som_tutorial.py": source.replace("if sigma == 0:", "if sigma = 0:")}
    students["renamed"] = {"som_tutorial.py": source.replace("def neighbourhood(", "def neighborhood_of(")}
    rubric = write_short_rubric(directory, call_seconds=1.5, memory_mb=300, files_mb=16)
    run_grade(
        "run", write_class(directory / "class", students), "--out", directory / "out", "--rubric", rubric
    )
    return directory / "out"


@pytest.mark.parametrize("student", FUNCTION_ERRORS)
def test_runtime_error_in_a_function_costs_its_exercise(output_directory, student):
    assert (
        read_grades(output_directory)[student]["5.1"],
        read_grades(output_directory)[student]["total"],
    ) == ("0", "1")
    assert FUNCTION_ERRORS[student][1] in read_report(output_directory, student)
    assert "\x1b" not in read_report(output_directory, student)


@pytest.mark.parametrize("student", TOP_LEVEL_ERRORS)
def test_failing_top_level_statement_is_skipped_and_reported(output_directory, student):
    assert read_grades(output_directory)[student]["total"] == "2"
    assert "was skipped" in read_report(output_directory, student)
    assert TOP_LEVEL_ERRORS[student][1] in read_report(output_directory, student)


@pytest.mark.parametrize("student", VALID_SUBMISSIONS)
def test_unusual_valid_code_gets_full_points(output_directory, student):
    assert read_grades(output_directory)[student]["total"] == "2", read_report(output_directory, student)


def test_a_syntax_error_costs_its_function_and_names_its_line(output_directory):
    line = make_som_files()["som_tutorial.py"].split("\n").index("    if sigma == 0:") + 1
    assert (
        read_grades(output_directory)["syntax"]["5.3"],
        read_grades(output_directory)["syntax"]["total"],
    ) == ("0", "1")
    assert f"line {line}" in read_report(output_directory, "syntax")


def test_a_missing_function_costs_its_exercise(output_directory):
    row = read_grades(output_directory)["renamed"]
    assert (row["5.3"], row["total"]) == ("0", "1")
    assert "no function named neighbourhood" in read_report(output_directory, "renamed")
