"""Part 6: growing neural gas (Fritzke, 1995). The lesson is in part6.md.

`pytest -k part6` checks your work, and `python gng.py` runs two examples.
The code below the five exercises is given.
"""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

# BEGIN SOLUTION
from scipy.spatial.distance import cdist

# END SOLUTION
from given.gng_support import check_parameters, check_points, nearest_nodes, remove_nodes, start_positions
from given.script import track_progress


@dataclass
class Graph:
    """Node i is entry i of each field.

    Each edge is stored at both ends: if i and j are joined, `edges[i][j]` and `edges[j][i]` both hold its
    age. Your functions must keep it so. No node is joined to itself. You may write into a field or
    assign a new value to it, but `positions` and `errors` must stay float arrays.
    """

    positions: np.ndarray  # (nodes, dims) floats
    errors: np.ndarray  # (nodes,) floats
    edges: list[dict[int, int]]  # for each node, {neighbour: age}


def two_nearest(positions: np.ndarray, x: np.ndarray) -> tuple[int, int, float]:
    """6.1 Return (index of the nearest node, index of the second nearest, squared distance to the nearest).

    `positions` has a row per node (at least two). Distance is Euclidean. The two indices always differ,
    also when nodes are equally near. Do not change the arguments.

    Tools: `np.argsort`. For all squared distances, use NumPy, or `cdist([x], positions, "sqeuclidean")[0]`
    from `scipy.spatial.distance`. A loop over the nodes is right too, but makes the experiments slow.

    >>> two_nearest(np.array([[9.0, 9.0], [0.0, 0.0], [4.0, 0.0]]), np.array([1.0, 2.0]))
    (1, 2, 5.0)
    """
    # BEGIN SOLUTION
    squared_distances = cdist([x], positions, "sqeuclidean")[0]
    nearest, second = squared_distances.argsort()[:2].tolist()
    return nearest, second, float(squared_distances[nearest])
    # END SOLUTION


def adapt(graph: Graph, x: np.ndarray, winner: int, step: float, neighbour_step: float) -> None:
    """6.2 Move the winner and its neighbours towards the sample `x`, by changing `graph.positions`.

        the winner moves by      step * (x - its position)
        each neighbour moves by  neighbour_step * (x - its own position)

    The winner may have no neighbours, and a step may be 0 or 1. Change nothing else, not even `x`.

    Tools: `list(graph.edges[winner])` lists the neighbours, and a list can index an array.

    >>> graph = Graph(np.array([[0.0], [8.0], [9.0]]), np.zeros(3), [{1: 0}, {0: 0}, {}])
    >>> adapt(graph, np.array([2.0]), winner=0, step=0.5, neighbour_step=0.25)
    >>> graph.positions.tolist()
    [[1.0], [6.5], [9.0]]
    """
    # BEGIN SOLUTION
    positions, neighbours = graph.positions, list(graph.edges[winner])
    positions[winner] += step * (x - positions[winner])
    positions[neighbours] += neighbour_step * (x - positions[neighbours])
    # END SOLUTION


def age_and_prune(graph: Graph, winner: int, second: int, max_edge_age: int) -> Collection[int]:
    """6.3 Update the winner's edges in `graph.edges`. Return the nodes that lost their last edge.

    1. Add 1 to the age of every edge of `winner`.
    2. Join `winner` and `second` with an edge of age 0. If they are already joined, reset the age to 0.
    3. Remove the edges that are now older than `max_edge_age`, which may be 0. That exact age stays.

    Return a list, with each node once. A node that had no edge before the call is not in it.
    Do not remove nodes, and change nothing else.

    Tools: `del`. To delete from a dictionary in a loop, loop over a copy: `list(edges.items())`.

    >>> graph = Graph(np.zeros((3, 1)), np.zeros(3), [{1: 5}, {0: 5}, {}])
    >>> age_and_prune(graph, winner=0, second=2, max_edge_age=5)
    [1]
    >>> graph.edges
    [{2: 0}, {}, {0: 0}]
    """
    # BEGIN SOLUTION
    edges = graph.edges
    for neighbour, age in edges[winner].items():
        edges[winner][neighbour] = edges[neighbour][winner] = age + 1
    edges[winner][second] = edges[second][winner] = 0
    isolated = []
    for neighbour, age in list(edges[winner].items()):
        if age > max_edge_age:
            del edges[winner][neighbour], edges[neighbour][winner]
            if not edges[neighbour]:
                isolated.append(neighbour)
    return isolated
    # END SOLUTION


def insert_node(graph: Graph, error_decay: float) -> None:
    """6.4 Add one node where the error is largest, by changing `graph`.

    1. Let q be the node with the largest error. Let f be the neighbour of q with the largest error.
    2. Add a node halfway between q and f. It is the last node, so the others keep their indices.
    3. Remove the edge between q and f. Join the new node to both, with edges of age 0.
    4. Multiply the errors of q and f by `error_decay`. Give the new node the new error of q.

    q always has a neighbour. An error may be 0, and `error_decay` is from 0 to 1. Change nothing else.

    Tools: `argmax`, and `max` with `key`. `np.vstack` and `np.append` return a new, longer array.

    >>> graph = Graph(np.array([[0.0], [4.0]]), np.array([8.0, 2.0]), [{1: 3}, {0: 3}])
    >>> insert_node(graph, 0.5)
    >>> graph.positions.tolist(), graph.errors.tolist(), graph.edges
    ([[0.0], [4.0], [2.0]], [4.0, 1.0, 4.0], [{2: 0}, {2: 0}, {0: 0, 1: 0}])
    """
    # BEGIN SOLUTION
    edges, errors = graph.edges, graph.errors
    q = int(errors.argmax())
    f = max(edges[q], key=lambda neighbour: errors[neighbour])
    new = len(edges)
    graph.positions = np.vstack([graph.positions, (graph.positions[q] + graph.positions[f]) / 2])
    del edges[q][f], edges[f][q]
    edges.append({q: 0, f: 0})
    edges[q][new] = edges[f][new] = 0
    errors[[q, f]] *= error_decay
    graph.errors = np.append(errors, errors[q])
    # END SOLUTION


def extract_subgraphs(graph: Graph) -> Collection[Collection[int]]:
    """6.5 Return the connected components of `graph`, as a list of lists of node indices, in any order.

    Two nodes are in the same component if a path of edges, of any age, joins them. Every node appears
    exactly once, so a node without edges is a component of its own. Do not change `graph`.

    Tools: a set of the nodes that you have not seen yet, and a list of the nodes to visit.

    >>> extract_subgraphs(Graph(np.zeros((4, 1)), np.zeros(4), [{2: 0}, {}, {0: 0, 3: 7}, {2: 7}]))
    [[0, 2, 3], [1]]
    """
    # BEGIN SOLUTION
    components = []
    unseen = set(range(len(graph.edges)))
    while unseen:
        component = [unseen.pop()]
        for node in component:  # breadth first: the list grows during the loop
            discovered = unseen.intersection(graph.edges[node])
            unseen -= discovered
            component.extend(discovered)
        components.append(component)
    return components
    # END SOLUTION


@dataclass(eq=False)
class GrowingNeuralGas:
    """Grows `graph` over data in any number of dimensions. The parameter names are from the library neupy."""

    max_nodes: int = 500  # no node is inserted while there are this many
    step: float = 0.2  # the share of the way to a sample that the winner moves
    neighbour_step: float = 0.005  # the same, for the winner's neighbours
    max_edge_age: int = 50  # older edges are removed
    n_start_nodes: int = 2  # they start on random samples, without edges
    n_iter_before_neuron_added: int = 100  # samples between insertions, not counting skipped ones
    after_split_error_decay_rate: float = 0.5  # scales the errors of the two nodes beside a new one
    error_decay_rate: float = 0.995  # scales all errors after each sample
    min_distance_for_update: float = 0.0  # a sample nearer than this to a node is skipped
    shuffle_data: bool = True  # a new order of the samples in each epoch
    random_state: int | None = None

    def __post_init__(self) -> None:
        check_parameters(self)
        self.graph = Graph(np.empty((0, 0)), np.empty(0), [])
        self.n_updates = 0
        self.rng = np.random.default_rng(self.random_state)

    def learn(self, x: np.ndarray) -> None:
        """Learn from one sample, in the six steps of the lesson."""
        graph = self.graph
        # Stored column by column, points of few dimensions are twice as quick to compare and to move.
        graph.positions = np.asfortranarray(graph.positions)
        winner, second, squared_distance = two_nearest(graph.positions, x)  # step 1
        if squared_distance < self.min_distance_for_update**2:
            return
        winner, second = int(winner), int(second)
        self.n_updates += 1
        graph.errors[winner] += squared_distance  # step 2
        adapt(graph, x, winner, self.step, self.neighbour_step)  # step 3
        isolated = age_and_prune(graph, winner, second, self.max_edge_age)  # step 4
        if len(isolated):
            remove_nodes(graph, isolated)
        due = self.n_updates % self.n_iter_before_neuron_added == 0
        if due and len(graph.edges) < self.max_nodes and graph.errors.any():
            insert_node(graph, self.after_split_error_decay_rate)  # step 5
        graph.errors *= self.error_decay_rate  # step 6

    def train(
        self, data: ArrayLike, epochs: int = 20, after_sample: Callable[[], object] | None = None
    ) -> None:
        """Learn from `data`, whose rows are samples. A later call continues where this one stops."""
        points = check_points(data, self.graph)
        if epochs < 1:
            raise ValueError(f"epochs must be at least 1, not {epochs}")
        if not self.graph.edges:
            start = start_positions(points, self.n_start_nodes, self.rng)
            self.graph = Graph(start, np.zeros(len(start)), [{} for _ in start])
        for _ in range(epochs) if after_sample else track_progress(range(epochs), "epoch"):
            for x in self.rng.permutation(points) if self.shuffle_data else points:
                self.learn(x)
                if after_sample:
                    after_sample()
        if self.n_updates == 0:
            warnings.warn("nothing was learnt: min_distance_for_update skipped every sample", stacklevel=2)

    def node_clusters(self) -> np.ndarray:
        """Return each node's cluster. Clusters are numbered from 0, in the order of their first nodes."""
        clusters = np.zeros(len(self.graph.edges), dtype=int)
        for number, component in enumerate(sorted(extract_subgraphs(self.graph), key=min)):
            clusters[list(component)] = number
        return clusters

    def predict(self, data: ArrayLike) -> np.ndarray:
        """Return each point's cluster, which is that of its nearest node."""
        if not self.graph.edges:
            raise ValueError("the gas has no nodes yet: call train() first")
        return self.node_clusters()[nearest_nodes(self.graph, data)]


def draw_image(graph: Graph, filename: str | Path = "gng-graph.png", data: ArrayLike | None = None) -> None:
    """Save a picture of the graph, over `data` if that is given."""
    from given.gng_figures import save_graph

    save_graph(graph, graph.positions if data is None else check_points(data, graph), filename)


if __name__ == "__main__":
    import sys

    from given.gng_script import main

    main(sys.modules[__name__])
