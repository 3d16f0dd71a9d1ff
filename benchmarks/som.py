"""Benchmarks the self-organizing map against MiniSom (online) and XPySom (batch, on the CPU).

Both sides get the same data, map, epochs, first sigma and, online, first learning rate. MiniSom then
follows whichever of its nine pairs of decays gives the lowest error on the first seed, and XPySom its default
schedule. The time includes building the map.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from time import process_time

import numpy as np
from scipy.cluster.vq import vq
from sklearn.datasets import load_digits

from given.som_script import SAMPLE_CHAT
from som_tutorial import SelfOrganizingMap, WhatsAppChat, normalize, user_interventions

SEEDS = (0, 1, 2)
RATE_DECAYS = ("asymptotic_decay", "inverse_decay_to_zero", "linear_decay_to_zero")
SIGMA_DECAYS = ("asymptotic_decay", "inverse_decay_to_one", "linear_decay_to_one")

Shape = tuple[int, int]
Trainer = Callable[[np.ndarray, Shape, int, int], np.ndarray]


def train_ours(data: np.ndarray, shape: Shape, epochs: int, seed: int, mode: str) -> np.ndarray:
    topology = "line" if shape[1] == 1 else "2dgrid"
    som = SelfOrganizingMap(data, shape[0], shape[0] / 2, epochs, 1, topology, random_state=seed, mode=mode)
    som.train()
    return som.weights


def train_minisom(data: np.ndarray, shape: Shape, epochs: int, seed: int, **decays: str) -> np.ndarray:
    from minisom import MiniSom

    som = MiniSom(*shape, data.shape[1], sigma=shape[0] / 2, learning_rate=1, random_seed=seed, **decays)
    som.train(data, epochs, random_order=True, use_epochs=True)
    return som.get_weights()


def train_xpysom(data: np.ndarray, shape: Shape, epochs: int, seed: int) -> np.ndarray:
    from xpysom import XPySom

    som = XPySom(*shape, data.shape[1], sigma=shape[0] / 2, random_seed=seed, xp=np)
    som.train(data, epochs)
    return som.get_weights()


def compute_error(data: np.ndarray, weights: np.ndarray) -> float:
    return float(vq(data, weights.reshape(-1, data.shape[1]))[1].mean())


def tune_minisom(data: np.ndarray, shape: Shape, epochs: int) -> Trainer:
    trainers = [
        partial(train_minisom, decay_function=rate, sigma_decay_function=sigma)
        for rate, sigma in product(RATE_DECAYS, SIGMA_DECAYS)
    ]
    return min(trainers, key=lambda train: compute_error(data, train(data, shape, epochs, SEEDS[0])))


def measure_trainers(label: str, data: np.ndarray, shape: Shape, epochs: int, mode: str) -> dict:
    """Return the minimum CPU seconds and the mean quantization error over SEEDS, for both implementations."""
    name = "MiniSom" if mode == "online" else "XPySom"
    rival = tune_minisom(data, shape, epochs) if mode == "online" else train_xpysom
    trainers: dict[str, Trainer] = {"ours": partial(train_ours, mode=mode), "rival": rival}
    runs: dict[str, list[tuple[float, float]]] = {side: [] for side in trainers}
    for seed in SEEDS:
        for side, train in trainers.items():
            start = process_time()
            weights = train(data, shape, epochs, seed)
            seconds = process_time() - start
            runs[side].append((seconds, compute_error(data, weights)))
    title = f"{mode.capitalize()} SOM, {label} on {shape[0]}x{shape[1]}, {epochs} epochs"
    row: dict = {"work": title, "rival": name}
    for side, measured in runs.items():
        times, errors = np.transpose(measured)
        row |= {f"{side}_seconds": float(times.min()), f"{side}_error": float(errors.mean())}
    return row


def compare_trainers() -> list[dict]:
    chat = normalize(user_interventions(WhatsAppChat(SAMPLE_CHAT), "days"))
    digits = load_digits().data / 16
    rng = np.random.default_rng(0)
    noisy_digits = rng.choice(digits, 20_000) + rng.normal(0, 0.05, (20_000, 64))
    return [
        measure_trainers("9-user chat", chat, (5, 1), 1000, "online"),
        measure_trainers("9-user chat", chat, (5, 5), 1000, "online"),
        measure_trainers("digits", digits, (10, 10), 10, "online"),
        measure_trainers("digits", digits, (20, 20), 10, "online"),
        measure_trainers("20,000 x 64 noisy digits", noisy_digits, (20, 20), 20, "batch"),
    ]
