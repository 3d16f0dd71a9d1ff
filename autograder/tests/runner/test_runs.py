"""Grading is deterministic, incremental and resumable, and rejects an invalid rubric."""

import json
import shutil
import signal
import subprocess

import psutil
import pytest

from autograder.course import load_course
from autograder.errors import UsageError
from autograder.tests.support import (
    GRADE,
    create_minimal_course,
    make_som_files,
    read_grades,
    read_model_files,
    read_model_source,
    read_report,
    run_grade,
    write_class,
    write_rubric,
    write_short_rubric,
)

NONDETERMINISTIC_CODE = """
import os, random, secrets
draws = np.random.default_rng().random(), np.random.rand(), np.random.RandomState().rand(), random.random()
more = random.Random().random(), os.urandom(4), secrets.token_hex(2)
raise ValueError(draws, more, hash("a"), object(), os.getcwd())
"""


@pytest.fixture
def submissions(tmp_path):
    students = {f"s{number}": make_som_files(f"assert {number} % 2") for number in range(8)}
    return write_class(tmp_path / "class", students)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return create_minimal_course(tmp_path_factory.mktemp("course"))


def read_records(output_directory):
    return {
        path.stem: json.loads(path.read_bytes()) for path in (output_directory / "records").glob("*.json")
    }


def test_single_submission_with_legacy_file_name_and_top_level_figures_is_graded(tmp_path):
    unguarded = "plot(['a', 'b'], np.eye(2))\nplot_scree(np.vander(range(5)), 3)\n"
    write_class(tmp_path, {"ann": {"a4.py": read_model_source("assignment4") + unguarded}})
    run_grade("run", tmp_path / "ann", "--out", tmp_path / "out")
    assert [read_grades(tmp_path / "out")["ann"][column] for column in ("4.2", "5.1", "total")] == [
        "2",
        "0",
        "10",
    ]
    assert "There is no som_tutorial.py" in read_report(tmp_path / "out", "ann")


def test_results_do_not_depend_on_order_job_count_or_randomness(tmp_path):
    submissions = write_class(
        tmp_path / "class",
        {
            "a": make_som_files(NONDETERMINISTIC_CODE),
            "b": read_model_files(),
            "c": make_som_files(NONDETERMINISTIC_CODE),
        },
    )
    for jobs in (1, 3):
        run_grade("run", submissions, "--out", tmp_path / str(jobs), "--jobs", jobs)
    serial, parallel = read_records(tmp_path / "1"), read_records(tmp_path / "3")
    assert serial == parallel
    assert serial["a"]["exercises"] == serial["c"]["exercises"]
    assert "ValueError: ((0." in read_report(tmp_path / "1", "a")
    for number in ("4.5", "4.7"):
        assert sum(len(check["figures"]) for check in serial["b"]["exercises"][number]["checks"]) == 1


def test_rerun_grades_only_stale_results(submissions, course, tmp_path):
    output_directory = tmp_path / "out"
    command = ["run", submissions, "--out", output_directory, "--jobs=1"]
    assert "8 to grade" in run_grade(*command, "--course", course)
    assert "0 to grade" in run_grade(*command, "--rubric", write_short_rubric(tmp_path, hidden_share=0.5))
    write_class(submissions, {"s0": make_som_files()})
    (output_directory / "records/s1.json").write_text("{")
    shutil.rmtree(submissions / "s2")
    assert "2 to grade" in run_grade(*command, "--replace")
    assert {name: row["total"] for name, row in read_grades(output_directory).items() if name < "s5"} == {
        "s0": "2",
        "s1": "2",
        "s3": "2",
        "s4": "1",
    }
    write_short_rubric(tmp_path, call_seconds=9)
    assert "7 to grade" in run_grade(*command)


@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_run_leaves_no_process_and_resumes(submissions, course, tmp_path, stop_signal):
    write_class(submissions, {"s1-slow": make_som_files("import time; time.sleep(999)")})
    command = [
        "run",
        submissions,
        "--out",
        tmp_path / "out",
        "--jobs",
        2,
        "--course",
        course,
        "--rubric",
        write_short_rubric(tmp_path, call_seconds=3),
    ]
    with subprocess.Popen([*GRADE, *map(str, command)], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("[3/"))
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop_signal)
    assert process.returncode != 0
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, timeout=5)[1])
    finished_count = len(read_records(tmp_path / "out"))
    assert 3 <= finished_count < 9
    assert f"{9 - finished_count} to grade" in run_grade(*command)
    assert len(read_grades(tmp_path / "out")) == 9


def test_concurrent_runs_on_one_output_directory_are_serialized(submissions, course, tmp_path):
    command = [
        *GRADE,
        "run",
        str(submissions),
        "--out",
        str(tmp_path / "out"),
        f"--course={course}",
        "--jobs=1",
    ]
    processes = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    stderr = "".join(process.communicate()[1] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert "8 to grade" in stderr and "0 to grade" in stderr
    assert [row["total"] for row in read_grades(tmp_path / "out").values()] == ["1", "2"] * 4


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"parts": [7]}, "part 7"),
        ({"hidden_share": 2}, "hidden_share"),
        ({"points": -1}, "4.1.points"),
        ({"format": "1 1"}, "line 1"),
    ],
)
def test_invalid_rubric_error_names_the_setting(tmp_path, setting, message):
    with pytest.raises(UsageError, match=message):
        load_course(rubric=write_rubric(tmp_path, **setting))


def test_a_weight_for_an_unknown_check_is_refused(submissions, tmp_path):
    rubric = write_rubric(tmp_path, weights="{ odrer = 3 }")
    assert "`odrer`" in run_grade(
        "run", submissions, "--out", tmp_path / "out", "--rubric", rubric, exit_code=2
    )
