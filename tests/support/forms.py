"""Passes names, texts and vectors in the containers that the student's own earlier function returns.

If the function under test fails on those, the checks use another container, and only `expect_chained` fails.
"""

import gzip
from collections import namedtuple
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from selfcheck.compare import items, numbers
from selfcheck.failure import CheckFailed, prerequisite
from selfcheck.plain import Sparse

LIST, ARRAY = "a list", "a NumPy array"
STRING_CONVERTERS = {LIST: list, ARRAY: np.array, "a tuple": tuple}
VECTOR_CONVERTERS = {
    ARRAY: lambda array: array,
    "a csr_matrix": partial(Sparse.of, "csr_matrix"),
    "a csr_array": partial(Sparse.of, "csr_array"),
    "a list of arrays": list,
    "a list of lists": np.ndarray.tolist,
    "a NumPy matrix": lambda array: array.view(np.matrix),
}
COMMON_VECTOR_TYPES = list(VECTOR_CONVERTERS)
VECTOR_CONVERTERS["a list of sparse rows"] = lambda array: [
    Sparse.of("csr_matrix", row[None]) for row in array
]
for layout in ("csc", "coo", "lil", "dok"):
    for kind in (f"{layout}_matrix", f"{layout}_array"):
        VECTOR_CONVERTERS[f"a {kind}"] = partial(Sparse.of, kind)

# The words range from rare to common, so that any frequency filter keeps some.
WORDS = [f"{letter}ora" for letter in "bdfgklmnprstvz"]
TEXTS = [" ".join(word for n, word in enumerate(WORDS, 2) if row % n == 0) + " nibu" for row in range(60)]
NAMES = [f"person{row % 30}" for row in range(60)]
FILES = {"few.tsv.gz": gzip.compress(b"screen_name\ttext\nann\ttea\nbob\tjam\ncyd\tcake\n", mtime=0)}
_chain_failures = WeakKeyDictionary()  # by student: the failure on their own containers, or None


def get_string_type(call):
    return {"ndarray": ARRAY, "tuple": "a tuple"}.get(call.type, LIST)


def get_vector_type(call):
    """Return the key in VECTOR_CONVERTERS of `call.value`, or None."""
    if isinstance(call.value, Sparse):
        return key if (key := f"a {call.value.kind}") in VECTOR_CONVERTERS else None
    rows = items(call.value)
    if rows and all(isinstance(row, Sparse) for row in rows):
        return "a list of sparse rows"
    if np.ndim(numbers(call.value)) != 2:
        return None
    if isinstance(call.value, np.ndarray):
        return "a NumPy matrix" if call.type == "matrix" else ARRAY
    return "a list of arrays" if isinstance(rows[0], np.ndarray) else "a list of lists"


def detect_read_types(student):
    result = student.named("read_data")("few.tsv.gz", files=FILES, hold=True).handle
    name_type, text_type = get_string_type(result[0].read()), get_string_type(result[1].read())
    return (name_type, ARRAY) if name_type == text_type else None


def detect_encoded_types(student, vector_type=None):
    result = student.named("encode_people")(NAMES, TEXTS, hold=True).handle
    names = result[0].read()
    if sorted(map(str, items(names.value) or [])) != sorted(set(NAMES)):
        return None
    vector_type = vector_type or get_vector_type(result[1].read())
    return vector_type and (get_string_type(names), vector_type)


# `detect_types` returns the (string type, vector type) that the earlier `function` returns, or None.
Source = namedtuple("Source", "function detect_types vector_types")
READ = Source("read_data", detect_read_types, [ARRAY])  # for 4.2
ENCODED = Source("encode_people", detect_encoded_types, COMMON_VECTOR_TYPES)  # for 4.3 and 4.4
PEOPLE = Source("encode_people", partial(detect_encoded_types, vector_type=ARRAY), [ARRAY])  # for 4.5 and 4.6


def create_form(string_type, vector_type):
    """Return a description of the two containers, and a function that converts an argument to them."""

    def convert_argument(argument):
        if isinstance(argument, np.ndarray):
            return VECTOR_CONVERTERS[vector_type](argument)
        return STRING_CONVERTERS[string_type](argument) if isinstance(argument, list) else argument

    descriptions = [f"the names as {string_type}"] if string_type != LIST else []
    descriptions += [f"the vectors as {vector_type}"] if vector_type != ARRAY else []
    return " and ".join(descriptions), convert_argument


def adapt_arguments(student, probe, source):
    """Return `student`, set to use the containers of `source`, or others if `probe` fails on those."""
    if student in _chain_failures:
        return student
    source_types, failures = None, []
    with suppress(CheckFailed):
        source_types = source.detect_types(student)

    def run_probe(student):
        try:
            probe(student)
        except CheckFailed as failed:
            failures.append((source_types, failed.failure, failed.written))
            raise

    candidates = [source_types] if source_types else []
    candidates += [(strings, vectors) for vectors in source.vector_types for strings in (LIST, ARRAY)]
    student.adapted(dict(create_form(*types) for types in candidates), run_probe)
    _chain_failures[student] = failures[0] if source_types and failures else None
    return student


def expect_chained(student, probe, source):
    """Fail, keeping half the points, if `probe` passes on some containers but not on those of `source`."""
    with prerequisite():
        probe(adapt_arguments(student, probe, source))
    if _chain_failures[student]:
        (string_type, vector_type), failure, reproduction = _chain_failures[student]
        vectors = f" and the vectors as {vector_type}" if source is ENCODED else ""
        hint = (
            f"Your {source.function} returns the names as {string_type}{vectors}. {student.function} fails "
            f"on that, and works only on other containers. Make it accept this one. {failure.hint}"
        ).strip()
        failure = replace(failure, mistake="own_containers", hint=hint, unjudged=False, share=0.5)
        raise CheckFailed(failure, reproduction)
