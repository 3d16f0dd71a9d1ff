"""5.3 neighbourhood: h = exp(-d² / (2 sigma²))"""

import numpy as np
import pytest
from hypothesis import given

from tests.support.tables import read_finite, sigmas, ten_examples

MULTIPLES = np.array([0, 0.5, 1, 2, 3, 4.5])  # distances, in units of sigma


def test_values(student):
    """a worked example"""
    call = student(np.array([3.0, 1, 2]), 2.0)
    call.expect([0.324652, 0.882497, 0.606531], call.value)


@ten_examples
@given(sigma=sigmas)
def test_varies(student, sigma):
    """h depends on the distance"""
    distances = sigma * MULTIPLES
    h = read_finite(student(distances, sigma), distances.shape)
    assert not np.allclose(h, distances), "Your code returns its input. Apply the formula to each distance."
    assert h.max() > h.min(), "Your code gives every distance the same h. Apply the formula to each."


@pytest.mark.depends_on("varies")
@ten_examples
@given(sigma=sigmas)
def test_peak(student, sigma):
    """h is 1 at distance 0"""
    call = student(sigma * MULTIPLES, sigma)
    call.expect(1, read_finite(call, MULTIPLES.shape)[0], "h at distance 0")


@pytest.mark.depends_on("varies")
@ten_examples
@given(sigma=sigmas)
def test_decreasing(student, sigma):
    """h decreases as the distance grows"""
    h = read_finite(student(sigma * MULTIPLES, sigma), MULTIPLES.shape)
    assert (np.diff(h) <= 0).all(), "Your h grows with the distance. Check the sign of the exponent."


@pytest.mark.depends_on("varies")
@ten_examples
@given(sigma=sigmas)
def test_width(student, sigma):
    """h is 0.61 at one sigma from the winner, 0.14 at two, and so on"""
    call = student(sigma * MULTIPLES, sigma)
    call.expect([1, 0.882497, 0.606531, 0.135335, 0.011109, 0.00004], call.value)


@pytest.mark.depends_on("varies")
def test_integer_table(student):
    """the distances may be a table of integers"""
    call = student(np.array([[0, 1, 2], [1, 0, 1]]), 1)
    call.expect([[1, 0.606531, 0.135335], [0.606531, 1, 0.606531]], call.value)


@pytest.mark.depends_on("varies")
def test_last_epoch(student):
    """training ends with sigma 0.25, where h is almost 0 on most of a line of 20 units"""
    call = student(np.arange(20.0), 0.25)
    call.expect([1, 0.000335] + [0] * 18, call.value)


@pytest.mark.depends_on("varies")
@pytest.mark.parametrize(
    ("distances", "expected"),
    [([0.0, 1, 2], [1, 0, 0]), ([[0, 1, 2], [1, 0, 1]], [[1, 0, 0], [0, 1, 0]]), ([2, 0.5], [0, 0])],
)
def test_winner_takes_all(student, distances, expected):
    """with sigma 0, h is 1 at distance 0 and 0 elsewhere"""
    call = student(np.array(distances), 0.0)
    call.expect(expected, call.value)


@pytest.mark.depends_on("varies")
@pytest.mark.parametrize("sigma", [2.0, 0.0])
def test_input_unchanged(student, sigma):
    """the distances are left as they were"""
    distances = np.array([0.0, 1, 2])
    student(distances, sigma, keep=True).expect_unchanged((distances,))


# The inputs on which a known mistake is recognised.
PROBES = [
    (np.array([0.0, 1, 2, 5]), 1.5),
    (np.array([[3, 1, 2], [1, 4, 1]]), 2.5),
    (np.array([0.0, 0.2, 0.5, 0.9, 19]), 0.2),
    (np.array([0.0, 1, 2]), 0.0),
    (np.array([[2, 0.5], [0.8, 3]]), 0.0),
]
