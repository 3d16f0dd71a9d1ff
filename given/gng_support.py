"""Given: input validation, initial nodes and node removal for the gas."""

from collections.abc import Collection
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from given.validation import check_table

Gas = Any  # a GrowingNeuralGas of gng.py


class Graph(Protocol):
    """The fields of the Graph in gng.py."""

    positions: np.ndarray
    errors: np.ndarray
    edges: list[dict[int, int]]


def check_parameters(gas: Gas) -> None:
    for name in ("step", "neighbour_step", "after_split_error_decay_rate", "error_decay_rate"):
        if not 0 <= getattr(gas, name) <= 1:
            raise ValueError(f"{name} must be between 0 and 1, not {getattr(gas, name)}")
    for name, minimum in [
        ("n_start_nodes", 2),
        ("max_nodes", gas.n_start_nodes),
        ("max_edge_age", 0),
        ("n_iter_before_neuron_added", 1),
        ("min_distance_for_update", 0),
    ]:
        if not getattr(gas, name) >= minimum:
            raise ValueError(f"{name} must be at least {minimum}, not {getattr(gas, name)}")


def check_points(data: ArrayLike, graph: Graph) -> np.ndarray:
    """Return `data` as a (samples, dims) float array. Raise ValueError if it is invalid for `graph`."""
    return check_table(data, graph.positions.shape[1] if graph.edges else None)


def start_positions(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return `count` distinct rows of `points`, chosen at random, as the initial node positions."""
    unique_points = np.unique(points, axis=0)
    if len(unique_points) < count:
        raise ValueError(f"the gas needs at least {count} different samples to start from")
    return rng.choice(unique_points, count, replace=False)


def nearest_nodes(graph: Graph, data: ArrayLike) -> np.ndarray:
    """Return the index of the nearest node for each point in `data`."""
    from scipy.spatial import KDTree

    return KDTree(graph.positions).query(check_points(data, graph))[1]


def remove_nodes(graph: Graph, nodes: Collection[int]) -> None:
    """Remove `nodes` from `graph` and renumber the other nodes, which must have no edges to `nodes`."""
    kept = np.delete(np.arange(len(graph.edges)), [int(node) for node in nodes]).tolist()
    new_index = {old: new for new, old in enumerate(kept)}
    graph.positions, graph.errors = graph.positions[kept], graph.errors[kept]
    graph.edges = [{new_index[other]: age for other, age in graph.edges[node].items()} for node in kept]
