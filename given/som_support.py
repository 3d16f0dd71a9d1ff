"""Given: parameter validation and example data for the map, and helpers that speed up its training."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

TOPOLOGIES = ("line", "circle", "2dgrid")
MAX_UNITS = 4096  # the map keeps several (units, units) arrays, of 134 MB each at this size
BLOCK_ROWS = 512


def check_map(num_units: int, topology: str) -> None:
    if topology not in TOPOLOGIES:
        raise ValueError(f"unknown topology {topology!r}: choose one of {', '.join(TOPOLOGIES)}")
    if not isinstance(num_units, int | np.integer) or num_units < 1:
        raise ValueError(f"num_units must be a positive integer, not {num_units!r}")
    if int(num_units) ** (2 if topology == "2dgrid" else 1) > MAX_UNITS:
        raise ValueError(f"a map can have {MAX_UNITS} units at most; on a 2dgrid, num_units is one side")


def make_arc() -> np.ndarray:
    """Return 200 made-up points near three quarters of a circle."""
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 1.5 * np.pi, 200)
    return np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.04, (200, 2))


def whole_steps(distances: ArrayLike) -> np.ndarray:
    """Return `distances` as floats, with near-integers rounded so that 1.0000001 counts as adjacent."""
    result = np.array(distances, dtype=float)
    for row in result:
        np.copyto(row, row.round(), where=abs(row - row.round()) < 1e-5)
    return result


def blocks(data: np.ndarray) -> Iterator[np.ndarray]:
    """Yield `data` in blocks of BLOCK_ROWS rows, so that a (rows, units) array stays small."""
    for start in range(0, len(data), BLOCK_ROWS):
        yield data[start : start + BLOCK_ROWS]


class Influence:
    """Computes the influence h for all pairs of units, evaluating each distinct distance only once."""

    def __init__(
        self, neighbourhood: Callable[[np.ndarray, float], np.ndarray], distances: np.ndarray
    ) -> None:
        self.neighbourhood = neighbourhood
        self.unique_distances, indices = np.unique(distances, return_inverse=True)
        self.indices = indices.reshape(distances.shape)

    def __call__(self, sigma: float) -> np.ndarray:
        h = np.array(self.neighbourhood(self.unique_distances, sigma), dtype=float)
        h[h < 1e-100] = 0  # arithmetic on subnormal floats is slow
        return h.take(self.indices)


class BatchRule:
    """Kohonen's batch rule: each unit becomes the mean of all samples, weighted by h."""

    def __init__(self, data: np.ndarray) -> None:
        # The search runs in single precision, for speed. Centring and scaling keep that accurate.
        self.centre = data.mean(axis=0)
        centred = data - self.centre
        self.scale = max(centred.max(), -centred.min()) or 1.0
        self.data = data
        self.padded = np.ones((len(data), data.shape[1] + 1), dtype=np.float32)  # ones multiply -w·w/2
        np.divide(centred, self.scale, out=self.padded[:, :-1])

    def find_winners(self, weights: np.ndarray) -> np.ndarray:
        """Return the index of each sample's nearest unit: the one with the largest x·w - w·w/2."""
        scaled = (weights - self.centre) / self.scale
        coefficients = np.vstack([scaled.T, -(scaled**2).sum(axis=1) / 2]).astype(np.float32, order="C")
        return np.concatenate([(block @ coefficients).argmax(axis=1) for block in blocks(self.padded)])

    def step(self, weights: np.ndarray, influence: np.ndarray) -> np.ndarray:
        """Return `weights` after one epoch. A unit that no sample influences keeps its weights."""
        from scipy.sparse import csc_array

        winners, count = self.find_winners(weights), len(self.data)
        assignments = csc_array((np.ones(count), winners, np.arange(count + 1)), shape=(len(weights), count))
        weighted_sums = influence.T @ (assignments @ self.data)
        total_influence = (influence.T @ np.bincount(winners, minlength=len(weights)))[:, None]
        return np.divide(weighted_sums, total_influence, out=weights.copy(), where=total_influence > 0)
