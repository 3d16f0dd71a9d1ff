"""5.4 learning_step: unit k moves by learning_rate * h[k] * (x - weights[k])"""

import numpy as np
import pytest
from hypothesis import given
from numpy.linalg import norm

from selfcheck.compare import close
from tests.support.tables import LINE, load_chat_counts, read_finite, step_cases, ten_examples

WEIGHTS = np.array([[0.0, 5], [3, 3], [-8, 2]])  # unit 1 is nearest to the origin
INFLUENCE = np.array([[1, 0.5, 0.1], [0.5, 1, 0.5], [0.1, 0.5, 1]])
ASYMMETRIC = np.array([[1, 0.3, 0.2], [0, 0.8, 0.5], [0.7, 0, 0.9]])


def measure_progress(call, weights, x):
    """Return the fraction of its distance to `x` that each unit has covered."""
    return 1 - norm(read_finite(call, weights.shape) - x, axis=1) / norm(weights - x, axis=1)


def test_values(student):
    """a worked example, in which unit 1 wins"""
    call = student(WEIGHTS, np.zeros(2), INFLUENCE, 0.4)
    call.expect([[0, 4], [1.8, 1.8], [-6.4, 1.6]], call.value)


@ten_examples
@given(case=step_cases)
def test_moves(student, case):
    """the weights change, and the units stay apart"""
    weights, _, _, _ = case.arguments
    result = read_finite(student(*case.arguments), weights.shape)
    assert not np.allclose(result, weights), "Your code returns the old weights. Return them after the step."
    assert np.ptp(result, axis=0).any(), "Your code makes all units equal. Move each from its own weights."


@pytest.mark.depends_on("moves")
@ten_examples
@given(case=step_cases)
def test_direction(student, case):
    """each unit stays on the straight line from its old weights to the sample"""
    weights, x, _, _ = case.arguments
    result = read_finite(student(*case.arguments), weights.shape)
    detours = norm(result - weights, axis=1) + norm(x - result, axis=1) - norm(x - weights, axis=1)
    assert (detours < 1e-4).all(), "A unit leaves its straight path to x. Add a fraction of x - weights[k]."


@ten_examples
@given(case=step_cases)
def test_winner(student, case):
    """the nearest unit wins, and so covers the largest fraction of its distance"""
    weights, x, _, _ = case.arguments
    progress = measure_progress(student(*case.arguments), weights, x)
    hint = f"Unit {case.winner} is nearest to x, so it should cover a larger fraction than any other unit."
    assert progress.argmax() == case.winner, hint


@ten_examples
@given(case=step_cases)
def test_step_sizes(student, case):
    """whichever unit wins, the fractions covered are learning_rate * h"""
    weights, x, influence, learning_rate = case.arguments  # all rows of `influence` hold the same values
    call = student(*case.arguments)
    progress = measure_progress(call, weights, x)
    call.expect(np.sort(learning_rate * influence[0]), np.sort(progress), "the fractions covered, sorted")


@pytest.mark.depends_on("moves")
def test_chat(student):
    """on the sample chat, every unit of a line moves, even with a small h"""
    counts = load_chat_counts().astype(float)
    weights, x, influence = counts[:5], counts[7], 0.15**LINE  # unit 4 wins
    call = student(weights, x, influence, 1.0)
    call.expect(influence[4], measure_progress(call, weights, x), "the fractions of the distance covered")


@pytest.mark.depends_on("moves")
def test_asymmetric_influence(student):
    """h is the winner's row of `influence`, which need not be symmetric"""
    call = student(WEIGHTS, np.zeros(2), ASYMMETRIC, 0.5)
    call.expect([[0, 5], [1.8, 1.8], [-6, 1.5]], call.value)


@pytest.mark.depends_on("moves")
def test_special_samples(student):
    """the sample may lie on a unit, or halfway between two"""
    weights = np.array([[0.0], [2], [10]])
    call = student(weights, np.array([2.0]), INFLUENCE, 0.5)
    call.expect([[0.5], [2], [8]], call.value)
    call = student(weights, np.array([1.0]), INFLUENCE, 0.5)
    if not close([[0.25], [1.5], [7.75]], call.value):  # unit 1 may win, or else unit 0
        hint = "Units 0 and 1 are equally near. Your result fits neither of them as the only winner."
        call.expect([[0.5], [1.75], [9.55]], call.value, hint=hint)


@pytest.mark.depends_on("moves")
def test_input_unchanged(student):
    """the sample and the influence are left as they were"""
    arguments = WEIGHTS, np.array([1.0, 2]), INFLUENCE, 0.4
    student(*arguments, keep=True).expect_unchanged(arguments, 1, 2)


def observe(student, probe):
    """Return the result. Changing `weights` in place is free, so it counts only if nothing is returned."""
    call = student(*probe.args, keep=True)
    return call.arguments if call.value is None else call.value


# The inputs on which a known mistake is recognised.
PROBES = [
    (WEIGHTS, np.array([0.1, -0.2]), INFLUENCE, 0.4),
    (WEIGHTS, np.array([-5.0, 6]), ASYMMETRIC, 0.7),
    (np.array([[4.0, 2, 1], [-3, 5, 0]]), np.array([1, 2, 0.5]), INFLUENCE[:2, :2], 0.5),
    (np.array([[1.0, 0], [3, -4], [0, 5], [2, 2], [1, 3]]), np.array([1.0, 3]), 0.1**LINE, 0.9),
    (np.array([[3.0, 3, 0], [-6, 1, 5], [0, 0, 4], [9, 8, 9], [3, -3, 3]]), np.zeros(3), 0.6**LINE, 0.8),
]
