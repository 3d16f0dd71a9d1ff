"""Derives the students' copy of an imported course."""

import json
from dataclasses import asdict, replace
from urllib.parse import unquote

import jinja2
import nbformat
import tomli_w

from autograder.authoring.handout import SELFCHECK_REQUIREMENTS, STATIC_FILES, TEMPLATES, pack_selfcheck
from autograder.authoring.handout.markers import refuse_markers
from autograder.course import Course
from autograder.course.contents import list_given_files, list_master_files
from autograder.course.masters.master import Master
from autograder.course.requirements import list_requirements
from autograder.course.rubric import dump_rubric
from autograder.errors import UsageError
from selfcheck.feedback.scoring import format_points
from selfcheck.lab.questions import QUESTIONS_FILE, Example, Lab, Question
from selfcheck.rubric import HANDOUT_FILE, ManualItem, hash_content

SUPPORT_FILES = {
    "pytest.ini": "[pytest]\ntestpaths = tests/test_notebooks.py\npythonpath = .\n"
    "addopts = -q --tb=no -rN -p selfcheck.lab.plugin -p no:warnings -p no:logging -p no:hypothesispytest\n",
    "tests/test_notebooks.py": "def test_question(has_passed):\n    assert has_passed\n",
}
OTTER_MODULE = '''"""Provides `otter.Notebook`, so that Otter-Grader need not be installed."""

from selfcheck.lab.interactive import Notebook as Notebook
'''


def build_lab_handout(course: Course) -> dict[str, bytes]:
    """Return the content of each of the handout's files, by relative path."""
    rubric, masters = course.rubric, course.masters
    if private := set(list_given_files(course)) & set(list_master_files(course)):
        raise UsageError(f"{min(private).name} holds solutions or tests. Remove it from `files`.")
    given = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in list_given_files(course)}
    notebooks = {master.path.name: _serialize_notebook(master) for master in masters.values()}
    for name, content in (given | notebooks).items():
        refuse_markers(name, content)
    labs = {module: _select_public_cases(master.lab) for module, master in masters.items()}
    requirements = [*list_requirements(course), *SELFCHECK_REQUIREMENTS, "jupyterlab"]
    if b"import otter" in b"".join(notebooks.values()):
        given["otter.py"] = OTTER_MODULE.encode()
    requirements += ["pynose"] * any("nose.tools" in master.student_source for master in masters.values())
    texts = SUPPORT_FILES | {
        "README.md": _render_readme(course),
        "requirements.txt": "".join(f"{line}\n" for line in requirements),
        QUESTIONS_FILE: json.dumps({module: asdict(lab) for module, lab in labs.items()}, indent=1),
    }
    public = {
        key: {case.name for case in q.cases} for lab in labs.values() for key, q in lab.questions.items()
    }
    exercises = {
        key: replace(
            entry, case_points={n: p for n, p in entry.case_points.items() if n in public.get(key, ())}
        )
        for key, entry in rubric.assigned.items()
    }
    manual = {name: ManualItem(item.points) for name, item in rubric.manual.items()}
    settings = dump_rubric(replace(rubric, exercises=exercises, manual=manual, hidden_files=[], preload=[]))
    settings["given"] = {name: hash_content(content) for name, content in given.items()}
    settings["pages"] = {
        name: hash_content(text.encode()) for name, text in texts.items() if name not in given
    }
    texts[HANDOUT_FILE] = tomli_w.dumps(settings)
    files = pack_selfcheck()
    files |= {
        name: (TEMPLATES / template).read_bytes()
        for name, template in STATIC_FILES.items()
        if name != ".gitignore"
    }
    return dict(
        sorted((files | {name: text.encode() for name, text in texts.items()} | given | notebooks).items())
    )


def _select_public_cases(lab: Lab) -> Lab:
    questions: dict[str, Question] = {}
    for key, question in lab.questions.items():
        cases = [
            replace(case, examples=[Example(case.public_source)], is_hidden=False, public_source="")
            if case.public_source
            else case
            for case in question.cases
            if case.public_source or not case.is_hidden
        ]
        questions |= {key: Question(question.name, cases)} if cases else {}
    return Lab(questions, lab.locked_cells)  # the grader's seed is secret


def _serialize_notebook(master: Master) -> bytes:
    """Return the students' notebook. It keeps only the metadata and attachments that its cells need."""
    metadata = {
        key: master.metadata[key] for key in ("kernelspec", "language_info") if key in master.metadata
    }
    notebook = nbformat.v4.new_notebook(metadata=nbformat.from_dict(metadata))
    for index, cell in enumerate(master.student_cells):
        create = {"code": nbformat.v4.new_code_cell, "raw": nbformat.v4.new_raw_cell}.get(cell["cell_type"])
        notebook.cells.append(
            copy := (create or nbformat.v4.new_markdown_cell)(cell["source"], id=f"cell-{index}")
        )
        kept_keys = ("nbgrader", "otter", "tags", "deletable", "editable", "slideshow", "jupyter")
        copy.metadata.update({key: value for key, value in cell["metadata"].items() if key in kept_keys})
        if attachments := {
            n: data for n, data in cell.get("attachments", {}).items() if n in unquote(cell["source"])
        }:
            copy["attachments"] = attachments
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def _render_readme(course: Course) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), keep_trailing_newline=True, trim_blocks=True
    )
    environment.filters["points"] = format_points
    notebooks = " and ".join(f"`{name}`" for name in course.rubric.notebooks.values())
    return environment.get_template("lab_README.md").render(rubric=course.rubric, notebooks=notebooks)
