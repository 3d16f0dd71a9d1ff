"""6.2 adapt: the winner moves by `step` of its way to x, and each neighbour by `neighbour_step` of its own"""

import numpy as np
import pytest
from hypothesis import given

from selfcheck.compare import close
from tests.support.graphs import adapt_cases, expect_graph, load_moons_graph, make_graph, read_array

EDGES = [{1: 4}, {0: 4, 2: 0}, {1: 0, 3: 7}, {2: 7}]  # the path 0 - 1 - 2 - 3


def expect_moved(call, case, nodes, fraction):
    """Fail unless each of `nodes` has covered `fraction` of its way to x."""
    graph, x, *_ = case
    before, after = graph.positions, read_array(call, "positions", graph.positions.shape)
    is_right = np.isclose(x - after, (1 - fraction) * (x - before), atol=1e-6).all(axis=1)
    for node in nodes:
        if not is_right[node]:
            hint = f"Node {node} ends at the wrong position. It should cover {fraction} of its way to x."
            call.fail(f"{fraction} of the way from {before[node]} to {x}", f"{after[node]}", hint=hint)


def test_values(student):
    """a worked example"""
    graph = make_graph(EDGES, [[0, 0], [2, 2], [8, 4], [9, 9]])
    call = student(graph, np.array([4.0, 6]), 1, 0.25, 0.1, keep=True)
    expect_graph(call, make_graph(EDGES, [[0.4, 0.6], [2.5, 3], [7.6, 4.2], [9, 9]]))


@given(case=adapt_cases)
def test_moves(student, case):
    """the positions in the graph change"""
    call, before = student(*case, keep=True), case[0].positions
    if np.array_equal(read_array(call, "positions", before.shape), before):
        call.fail("new positions", "the same positions", hint="No node moves. Change graph.positions.")


@given(case=adapt_cases)
def test_winner(student, case):
    """the winner moves by step"""
    _, _, winner, step, _ = case
    expect_moved(student(*case, keep=True), case, [winner], step)


@given(case=adapt_cases)
def test_neighbours(student, case):
    """each neighbour of the winner moves by neighbour_step, from its own position"""
    graph, _, winner, _, neighbour_step = case
    expect_moved(student(*case, keep=True), case, graph.edges[winner], neighbour_step)


@pytest.mark.depends_on("moves")
@given(case=adapt_cases)
def test_others_stay(student, case):
    """no other node moves"""
    graph, _, winner, _, _ = case
    others = set(range(len(graph.edges))) - {winner, *graph.edges[winner]}
    expect_moved(student(*case, keep=True), case, others, 0)


@pytest.mark.depends_on("moves")
def test_rest_unchanged(student):
    """the errors, the edges and x stay as they are"""
    arguments = make_graph(EDGES), np.array([4.0, 6]), 1, 0.25, 0.1
    call = student(*arguments, keep=True)
    expect_graph(call, arguments[0], ["errors", "edges"])
    call.expect_unchanged(arguments, 1)


@pytest.mark.depends_on("moves")
def test_moons(student):
    """on the moons, the winner and its neighbours move by the default steps"""
    graph, _ = load_moons_graph()
    case = graph, graph.positions[300] + 0.03, 300, 0.2, 0.005
    call = student(*case, keep=True)
    expect_moved(call, case, [300], 0.2)
    expect_moved(call, case, graph.edges[300], 0.005)


@pytest.mark.depends_on("moves")
def test_training_start(student):
    """call after call on two nodes, the winner has no neighbour at first, and then has one"""
    graph, x = student.put(make_graph([{}, {}], [[0, 0], [2, 2]])), np.array([4.0, 6])
    call = student(graph, x, 1, 0.5, 0.25, keep=True)
    expect_graph(call, make_graph([{}, {}], [[0, 0], [3, 4]]), ["positions"])
    graph.call("__setattr__", "edges", [{1: 0}, {0: 0}])  # graph.edges = [...]
    call = student(graph, x, 1, 0.5, 0.25, keep=True)
    expect_graph(call, make_graph([{1: 0}, {0: 0}], [[1, 1.5], [3.5, 5]]), ["positions"])


@pytest.mark.depends_on("moves")
def test_edge_cases(student):
    """a step may be 0 or 1, the winner may lie on x, and there may be three dimensions"""
    graph = make_graph([{1: 3}, {0: 3}], [[2, 2, 2], [0, 0, 8]])
    for x, step, neighbour_step in [([4.0, 6, 0], 0.5, 0), ([2.0, 2, 2], 1, 0.5)]:
        case = graph, np.array(x), 0, step, neighbour_step
        call = student(*case, keep=True)
        expect_moved(call, case, [0], step)
        expect_moved(call, case, [1], neighbour_step)


def observe(student, probe):
    """Return the arguments after the call, or the returned value if they are unchanged."""
    call = student(*probe.args, keep=True)
    return call.value if close(probe.args, call.arguments) else call.arguments


# The inputs on which a known mistake is recognised.
PROBES = [
    (make_graph([{1: 4}, {0: 4, 2: 3}, {1: 3, 3: 1}, {2: 1}, {}]), np.array([4.0, 6]), 1, 0.3, 0.1),
    (make_graph(EDGES), np.array([-1.0, 3]), 2, 0.6, 0.05),
    (make_graph([{}, {}]), np.array([4.0, 6]), 1, 0.3, 0.1),
    (make_graph([{1: 1}, {0: 1}], [[2, 2, 2], [0, 0, 8]]), np.array([4.0, 6, 1]), 0, 0.3, 0.1),
    (make_graph([{1: 1}, {0: 1}]), np.array([4.0, 6]), 1, 0.3, 0.1),
    (make_graph([{1: 1}, {0: 1}]), np.array([4.0, 6]), 0, 0.3, 0),
]
