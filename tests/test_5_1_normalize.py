"""5.1 normalize: (x - column mean) / (column max - column min)"""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from tests.support.tables import count_tables, load_chat_counts, read_finite, ten_examples


def test_values(student):
    """a worked example"""
    call = student(np.array([[0.0, 10], [1, 30], [5, 20]]))
    call.expect([[-0.4, -0.5], [-0.2, 0.5], [0.6, 0]], call.value)


@ten_examples
@given(counts=count_tables)
def test_rescaled(student, counts):
    """the values are changed, and still differ from each other"""
    result = read_finite(student(counts), counts.shape)
    assert not np.allclose(result, counts), "Your code returns its input. Shift and scale each column."
    assert result.max() > result.min(), "Your code returns one value everywhere. Shift and scale each column."


@pytest.mark.depends_on("rescaled")
@ten_examples
@given(counts=count_tables)
def test_order(student, counts):
    """each column keeps its order"""
    result = read_finite(student(counts), counts.shape)
    hint = "Your code changes the order within a column. Use one mean and one positive range for all of it."
    assert_array_equal(result.argsort(axis=0), counts.argsort(axis=0), err_msg=hint)


@pytest.mark.depends_on("rescaled")
@ten_examples
@given(counts=count_tables)
def test_zero_mean(student, counts):
    """each column's mean becomes 0"""
    result = read_finite(student(counts), counts.shape)
    hint = "The columns of your result do not have a mean of 0. Subtract each column's own mean."
    assert_allclose(result.mean(axis=0), 0, atol=1e-5, err_msg=hint)


@ten_examples
@given(counts=count_tables)
def test_unit_range(student, counts):
    """each column's range becomes 1"""
    result = read_finite(student(counts), counts.shape)
    hint = "The columns of your result do not have a range of 1. Divide each by its own max - min."
    assert_allclose(np.ptp(result, axis=0), 1, atol=1e-5, err_msg=hint)


@pytest.mark.depends_on("rescaled")
def test_chat(student):
    """the sample chat's counts, which are integers, are normalized"""
    counts = load_chat_counts()
    call = student(counts)
    result = read_finite(call, counts.shape)
    call.expect(np.ones(counts.shape[1]), np.ptp(result, axis=0), "each column's range")
    call.expect(np.zeros(counts.shape[1]), result.mean(axis=0), "each column's mean")


@pytest.mark.depends_on("rescaled")
def test_fractions(student):
    """the values may be fractions, with a range below 1"""
    call = student(np.array([[-0.75, 0.5], [-0.25, 1.5]]))
    call.expect([[-0.5, -0.5], [0.5, 0.5]], call.value)


@pytest.mark.depends_on("rescaled")
def test_constant_column(student):
    """a column of equal values becomes zeros, and only such a column"""
    result = read_finite(student(np.array([[4, 0, 0.1, 1], [4, 0, 0.1, 2], [4, 0, 0.1, 6]])), (3, 4))
    hint = "A column of equal values does not become zeros. Test for a range of 0 before you divide."
    assert_allclose(result[:, :3], 0, atol=1e-5, err_msg=hint)
    assert result[:, 3].any(), "The last column becomes zeros, although its values differ. Normalize it."


@pytest.mark.depends_on("rescaled")
def test_input_unchanged(student):
    """the counts are left as they were"""
    counts = np.array([[0.0, 10], [1, 30], [5, 20]])
    student(counts, keep=True).expect_unchanged((counts,))


# The inputs on which a known mistake is recognised.
PROBES = [
    (np.array([[0.0, 10], [1, 30], [5, 20]]),),
    (np.array([[1, 7, 2], [4, 2, 3], [9, 3, 3], [2, 2, 3]]),),
    (np.array([[1.0, 4, 0, 3], [2, 4, 0, 9], [6, 4, 0, 5]]),),
    (np.array([[-0.75, 0.5], [-0.25, 1.5]]),),
]
