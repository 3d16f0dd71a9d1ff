"""4.4 reduce_dimensions: coordinates on the fewest principal components that explain enough variance"""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

from selfcheck.compare import numbers
from selfcheck.plain import Sparse
from tests.support import forms
from tests.support.features import explain_memory_limit
from tests.support.vectors import build_vectors, count_corpus_words, count_student_features, reductions

# Its three components explain 78%, 20% and 2% of the variance.
EXAMPLE = np.array([[10.0, 9, 7, 6], [6, 7, 9, 10], [3, 4, 0, 1], [1, 0, 4, 3]])
COUNT_HINT = "Your code keeps the wrong number of components. Keep the fewest that reach explained_var."


@pytest.fixture
def student(student):
    return forms.adapt_arguments(student, expect_first_component, forms.ENCODED)


def expect_first_component(student):
    call = student(EXAMPLE, 0.9)
    call.expect([6], call.array((4, None))[:, :1].std(axis=0), "first column's deviation", tolerance=1e-3)


def test_values(student):
    """a worked example, where each column's sign and origin are free"""
    result = student(EXAMPLE, 0.9).array((4, 2))
    result = (result - result.mean(axis=0)) * np.sign(result[0] - result[3])
    hint = "These are not the coordinates on the first two principal components."
    assert_allclose(result, [[6, 3], [6, -3], [-6, 3], [-6, -3]], atol=1e-3, err_msg=hint)


@settings(max_examples=6)
@given(case=reductions)
def test_new_columns(student, case):
    """the result has a row per person, and its columns are new"""
    result = student(case.vectors, case.explained_var).array((len(case.vectors), None))
    assert result.std(axis=0).sum() > 0, "Your result is constant or holds NaN. Return the coordinates."
    is_copied = np.isclose(result[:, :1], case.vectors).all(axis=0).any()
    assert not is_copied, "Your result starts with a column of the input. Project on the components."


@pytest.mark.depends_on("new_columns")
@settings(max_examples=6)
@given(case=reductions)
def test_directions(student, case):
    """the columns follow the principal components, strongest first"""
    result = student(case.vectors, case.explained_var).array((len(case.vectors), None))
    for index, (column, component) in enumerate(zip(result.T, case.expected.T, strict=False)):
        correlation = abs(np.corrcoef(column, component)[0, 1])
        assert correlation > 0.9999, f"Column {index} does not correlate fully with component {index}."


@pytest.mark.depends_on("new_columns")
@settings(max_examples=6)
@given(case=reductions)
def test_variance(student, case):
    """the strongest column has the variance of the strongest component"""
    result = student(case.vectors, case.explained_var).array((len(case.vectors), None))
    hint = "The largest variance of a column is not that of the first component. Project, and do not rescale."
    assert_allclose(result.var(axis=0).max(), case.expected[:, 0].var(), rtol=1e-3, err_msg=hint)


@pytest.mark.depends_on("new_columns")
@settings(max_examples=6)
@given(case=reductions)
def test_component_count(student, case):
    """the fewest components that reach explained_var are kept"""
    result = student(case.vectors, case.explained_var).array((len(case.vectors), None))
    assert result.shape[1] == case.expected.shape[1], COUNT_HINT


@pytest.mark.depends_on("new_columns")
def test_corpus(student):
    """by default, 99% of the variance is kept, with as many features as your 4.2 finds in the corpus"""
    counts = count_corpus_words(count_student_features(student))
    with explain_memory_limit("Do not build a features x features matrix: use an SVD of the vectors."):
        shares = student(counts).array((len(counts), None)).var(axis=0) / counts.var(axis=0).sum()
    assert shares.sum() > 0.9899, "Your columns hold less than 99% of the variance."
    assert shares[:-1].sum() < 0.9901, "Your columns hold over 99% of the variance even without the last."


@pytest.mark.depends_on("new_columns")
def test_edge_cases(student):
    """one component may be enough, or only just too little, or over 100 may be needed"""
    vectors, _ = build_vectors([0.7998, 0.15, 0.0502], (5, 6))
    assert student(vectors, 0.799).array((5, None)).shape[1] == 1, COUNT_HINT
    assert student(vectors, 0.8).array((5, None)).shape[1] == 2, COUNT_HINT
    vectors, _ = build_vectors([1 / 105] * 105, (110, 120))
    assert student(vectors, 0.975).array((110, None)).shape[1] == 103, COUNT_HINT


@pytest.mark.depends_on("new_columns")
def test_input_unchanged(student):
    """the vectors are left as they were"""
    call = student(EXAMPLE, 0.9, twice=True)  # repeats the call only if it changed its arguments
    if call.outcome.repeated:
        call.fail("the same vectors after the call", "changed vectors")


@pytest.mark.depends_on("new_columns")
def test_own_containers(student):
    """the vectors may come as your encode_people returns them"""
    forms.expect_chained(student, expect_first_component, forms.ENCODED)


# The inputs on which a known mistake is recognised.
PROBE, _ = build_vectors([0.4, 0.2498, 0.15, 0.085, 0.05, 0.033, 0.018, 0.008, 0.0042, 0.002], (12, 14))
PROBES = [(PROBE, 0.3), (PROBE, 0.65), (PROBE, 0.82), (PROBE * 0.42, 0.93), (PROBE,)]


def observe(student, probe):
    """Return the result's shape and its columns' standard deviations, which no sign or origin changes."""
    value = student(*probe.args).value
    if (result := numbers(value)) is None:
        return value.shape if isinstance(value, Sparse) else str(value).count("complex")
    return result.shape, result.std(axis=0) if result.ndim == 2 else None
