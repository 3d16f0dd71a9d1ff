"""Follows the lessons with the model answers, on the pages and in the guided notebooks."""

import ast
import doctest
import importlib
import re
import shutil
import sys
from dataclasses import replace
from decimal import Decimal

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import assignment4
from autograder.authoring.handout import build_handout_files
from autograder.authoring.handout.pages import hash_pages, render_pages
from autograder.course import Course, load_course
from autograder.errors import UsageError
from autograder.files.writing import write_directory
from autograder.tests.support import (
    COURSE,
    MODULES,
    ROOT,
    create_minimal_course,
    read_grades,
    read_model_source,
    read_report,
    run_grade,
    run_process,
    write_rubric,
)
from autograder.web.writeups import read_blocks
from given import presidents, script
from selfcheck.explore import EXPERIMENT
from selfcheck.rubric import Exercise, hash_content

MODULE_BY_PART = dict(zip((4, 5, 6), MODULES, strict=True))


@pytest.fixture(scope="module")
def files():
    return build_handout_files(COURSE)


@pytest.fixture
def handout(files, tmp_path):
    write_directory(tmp_path / "class/ann", files)
    return tmp_path / "class/ann"


def fill_in_answers(notebook, module):
    """Replace each stub cell of `notebook` with the model answer. The first also gets imports and helpers."""
    nodes = ast.parse(read_model_source(module)).body
    answers = {
        n.name: ast.unparse(n) for n in nodes if getattr(n, "name", "") in COURSE.rubric.modules[module]
    }
    is_support = re.compile(r"import |from |START_COUNT|def _find").match
    support = [code + "\n" for code in map(ast.unparse, nodes) if is_support(code)]
    for cell in notebook.cells:
        if match := re.match(r"def (\w+)", cell.source):
            cell.source, support = "".join(support) + answers.pop(match[1]), []
    assert not answers


@pytest.mark.parametrize(("part", "points"), [(4, "10"), (5, "5"), (6, "5")])
def test_solved_notebook_runs_and_earns_full_points(tmp_path, part, points):
    write_directory(handout := tmp_path / "class/ann", build_handout_files(load_course(parts=[part])))
    notebook = nbformat.read(path := handout / f"part{part}.ipynb", 4)
    nbformat.validate(notebook)
    fill_in_answers(notebook, MODULE_BY_PART[part])
    NotebookClient(notebook, resources={"metadata": {"path": handout}}).execute()
    nbformat.write(notebook, path)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        text = "".join(output.get("text", "") for output in cell.outputs)
        image_count = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        assert "not written" not in text and "Warning" not in text
        if cell.source.startswith("selfcheck.check"):
            assert re.search(r"Total +(\d) / \1\n$", text), text
        elif cell.source.startswith("%%explore"):
            assert image_count == bool(re.search(r'\.p(ng|df)"', cell.source)), cell.source
            assert cell.outputs
    run_grade("run", handout.parent, "--out", tmp_path / "out", "--parts", part)
    row = read_grades(tmp_path / "out")["ann"]
    assert row["total"] == points
    assert row["attention"] == "" or row["attention"].startswith("The code matches the model answers")
    assert [f.name for f in tmp_path.glob("out/work/*.writeups/*") if f.suffix != ".pdf"] == [path.name]
    assert "skipped" not in read_report(tmp_path / "out", "ann")


def test_experiment_runs_from_its_page(handout):
    command = sys.executable, "-m", "selfcheck.explore"
    assert "5.2 map_distances is not written yet" in run_process(*command, "5.2", cwd=handout, exit_code=1)
    assert "4.finale" in run_process(*command, "5.9", cwd=handout, exit_code=2)
    for module in MODULES:
        shutil.copy(ROOT / f"{module}.py", handout)
    assert run_process(*command, "6.all", cwd=handout).endswith("Saved presidents-all.png\n")


@pytest.mark.parametrize("part", MODULE_BY_PART)
def test_page_and_notebook_have_the_same_experiments(files, part):
    on_page = [code for name, code in EXPERIMENT.findall(files[f"part{part}.md"].decode()) if name != "6.all"]
    cells = nbformat.reads(files[f"part{part}.ipynb"].decode(), 4).cells
    assert [f"{c.source}\n" for c in cells if c.source.startswith("%%")] == [
        f"%%explore\n{c}" for c in on_page
    ]


@pytest.mark.parametrize("module", MODULES)
def test_docstring_examples_hold(module, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    model = importlib.import_module(module)
    assert all(">>>" in getattr(model, name).__doc__ for name in COURSE.rubric.modules[module])
    assert doctest.testmod(model).failed == 0


def test_links_lead_to_files_of_the_handout(files):
    pages = [content.decode() for name, content in files.items() if re.fullmatch(r"\w+\.md", name)]
    assert {target for page in pages for target in re.findall(r"\]\(([^)]+)\)", page)} <= files.keys()
    assert b"](pictures/" not in files["part4.ipynb"] and b"data:image/png" in files["part4.ipynb"]


def test_handout_holds_only_what_its_parts_need(files):
    assert len(files) < 100
    names = " ".join(build_handout_files(load_course(parts=[6])))
    assert "part6.ipynb" in names and "6.3-ageing.png" in names
    assert not re.search(r"tsv\.gz|chat|som_|part[45]|pictures/[45]|answer-key", names)


def test_each_question_has_an_answer_and_one_rubric_line_grades_them(files, tmp_path):
    pages = "".join(files[f"part{part}.md"].decode() for part in MODULE_BY_PART)
    key = (ROOT / "grading/answer-key.md").read_text(encoding="utf-8")
    assert re.findall(r"\*\*Question (\d\w)\.", pages) == re.findall(r"(?m)^\*\*(\d\w)\.", key) != []
    assert "and are not graded" in pages
    rubric = write_rubric(tmp_path)
    rubric.write_text(rubric.read_text().replace("# manual.questions", "manual.questions"))
    graded = build_handout_files(load_course(rubric=rubric))
    assert b"24 points in all" in graded["README.md"] and b"The questions are graded" in graded["part5.md"]


def test_every_picture_is_drawn_by_the_course_and_used(files, tmp_path):
    run_process(sys.executable, "-m", "grading.pictures", tmp_path)
    drawn = {f"pictures/{path.name}" for path in tmp_path.iterdir()}
    assert drawn == {name for name in files if name.startswith("pictures/")}


def test_stored_coordinates_and_correlations_are_those_of_the_model_answers():
    people, vectors = assignment4.encode_people(*assignment4.read_data(ROOT / "data/presidents.tsv.gz"))
    reduced, (names, stored) = assignment4.reduce_dimensions(vectors), presidents.load_presidents()
    assert names == people
    np.testing.assert_allclose(stored, reduced[:, :2], atol=1e-4)
    np.testing.assert_allclose(presidents.compute_shares(vectors, reduced)[:2], [0.849, 0.028], atol=1e-3)
    measures = [reduced[:, 0], np.ravel(vectors.sum(axis=1)), presidents.get_years(people)]
    assert np.corrcoef(measures)[0].round(2).tolist() == [1, 0.98, -0.92]


def test_progress_bar_appears_only_in_slow_loops(monkeypatch, capsys):
    assert list(script.track_progress(range(5), "epoch")) == [0, 1, 2, 3, 4]
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(script, "time", type("Clock", (), {"monotonic": iter(range(0, 99, 4)).__next__}))
    list(script.track_progress(range(5), "epoch"))
    assert "epoch 3/5" in "".join(capsys.readouterr())


def test_marker_sees_the_questions_and_every_picture_of_a_notebook(handout):
    blocks = read_blocks(handout / "part5.ipynb", str, "questions", "")
    answers = [block.content for block in blocks if block.is_answer]
    assert len(answers) == 12 and "Question 5a" in answers[0] and "Your answer to 5f" in answers[-1]
    assert sum(block.content.count('<img src="data:image/png') for block in blocks) == 6


def test_added_exercise_gets_a_task_and_hidden_checks():
    added = Exercise(module="som_tutorial", function="normalize", points=Decimal(1))
    course = Course(ROOT, replace(COURSE.rubric, exercises=COURSE.rubric.exercises | {"5.6": added}))
    pages = render_pages(course)
    assert b"pytest -k 5.6" in pages["part5.md"] and rb"check(\"5.6\")" in pages["part5.ipynb"]
    assert course.list_repeated_exercises() == {"5.6"}


@pytest.mark.parametrize("template", [b"{% if", b"{{ 1 / 0 }}", b"{{ task() }}", b"caf\xe9"])
def test_invalid_lesson_is_refused_in_the_handout_but_does_not_stop_grading(template, tmp_path):
    course = load_course(create_minimal_course(tmp_path))
    assert hash_content(render_pages(course)["part5.ipynb"]) in hash_pages(course)
    (tmp_path / "grading/handout/part5.md").write_bytes(template)
    with pytest.raises(UsageError, match=r"part5\.md is not a valid"):
        render_pages(course)
    assert hash_pages(course) == frozenset()
