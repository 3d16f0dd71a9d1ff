"""6.1 two_nearest: (nearest node, second nearest node, squared distance to the nearest)"""

import numpy as np
import pytest
from hypothesis import given, settings

from selfcheck.compare import numbers
from tests.support.graphs import load_moons_graph, nearest_cases


def read_result(call):
    """Return the three parts of the result as floats, with NaN for a part that is not one number."""
    parts = map(numbers, call.parts("nearest", "second nearest", "squared distance"))
    return [part.item() if part is not None and part.size == 1 else np.nan for part in parts]


def test_values(student):
    """a worked example"""
    call = student(np.array([[5.0, 5], [1, 4.5], [2.5, 3], [-2, 1]]), np.array([1.0, 1]))
    call.expect((2, 3, 6.25), call.value)


@settings(max_examples=4)
@given(case=nearest_cases)
def test_uses_sample(student, case):
    """the result depends on x"""
    positions, x, _ = case
    near, far = read_result(student(positions, x)), read_result(student(positions, x + 10))
    hint = "Your code gives the same numbers for x and x + 10. Measure each node's distance from x."
    assert not np.array_equal(near, far, equal_nan=True), hint


@given(case=nearest_cases)
def test_nearest(student, case):
    """the first index is the nearest node's"""
    positions, x, distances = case
    nearest, _, _ = read_result(student(positions, x))
    assert nearest == distances.argmin(), "The first result is not the index of the node nearest to x."


@given(case=nearest_cases)
def test_second(student, case):
    """the second index is the second nearest node's"""
    positions, x, distances = case
    _, second, _ = read_result(student(positions, x))
    [expected] = [node for node, distance in enumerate(distances) if (distances < distance).sum() == 1]
    assert second == expected, "The second result is not the index of the second nearest node."


@given(case=nearest_cases)
def test_distance(student, case):
    """the distance is to the nearest node, and squared"""
    positions, x, distances = case
    _, _, squared_distance = read_result(student(positions, x))
    hint = "The third result is not the squared Euclidean distance from x to the nearest node."
    assert squared_distance == pytest.approx(distances.min() ** 2, rel=1e-4, abs=1e-5), hint


@pytest.mark.depends_on("uses_sample")
def test_moons(student):
    """on the moons, call after call while a node moves, the indices are the right integers"""
    positions, x = student.put(load_moons_graph()[0].positions), np.array([0.5, -0.5])
    call = student(positions, x)
    call.expect((127, 281, 0.004103), call.value)
    positions.call("__setitem__", 399, [0.5, -0.49])  # positions[399] = [0.5, -0.49]
    call = student(positions, x)
    call.expect((399, 127, 0.0001), call.value)
    is_integer = [np.asarray(index).dtype.kind in "iu" for index in call.value[:2]]
    assert all(is_integer), "Your code returns indices that are not integers. Convert each with int()."


@pytest.mark.depends_on("uses_sample")
def test_two_nodes(student):
    """there may be only two nodes, as at the start of training"""
    positions = np.array([[0.0, 0], [3, 0]])
    assert read_result(student(positions, np.array([1.0, 0])))[:2] == [0, 1]
    assert read_result(student(positions, np.array([2.0, 0])))[:2] == [1, 0]


@pytest.mark.depends_on("uses_sample")
def test_edge_cases(student):
    """nodes may be equally near, lie on x, or have three dimensions"""
    tied = read_result(student(np.array([[5.0, 5], [1, 0], [-1, 0]]), np.zeros(2)))
    assert sorted(tied[:2]) == [1, 2], "Nodes 1 and 2 are equally near. Return both, in any order."
    assert read_result(student(np.array([[5.0, 5], [1, 0], [0, 0]]), np.zeros(2)))[:2] == [2, 1]
    assert read_result(student(np.array([[0.0, 0, 5], [2, 0, 0], [0, 1, 0]]), np.zeros(3)))[:2] == [2, 1]


@pytest.mark.depends_on("uses_sample")
def test_input_unchanged(student):
    """the positions and x are left as they were"""
    arguments = np.array([[5.0, 5], [1, 4.5], [2.5, 3]]), np.array([1.0, 1])
    student(*arguments, keep=True).expect_unchanged(arguments)


def observe(student, probe):
    """Return the result and the arguments. For the probe with a tie, return only the sorted indices."""
    call = student(*probe.args, keep=True)
    if probe.args is PROBES[-1]:
        return sorted(read_result(call)[:2])
    return call.value, call.type == "ndarray", call.arguments


# The inputs on which a known mistake is recognised. The last has a tie.
PROBES = [
    (np.array([[5.0, 5], [1, 4.6], [-2.1, 1], [2.7, 3.2]]), np.array([1.0, 1])),
    (np.array([[0.5, 0.31], [3, -2], [1.37, 0.9], [-1, 2]]), np.array([0.2, 0.1])),
    (np.array([[0.0, 0], [3, 0.5]]), np.array([2.0, 0])),
    (np.array([[0.0, 1, 5], [2, 1, 0.5], [0, 1, 1], [4, 4, 4]]), np.array([0.0, 1, 1])),
    (np.array([[5.0, 5], [1, 0], [-1, 0]]), np.zeros(2)),
]
