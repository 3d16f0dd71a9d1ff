"""The wheel and the handout in fresh environments, outside the checkout."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest

from autograder.authoring.handout import build_handout_files
from autograder.tests.support import (
    COURSE,
    ROOT,
    disable_barriers,
    make_som_files,
    needs_confinement,
    read_grades,
    read_model_files,
    read_report,
    run_grade,
    run_process,
    write_class,
)

pytestmark = pytest.mark.installs
run_uv = partial(
    run_process, sys.executable, "-m", "uv", env={"UV_NATIVE_TLS": "1", "UV_PYTHON_DOWNLOADS": "never"}
)
IS_ROOT = os.geteuid() == 0
KEEP_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}
PINNED = ["-c", ROOT / "constraints.txt", "--only-binary", ":all:"]
COLAB_PYTHON = os.environ.get("COLAB_PYTHON")
COLAB_LIBRARIES = [
    "numpy==2.4.*",
    "scipy==1.16.*",
    "scikit-learn==1.6.*",
    "matplotlib==3.10.*",
    "pytest==9.2.*",
]


def create_environment(directory, python, *requirements):
    run_uv("venv", "--python", python, directory)
    run_uv("pip", "install", "--python", directory, *requirements)
    return directory / "bin"


@pytest.fixture(scope="module")
def workspace():
    """Yield a working directory whose `env` has the wheel installed."""
    with tempfile.TemporaryDirectory() as temporary:  # other users cannot access tmp_path
        workspace = Path(temporary)
        workspace.chmod(0o777)
        run_uv("build", "--python", sys.executable, "--out-dir", workspace / "dist")
        bin_directory = create_environment(
            workspace / "env", Path(sys.executable).resolve(), *PINNED, *workspace.glob("dist/*.whl")
        )
        modules = ["autograder.runner.pool", *COURSE.rubric.preload]  # compiling every module is slow
        run_process(
            bin_directory / "python", "-c", f"import {', '.join(modules)}", cwd=workspace, env=KEEP_BYTECODE
        )
        yield workspace


@pytest.fixture(scope="module")
def run_installed(workspace):
    """Return a function that runs the wheel's `grade` as an unprivileged user."""
    options = {"cwd": workspace, "env": dict.fromkeys(["HOME", "XDG_STATE_HOME"], str(workspace))} | (
        {"user": "nobody"} if IS_ROOT else {}
    )
    return partial(run_process, workspace / "env/bin/grade", **options)


def test_the_bundled_course_is_graded_and_handed_out(workspace, run_installed):
    assert "all-correct: 20 / 20" in run_installed("demo")
    run_installed("handout", "handout")
    directory = workspace / "handout"
    paths = {path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()}
    assert paths == build_handout_files(COURSE).keys()


@needs_confinement
def test_student_code_cannot_read_installed_answers(workspace, run_installed):
    students = {
        "reads": make_som_files("open(np.__path__[0] + '/../autograder/bundled/gng.py')"),
        # `import` itself is refused by the loader, before the kernel denies access.
        "imports": make_som_files("import builtins; builtins.__import__('autograder.bundled.grading')"),
        "locks": make_som_files("import os; os.path.exists('d') or os.mkdir('d', 0)\nraise ValueError"),
        "honest": make_som_files(),
    }
    run_installed("run", write_class(workspace / "class", students), "--out", "out", "--parts", "5")
    totals = {name: row["total"] for name, row in read_grades(workspace / "out").items()}
    assert totals == {"honest": "5", "imports": "4", "locks": "4", "reads": "4"}
    assert "PermissionError" in read_report(workspace / "out", "reads")
    assert "does not provide" not in read_report(workspace / "out", "imports")


@needs_confinement
def test_a_new_course_is_audited_handed_out_and_graded(workspace, run_installed):
    run_installed("new", "course")
    run_in_course = partial(run_installed, cwd=workspace / "course")
    assert "MISSED" not in run_in_course("audit")
    run_in_course("handout", workspace / "blank")
    assert "0 / 3" in run_process(workspace / "env/bin/pytest", cwd=workspace / "blank", exit_code=1)
    directories = {"ann": "course", "bob": "blank"}
    students = {
        name: {"scaling.py": (workspace / f / "scaling.py").read_text()} for name, f in directories.items()
    }
    run_in_course("run", write_class(workspace / "pair", students), "--out", workspace / "pair-out")
    assert [row["total"] for row in read_grades(workspace / "pair-out").values()] == ["3", "0"]


def test_wheel_includes_container_build_context(workspace):
    output = run_process(
        *disable_barriers("landlock"), workspace / "env/bin/grade", "run", "dist", cwd=workspace, exit_code=2
    )
    (packages,) = workspace.resolve().glob("env/lib/*/site-packages")
    context = packages / "autograder/bundled"
    assert f" {context} " in output
    assert all((context / name).is_file() for name in ("Dockerfile", "pyproject.toml", "constraints.txt"))
    assert f"source={packages}/selfcheck," in output and f"source={packages}," not in output


@pytest.mark.parametrize("system", ["x86_64-manylinux_2_28", "aarch64-apple-darwin", "windows"])
def test_dependencies_have_wheels(system):
    target = ["--python-platform", system, "--python", sys.executable]
    requirements = ["pyproject.toml", "--extra", "dev", "--no-binary", "minisom"]
    assert "numpy==" in run_uv("pip", "compile", *PINNED, *requirements, *target)


@pytest.mark.parametrize(
    ("python", "versions"),
    [(sys.executable, PINNED), (COLAB_PYTHON, COLAB_LIBRARIES)],
    ids=["pinned", "colab"],
)
def test_handout_runs_in_non_ascii_directory_and_c_locale(tmp_path, python, versions):
    if not python:
        pytest.skip("set COLAB_PYTHON to a Python 3.13 interpreter")
    directory = tmp_path / "Mes devoirs d'été"
    run_grade("handout", directory)
    bin_directory = create_environment(
        tmp_path / "env", python, *versions, "-r", directory / "requirements.txt"
    )
    run_process(bin_directory / "python", "-m", "compileall", "-q", directory)
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ascii_only = {"cwd": directory, "env": locale | KEEP_BYTECODE}
    assert "0 / 20" in run_process(bin_directory / "pytest", exit_code=1, **ascii_only)
    write_class(tmp_path, {directory.name: read_model_files()})
    assert "20 / 20" in run_process(bin_directory / "pytest", **ascii_only)
    for script in (["assignment4.py"], ["som_tutorial.py"], ["gng.py", "--epochs", "1"]):
        run_process(bin_directory / "python", *script, **ascii_only)
    assert len([*directory.glob("*.pdf"), *directory.glob("*.png")]) >= 7
