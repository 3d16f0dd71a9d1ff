"""5.5 map_errors: (mean distance to the nearest unit, share of samples whose two nearest are not adjacent)"""

import numpy as np
import pytest
from hypothesis import given

from tests.support.tables import (
    CIRCLE,
    GRID,
    LINE,
    circle_and_grid_cases,
    line_cases,
    load_chat_counts,
    read_finite,
    ten_examples,
)

NAMES = ("quantization error", "topographic error")
DATA = np.array([[3.0, 4], [11, 0], [20, 1], [20, 6], [0, -2]])
WEIGHTS = np.array([[0.0, 0], [10, 0], [20, 0], [20, 8]])


def test_values(student):
    """a worked example on a grid of 2 by 2"""
    # The samples are 5, 1, 1, 2 and 2 from their nearest units.
    # Only for [11, 0] are the two nearest units, 1 and 2, more than 1 apart on the map.
    call = student(DATA, WEIGHTS, GRID)
    call.expect((2.2, 0.2), call.parts(*NAMES))


@ten_examples
@given(case=line_cases)
def test_varies(student, case):
    """the result is two numbers, which depend on the data"""
    first = read_finite(student(*case.arguments), (2,))
    second = read_finite(student(DATA, WEIGHTS, GRID), (2,))
    assert (first != second).any(), "Your code returns the same errors for different data. Compute them."


@ten_examples
@given(case=line_cases)
def test_quantization(student, case):
    """the quantization error is the mean distance from a sample to its nearest unit"""
    call = student(*case.arguments)
    quantization, _ = call.parts(*NAMES)
    call.expect(case.nearest_distances.mean(), quantization, "quantization error")


@ten_examples
@given(case=line_cases)
def test_topographic(student, case):
    """on a line, the topographic error is the share of samples whose two nearest units are not adjacent"""
    call = student(*case.arguments)
    _, topographic = call.parts(*NAMES)
    call.expect(np.mean(case.pair_distances > 1), topographic, "topographic error")


@ten_examples
@given(case=circle_and_grid_cases)
def test_other_maps(student, case):
    """on a circle or a grid too, adjacent means at most 1 apart in `distances`"""
    call = student(*case.arguments)
    _, topographic = call.parts(*NAMES)
    call.expect(np.mean(case.pair_distances > 1), topographic, "topographic error")


@pytest.mark.depends_on("varies")
def test_chat(student):
    """both errors are right on the sample chat, with five of its samples as the units"""
    data = load_chat_counts() / 10
    call = student(data, data[:5], CIRCLE)
    quantization, topographic = call.parts(*NAMES)
    call.expect(0.473525, quantization, "quantization error")
    call.expect(8 / 9, topographic, "topographic error")


@pytest.mark.depends_on("varies")
@pytest.mark.parametrize(
    ("weights", "distances", "expected"),
    [
        ([[1.0], [4]], LINE[:2, :2], 0),
        ([[-1.0], [3], [1], [7], [9]], CIRCLE, 1),  # units 0 and 2 are equally near
        ([[-1.0], [9], [3], [7], [1]], CIRCLE, 0),  # units 0 and 4 are equally near
    ],
)
def test_special_maps(student, weights, distances, expected):
    """there may be only two units, or two that are equally near the sample"""
    call = student(np.array([[0.0]]), np.array(weights), distances)
    _, topographic = call.parts(*NAMES)
    call.expect(expected, topographic, "topographic error")


@pytest.mark.depends_on("varies")
def test_input_unchanged(student):
    """the arguments are left as they were"""
    student(DATA, WEIGHTS, GRID, keep=True).expect_unchanged((DATA, WEIGHTS, GRID))


# The inputs on which a known mistake is recognised.
SAMPLES = np.sin(np.arange(1, 70) ** 2).round(2).reshape(23, 3)
PROBES = [
    (SAMPLES[5:], SAMPLES[:5], LINE),
    (SAMPLES[:17], SAMPLES[18:], CIRCLE),
    (SAMPLES[:13], SAMPLES[15:19], GRID),
    (SAMPLES[:3], SAMPLES[3:5], LINE[:2, :2]),
]
