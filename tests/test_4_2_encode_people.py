"""4.2 encode_people: a person's vector is the mean of the feature counts of their texts"""

from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

from tests.support import features, forms
from tests.support.corpus import load_corpus
from tests.support.features import CAKE, TEA, TEXT_IDS, call_padded, call_with_text_ids, corpora, read_vectors

MEAN_HINT = "Your rows are not the mean counts. Divide each person's total counts by their number of texts."
few_examples = settings(max_examples=5)


@pytest.fixture
def student(student):
    return forms.adapt_arguments(student, features.expect_distinct_vectors, forms.READ)


def test_values(student):
    """a worked example"""
    call = call_padded(student, ["cyd", "ann", "cyd", "bob"], [TEA, TEA * 3, TEA * 4, TEA])
    features.expect_column(call, {"ann": 3, "bob": 1, "cyd": 2.5}, MEAN_HINT)


@few_examples
@given(corpus=corpora)
def test_uses_texts(student, corpus):
    """equal texts give equal vectors, and different texts give different ones"""
    call = call_with_text_ids(student, corpus)
    vectors = features.read_array(call)
    if not 1 < len({row.tobytes() for row in vectors.round(4) + 0.0}) < len(vectors):
        call.fail("equal rows for equal texts only", hint="Compute each row from that person's texts.")


@pytest.mark.depends_on("uses_texts")
@few_examples
@given(corpus=corpora)
def test_shape(student, corpus):
    """each name appears once, and the vectors have the shape (n_names, n_features)"""
    call = call_with_text_ids(student, corpus)
    people, shape = features.read_names(call), features.read_array(call).shape
    actual = sorted(name for name in people if name not in features.PADDING_NAMES)
    assert actual == sorted({*corpus.names, *TEXT_IDS}), "Return each name once, as it was given."
    assert shape[:-1] == (len(people),), f"Your vectors have the shape {shape}. Return one flat row per name."


@few_examples
@given(corpus=corpora)
def test_counts(student, corpus):
    """a feature that occurs twice as often in a text has twice the value"""
    call = call_with_text_ids(student, corpus)
    actual = features.scale_columns(read_vectors(call, TEXT_IDS))
    if not any(features.has_column(actual, column) for column in features.scale_columns(corpus.counts).T):
        hint = "No column is proportional to the counts. Count how often each feature is in each text."
        call.fail(f"a column {corpus.counts[:, 0]} for {', '.join(TEXT_IDS)}", hint=hint)


@pytest.mark.depends_on("uses_texts")
@few_examples
@given(corpus=corpora)
def test_mean(student, corpus):
    """a person's vector is the mean of the vectors that their texts get one by one"""
    # The first person wrote texts 0, 2 and 5, and the second wrote 1 and 4.
    first, second, *by_text = read_vectors(call_with_text_ids(student, corpus), corpus.names[:2] + TEXT_IDS)
    assert_allclose(first, (by_text[0] + by_text[2] + by_text[5]) / 3, 1e-4, 1e-5, err_msg=MEAN_HINT)
    assert_allclose(second, (by_text[1] + by_text[4]) / 2, 1e-4, 1e-5, err_msg=MEAN_HINT)


@pytest.mark.depends_on("uses_texts")
def test_empty_and_repeated(student):
    """empty and repeated texts count too"""
    call = call_padded(student, ["ann", "bob", "ann", "ann", "ann"], [CAKE, "", CAKE, "", CAKE * 3])
    hint = "Your rows are not the mean counts. Use every text, also an empty or a repeated one."
    features.expect_column(call, {"ann": 1.25, "bob": 0}, hint)


@pytest.mark.depends_on("uses_texts")
def test_similar_names(student):
    """jo, Jo and Joan are three people"""
    call = call_padded(student, ["jo", "Jo", "Joan"], [TEA, TEA * 2, TEA * 4])
    features.expect_column(call, {"jo": 1, "Jo": 2, "Joan": 4}, "Give each name the counts of its own texts.")


@pytest.mark.depends_on("uses_texts")
def test_corpus(student):
    """on texts from the corpus, the totals of two parts add up to those of the whole"""
    texts = [text for _, text in islice(cycle(load_corpus(300)), 300)]
    names = ["Part1"] * 110 + ["Part2"] * 190 + ["Whole"] * 300
    totals = read_vectors(call_padded(student, names, texts * 2), sorted(set(names))) * [[110], [190], [300]]
    assert_allclose(totals[2], totals[0] + totals[1], 1e-4, 2e-3, err_msg=MEAN_HINT)
    hint = "A row times its number of texts does not give whole counts. Return the exact mean counts."
    assert_allclose(totals, np.abs(totals.round()), 1e-4, 2e-3, err_msg=hint)


@pytest.mark.depends_on("uses_texts")
def test_memory(student):
    """10,000 texts with 10,000 different words fit in memory"""
    features.expect_within_memory(student)


@pytest.mark.depends_on("uses_texts")
def test_chained(student):
    """it takes the names and texts as your own read_data returns them"""
    forms.expect_chained(student, features.expect_distinct_vectors, forms.READ)


# The inputs on which a known mistake is recognised.
PROBES = [
    (["cyd", "ann", "cyd", "bob", "cyd"], ["tea jam", "jam jam", "tea tea tea", "tea", "jam tea jam jam"]),
    (["jo", "Jo", "Joan", "jo"], ["tea tea", "jam", "tea jam jam", "jam"]),
    (["ann", "bob", "ann", "ann", "cyd"], ["tea", "", "tea", "", "jam tea"]),
    (["bob", "ann", "bob"], ["cake tea", "cake", "cake cake"]),
]
observe, diagnose = features.observe_columns, features.diagnose_row_order
