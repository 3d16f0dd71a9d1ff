"""Given: the command line of `python gng.py`."""

import argparse
import math
from collections import Counter
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from given.gng_points import make_squares, moons, read_points
from given.gng_support import Gas
from given.script import handle_script_errors

EXAMPLE_SETTINGS: dict[str, Any] = {
    "step": 0.2,
    "neighbour_step": 0.005,
    "max_edge_age": 50,
    "n_start_nodes": 2,
    "n_iter_before_neuron_added": 100,
    "after_split_error_decay_rate": 0.5,
    "error_decay_rate": 0.995,
    "min_distance_for_update": 0.01,
    "shuffle_data": True,
}
SQUARES_SEED_COUNT = 10
POINTS_PER_NODE, MIN_NODES, MAX_NODES = 2, 8, 500  # for a file
SAMPLES_PER_NODE = 300  # a third of them grow the graph, and the rest let it converge
SMALL_DATASET_SIZE = 10 * MAX_NODES  # with fewer points, edges also expire by chance


def main(module: ModuleType) -> None:
    """Run the script. `module` is the student's gng.py."""
    options = parse_options()
    with handle_script_errors(module):
        options.out.mkdir(parents=True, exist_ok=True)
        if options.points:
            data = read_points(options.points, options.columns.split(",") if options.columns else ())
            compare_with_kmeans("points", train_gas_for_file(module, data, options), data, None, options)
            return
        if options.example != "squares":
            data, truth = moons() if options.noise is None else moons(options.noise)
            gas = create_example_gas(module, 500, options.seed, options)
            train_gas("moons", gas, data, options.epochs or 20, options)
            compare_with_kmeans("moons", gas, data, truth, options)
        if options.example != "moons":
            run_squares(module, options)


def parse_options(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Cluster points with growing neural gas and with k-means.")
    add = parser.add_argument
    add("points", nargs="?", type=Path, help="a CSV file with a point per row (default: the two examples)")
    add("--columns", help="coordinate columns, as in x,y or 2,3 (default: all but text, ids and classes)")
    add("--example", choices=["moons", "squares"], help="run this example alone")
    add("--noise", type=float, help="standard deviation of the noise in the moons (default: 0.06)")
    add("--nodes", type=int, help="maximum node count (default for a file: one per 2 points, up to 500)")
    add("--epochs", type=int, help="default for a file: enough to grow the graph and let it converge")
    add("--max-edge-age", type=int, default=50, help="older edges are removed (default: 50)")
    add("--seed", type=int, default=0, help="default: 0")
    add("--animate", action="store_true", help="also save the graph's growth as a GIF")
    add("--out", type=Path, default=Path(), help="directory for the figures (default: the current one)")
    options = parser.parse_args(arguments)
    for name, minimum in {"nodes": 2, "epochs": 1, "max_edge_age": 0, "seed": 0, "noise": 0}.items():
        if getattr(options, name) is not None and not getattr(options, name) >= minimum:
            parser.error(f"--{name.replace('_', '-')} must be at least {minimum}")
    if options.noise is not None and (options.points or options.example == "squares"):
        parser.error("--noise applies only to the moons example")
    if options.points and options.example:
        parser.error("give a file or --example, not both")
    if options.columns and not options.points:
        parser.error("--columns needs a file")
    return options


def train_gas_for_file(module: ModuleType, data: np.ndarray, options: argparse.Namespace) -> Gas:
    """Return a gas trained on `data`, with node and epoch counts chosen for the number of points."""
    from given.gng_gaps import close_small_gaps, remove_empty_components

    unique_count = len(np.unique(data, axis=0))
    max_nodes = options.nodes or int(np.clip(unique_count // POINTS_PER_NODE, MIN_NODES, MAX_NODES))
    gas = module.GrowingNeuralGas(max_nodes, max_edge_age=options.max_edge_age, random_state=options.seed)
    epochs = options.epochs or math.ceil(SAMPLES_PER_NODE * max_nodes / len(data))
    train_gas("points", gas, data, epochs, options)
    remove_empty_components(gas, data)
    if unique_count < SMALL_DATASET_SIZE and not options.nodes and (added := close_small_gaps(gas, data)):
        print(f"Added {added} edge(s) between components with no clear gap. With --nodes, none is added.")
    return gas


def create_example_gas(module: ModuleType, max_nodes: int, seed: int, options: argparse.Namespace) -> Gas:
    settings = EXAMPLE_SETTINGS | {"max_edge_age": options.max_edge_age}
    return module.GrowingNeuralGas(options.nodes or max_nodes, random_state=seed, **settings)


def run_squares(module: ModuleType, options: argparse.Namespace) -> None:
    (data, truth), epochs = make_squares(), options.epochs or 40
    gas = create_example_gas(module, 300, options.seed, options)
    train_gas("squares", gas, data, epochs, options)
    compare_with_kmeans("squares", gas, data, truth, options)
    print("The number of clusters, by seed:")
    cluster_counts = []
    for seed in range(options.seed, options.seed + SQUARES_SEED_COUNT):
        if seed != options.seed:
            gas = create_example_gas(module, 300, seed, options)
            gas.train(data, epochs)
        cluster_counts.append(gas.node_clusters().max() + 1)
        print(f"  seed {seed}: {cluster_counts[-1]}")
    for cluster_count, run_count in sorted(Counter(cluster_counts).items()):
        print(f"{cluster_count} cluster(s) in {run_count} of {SQUARES_SEED_COUNT} runs")
    print(explain_cluster_counts(cluster_counts, len(data), len(gas.graph.edges)))


def explain_cluster_counts(cluster_counts: list[int], point_count: int, node_count: int) -> str:
    """Return the reason for the `cluster_counts` that runs on the three squares gave."""
    if np.median(cluster_counts) > 3:
        return (
            f"The graph broke up inside the squares. With {point_count / node_count:.1f} points per node, "
            "many edges grew too old before a sample renewed them."
        )
    if np.median(cluster_counts) < 2:
        return f"The graph did not split. With only {node_count} nodes, an edge across the gap stays in use."
    return "Two of the three squares overlap. No gap separates them, so only chance splits them."


def train_gas(name: str, gas: Gas, data: np.ndarray, epochs: int, options: argparse.Namespace) -> None:
    """Train `gas` on `data` and print up to ten progress lines. With --animate, also save an animation."""
    from given.gng_figures import GrowthRecorder

    recorder, sample_counter = GrowthRecorder(gas), count(1)
    report_points = {len(data) * math.ceil(epochs * tenth / 10) for tenth in range(1, 11)}

    def report_progress() -> None:
        if options.animate:
            recorder.record_if_grown()
        if (sample_count := next(sample_counter)) in report_points:
            recorder.record_frame()
            edges = gas.graph.edges
            print(
                f"  epoch {sample_count // len(data)}/{epochs}: {len(edges)} nodes,"
                f" {sum(map(len, edges)) // 2} edges, {gas.node_clusters().max() + 1} cluster(s)"
            )

    print(f"{name.capitalize()}: {len(data)} points in {data.shape[1]} dimension(s)")
    gas.train(data, epochs, after_sample=report_progress)
    if options.animate:
        path = options.out / f"gng-{name}.gif"
        recorder.save_animation(data, path)
        print(f"Saved {path}")


def compare_with_kmeans(
    name: str, gas: Gas, data: np.ndarray, truth: np.ndarray | None, options: argparse.Namespace
) -> None:
    """Print the cluster sizes of `gas`, and save a figure that compares its clusters with k-means."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_rand_score

    from given.gng_figures import save_comparison

    gas_labels = gas.predict(data)
    k = len(np.unique(gas_labels if truth is None else truth))
    kmeans_labels = KMeans(k, n_init=10, random_state=options.seed).fit_predict(data)
    print("Points per cluster:", *np.bincount(gas_labels, minlength=gas.node_clusters().max() + 1))
    if truth is not None:
        scores = [adjusted_rand_score(truth, labels) for labels in (gas_labels, kmeans_labels)]
        print(f"Adjusted Rand index: gas {scores[0]:.3f}, k-means {scores[1]:.3f}")
    path = options.out / f"gng-{name}.png"
    save_comparison(gas, data, kmeans_labels, path)
    print(f"Saved {path}")
