"""If code cannot be confined, `grade run` prints a Docker command. The tests run it with a docker stub."""

import csv
import json
import shutil
import sys
from pathlib import Path, PureWindowsPath

import pytest

from autograder.cli import main, refusal
from autograder.cli.container import GRADER_ROOT, ContainerRun, to_container_path, to_host_path
from autograder.cli.grading import run_class
from autograder.store.schemas import ClassList
from autograder.store.storage import save_class
from autograder.tests.support import (
    DEFAULT_RUBRIC,
    GRADE,
    ROOT,
    create_minimal_course,
    disable_barriers,
    make_som_files,
    run_process,
    write_class,
)

SPECIAL_NAME = '-Lee, Ann\'s "work": $(touch x) `y` é*'
DOCKER_STUB = f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))"
WINDOWS_SIMULATION = """import os, signal, socket, sys, types
import psutil  # on Windows it takes another backend
for module in ("fcntl", "grp", "pwd", "resource", "termios", "landlock", "pyseccomp"):
    sys.modules[module] = None
for name in ("fork", "getgid", "killpg", "setsid"):
    delattr(os, name)
del signal.SIGALRM, signal.setitimer, socket.send_fds
import autograder.cli, autograder.cli.container as container, autograder.runner.confinement as confinement
import autograder.cli.refusal as refusal
refusal.sys = confinement.sys = container.sys = types.SimpleNamespace(platform="win32")
sys.exit(autograder.cli.main())"""


@pytest.fixture
def run_printed_command(tmp_path, monkeypatch, capsys):
    """Return a function that runs the printed command, and returns its mounts and `grade run` options."""
    monkeypatch.setattr(refusal, "get_confinement_errors", lambda: {"Landlock": "it is switched off"})
    monkeypatch.chdir(tmp_path)
    write_class(tmp_path, {"bin": {"docker": DOCKER_STUB}})
    (tmp_path / "bin/docker").chmod(0o755)

    def run_command(*arguments):
        assert main(["run", *map(str, arguments)]) == 2
        command = capsys.readouterr().err.split("\n\n")[2]
        output = run_process("sh", "-c", command, cwd="/", env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"})
        build_argv, run_argv = map(json.loads, output.splitlines())
        assert Path(build_argv[3], "Dockerfile").is_file()
        assert run_argv[run_argv.index("--network") + 1] == "none"
        rows = csv.reader(run_argv[index + 1] for index, word in enumerate(run_argv) if word == "--mount")
        mounts = {Path(row[2].removeprefix("target=")): "readonly" not in row for row in rows}
        assert mounts.pop(Path(GRADER_ROOT)) is False
        return mounts, parse_options(run_argv[run_argv.index(build_argv[2]) + 2 :])

    return run_command


def parse_options(arguments):
    return run_class.make_context("run", list(map(str, arguments))).params


def test_command_has_the_same_files_and_options(run_printed_command, tmp_path):
    directory = write_class(
        tmp_path / SPECIAL_NAME,
        {"class": make_som_files(), "sheets": {"a.csv": "", "b.csv": "", "c.csv": ""}},
    )
    (directory / "course/grading").mkdir(parents=True)
    for name in ("course/grading/rubric.toml", "mine.toml"):
        shutil.copy(DEFAULT_RUBRIC, directory / name)
    input_files = {"course": "course", "rubric": "mine.toml", "roster": "sheets/a.csv"}
    input_files |= {"overrides": "sheets/b.csv", "extensions": "sheets/c.csv"}
    other_options = [
        "--parts=4,5",
        "--jobs=17",
        "--replace",
        "--no-scale",
        f"--column={SPECIAL_NAME}",
        "--grace=0",
    ]
    other_options += [
        "--only=Lee, Ann",
        "--only=-x",
        "--again",
        "--forget=dates",
        "--forget=timezone",
        "--deadline=2027-01-15 23:59",
        "--late-penalty=10%",
    ]

    def build_arguments(base):
        paths = [
            f"--{option}={base}/{name}" for option, name in (input_files | {"out": "new/results"}).items()
        ]
        return [f"{base}/class", *paths, *other_options]

    mounts, options = run_printed_command(*build_arguments(f"./{SPECIAL_NAME}"))
    assert options == parse_options(build_arguments(directory))
    assert mounts == {directory / name: False for name in ["class", *input_files.values()]} | {
        options["output_directory"]: True
    }
    assert options["output_directory"].is_dir()


def test_command_mounts_paths_stored_in_the_output_directory(run_printed_command, tmp_path):
    write_class(
        tmp_path, {"class": make_som_files(), "sheets": {"roster.csv": ""}, "results": {"late.csv": ""}}
    )
    rubric = Path(shutil.copy(DEFAULT_RUBRIC, tmp_path))
    output_directory, roster = tmp_path / "results", tmp_path / "sheets/roster.csv"
    save_class(output_directory, ClassList(rubric=rubric, submissions=[]))
    (output_directory / "gradebook.toml").write_text(f'roster = "{roster}"\nextensions = "late.csv"')
    mounts, options = run_printed_command("class")
    assert mounts == {tmp_path / "class": False, rubric: False, roster: False, output_directory: True}
    assert options == parse_options([tmp_path / "class", "--out", output_directory, "--course", GRADER_ROOT])
    assert run_printed_command()[1] == options | {"submissions": None}


def test_missing_path_is_reported_and_not_mounted(run_printed_command, capsys):
    assert main(["run", "nowhere.zip"]) == 2
    assert capsys.readouterr().err == "grade: nowhere.zip does not exist\n"


@pytest.mark.parametrize(
    ("host_path", "container_path"),
    [(r"C:\Users\Ann Lee\a.zip", "/mnt/c/Users/Ann Lee/a.zip"), (r"\\nas\ml\out", "/mnt/unc/nas/ml/out")],
)
def test_windows_path_round_trips(host_path, container_path):
    assert to_container_path(PureWindowsPath(host_path)) == container_path
    assert to_host_path(PureWindowsPath(container_path)) == PureWindowsPath(host_path)


def test_powershell_command_escapes_quotes():
    directory = PureWindowsPath(r"D:\Ann’s $ml, 'A'")
    command = ContainerRun(
        directory, ["numpy >= 2"], {}, [directory], directory / "out", ["run"]
    ).format_for_powershell()
    assert r"--volume 'D:\Ann’’s $ml, ''A'':/mnt/d/Ann’’s $ml, ''A'':ro'" in command
    assert "'LIBRARIES=numpy>=2'" in command and "&&" not in command


@pytest.mark.parametrize(
    ("command", "expected"),
    [("run class", "PowerShell"), ("run class --unconfined", "PowerShell"), ("demo", "dev container")],
)
def test_without_fork_and_posix_modules_error_lists_alternatives(tmp_path, command, expected):
    write_class(tmp_path, {"class": make_som_files()})
    python = [sys.executable, "-c", WINDOWS_SIMULATION]
    output = run_process(*python, *command.split(), cwd=tmp_path, exit_code=2, env={"PYTHONPATH": str(ROOT)})
    assert expected in output and "Add --unconfined" not in output


def test_without_landlock_run_stops_and_writes_nothing(tmp_path):
    command = [*disable_barriers("landlock"), sys.executable, "-m", "autograder", "run"]
    output = run_process(
        *command,
        write_class(tmp_path, {"ann": make_som_files()}) / "ann",
        "--out",
        tmp_path / "out",
        exit_code=2,
    )
    assert "Landlock" in output and "--unconfined" in output and "docker run" in output
    assert not (tmp_path / "out").exists()


def test_without_landlock_the_demo_works(tmp_path):
    """Use a short course. The test of the installed wheel runs the demo of the full course."""
    options = ["--out", tmp_path / "out", "--course", create_minimal_course(tmp_path / "course"), "--jobs=1"]
    assert "all-correct: 2 / 2" in run_process(*disable_barriers("landlock"), *GRADE, "demo", *options)
