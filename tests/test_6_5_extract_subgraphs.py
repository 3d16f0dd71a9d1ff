"""6.5 extract_subgraphs: the connected components, in any order"""

import pytest
from hypothesis import given

from selfcheck.compare import items
from tests.support.graphs import component_cases, load_moons_graph, make_graph, read_nodes

EDGES = [{3: 0}, {4: 2}, {5: 1}, {0: 0, 5: 7}, {1: 2}, {2: 1, 3: 7}]  # the paths 0 - 3 - 5 - 2 and 1 - 4


def read_components(call):
    """Return the components as a sorted list of sorted lists."""
    components = list(call.value) if isinstance(call.value, set) else items(call.value)
    if components is None:
        call.fail("a list of components", hint=f"Your code returns type {call.type}. Return a list.")
    return sorted(read_nodes(call, component) for component in components)


def test_values(student):
    """a worked example"""
    assert read_components(student(make_graph(EDGES))) == [[0, 2, 3, 5], [1, 4]]


@given(case=component_cases)
def test_one_component(student, case):
    """at least one component is found"""
    graph, expected = case
    call = student(graph)
    if not any(set(component) in map(set, expected) for component in read_components(call)):
        call.fail(expected, hint="None of the returned groups is a connected component of the graph.")


@pytest.mark.depends_on("one_component")
@given(case=component_cases)
def test_connected(student, case):
    """a component holds the neighbours of each of its nodes"""
    graph, _ = case
    call = student(graph)
    for component in map(set, read_components(call)):
        for node in component.intersection(range(len(graph.edges))):
            if missing := graph.edges[node].keys() - component:
                hint = "Your code leaves out a neighbour. Follow the edges until no new node is reached."
                call.fail(f"node {min(missing)} in the component of its neighbour {node}", hint=hint)


@pytest.mark.depends_on("one_component")
@given(case=component_cases)
def test_each_node_once(student, case):
    """every node appears exactly once"""
    graph, _ = case
    nodes = sorted(node for component in read_components(student(graph)) for node in component)
    assert nodes == list(range(len(graph.edges))), "Together, the components should hold each node once."


@pytest.mark.depends_on("one_component")
def test_moons(student):
    """each moon is one component"""
    graph, moons = load_moons_graph()
    components = read_components(student(graph))
    assert len(components) == 2, "The number of components is wrong. Follow every edge, whatever its age."
    assert components == sorted(map(sorted, moons))


@pytest.mark.depends_on("one_component")
def test_edge_cases(student):
    """a component may be a node without edges, or the whole graph"""
    assert read_components(student(make_graph([{}, {2: 1}, {1: 1}, {}]))) == [[0], [1, 2], [3]]
    assert read_components(student(make_graph([{1: 1}, {0: 1}]))) == [[0, 1]]


@pytest.mark.depends_on("one_component")
def test_later_calls(student):
    """the result is a collection, and is right again after the edges have changed"""
    graph = student.put(make_graph([{1: 1}, {0: 1}, {3: 1}, {2: 1}]))
    result_type = student(graph).type
    assert result_type not in ("generator", "filter", "map"), "The result has no len(). Return a list."
    graph.call("__setattr__", "edges", [{2: 1}, {3: 1}, {0: 1}, {1: 1}])  # graph.edges = [...]
    assert read_components(student(graph)) == [[0, 2], [1, 3]], "The result does not match the new edges."


@pytest.mark.depends_on("one_component")
def test_graph_unchanged(student):
    """the graph is left as it was"""
    graph = make_graph(EDGES)
    student(graph, keep=True).expect_unchanged((graph,))


def observe(student, probe):
    """Return the distinct components, whether any node repeats, and the graph after the call."""
    call = student(*probe.args, keep=True)
    if all(type(item) is int for item in items(call.value) or [None]):
        return "labels", [list(call.value).index(label) for label in call.value[:99]]
    components = read_components(call)
    distinct = sorted({tuple(sorted(set(component))) for component in components})
    has_repeats = sum(map(len, distinct)) < sum(map(len, components))
    return distinct, has_repeats, call.type == "generator", call.arguments


# The inputs on which a known mistake is recognised.
PROBES = [
    (make_graph([{3: 1}, {4: 2}, {5: 1}, {0: 1, 5: 3}, {1: 2}, {2: 1, 3: 3}]),),
    (make_graph([{1: 1, 2: 1}, {0: 1, 2: 2}, {0: 1, 1: 2}]),),
    (make_graph([{}, {2: 1}, {1: 1}, {}]),),
    (make_graph([{1: 0}, {0: 0}, {3: 1}, {2: 1}]),),
    (make_graph([{5: 1}, {4: 1, 3: 1}, {3: 1}, {1: 1, 2: 1}, {1: 1, 5: 1}, {0: 1, 4: 1}]),),
]
