"""Prepares the output directory of `grade demo`: a made-up class that shows every part of marking."""

import ast
import base64
import io
import json
import random
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import tomli_w
from matplotlib.figure import Figure

from autograder import pipeline
from autograder.assignment import Request, open_assignment
from autograder.authoring.audit.example_class import fill_stubs, generate_class, generate_edge_cases
from autograder.authoring.audit.samples import read_catalogue
from autograder.course import Course
from autograder.course.rubric import dump_rubric
from autograder.files.tables import encode_csv
from autograder.files.writing import write_atomically, write_zip
from autograder.gradebook.gradebook import Gradebook
from autograder.web.editor import ItemEditor
from selfcheck.rubric import ManualItem

DOWNLOAD_FILE, RUBRIC_FILE, TIMES_FILE = "made-up-class.zip", "made-up-rubric.toml", "extensions-made-up.csv"
ITEM, MARKER = "writeup", "Demo"
UNMARKED_STUDENTS = ("student-2", "student-3", "student-4", "student-5")
DEADLINE, ON_TIME, LATE_TIME = "2026-10-09 23:59", "2026-10-09 18:30", "2026-10-11 09:15"
LATE_STUDENT, COPYING_PAIR = "two-days-late", ("copies-a", "copies-b")
ANSWERS = [
    "I ran the method five times, with a new seed each time. The error fell quickly at first, and then "
    "levelled off after about **40 steps**, so I stopped at 50.",
    "The result depends on the scale of the columns. With the raw values, the largest column decides "
    "almost everything. After scaling, all of them count, and the error is *a third lower*.",
    "It works. The error goes down.",
    "More steps lower the error on the training data, but on the data that I held out it rises again "
    "after 60 steps. I would therefore choose the number of steps on held-out data.",
]
CRITERIA = [  # for each of ANSWERS
    [("Clear, and supported by a measurement", "0")],
    [("Does not say how the error was measured", "-0.25")],
    [("Gives no reason for the result", "-1"), ("Does not say how the error was measured", "-0.25")],
    [("Clear, and supported by a measurement", "0")],
]
MISSING_CRITERION = ("No write-up", "-2")
TABLE = "| Steps | Error |\n| ---: | ---: |\n| 10 | 0.61 |\n| 50 | 0.22 |\n| 100 | 0.21 |"


def prepare_demo(course: Course, directory: Path) -> Request:
    """Store the class, with a manual item, upload times and some marks. Return the request to grade it."""
    files = (
        generate_edge_cases(course) | generate_class(course, size=5, seed=0) | _generate_shared_work(course)
    )
    students = sorted({path.partition("/")[0] for path in files})
    authors = [student for student in students if student not in ("empty-notebook", "not-started")]
    for index, student in enumerate(authors):
        name, content = _generate_writeup(index)
        files[f"{student}/{name}"] = content
    write_zip(directory / DOWNLOAD_FILE, files)
    times = [[student, LATE_TIME if student == LATE_STUDENT else ON_TIME] for student in students]
    write_atomically(directory / TIMES_FILE, encode_csv([["student", "submitted"], *times]))
    item = ManualItem(Decimal(2), "Say what you found, and support it with a number or a figure.")
    rubric = replace(course.rubric, deadline="", manual=course.rubric.manual | {ITEM: item})
    write_atomically(directory / RUBRIC_FILE, tomli_w.dumps(dump_rubric(rubric)).encode())
    options = {"deadline": DEADLINE, "timezone": "UTC", "late_penalty": "10%"}
    request = Request(directory, course.root, directory / RUBRIC_FILE, gradebook_options=options)
    with open_assignment(request, runs_course=True, may_create=True) as assignment:
        pipeline.ingest_download(assignment, (directory / DOWNLOAD_FILE).resolve(), only=[], replace=False)
        pipeline.select_versions(assignment)
    if not assignment.gradebook.logged.log.changes:
        _mark_writeups(assignment.gradebook, authors)
    return request


def _mark_writeups(gradebook: Gradebook, authors: list[str]) -> None:
    """Mark each student, except those in UNMARKED_STUDENTS, by the criteria of their entry in ANSWERS."""
    editor = ItemEditor(gradebook.logged, MARKER, ITEM, is_manual=True)
    for grade in gradebook.grades:
        student = grade.submission.student
        criteria = (
            CRITERIA[authors.index(student) % len(ANSWERS)] if student in authors else [MISSING_CRITERION]
        )
        for text, points in [] if student in UNMARKED_STUDENTS else criteria:
            editor.add_criterion(text, points, [grade])
            gradebook.logged.log.read_new_changes()


def _generate_shared_work(course: Course) -> dict[str, bytes]:
    """Return a pair whose code differs only in names, and two students with the same mistakes."""
    samples, rng = list(read_catalogue(course)), random.Random(1)
    numbers = list(course.rubric.assigned)
    correct = {n: [s.code for s in samples if s.exercise == n and s.kind == "right"] for n in numbers}
    slips = {s.exercise: s.code for s in reversed(samples) if s.kind == "slip" and s.exercise in numbers[1:3]}

    def choose_answers() -> dict[str, str]:
        return {number: rng.choice(codes) for number, codes in correct.items() if codes}

    original = {number: max(codes, key=len) for number, codes in correct.items() if codes}
    first_slip = dict(list(slips.items())[-1:])
    function = course.rubric.exercises[numbers[-1]].function
    unknown_mistake = {numbers[-1]: f"def {function}(*args):\n    return args[len(args)]"}
    answers = {
        COPYING_PAIR[0]: original | slips,
        COPYING_PAIR[1]: {number: _rename_variables(code) for number, code in (original | slips).items()},
        LATE_STUDENT: choose_answers() | unknown_mistake | first_slip,
        "same-mistake": choose_answers() | unknown_mistake | first_slip,
    }
    return {
        f"{student}/{name}": source.encode()
        for student, codes in answers.items()
        for name, source in fill_stubs(course, codes).items()
    }


def _rename_variables(source: str) -> str:
    """Return `source` with a prefix on each variable that it assigns, and without comments."""
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    shared = {
        name for node in ast.walk(tree) if isinstance(node, ast.Nonlocal | ast.Global) for name in node.names
    }
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)} - parameters - shared
    for node in names:
        node.id = f"my_{node.id}" if node.id in assigned else node.id
    return ast.unparse(tree)


def _generate_writeup(index: int) -> tuple[str, bytes]:
    """Return the name and content of a write-up in Markdown, as a notebook or as a PDF, by `index`."""
    answer = ANSWERS[index % len(ANSWERS)]
    text = f"# What I found\n\n*This write-up is made up.*\n\n{answer}"
    if index % 3 == 0:
        return "writeup.md", (f"{text}\n\n{TABLE}\n" if index % 2 == 0 else f"{text}\n").encode()
    is_pdf = index % 3 == 2
    figure, content = Figure(figsize=(6, 4.5) if is_pdf else (5, 2.8)), io.BytesIO()
    axes = figure.add_axes((0.14, 0.17, 0.8, 0.45 if is_pdf else 0.76), xlabel="step", ylabel="error")
    axes.plot([0.2 + 0.8 * (0.9 + index / 400) ** step for step in range(100)])
    if is_pdf:
        figure.text(0.06, 0.94, text.replace("*", "").removeprefix("# "), wrap=True, va="top")
        figure.savefig(content, format="pdf", metadata={"CreationDate": None})
        return "writeup.pdf", content.getvalue()
    figure.savefig(content, format="png")
    image = {"image/png": base64.b64encode(content.getvalue()).decode()}
    output = {"output_type": "display_data", "metadata": {}, "data": image}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": text},
        {
            "cell_type": "code",
            "metadata": {},
            "execution_count": 1,
            "source": "plt.plot(errors)",
            "outputs": [output],
        },
    ]
    return "writeup.ipynb", json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    ).encode()
