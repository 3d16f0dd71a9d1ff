"""Inputs for part 6, and readers for the graph after a call with `keep=True`."""

import functools

import numpy as np
from hypothesis import strategies as st

from given.gng_points import moons
from selfcheck.compare import items, numbers
from selfcheck.plain import Instance
from selfcheck.show import show


def make_graph(edges, positions=None, errors=None):
    """Return a Graph. Its positions have order "F", as in the training loop."""
    positions = [[node, node % 2] for node in range(len(edges))] if positions is None else positions
    errors = np.array(range(len(edges)) if errors is None else errors, float)
    return Instance("Graph", positions=np.array(positions, float, order="F"), errors=errors, edges=edges)


def make_random_graph(rng, ages=(0, 0, 1, 7, 80)):
    """Return a graph with edge ages from `ages`, its components, and a node with two or more neighbours."""
    sizes = [rng.integers(5, 8), *rng.integers(2, 4, rng.integers(2)), 2]
    components = [part.tolist() for part in np.split(rng.permutation(sum(sizes)), np.cumsum(sizes)[:-1])]
    edges = [{} for _ in range(sum(sizes))]
    for nodes in components:
        for index in range(1, len(nodes)):
            for other in rng.choice(nodes[:index][-2:], rng.choice([1, 1, 2])).tolist():
                edges[nodes[index]][other] = edges[other][nodes[index]] = int(rng.choice(ages))
    positions, errors = rng.uniform(-1, 2, (len(edges), 2)).round(2), (1 + rng.permutation(len(edges))) / 20
    return make_graph(edges, positions, errors), components, max(components[0], key=lambda n: len(edges[n]))


def make_nearest_case(rng):
    """Return positions, x, and the distance from x at which each node was placed."""
    distances = rng.permutation(np.linspace(1, 1.6, rng.integers(4, 9))) * rng.uniform(0.1, 1.5)
    x, angles = rng.uniform(-1, 2, 2).round(2), rng.uniform(0, 2 * np.pi, len(distances))
    return x + (distances * [np.cos(angles), np.sin(angles)]).T, x, distances


def make_adapt_case(rng):
    """Return graph, x, winner, step and neighbour_step. No node lies on x."""
    graph, _, winner = make_random_graph(rng)
    x = rng.uniform(-1, 2, 2).round(2) + 0.005
    return graph, x, winner, float(rng.choice([0.2, 0.3, 0.6])), float(rng.choice([0.005, 0.05, 0.1]))


def make_ageing_case(rng):
    """Return graph, winner, second and max_edge_age. Many edges are at or just below that age."""
    max_age = int(rng.choice([5, 20, 50]))
    graph, _, winner = make_random_graph(rng, ages=(0, 2, max_age - 1, max_age, max_age))
    others = [node for node, edges in enumerate(graph.edges) if node != winner and edges.get(winner) != 0]
    return graph, winner, int(rng.choice(others)), max_age


def make_insertion_case(rng):
    """Return graph, error_decay, q and f. The error of q is the largest, and that of f among the largest."""
    graph, components, q = make_random_graph(rng)
    f = int(rng.choice(list(graph.edges[q])))
    graph.errors[[q, f, components[-1][0]]] = 0.95, 0.8, rng.choice([0.7, 0.9])
    return graph, float(rng.choice([0.25, 0.4, 0.7])), q, f


generators = st.integers(0, 2**32).map(np.random.default_rng)
nearest_cases = generators.map(make_nearest_case)
adapt_cases = generators.map(make_adapt_case)
ageing_cases = generators.map(make_ageing_case)
insertion_cases = generators.map(make_insertion_case)
pair_graphs = generators.map(lambda rng: make_graph([{1: 3}, {0: 3}], rng.random((2, 2)), [0.3, 0.8]))
component_cases = generators.map(lambda rng: make_random_graph(rng, ages=(1, 2, 7, 80))[:2])


@functools.cache
def load_moons_graph():
    """Return a graph of 400 nodes on the moons, and its two components: a strip of triangles on each moon."""
    points, labels = (array[:400] for array in moons())
    components = [[int(node) for node in points[:, 0].argsort() if labels[node] == moon] for moon in (0, 1)]
    edges = [{} for _ in points]
    for nodes in components:
        for index, node in enumerate(nodes):
            for other in nodes[index + 1 : index + 3]:
                edges[node][other] = edges[other][node] = (0, 0, 3, 49, 50)[(node + other) % 5]
    return make_graph(edges, points, np.arange(400) * 37 % 400 / 10_000), components


def get_field(call, name):
    """Return the field `name` of the graph after `call`, whatever its type."""
    return getattr((items(call.arguments) or [None])[0], name, None)


def read_array(call, name, shape):
    """Return the field `name` as a float array, or fail unless it has `shape`."""
    array = numbers(get_field(call, name))
    if array is None or array.shape != shape:
        hint = f"After the call, graph.{name} is not an array of numbers with the shape {shape}."
        call.fail(f"{name} of shape {shape}", f"{name}: {show(get_field(call, name))}", hint=hint)
    return array


def read_edges(call, node_count):
    """Return the edges, or fail unless they are `node_count` dicts from integers to numbers."""
    edges = items(get_field(call, "edges")) or []
    pairs = [pair for ages in edges for pair in (ages.items() if isinstance(ages, dict) else [(None, None)])]
    if len(edges) != node_count or not all(type(n) is int and type(age) in (int, float) for n, age in pairs):
        hint = f"After the call, graph.edges is not a list of {node_count} dicts of {{neighbour: age}}."
        call.fail(f"edges: {node_count} dicts", f"edges: {show(get_field(call, 'edges'))}", hint=hint)
    return edges


def expect_graph(call, expected, names=("positions", "errors", "edges")):
    """Fail unless the fields `names` equal those of the graph `expected`, and arrays are still arrays."""
    for name in names:
        if name == "edges":
            for node, ages in enumerate(read_edges(call, len(expected.edges))):
                if ages != expected.edges[node]:
                    call.expect(expected.edges[node], ages, f"graph.edges[{node}]", tolerance=0)
            continue
        array = getattr(expected, name)
        call.expect(array, read_array(call, name, array.shape), f"graph.{name}")
        if not isinstance(actual := get_field(call, name), np.ndarray):
            call.fail("an array", type(actual).__name__, hint=f"graph.{name} is no longer a NumPy array.")


def read_nodes(call, collection):
    """Return the node indices in `collection` as a sorted list, or fail unless all are integers."""
    nodes = list(collection) if isinstance(collection, dict | set | frozenset) else items(collection)
    if nodes is None or not all(type(node) is int or isinstance(node, np.integer) for node in nodes):
        hint = f"Your code gives {show(collection):.40} where a collection of integer indices is expected."
        call.fail("node indices in a list, tuple, set or array", hint=hint)
    return sorted(map(int, nodes))
