"""6.4 insert_node: add a node between q, which has the largest error, and its neighbour f"""

import numpy as np
import pytest
from hypothesis import given, settings

from selfcheck.compare import close, items
from tests.support import graphs
from tests.support.graphs import expect_graph, make_graph, pair_graphs, read_array, read_edges


def test_values(student):
    """a worked example"""
    graph = make_graph([{1: 4}, {0: 4, 2: 7}, {1: 7}], [[0, 0], [2, 6], [5, 1]], [4, 8, 3])
    edges = [{3: 0}, {2: 7, 3: 0}, {1: 7}, {0: 0, 1: 0}]
    expected = make_graph(edges, [[0, 0], [2, 6], [5, 1], [1, 3]], [1, 2, 3, 2])
    expect_graph(student(graph, 0.25, keep=True), expected)


@settings(max_examples=4)
@given(graph=pair_graphs)
def test_grows(student, graph):
    """the graph gets a new node"""
    call = student(graph, 0.25, keep=True)
    lengths = [len(items(graphs.get_field(call, name)) or []) for name in ("positions", "errors", "edges")]
    assert max(lengths) > 2, "No field of the graph gets longer. Add the new node to each of them."


@given(case=graphs.insertion_cases)
def test_choice(student, case):
    """q has the largest error, and f the largest among the neighbours of q"""
    graph, error_decay, q, f = case
    new_ages = read_edges(student(graph, error_decay, keep=True), len(graph.edges) + 1)[-1]
    assert sorted(new_ages) == sorted([q, f]), f"The last node should be joined to q = {q} and f = {f}."


@settings(max_examples=4)
@given(graph=pair_graphs)
def test_position(student, graph):
    """the new node is the last, and lies halfway between q and f"""
    call, (start, end) = student(graph, 0.25, keep=True), graph.positions
    new = read_array(call, "positions", (3, 2))[-1]
    if not np.allclose(new - start, end - new, atol=1e-5):
        hint = "The last row of graph.positions is not the midpoint of q and f."
        call.fail(f"the last node halfway between {start} and {end}", f"the last node at {new}", hint=hint)


@settings(max_examples=4)
@given(graph=pair_graphs)
def test_edges(student, graph):
    """two edges of age 0 replace the edge between q and f, at both ends"""
    expect_graph(student(graph, 0.25, keep=True), make_graph([{2: 0}, {2: 0}, {0: 0, 1: 0}]), ["edges"])


@settings(max_examples=4)
@given(graph=pair_graphs)
def test_errors(student, graph):
    """the errors of q and f are multiplied by error_decay"""
    call = student(graph, 0.25, keep=True)
    call.expect(graph.errors / 4, read_array(call, "errors", (3,))[:2], "graph.errors[:2]")


@pytest.mark.depends_on("grows")
def test_moons(student):
    """on the moons, the new node gets the decayed error of q, and the other nodes stay as they are"""
    (graph, _), q, f = graphs.load_moons_graph(), 227, 331
    errors = np.append(graph.errors, 0.01995)
    errors[[q, f]] = 0.01995, 0.01235
    changed = {q: {198: 0, 305: 3, 134: 0, 400: 0}, f: {305: 0, 134: 0, 358: 50, 400: 0}}
    edges = [changed.get(node, ages) for node, ages in enumerate([*graph.edges, {q: 0, f: 0}])]
    expected = make_graph(edges, [*graph.positions, [2.020429, 0.176122]], errors)
    expect_graph(student(graph, 0.5, keep=True), expected)


@pytest.mark.depends_on("grows")
def test_training_start(student):
    """call after call on a graph that starts with two nodes, each call adds a node"""
    graph = student.put(make_graph([{1: 0}, {0: 0}], errors=[8, 2]))
    read_array(student(graph, 0.5, keep=True), "positions", (3, 2))
    graph.call("__setattr__", "errors", np.array([1.0, 9, 4]))  # graph.errors = np.array([1.0, 9, 4])
    expected = make_graph([{2: 0}, {3: 0}, {0: 0, 3: 0}, {1: 0, 2: 0}])
    expect_graph(student(graph, 0.5, keep=True), expected, ["edges"])


@pytest.mark.depends_on("grows")
def test_edge_cases(student):
    """errors may be equal or 0, error_decay may be 0, and there may be three dimensions"""
    positions = [[9, 9, 9], [0, 0, 0], [2, 4, 6], [7, 7, 7]]
    graph = make_graph([{3: 1}, {2: 5}, {1: 5}, {0: 1}], positions, [0, 3, 0, 0])
    edges = [{3: 1}, {4: 0}, {4: 0}, {0: 1}, {1: 0, 2: 0}]
    expect_graph(student(graph, 0, keep=True), make_graph(edges, [*positions, [1, 2, 3]], [0] * 5))


def observe(student, probe):
    """Return the arguments after the call, or the returned value if they are unchanged."""
    call = student(*probe.args, keep=True)
    return call.value if close(probe.args, call.arguments) else call.arguments


# The inputs on which a known mistake is recognised.
EDGES = [{2: 1}, {2: 8, 4: 2}, {0: 1, 5: 2, 1: 8, 3: 4}, {2: 4}, {1: 2}, {2: 2}]
PROBES = [
    (make_graph(EDGES, errors=[2, 5, 9, 3, 7, 4]), 0.3),
    (make_graph(EDGES, [[9, 1], [1, 2], [3, 3], [2, 6], [0, 0], [4, 1]], [6, 1, 9, 3, 2, 4]), 0.7),
    (make_graph([{1: 0}, {0: 0}], [[1, 2], [4, 7]], [2, 5]), 0.3),
    (make_graph([{1: 2}, {0: 2}], [[1, 2, 3], [4, 7, 9]], [5, 2]), 0.3),
    (make_graph([{3: 1}, {2: 5}, {1: 5}, {0: 1}], errors=[0, 3, 0, 0]), 0.3),
]
