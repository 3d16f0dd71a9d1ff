"""Builds each exercise's examples from a seed: one for the public checks, another for the hidden ones.

Any module in a course's grading/reference/ may define `BUILDERS`, from an exercise's number to a function of
a random generator and of whether the examples are the hidden ones.
"""

import importlib

import numpy as np

from autograder.course import Course
from autograder.files.writing import write_atomically
from selfcheck import plain
from selfcheck.compare import close
from selfcheck.examples import read_examples

SEEDS = {False: 1, True: 2}


def rebuild_examples(course: Course, write: bool) -> set[str]:
    """Return the numbers of the exercises whose stored examples are stale. If `write`, replace those."""
    course.make_importable()
    files = sorted(course.private_directory.glob("reference/[!_]*.py"))
    modules = [importlib.import_module(f"grading.reference.{file.stem}") for file in files]
    builders = {n: build for module in modules for n, build in getattr(module, "BUILDERS", {}).items()}
    stale = set()
    for number in builders.keys() & course.rubric.assigned.keys():
        for is_hidden, seed in SEEDS.items():
            directory = course.get_examples_directory(is_hidden)
            encoded = plain.dumps(builders[number](np.random.default_rng(seed), is_hidden))
            if not close(plain.loads(encoded), read_examples(directory, number), tolerance=1e-7):
                stale.add(number)
                if write:
                    write_atomically(directory / f"{number}.json", encoded.encode() + b"\n")
    read_examples.cache_clear()
    return stale
