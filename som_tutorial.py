"""Part 5: a self-organizing map of a group chat. The lesson is in part5.md.

`pytest -k part5` checks your work, and `python som_tutorial.py` maps a chat.
The code below the five exercises is given.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from given.script import track_progress
from given.som_support import BatchRule, Influence, blocks, check_map, whole_steps
from given.validation import check_table
from selfcheck.text import one_line
from whatsapp import WhatsAppChat as WhatsAppChat
from whatsapp import user_interventions as user_interventions


def normalize(counts: np.ndarray) -> np.ndarray:
    """5.1 Centre each column on its mean, and divide it by its range (max - min).

    A column of equal values becomes zeros. `counts` holds integers or floats; do not change it.
    Return a new float array of the same shape.

    Tools: `mean`, `max` and `min`, with `axis=0`.

    >>> normalize(np.array([[0, 5], [4, 5]]))
    array([[-0.5,  0. ],
           [ 0.5,  0. ]])
    """
    check_table(counts)
    # BEGIN SOLUTION
    values = np.asarray(counts, dtype=float)
    centred = values - values.mean(axis=0)
    ranges = values.max(axis=0) - values.min(axis=0)
    return np.divide(centred, ranges, out=np.zeros_like(centred), where=ranges > 0)
    # END SOLUTION


def map_distances(num_units: int, topology: str) -> np.ndarray:
    """5.2 Return a (units, units) array whose [i, j] is the distance on the map from unit i to unit j.

    "line"    `num_units` units in a row (at least 1). Count the steps from i to j.
    "circle"  The same row with its ends joined. Count the steps on the shorter way round.
    "2dgrid"  `num_units` rows of `num_units` units, numbered row by row. Take the Euclidean distance.

    Tools: two loops, or array operations. `divmod(i, num_units)` is unit i's (row, column).

    >>> map_distances(4, "circle")[0].tolist()
    [0, 1, 2, 1]
    >>> map_distances(2, "2dgrid")[0].round(2).tolist()
    [0.0, 1.0, 1.0, 1.41]
    """
    check_map(num_units, topology)
    # BEGIN SOLUTION
    if topology == "2dgrid":
        rows, columns = np.divmod(np.arange(num_units**2), num_units)
        return np.hypot(rows[:, None] - rows, columns[:, None] - columns)
    units = np.arange(num_units)
    steps = np.abs(units[:, None] - units)
    return np.minimum(steps, num_units - steps) if topology == "circle" else steps
    # END SOLUTION


def neighbourhood(distances: np.ndarray, sigma: float) -> np.ndarray:
    """5.3 Return h = exp(-d² / (2 sigma²)) for each distance d, as an array of the same shape.

    If `sigma` is 0, h is 1 where d is 0, and 0 elsewhere. `distances` holds integers or floats, in one
    or more dimensions; do not change it.

    Tools: `np.exp` and `np.where`.

    >>> neighbourhood(np.array([0, 1, 2]), 1.0).round(2).tolist()
    [1.0, 0.61, 0.14]
    >>> neighbourhood(np.array([0, 1, 2]), 0).tolist()
    [1.0, 0.0, 0.0]
    """
    if not sigma >= 0:
        raise ValueError(f"sigma must be 0 or more, not {sigma}")
    # BEGIN SOLUTION
    if sigma == 0:
        return np.where(distances == 0, 1.0, 0.0)
    return np.exp(-(distances**2) / (2 * sigma**2))
    # END SOLUTION


def learning_step(
    weights: np.ndarray, x: np.ndarray, influence: np.ndarray, learning_rate: float
) -> np.ndarray:
    """5.4 Find the winner for the sample `x`. Return the weights after one step towards `x`.

    `weights` has a row per unit. The winner is the unit nearest to `x`, by Euclidean distance.
    `influence[w]` holds h for every unit when unit w wins. With h = influence[winner], move each unit k,
    the winner too, by

        learning_rate * h[k] * (x - weights[k])

    You may change `weights` and return it. Do not change `x` or `influence`.

    Tools: `np.vecdot(a, a)` is the squared length of each row of `a`. `h[:, None]` makes h a column.

    >>> influence = np.array([[1.0, 0.5], [0.5, 1.0]])
    >>> learning_step(np.array([[0.0], [10.0]]), np.array([2.0]), influence, 0.5).tolist()
    [[1.0], [8.0]]
    """
    # BEGIN SOLUTION
    differences = x - weights
    winner = np.vecdot(differences, differences).argmin()
    rates = learning_rate * influence[winner]
    weights += rates[:, None] * differences
    return weights
    # END SOLUTION


def map_errors(data: np.ndarray, weights: np.ndarray, distances: np.ndarray) -> tuple[float, float]:
    """5.5 Return the pair (quantization error, topographic error). Do not change the arguments.

    `data` has a row per sample, and `weights` a row per unit (at least two). `distances` comes from 5.2.
    The quantization error is the mean Euclidean distance (not squared) from a sample to its nearest unit.
    The topographic error is the share of samples, from 0 to 1, whose nearest and second nearest units
    are more than 1 apart on the map. So diagonal neighbours on a grid count as an error.

    Tools: `cdist` from `scipy.spatial.distance`, and `argsort(axis=1)`.

    >>> line = np.array([[0, 1, 2], [1, 0, 1], [2, 1, 0]])
    >>> map_errors(np.array([[1.0], [7.0]]), np.array([[0.0], [9.0], [4.0]]), line)
    (1.5, 0.5)
    """
    # BEGIN SOLUTION
    from scipy.spatial.distance import cdist

    to_units = cdist(data, weights)
    nearest, second = to_units.argsort(axis=1)[:, :2].T
    return float(to_units.min(axis=1).mean()), float((distances[nearest, second] > 1).mean())
    # END SOLUTION


class SelfOrganizingMap:
    """A map of `data`, whose rows are samples. `weights` is (units, features).

    `mode="online"` learns from one sample at a time. `mode="batch"` learns from all at once, without a
    learning rate: use it for thousands of samples, where a few dozen epochs are enough.
    """

    def __init__(
        self,
        data: ArrayLike,
        num_units: int,
        sigma_initial: float = 2.5,
        num_epochs: int = 1000,
        learning_rate_initial: float = 1.0,
        topology: str = "line",
        labels: Sequence[object] | None = None,
        random_state: int | None = None,
        mode: str = "online",
    ) -> None:
        self.data = check_table(data)
        self.labels = [str(label) for label in (range(len(self.data)) if labels is None else labels)]
        if len(self.data) < 2 or num_units == 1:
            raise ValueError("a map needs at least 2 samples and 2 units")
        if len(self.labels) != len(self.data):
            raise ValueError(f"there are {len(self.labels)} labels for {len(self.data)} samples (rows)")
        if not (0 <= sigma_initial < np.inf and 0 < learning_rate_initial <= 1 and num_epochs >= 1):
            raise ValueError("use sigma_initial >= 0, 0 < learning_rate_initial <= 1 and num_epochs >= 1")
        if mode not in ("online", "batch"):
            raise ValueError(f"unknown mode {mode!r}: choose online or batch")
        self.num_units, self.topology, self.mode = num_units, topology, mode
        self.distances = whole_steps(map_distances(num_units, topology))
        self.learning_rates = learning_rate_initial * np.exp(-6 * np.arange(num_epochs) / num_epochs)
        self.sigmas = np.full(num_epochs, float(sigma_initial))
        if sigma_initial > 0.25:
            self.sigmas = np.geomspace(sigma_initial, 0.25, num_epochs)
        self.rng = np.random.default_rng(random_state)
        shape = len(self.distances), self.data.shape[1]
        self.weights = self.rng.uniform(self.data.min(axis=0), self.data.max(axis=0), shape)

    def train(self, after_epoch: Callable[[], object] | None = None) -> None:
        """Run the whole schedule, starting from the present weights. Without a callback, show progress."""
        influence_at = Influence(neighbourhood, self.distances)
        batch = BatchRule(self.data) if self.mode == "batch" else None
        samples = [] if batch else list(self.data.copy())
        schedule = list(zip(self.sigmas.tolist(), self.learning_rates.tolist(), strict=True))
        for sigma, rate in schedule if after_epoch else track_progress(schedule, "epoch"):
            influence = influence_at(sigma)  # neighbourhood(self.distances, sigma), but faster
            if batch:
                self.weights = batch.step(self.weights, influence)
            else:
                self.rng.shuffle(samples)
                for x in samples:
                    self.weights = np.asarray(learning_step(self.weights, x, influence, rate), float)
            if after_epoch:
                after_epoch()

    def predict(self, data: ArrayLike | None = None) -> np.ndarray:
        """Return the unit that each sample lands on; by default, each training sample."""
        from scipy.spatial import KDTree

        table = self.data if data is None else check_table(data, features=self.data.shape[1])
        return KDTree(self.weights).query(table)[1]

    def errors(self) -> tuple[float, float]:
        """Return the quantization and the topographic error on the training data."""
        parts = list(blocks(self.data))
        measured = [map_errors(part, self.weights, self.distances) for part in parts]
        quantization, topographic = np.average(measured, axis=0, weights=[len(part) for part in parts])
        return float(quantization), float(topographic)

    def members(self) -> list[list[str]]:
        """Return, for each unit, the labels of the samples that land on it."""
        members: list[list[str]] = [[] for _ in self.weights]
        for label, unit in zip(self.labels, self.predict(), strict=True):
            members[unit].append(label)
        return members

    def print_results(self) -> None:
        """Print who lands on which unit. On a grid, units are (row, column) and empty ones are left out."""
        for unit, names in enumerate(self.members()):
            if self.topology != "2dgrid":
                print(f"{unit}: {one_line(', '.join(names)) or '-'}")
            elif names:
                print(f"{divmod(unit, int(self.num_units))}: {one_line(', '.join(names))}")


if __name__ == "__main__":
    import sys

    from given.som_script import main

    main(sys.modules[__name__])
