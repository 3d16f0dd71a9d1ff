"""Generates synthetic classes from the catalogue, for the demo, tests and benchmarks."""

import ast
import random
from collections import defaultdict

from autograder.authoring.audit.samples import read_catalogue
from autograder.course import Course
from autograder.course.stubs import generate_stub


def generate_class(course: Course, size: int, seed: int) -> dict[str, bytes]:
    """Return the files of `size` students, by path. Each student has an error rate between 0 and 40%."""
    rng, choices = random.Random(seed), _group_catalogue(course)
    files: dict[str, bytes] = {}
    for student in range(1, size + 1):
        name, accuracy = f"student-{student:0{len(str(size))}}", rng.uniform(0.6, 1)
        answers = {
            number: rng.choice(options)
            for number in course.rubric.assigned
            if (options := choices[number, rng.random() < accuracy])
        }
        for file, source in fill_stubs(course, answers).items():
            files[f"{name}/{file}"] = f"{source}# Made up: {name}\n".encode()
    return files


def generate_covering_class(course: Course) -> dict[str, dict[str, str]]:
    """Return the files, by student, of the smallest class that submits every catalogue entry."""
    entries, by_exercise = list(read_catalogue(course)), defaultdict(list)
    random.Random(0).shuffle(entries)
    for entry in entries:
        by_exercise[entry.exercise].append(entry.code)
    size = max(map(len, by_exercise.values()))
    answers = ({n: codes[index % len(codes)] for n, codes in by_exercise.items()} for index in range(size))
    return {f"student-{n:03}": fill_stubs(course, code) for n, code in enumerate(answers, 1)}


def generate_edge_cases(course: Course) -> dict[str, bytes]:
    """Return the files, by path, of students who are each named after an edge case."""
    rubric, choices = course.rubric, _group_catalogue(course)
    numbers = list(rubric.assigned)
    file, last = f"{rubric.exercises[numbers[0]].module}.py", rubric.exercises[numbers[-1]]

    def build_files(style: int, last_body: str = "") -> dict[str, str]:
        """Return correct modules. A distinct `style` per student avoids similarity flags."""
        answers = {n: options[style % len(options)] for n in numbers if (options := choices[n, True])}
        if last_body:
            answers[numbers[-1]] = f"def {last.function}(*args):\n    {last_body}"
        return fill_stubs(course, answers)

    base = build_files(0)
    renamed = {name.replace(file, "final version (1).py"): code for name, code in build_files(1).items()}
    cases = {
        "all-correct": {f"{module}.py": course.read_model_source(module) for module in rubric.modules},
        "not-started": fill_stubs(course, {}),
        "reads-own-disk": base | {file: f"{base[file]}\nnotes = open('C:/Users/me/notes.txt').read()\n"},
        "renamed-file": renamed,
        "asks-for-input": build_files(2, "return input('Which one? ')"),
        "syntax-error": build_files(3, "return [1, 2"),
        "empty-notebook": {"Untitled.ipynb": '{"cells": []}'},
    }
    return {f"{case}/{name}": code.encode() for case, files in cases.items() for name, code in files.items()}


def _group_catalogue(course: Course) -> dict[tuple[str, bool], list[str]]:
    """Return the catalogue's code, keyed by exercise number and correctness."""
    choices = defaultdict(list)
    for sample in read_catalogue(course):
        choices[sample.exercise, sample.kind == "right"].append(sample.code)
    return choices


def fill_stubs(course: Course, answers: dict[str, str]) -> dict[str, str]:
    """Return the handout's modules, with the code in `answers` replacing the stubs."""
    files = {f"{module}.py": generate_stub(module, course) for module in course.rubric.modules}
    for number, code in answers.items():
        exercise = course.rubric.exercises[number]
        name = f"{exercise.module}.py"
        files[name] = _replace_function(files[name], exercise.function, code)
    return files


def _replace_function(source: str, function: str, code: str) -> str:
    node = next(node for node in ast.parse(source).body if getattr(node, "name", "") == function)
    lines = source.split("\n")
    return "\n".join([*lines[: node.lineno - 1], code.strip(), *lines[node.end_lineno :]])
