"""5.2 map_distances: [i, j] is the distance on the map from unit i to unit j"""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from tests.support.tables import grid_sides, read_finite, ten_examples, unit_counts


def test_values(student):
    """a worked example"""
    call = student(4, "circle")
    call.expect([[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]], call.value)


@ten_examples
@given(num_units=unit_counts)
def test_adjacent(student, num_units):
    """on a line, a unit is 0 from itself and 1 from the next"""
    call = student(num_units, "line")
    result = read_finite(call, (num_units, num_units))
    call.expect(np.zeros(num_units), result.diagonal(), "the entries [i, i]")
    call.expect(np.ones(num_units - 1), abs(result.diagonal(1)), "the magnitudes of the entries [i, i + 1]")


@ten_examples
@given(num_units=unit_counts)
def test_line(student, num_units):
    """on a line, the distance is the number of steps"""
    call = student(num_units, "line")
    result = read_finite(call, (num_units, num_units))
    call.expect(np.arange(num_units), result[0], "row 0")
    call.expect(np.arange(num_units), result[:, 0], "column 0")
    hint = "Your [i + 1, j + 1] differs from your [i, j]. Both pairs are the same number of steps apart."
    assert_allclose(result[1:, 1:], result[:-1, :-1], atol=1e-5, err_msg=hint)


@given(num_units=unit_counts)
def test_circle(student, num_units):
    """on a circle, it is the number of steps the shorter way round"""
    call = student(num_units, "circle")
    result = read_finite(call, (num_units, num_units))
    steps = np.arange(1, num_units // 2 + 1)
    call.expect(steps, result[0, steps], "from unit 0 to units 1, 2, ...")
    call.expect(steps, result[0, -steps], f"from unit 0 to units {num_units - 1}, {num_units - 2}, ...")
    hint = "Your [i + 1, j + 1] differs from your [i, j]. Rotating a circle should change no distance."
    assert_allclose(result, np.roll(result, 1, axis=(0, 1)), atol=1e-5, err_msg=hint)


@pytest.mark.depends_on("adjacent")
@given(side=grid_sides)
def test_grid_numbering(student, side):
    """a grid has num_units ** 2 units, numbered row by row"""
    call = student(side, "2dgrid")
    result = read_finite(call, (side**2, side**2))
    call.expect(np.arange(side), result[0, :side], "from unit 0 along the grid's first row")
    call.expect(np.arange(side), result[0, ::side], "from unit 0 down the grid's first column")


@pytest.mark.depends_on("adjacent")
@given(side=grid_sides)
def test_grid(student, side):
    """on a grid, the distance is Euclidean"""
    call = student(side, "2dgrid")
    result = read_finite(call, (side**2, side**2))
    call.expect(np.arange(side) * 2**0.5, result[0, :: side + 1], "from unit 0 along the grid's diagonal")
    call.expect(np.arange(side)[::-1], result[side - 1, :side], f"from unit {side - 1} along the first row")
    call.expect(2**0.5, result[1, side], f"from unit 1 to its diagonal neighbour {side}")
    hint = "Your [i, j] differs from your [j, i]. A distance should be the same in both directions."
    assert_allclose(result, result.T, atol=1e-5, err_msg=hint)


@pytest.mark.depends_on("adjacent")
def test_grid_values(student):
    """a worked example on a grid of 3 by 3"""
    call = student(3, "2dgrid")
    result = read_finite(call, (9, 9))
    call.expect(np.sqrt([1, 0, 1, 2, 1, 2, 5, 4, 5]), result[1], "row 1", tolerance=1e-6)
    call.expect(np.sqrt([5, 2, 1, 4, 1, 0, 5, 2, 1]), result[5], "row 5", tolerance=1e-6)


@pytest.mark.depends_on("adjacent")
@pytest.mark.parametrize("topology", ["line", "circle", "2dgrid"])
def test_single_unit(student, topology):
    """a map may have a single unit"""
    call = student(1, topology)
    call.expect([[0]], call.value)


# The inputs on which a known mistake is recognised.
PROBES = [(5, "line"), (6, "circle"), (7, "circle"), (3, "2dgrid"), (4, "2dgrid"), (1, "circle")]
