"""6.3 age_and_prune: age, renew and remove the winner's edges, and return the isolated nodes"""

import pytest
from hypothesis import given, settings

from tests.support import graphs
from tests.support.graphs import ageing_cases, expect_graph, make_graph, read_edges, read_nodes

NO_PRUNING = 99  # a max_edge_age that no generated edge reaches


def test_values(student):
    """a worked example"""
    graph = make_graph([{1: 5}, {0: 5, 2: 4, 3: 2, 4: 5}, {1: 4}, {1: 2, 4: 0}, {1: 5, 3: 0}])
    call = student(graph, 1, 3, 5, keep=True)
    expect_graph(call, make_graph([{}, {2: 5, 3: 0}, {1: 5}, {1: 0, 4: 0}, {3: 0}]))
    assert read_nodes(call, call.value) == [0]


@settings(max_examples=6)
@given(case=ageing_cases)
def test_changes_edges(student, case):
    """the edges in the graph change"""
    graph, winner, second, _ = case
    call = student(graph, winner, second, NO_PRUNING, keep=True)
    if read_edges(call, len(graph.edges)) == graph.edges:
        call.fail("changed edges", "the same edges", hint="No edge changes. Change the dicts in graph.edges.")


@pytest.mark.depends_on("changes_edges")
@settings(max_examples=6)
@given(case=ageing_cases)
def test_ageing(student, case):
    """the winner's edges get older by 1, and no other edge does"""
    graph, winner, second, _ = case
    call = student(graph, winner, second, NO_PRUNING, keep=True)
    for node, ages in enumerate(read_edges(call, len(graph.edges))):
        for other in graph.edges[node].keys() - {winner, second}:
            if ages.get(other) != (expected := graph.edges[node][other] + (node == winner)):
                hint = "An edge is missing or has the wrong age. Add 1 to the winner's edges only."
                call.fail(f"edges[{node}][{other}]: {expected}", f"edges[{node}]: {ages}", hint=hint)


@settings(max_examples=6)
@given(case=ageing_cases)
def test_joined(student, case):
    """the winner and the second end up joined by an edge of age 0"""
    graph, winner, second, _ = case
    call = student(graph, winner, second, NO_PRUNING, keep=True)
    if (ages := read_edges(call, len(graph.edges))[winner]).get(second) != 0:
        hint = "The winner has no edge of age 0 to the second. Set that edge after the ageing."
        call.fail(f"edges[{winner}][{second}]: 0", f"edges[{winner}]: {ages}", hint=hint)


@pytest.mark.depends_on("changes_edges")
@given(case=ageing_cases)
def test_pruned(student, case):
    """edges older than max_edge_age are removed, and one of exactly that age stays"""
    graph, winner, second, max_edge_age = case
    remaining = read_edges(student(*case, keep=True), len(graph.edges))[winner].keys() - {second}
    expected = {node for node, age in graph.edges[winner].items() if age < max_edge_age} - {second}
    assert remaining == expected, "Besides the second, the winner ends up with the wrong neighbours."


@pytest.mark.depends_on("changes_edges")
@given(case=ageing_cases)
def test_isolated(student, case):
    """it returns the nodes that are left without an edge"""
    call = student(*case, keep=True)
    expected = [node for node, ages in enumerate(read_edges(call, len(case[0].edges))) if not ages]
    hint = "The returned nodes are not the ones that your code leaves without an edge, each once."
    assert read_nodes(call, call.value) == expected, hint


@pytest.mark.depends_on("changes_edges")
def test_moons(student):
    """on the moons, both ends of each edge change, and nothing else does"""
    graph, _ = graphs.load_moons_graph()
    call = student(graph, 328, 379, 50, keep=True)
    new_ages = {357: 1, 379: 0, 390: 50}  # before the call: {357: 0, 379: 3, 390: 49, 281: 50}
    changed = {node: graph.edges[node] | {328: age} for node, age in new_ages.items()}
    changed |= {328: new_ages, 281: {390: 0, 225: 0, 127: 49}}
    edges = [changed.get(node, ages) for node, ages in enumerate(graph.edges)]
    expect_graph(call, make_graph(edges, graph.positions, graph.errors))


@pytest.mark.depends_on("changes_edges")
def test_training_start(student):
    """call after call on two nodes that have no edge at first, the result is an empty collection"""
    graph = student.put(make_graph([{}, {}]))
    for winner, second in [(0, 1), (0, 1), (1, 0)]:
        call = student(graph, winner, second, 50, keep=True)
        expect_graph(call, make_graph([{1: 0}, {0: 0}]))
        assert read_nodes(call, call.value) == []
        assert call.type not in ("generator", "filter", "map"), "The result has no len(). Return a list."


@pytest.mark.depends_on("changes_edges")
def test_edge_cases(student):
    """with max_edge_age 0, only the nodes that lose their last edge in this call are returned"""
    graph = make_graph([{4: 0}, {2: 0, 3: 0, 4: 0, 5: 0}, {1: 0}, {1: 0}, {0: 0, 1: 0}, {1: 0}, {}])
    call = student(graph, 1, 5, 0, keep=True)
    assert read_nodes(call, call.value) == [2, 3], "Only nodes 2 and 3 lose their last edge in this call."


def observe(student, probe):
    """Return the graph after the call, and the returned nodes in sorted order."""
    call = student(*probe.args, keep=True)
    return call.arguments, call.value is None or read_nodes(call, call.value), call.type == "generator"


# The inputs on which a known mistake is recognised.
PROBES = [
    (make_graph([{1: 1}, {0: 1, 2: 2}, {1: 2, 3: 1}, {2: 1}]), 1, 2, 9),
    (make_graph([{1: 5}, {0: 5, 2: 4, 3: 5, 4: 5}, {1: 4}, {1: 5}, {1: 5, 5: 0}, {4: 0}]), 1, 5, 5),
    (make_graph([{3: 2}, {2: 5, 3: 5}, {1: 5}, {0: 2, 1: 5}]), 1, 2, 5),
    (make_graph([{}, {}, {}]), 0, 1, 50),
    (make_graph([{1: 0}, {0: 0, 2: 0}, {1: 0}]), 1, 0, 0),
]
