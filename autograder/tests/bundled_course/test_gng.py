"""The model answers of part 6, and the gas that calls them."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from sklearn.metrics import adjusted_rand_score

import gng
from given.gng_points import moons
from given.gng_script import EXAMPLE_SETTINGS
from gng import Graph, GrowingNeuralGas, draw_image, extract_subgraphs

FAST_SETTINGS = {"max_nodes": 25, "max_edge_age": 1, "n_iter_before_neuron_added": 5, "random_state": 0}


def make_two_blobs(dims):
    truth = np.arange(200) % 2
    return np.random.default_rng(0).uniform(size=(200, dims)) + 5 * truth[:, None], truth


def run_reference_gas(samples, start, gas):
    """Run Fritzke's algorithm in plain Python, with stable node ids. Return (graph, nodes removed)."""
    w, error, age = dict(enumerate(start)), dict.fromkeys(range(len(start)), 0.0), {}
    updates = removed_count = 0

    def get_neighbours(node):
        return [other for edge in age if node in edge for other in edge - {node}]

    for x in samples:
        s1, s2 = sorted(w, key=lambda node: math.dist(w[node], x))[:2]
        if math.dist(w[s1], x) < gas.min_distance_for_update:
            continue
        error[s1] += math.dist(w[s1], x) ** 2
        w[s1] = w[s1] + gas.step * (x - w[s1])
        for node in get_neighbours(s1):
            age[frozenset({s1, node})] += 1
            w[node] = w[node] + gas.neighbour_step * (x - w[node])
        age[frozenset({s1, s2})] = 0
        for edge in [edge for edge in age if age[edge] > gas.max_edge_age]:
            del age[edge]
            for node in edge:
                if not get_neighbours(node):
                    del w[node], error[node]
                    removed_count += 1
        updates += 1
        if updates % gas.n_iter_before_neuron_added == 0 and len(w) < gas.max_nodes:
            q = max(w, key=error.get)
            f, r = max(get_neighbours(q), key=error.get), max(w) + 1
            w[r] = (w[q] + w[f]) / 2
            del age[frozenset({q, f})]
            age[frozenset({q, r})] = age[frozenset({f, r})] = 0
            error[q] *= gas.after_split_error_decay_rate
            error[f] *= gas.after_split_error_decay_rate
            error[r] = error[q]
        error = {node: value * gas.error_decay_rate for node, value in error.items()}
    edges = [
        {list(w).index(other): age[frozenset({node, other})] for other in get_neighbours(node)} for node in w
    ]
    return Graph(np.array(list(w.values())), np.array(list(error.values())), edges), removed_count


def assert_graphs_equal(graph, expected):
    assert graph.edges == expected.edges
    assert_allclose(graph.positions, expected.positions)
    assert_allclose(graph.errors, expected.errors)


@pytest.mark.parametrize(("dims", "min_distance"), [(1, 0), (2, 0), (2, 0.1), (7, 0)])
def test_training_matches_fritzkes_steps(dims, min_distance):
    data, _ = make_two_blobs(dims)
    gas = GrowingNeuralGas(**FAST_SETTINGS, shuffle_data=False, min_distance_for_update=min_distance)
    start = data[:2] + 0.25
    gas.graph = Graph(start.copy(), np.zeros(2), [{}, {}])
    gas.train(data, epochs=6)
    expected, removed_count = run_reference_gas(np.tile(data, (6, 1)), start, gas)
    assert removed_count > 0  # the run must reach the renumbering of nodes
    assert_graphs_equal(gas.graph, expected)


def test_training_resumes_and_accepts_other_return_types(monkeypatch):
    data, _ = make_two_blobs(2)
    once, twice = GrowingNeuralGas(**FAST_SETTINGS), GrowingNeuralGas(**FAST_SETTINGS)
    once.train(data, epochs=4)
    expected = once.predict(data)
    nearest, prune = gng.two_nearest, gng.age_and_prune
    monkeypatch.setattr(gng, "two_nearest", lambda *args: list(map(np.array, nearest(*args))))
    monkeypatch.setattr(
        gng, "extract_subgraphs", lambda graph: list(map(set, extract_subgraphs(graph)))[::-1]
    )
    for collection in (set, np.array):
        monkeypatch.setattr(gng, "age_and_prune", lambda *args, kind=collection: kind(prune(*args)))
        twice.train(data, epochs=2)
    assert_graphs_equal(twice.graph, once.graph)
    assert_array_equal(twice.predict(data), expected)
    assert_array_equal(data, make_two_blobs(2)[0])


def test_subgraphs_of_long_path_and_isolated_node():
    edges = [{other: 0 for other in (node - 1, node + 1) if 0 <= other < 5000} for node in range(5000)]
    components = extract_subgraphs(Graph(np.zeros((5001, 1)), np.zeros(5001), [*edges, {}]))
    assert sorted(map(sorted, components)) == [list(range(5000)), [5000]]


def test_the_moons_are_two_clusters():
    data, truth = moons()
    gas = GrowingNeuralGas(max_nodes=500, random_state=0, **EXAMPLE_SETTINGS)
    gas.train(data, epochs=20)
    assert len(extract_subgraphs(gas.graph)) == 2
    assert adjusted_rand_score(truth, gas.predict(data)) > 0.99


@pytest.mark.parametrize("dims", [1, 2, 10])
def test_any_number_of_dimensions(dims, tmp_path):
    data, truth = make_two_blobs(dims)
    gas = GrowingNeuralGas(max_nodes=8, random_state=0)
    gas.train(data, epochs=10)
    assert adjusted_rand_score(truth, gas.predict(data)) == 1
    draw_image(gas.graph, tmp_path / "graph.png")
    with Image.open(tmp_path / "graph.png") as image:
        assert np.asarray(image.convert("L"))[60:-80, 100:-30].min() < 50
    with pytest.raises(ValueError, match=f"{dims} features, but the data has 3"):
        gas.predict(np.ones((1, 3)))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[0, 1], [np.nan, 2]], {}, r"NaN.* \[1, 0\]"),
        ([], {}, "empty"),
        ([[0, 1], [2]], {}, "equal length"),
        ([[0, 1], [0, 1]], {}, "2 different samples"),
        ([[0], [1]], {"step": 2}, "step must be between"),
        ([[0], [1]], {"max_nodes": 1}, "max_nodes must be at least 2"),
    ],
)
def test_invalid_input_raises_value_error(data, options, message):
    with pytest.raises(ValueError, match=message):
        GrowingNeuralGas(**options).train(data)


def test_skipping_every_sample_warns():
    with pytest.warns(UserWarning, match="min_distance_for_update"):
        GrowingNeuralGas(min_distance_for_update=100).train(make_two_blobs(2)[0], epochs=1)
