"""Runs the zip's own scripts in a replica of Gradescope's layout. They need root, and setup.sh needs pip."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import psutil
import pytest

from autograder.authoring.gradescope.autograder import STUDENT_USER
from autograder.tests.support import (
    disable_barriers,
    make_som_files,
    read_grades,
    read_model_files,
    run_grade,
    run_process,
    write_class,
)

pytestmark = [
    pytest.mark.installs,
    pytest.mark.skipif(
        sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope's scripts run as root"
    ),
]

# Runs a script, and prints the peak of all its processes' memory, in MB.
PEAK_MEMORY_SCRIPT = """import contextlib, subprocess, sys, time, psutil
script, peak = subprocess.Popen(sys.argv[1]), 0
while script.poll() is None:
    with contextlib.suppress(psutil.Error):
        peak = max(peak, sum(p.memory_full_info().pss for p in psutil.Process().children(recursive=True)))
    time.sleep(0.1)
print(peak // 2**20)"""


@pytest.fixture(scope="module")
def root():
    with tempfile.TemporaryDirectory() as directory:  # other users cannot access tmp_path
        root = Path(directory)
        root.chmod(0o755)
        run_grade("gradescope", root / "autograder.zip")
        with zipfile.ZipFile(root / "autograder.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        run_process("bash", root / "source/setup.sh")
        yield root


def submit_files(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write_class(root, {"submission": files})
    prefix = disable_barriers("landlock,seccomp")  # on Gradescope, neither may work
    output = run_process(*prefix, sys.executable, "-c", PEAK_MEMORY_SCRIPT, root / "run_autograder", cwd=root)
    assert int(output.split()[0]) < 768
    return json.loads((root / "results/results.json").read_bytes())


def test_setup_installs_python_3_15_and_the_pinned_libraries(root):
    assert run_process(root / "venv/bin/python", "-V").startswith("Python 3.15.")
    installed = run_process(root / "venv/bin/pip", "freeze").lower().replace("_", "-").split()
    pinned = (root / "source/constraints.txt").read_text().split()
    assert f"scikit-learn=={metadata.version('scikit-learn')}" in pinned and set(pinned) <= set(installed)


def test_scores_equal_those_of_grade_run(root, tmp_path):
    results = submit_files(
        root,
        read_model_files()
        | make_som_files("return np.zeros(counts.shape) if len(counts) == 5 else answer(counts)"),
    )
    run_grade("run", root / "submission", "--out", tmp_path)
    assert 19 < results["score"] == float(read_grades(tmp_path)["submission"]["total"]) < 20
    assert sum(test["score"] for test in results["tests"]) == pytest.approx(results["score"])
    assert sum(test["max_score"] for test in results["tests"]) == pytest.approx(20)
    kinds = {(test["name"].split()[1], test["visibility"]) for test in results["tests"]}
    assert kinds == {("public", "visible"), ("hidden", "after_published")}


def test_student_code_is_unprivileged_and_within_memory(root):
    attempts = f"""
import os
assert os.getuid() != 0
if len(counts) == 3 and not __import__("ctypes").CDLL(None).fork():
    os.setsid()
    __import__("time").sleep(100)
for path, mode in [("source/project/gng.py", "r"), ("autograder.zip", "r"), ("results/results.json", "w")]:
    try:
        open({str(root)!r} + "/" + path, mode)
    except PermissionError:
        continue
    raise ValueError(path)"""
    memory_leak = "def map_errors(*args):\n    chunks = []\n    while True: chunks.append(b'x' * 10**7)"
    results = submit_files(root, make_som_files(attempts, memory_leak))
    assert results["score"] == 4
    assert "out of memory" in json.dumps(results)
    assert not [p for p in psutil.process_iter() if p.uids().real == STUDENT_USER and p.status() != "zombie"]


def test_results_are_written_for_invalid_upload_and_missing_venv(root):
    assert "work.ipynb cannot be graded" in submit_files(root, {"work.ipynb": "{}"})["output"]
    (root / "venv").rename(root / "elsewhere")
    assert "not your grade" in submit_files(root, read_model_files())["output"]
