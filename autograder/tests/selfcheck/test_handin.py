"""The self-check, submission.zip and notebooks give the same results as the grader."""

import json
import re
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.handout import build_handout_files
from autograder.files.writing import write_directory
from autograder.tests.support import (
    COURSE,
    make_som_files,
    read_grades,
    read_model_source,
    read_report,
    run_grade,
    run_process,
    write_class,
)
from selfcheck.handin.packing import Workspace
from selfcheck.loading.notebooks import join_cells
from selfcheck.rubric import read_handout

CHAT = "23/04/2022, 18:40 - Mia: a made-up message\n"
PART_5 = COURSE.select_exercises([n for n in COURSE.rubric.assigned if n.startswith("5.")])


@pytest.fixture
def handout(tmp_path):
    write_directory(tmp_path / "ann", build_handout_files(PART_5))
    return tmp_path / "ann"


def run_python(directory, *arguments, exit_code=0):
    return run_process(sys.executable, *arguments, cwd=directory, exit_code=exit_code)


def test_zip_contains_dependencies_and_excludes_chats(handout):
    statements = (
        "import mine.words\nassert mine.words.STOP == 'the'\nlambda: open('chat.txt') or open('c.zip')"
    )
    files = make_som_files(statements, "if __name__ == '__main__': open('experiment.txt')")
    files |= {
        "mine/__init__.py": "",
        "mine/words.py": "STOP = open('lists/stop.txt').read()",
        "unused.py": "",
    }
    files |= {"lists/stop.txt": "the", "chat.txt": CHAT, "c.zip": "", "experiment.txt": "", "notes.md": ""}
    write_class(handout.parent, {"ann": files})
    assert re.search(r"Total +5 / 5", run_python(handout, "-m", "selfcheck", "notes.md"))
    packed_names = set(zipfile.ZipFile(handout / "submission.zip").namelist())
    assert packed_names == {
        "som_tutorial.py",
        "mine/__init__.py",
        "mine/words.py",
        "lists/stop.txt",
        "notes.md",
    }
    assert "not handed in" in run_python(handout, "-m", "selfcheck", "chat.txt", exit_code=1)
    assert re.search(r"Total +1 / 1", run_python(handout, "-m", "pytest", "-k", "5.1"))


@pytest.mark.parametrize(
    ("code", "expected_message"),
    [("import yaml", "does not provide 'yaml'"), ("np.zeros(400 * 2**17)", "out of memory")],
)
def test_the_self_check_applies_the_graders_rules(handout, code, expected_message):
    write_class(handout.parent, {"ann": make_som_files(code)})
    output = run_python(handout, "-m", "pytest", "-k", "5.1", exit_code=1)
    assert expected_message in output and re.search(r"Total +0 / 1", output)


def test_call_exceeding_memory_and_time_limits_reports_out_of_memory(handout):
    points = handout / "tests/points.toml"
    points.write_text(points.read_text("utf-8").replace("call_seconds = 8.0", "call_seconds = 0.6"), "utf-8")
    write_class(handout.parent, {"ann": make_som_files("array = np.zeros(400 * 2**17)\nwhile True: pass")})
    assert "out of memory" in run_python(handout, "-m", "pytest", "-k", "5.1", exit_code=1)


def test_call_near_time_limit_prints_warning(handout):
    points = handout / "tests/points.toml"
    points.write_text(points.read_text("utf-8").replace("call_seconds = 8.0", "call_seconds = 0.9"), "utf-8")
    sleep_once = "import time; time.sleep(DELAYS.pop() if DELAYS else 0)"
    write_class(handout.parent, {"ann": make_som_files(sleep_once, "DELAYS = [0.5]")})
    assert "near the limit of 0.9 s" in " ".join(run_python(handout, "-m", "pytest", "-k", "5.1").split())


def test_failure_output_is_bounded_and_has_replay_commands(handout):
    wrong_source = "".join(
        f"def {name}(*args):\n    print('x' * 999)\n    return args[0]\n"
        for name in PART_5.rubric.modules["som_tutorial"]
    )
    (handout / "som_tutorial.py").write_text(wrong_source)
    lines = run_python(handout, "-m", "pytest", exit_code=1).splitlines()
    assert len(lines) < 110 and max(map(len, lines)) <= 100
    assert all(
        re.fullmatch(r"[F.]+ +\[ *\d+%\]", line)
        for line in lines[: lines.index(next(filter(lambda line: "5.1" in line, lines)))]
    )
    commands = re.findall(r"again: python -i (-m \S+)", "\n".join(lines))
    assert len(commands) == 5 and "xxx" in run_python(handout, *commands[0].split())


def get_solution_source(name):
    source = read_model_source("som_tutorial")
    definition = re.search(rf"^def {name}\(.*?END SOLUTION", source, re.MULTILINE | re.DOTALL)[0]
    return re.sub("# .* SOLUTION", "", definition)


def test_notebook_scores_the_same_in_kernel_and_grader(handout, tmp_path):
    cells = [
        "%matplotlib inline\n!echo hello\nimport selfcheck\n%run -i -n som_tutorial.py",
        "def normalize(counts):\n    return counts",
        "selfcheck.check('5.1')",
        f"%%time\n{get_solution_source('normalize')}",
        "from IPython.display import display\ndisplay(1)\nselfcheck.check('5.1')",
        "def neighbourhood(distances, sigma):\n    %time x = 1\n    return 1 / 0",
        "def map_distances(*_):\n    return np.eye(7)\nlen(SelfOrganizingMap(np.eye(2), 2).weights)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": handout}}).execute()
    cell_outputs = ["".join(output.get("text", "") for output in cell.outputs) for cell in notebook.cells]
    assert re.search(r"Total +0 / 1", cell_outputs[2]) and "%run -i failed/" in cell_outputs[2]
    assert re.search(r"Total +1 / 1", cell_outputs[4])

    assert notebook.cells.pop().outputs[0].data["text/plain"] == "7"  # the given code calls the notebook's

    notebook.cells.insert(
        0, nbformat.v4.new_code_cell("from google.colab import drive\ndrive.mount('/drive')")
    )
    nbformat.write(notebook, handout / "Untitled3.ipynb")
    output = run_python(handout, "-m", "selfcheck", exit_code=1)
    assert re.search(r"Total +1 / 5", output) and "cell 7, line 3, in neighbourhood" in output
    run_grade("run", handout / "submission.zip", "--out", tmp_path / "out", "--parts", 5)
    row = read_grades(tmp_path / "out")["submission"]
    assert row["total"] == "1" and "import" not in row["attention"]
    assert "cell 7, line 3" in read_report(tmp_path / "out", "submission")

    write_class(handout.parent, {"ann": make_som_files()})
    assert "som_tutorial.py and Untitled3.ipynb hold different" in run_python(
        handout, "-m", "selfcheck", exit_code=1
    )


@pytest.mark.parametrize(
    ("body", "expected_file"),
    [
        ("return counts\n    raise NotImplementedError", "work.ipynb"),
        ("if counts is None:\n        raise NotImplementedError\n    return counts", "work.ipynb"),
        ("check_table(counts)\n    raise NotImplementedError", "som_tutorial.py"),
    ],
)
def test_only_unconditional_not_implemented_error_marks_a_stub(handout, body, expected_file):
    cells = [{"cell_type": "code", "source": f"def normalize(counts):\n    {body}"}]
    (handout / "work.ipynb").write_text(json.dumps({"cells": cells}))
    assert Workspace(handout, read_handout(handout)).find_sources() == {
        "som_tutorial": [handout / expected_file]
    }


def test_multi_module_notebook_can_import_its_modules_in_any_cell(tmp_path):
    cells = [
        "from assignment4 import *\ndef plot_scree(*_, **__):\n    _require_k('k', 2, 1, 3)\n    1 / 0",
        "from gng import *\nGrowingNeuralGas()",
    ]
    source = join_cells((number, cell, 0) for number, cell in enumerate(cells, 1)).encode()
    write_directory(tmp_path, build_handout_files(COURSE) | {"assignment4.py": source, "gng.py": source})
    output = run_python(tmp_path, "-m", "pytest", "-k", "4.7", exit_code=1)
    assert "ZeroDivisionError" in output and "NameError" not in output and "skipped" not in output


def test_run_magic_uses_functions_defined_in_notebook(handout):
    setup = "import selfcheck\n%run -i -n som_tutorial.py"
    cells = [
        setup,
        "%run som_tutorial.py",
        *map(get_solution_source, PART_5.rubric.modules["som_tutorial"]),
        setup,
        "%run som_tutorial.py --by hours",
        "from som_tutorial import SelfOrganizingMap, normalize\n"
        "SelfOrganizingMap(normalize(np.eye(3)), 2, num_epochs=1).train()\nselfcheck.check('5.1')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": handout}}).execute()
    assert "5.1 normalize is not written yet" in str(notebook.cells[1].outputs)
    image_count = sum("image/png" in output.get("data", {}) for output in notebook.cells[-2].outputs)
    assert image_count == len(list(handout.glob("*.png"))) > 0
    assert re.search(r"Total +1 / 1", str(notebook.cells[-1].outputs))
