"""Benchmarks growing neural gas against neupy's on the moons, and its clustering over many seeds."""

import io
import sys
from collections import Counter, defaultdict
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock, patch

import numpy as np
from scipy.spatial import KDTree
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import gng
from given.gng_points import moons
from given.gng_script import EXAMPLE_SETTINGS, parse_options, train_gas_for_file
from gng import GrowingNeuralGas

SEEDS = (0, 1, 2)


def import_neupy_gas() -> Any:
    """Import neupy's gas, which is plain NumPy, without TensorFlow and the algorithms that need it."""
    spec = find_spec("neupy")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'neupy'", name="neupy")
    algorithms = ModuleType("neupy.algorithms")  # an empty package, so that its __init__ does not run
    algorithms.__path__ = [str(Path(spec.origin).parent / "algorithms")]
    tensorflow = MagicMock(**{name: type(name, (), {}) for name in ("Variable", "Tensor", "SparseTensor")})
    mocks = {name: MagicMock() for name in ("progressbar", "tableprint", "neupy.algorithms.plots")}
    mocks["six"] = MagicMock(with_metaclass=lambda meta, *bases: meta("Base", bases, {}))
    with patch.dict(sys.modules, {"neupy.algorithms": algorithms, "tensorflow": tensorflow, **mocks}):
        from neupy.algorithms.competitive.growing_neural_gas import GrowingNeuralGas as Rival
    return Rival


def measure_training(gas: Any, data: np.ndarray) -> tuple[float, float]:
    """Train `gas`, of either implementation. Return the CPU seconds and the quantization error."""
    start = process_time()
    gas.train(data, epochs=20)
    seconds = process_time() - start
    is_ours = isinstance(gas, GrowingNeuralGas)
    nodes = gas.graph.positions if is_ours else np.vstack([node.weight for node in gas.graph.nodes])
    return seconds, KDTree(nodes).query(data)[0].mean()


def report_moons() -> None:
    """Print how many of seeds 0 to 19 give two clusters on the moons with an adjusted Rand index > 0.99."""
    data, truth = moons()
    successes = 0
    for seed in range(20):
        gas = GrowingNeuralGas(max_nodes=500, random_state=seed, **EXAMPLE_SETTINGS)
        gas.train(data, epochs=20)
        if gas.node_clusters().max() + 1 == 2 and adjusted_rand_score(truth, gas.predict(data)) > 0.99:
            successes += 1
    print(f"  two clusters, adjusted Rand index above 0.99: {successes} of 20 seeds")


def make_spirals(
    arms: int, points: int, turns: float, noise: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    radius, arm = np.tile(np.linspace(0.3, 1, points), arms), np.repeat(range(arms), points)
    angle = 2 * np.pi * (turns * radius + arm / arms)
    data = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    return np.random.default_rng(seed).normal(data, noise), arm


def report_small_files(seeds: range = range(100, 120)) -> None:
    """Print, per data set, how many of `seeds` (for the points and the gas) give the correct clusters."""
    successes: Counter[str] = Counter()
    for seed in seeds:
        for name, (data, truth) in {
            "three spirals": make_spirals(3, 100, 1, 0.01, seed),
            "two spirals": make_spirals(2, 120, 1.7, 0.01, seed),
            "circles": make_circles(200, noise=0.04, factor=0.5, random_state=seed),
            "moons": make_moons(300, noise=0.06, random_state=seed),
            "blobs": make_blobs(300, centers=[[0, 0], [10, 0], [3, 10]], random_state=seed),
            "noise": (np.random.default_rng(seed).uniform(size=(200, 2)), np.zeros(200)),
        }.items():
            with redirect_stdout(io.StringIO()):
                gas = train_gas_for_file(gng, data, parse_options(["--seed", str(seed)]))
            clusters = gas.predict(data)
            has_same_count = len(set(clusters)) == len(set(truth))
            successes[name] += has_same_count and adjusted_rand_score(truth, clusters) > 0.97
    print(f"  right clusters in small files, of 20 seeds: {dict(successes)}")


def compare_with_neupy() -> list[dict]:
    """Return means over the seeds, in two rows against the same runs of neupy.

    neupy squares `min_distance_for_update`, so the example's 0.01 makes it skip only samples within 0.0001
    of a node. The first row gives both sides the same arguments; in the second, both skip within 0.0001.
    """
    rival_class, (data, _) = import_neupy_gas(), moons()
    radii = {"same arguments": 0.01, "same skipping distance": 0.01**2}
    runs = defaultdict(list)
    for seed in SEEDS:
        np.random.seed(seed)  # neupy draws from the global generator
        rival = rival_class(n_inputs=2, max_nodes=500, **EXAMPLE_SETTINGS)
        runs["rival"].append(measure_training(rival, data))
        for name, radius in radii.items():
            settings: dict[str, Any] = EXAMPLE_SETTINGS | {"min_distance_for_update": radius}
            gas = GrowingNeuralGas(max_nodes=500, random_state=seed, **settings)
            runs[name].append(measure_training(gas, data))
    means = {name: np.mean(measured, axis=0).tolist() for name, measured in runs.items()}
    return [
        {
            "work": f"Gas, moons, {name}",
            "rival": "neupy",
            "ours_seconds": means[name][0],
            "rival_seconds": means["rival"][0],
            "ours_error": means[name][1],
            "rival_error": means["rival"][1],
        }
        for name in radii
    ]
