"""Inputs for 4.2, and readers of its result that work for any choice of features.

A text repeats whole sentences. So for words, n-grams or characters alike, some column counts a sentence.
"""

import functools
import re
from collections import namedtuple
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from selfcheck.compare import items, numbers
from selfcheck.failure import CheckFailed
from selfcheck.plain import Sparse
from selfcheck.show import show
from tests.support.corpus import load_corpus

TEA = "quiet people drink the green tea daily "
JAM = "jars of sweet plum jam cost money "
CAKE = "six boys bake fresh cake and buns "
Corpus = namedtuple("Corpus", "names texts counts")  # counts: of TEA and JAM in each text


@st.composite
def draw_corpus(draw):
    """Draw six different texts by three people."""
    first, second, third = draw(st.permutations(["ann", "bob", "cyd"]))
    names = [first, second, first, third, second, first]
    pairs = [(1, 2), (3, 0), (0, 1), (2, 2), (1, 0), (4, 1), (0, 3), (2, 1), (1, 4)]
    counts = draw(st.permutations(pairs))[:6]
    return Corpus(names, [(TEA * tea + JAM * jam).strip() for tea, jam in counts], np.array(counts))


corpora = draw_corpus()
TEXT_IDS = [f"text{index}" for index in range(6)]


def create_padding_text(index):
    """Return a padding text. Over all of them, the words of each sentence range from common to rare."""
    length = sum(index < text_count for text_count in (600, 300, 100, 40, 15, 5))
    words = [word for sentence in (TEA, JAM, CAKE) for word in sentence.split()[:length]]
    return " ".join(words + [f"lo{'bdfgklmnpr'[index % 10]}a{letter}" for letter in "abcdefghiklmnoprstuv"])


PADDING_NAMES = [f"other{index % 40}" for index in range(600)]
PADDING_TEXTS = [create_padding_text(index) for index in range(600)]


def has_frequency_filter(student):
    """Return whether the function fails to count a feature that is in all texts, or in only one."""
    try:
        call = student(["ann", "bob", "cyd"], [TEA + JAM, TEA, TEA])
        both, tea_only = read_vectors(call, ["ann", "bob"]) != 0
    except CheckFailed:
        return True
    return not (tea_only.any() and (both & ~tea_only).any())


def call_padded(student, names, texts):
    """Call encode_people. If it drops rare or frequent words, add padding texts so that some remain."""
    if has_frequency_filter(student):
        names, texts = names + PADDING_NAMES, texts + PADDING_TEXTS
    return student(names, texts, twice=True)


def call_with_text_ids(student, corpus):
    """Pass each text twice: under its author's name, and under one of TEXT_IDS, which reveals its counts."""
    return call_padded(student, corpus.names + TEXT_IDS, corpus.texts * 2)


def read_names(call):
    names = items(call.parts("names", "vectors")[0])
    if names is None or not all(isinstance(name, str) for name in names):
        hint = "The first part of your result is not a sequence of names. Return a list, in the rows' order."
        call.fail("(names, vectors)", hint=hint)
    return names


def read_array(call):
    """Return the vectors as a float array, whatever their container. Empty sparse columns are omitted."""
    vectors = call.parts("names", "vectors")[1]
    rows = items(vectors)
    if rows and all(isinstance(row, Sparse) and len(row.block) == 1 for row in rows):
        entries = [dict(zip(row.columns.tolist(), row.block[0], strict=True)) for row in rows]
        columns = sorted(set().union(*entries))
        vectors = [[row.get(column, 0) for column in columns] for row in entries]
    array = numbers(vectors.block if isinstance(vectors, Sparse) else vectors)
    if array is None or not array.ndim or not np.isfinite(array).all():
        hint = "Your vectors are not a table of finite numbers. Give each person a row of the same length."
        call.fail("(names, vectors)", hint=hint)
    return array


def read_vectors(call, names):
    """Return the rows of `names`, in that order, without the columns that are 0 in all of them."""
    people, array = read_names(call), read_array(call)
    if len(array) != len(people):
        hint = f"Your code returns {len(people)} names and {len(array)} rows. Return one of each per person."
        call.fail("as many rows as names", f"shape {array.shape}", hint=hint)
    for name in names:
        if name not in people:
            call.fail(names, people, hint=f"{name!r} is missing. Return every name as it was given.")
    rows = array[[people.index(name) for name in names]].reshape(len(names), -1)
    return rows[:, rows.any(axis=0)]


def has_column(table, column):
    return np.isclose(table.T, column, rtol=1e-4, atol=1e-5).all(axis=1).any()


def expect_column(call, expected, hint):
    """Fail unless some column of the vectors has the values of `expected`, a dict by name."""
    vectors = read_vectors(call, list(expected))
    if not has_column(vectors, list(expected.values())):
        columns = np.unique(vectors.T, axis=0)[:3].tolist()
        actual = [dict(zip(expected, column, strict=True)) for column in columns]
        call.fail(f"a column {expected}", f"columns such as {show(actual)}" if actual else "zeros", hint=hint)


def scale_columns(table):
    """Divide each column by its largest absolute value."""
    return table / np.maximum(abs(table).max(axis=0), 1e-12)


def expect_distinct_vectors(student):
    call = call_padded(student, ["ann", "bob", "cyd"], [TEA, JAM, TEA + JAM])
    array = read_array(call)
    if (array == array[:1]).all():
        call.fail("different rows for different texts", hint="Compute each row from that person's texts.")


@functools.cache
def load_vocabulary():
    text = " ".join(text for _, text in load_corpus(12_000))
    return list(dict.fromkeys(re.findall(r"\w\w+", text.lower())))[:10_000]


@contextmanager
def explain_memory_limit(advice):
    """Give a failure at the memory limit inside this block the hint `advice`."""
    try:
        yield
    except CheckFailed as failed:
        if failed.failure.kind == "memory":
            failed.failure = replace(failed.failure, hint=f"Your code runs out of memory. {advice}")
        raise


def expect_within_memory(student):
    """Pass each word of the corpus as a text. Fail only on the memory limit: plain loops may be slow."""
    words = load_vocabulary()
    try:
        with explain_memory_limit("Keep the counts sparse: a dense row per text is too large."):
            student([f"person{index % 40}" for index in range(len(words))], words)
    except CheckFailed as failed:
        if failed.failure.kind == "memory":
            raise CheckFailed(failed.failure) from None  # without a replay script of 10,000 texts


def observe_columns(student, probe):
    """Return the result for `probe`, independent of the order of its names and columns."""
    call = student(*probe.args, twice=True)
    names, array = read_names(call), read_array(call)
    if array.shape[:-1] != (len(names),):
        return sorted(names), array.shape, np.sort(array, axis=None)
    columns = array[np.argsort(names, kind="stable")].T.tolist()
    return sorted(names), sorted(filter(any, columns), key=lambda column: np.round(column, 4).tolist())


def diagnose_row_order(student, examples):
    """Recognise right rows in the wrong order. No probe can, since the order of a set varies."""
    names, counts = list("dbfaecg"), [3, 1, 4, 7, 5, 2, 6]
    vectors = read_vectors(call_padded(student, names, [TEA * count for count in counts]), names)
    if has_column(np.sort(vectors, axis=0), sorted(counts)) and not has_column(vectors, counts):
        return "slip_row_order"
    return None
