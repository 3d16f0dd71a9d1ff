"""Inputs for part 5: tables of counts, small maps, and samples whose nearest units are known."""

import functools
from typing import NamedTuple

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from tests.support import ROOT
from whatsapp import WhatsAppChat, user_interventions

# The distances on three small maps: map_distances(5, "line"), (5, "circle") and (2, "2dgrid").
LINE = np.array([[0, 1, 2, 3, 4], [1, 0, 1, 2, 3], [2, 1, 0, 1, 2], [3, 2, 1, 0, 1], [4, 3, 2, 1, 0]], float)
CIRCLE = np.array(
    [[0, 1, 2, 2, 1], [1, 0, 1, 2, 2], [2, 1, 0, 1, 2], [2, 2, 1, 0, 1], [1, 2, 2, 1, 0]], float
)
GRID = np.sqrt([[0, 1, 1, 2], [1, 0, 2, 1], [1, 2, 0, 1], [2, 1, 1, 0]])

# Values come from NumPy's generator, since Hypothesis favours zeros and repeats, which cause ties.
generators = st.integers(0, 2**32).map(np.random.default_rng)
ten_examples = settings(max_examples=10)  # enough, since no generated input is degenerate


class StepCase(NamedTuple):
    arguments: tuple  # weights, x, influence, learning_rate
    winner: int


class ErrorCase(NamedTuple):
    arguments: tuple  # data, weights, distances
    nearest_distances: np.ndarray  # from each sample to its nearest unit
    pair_distances: np.ndarray  # on the map, between each sample's two nearest units


@st.composite
def draw_count_table(draw):
    """Draw a (samples, features) float array of counts in which no column is constant."""
    rng, row_count, column_count = draw(generators), draw(st.integers(3, 6)), draw(st.integers(2, 4))
    columns = [rng.choice(30, row_count, replace=False) for _ in range(column_count)]
    return np.column_stack(columns).astype(float)


@st.composite
def draw_step_case(draw):
    """Draw a sample `x`, and put each unit at a different radius from it."""
    rng, feature_count = draw(generators), draw(st.integers(2, 3))
    distances = draw(st.sampled_from([GRID, CIRCLE]))
    x = rng.uniform(-1, 1, feature_count).round(1)
    radii = 0.8 + 0.05 * rng.permutation(len(distances))
    directions = rng.normal(size=(len(distances), feature_count))
    weights = x + directions * (radii / np.linalg.norm(directions, axis=1))[:, None]
    influence, learning_rate = rng.uniform(0.3, 0.7) ** distances, round(rng.uniform(0.2, 0.9), 1)
    return StepCase((weights.round(2), x, influence.round(2), learning_rate), int(radii.argmin()))


@st.composite
def draw_error_case(draw, maps):
    """Put each unit on its own axis, and each sample between two units, less than halfway."""
    rng, sample_count, distances = draw(generators), draw(st.integers(2, 7)), draw(st.sampled_from(maps))
    unit_count = len(distances)
    weights = np.eye(unit_count, unit_count + 1) * rng.uniform(1, 1.3, (unit_count, 1)).round(1)
    starts, ends = np.transpose([rng.choice(unit_count, 2, replace=False) for _ in range(sample_count)])
    offsets = rng.choice([0.3, 0.35, 0.4], (sample_count, 1)) * (weights[ends] - weights[starts])
    arguments = (weights[starts] + offsets).round(3), weights, distances
    return ErrorCase(arguments, np.linalg.norm(offsets, axis=1), distances[starts, ends])


count_tables = draw_count_table()
unit_counts = st.integers(3, 30)
grid_sides = st.integers(2, 6)
sigmas = generators.map(lambda rng: round(10 ** rng.uniform(-1, 1), 2))  # from 0.1 to 10
step_cases = draw_step_case()
line_cases = draw_error_case([LINE])
circle_and_grid_cases = draw_error_case([CIRCLE, GRID])


@functools.cache
def load_chat_counts():
    """Return each user's messages per day in the sample chat."""
    return user_interventions(WhatsAppChat(ROOT / "data" / "sample-chat.txt"), "days")


def read_finite(call, shape):
    """Return the result of `call` as a float array. Fail unless it has `shape` and finite values."""
    result = call.array(shape)
    if not (abs(result) < 1e100).all():
        hint = "Your result holds NaN, infinity or a huge number. Look for a division by 0 or an overflow."
        call.fail("finite numbers", hint=hint)
    return result
