"""Given: the figures of part 6."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.animation import PillowWriter
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from given.gng_support import Gas, Graph

MAX_DRAWN_POINTS = 20_000  # more points would only overlap


def _get_colours(clusters: np.ndarray) -> np.ndarray:
    """Return an RGBA row for each entry of `clusters`. No two clusters share a colour."""
    if clusters.max() < 10:
        return colormaps["tab10"](clusters)
    return colormaps["turbo"](clusters * 0.618 % 1)  # the golden ratio separates consecutive numbers


class Projection:
    """Projects points to 2-D. Data with more dimensions uses its first two principal components."""

    def __init__(self, data: np.ndarray) -> None:
        self.data = data
        self.project: Callable[[np.ndarray], np.ndarray]
        if data.shape[1] > 2:
            from sklearn.decomposition import PCA

            self.project = PCA(2, random_state=0).fit(data).transform
            self.axis_labels = "component 0", "component 1"
        else:
            self.project = lambda points: np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
            self.axis_labels = "x", "y" if data.shape[1] == 2 else ""

    def draw_points(self, axes: Axes, clusters: np.ndarray | None = None) -> None:
        indices = np.random.default_rng(0).permutation(len(self.data))[:MAX_DRAWN_POINTS]
        colours = "0.7" if clusters is None else _get_colours(clusters)[indices]
        size = 5 if len(indices) > 2000 else 16
        x, y = self.project(self.data[indices]).T
        axes.scatter(x, y, s=size, color=colours, alpha=0.5, linewidths=0)
        axes.set(xlabel=self.axis_labels[0], ylabel=self.axis_labels[1])

    def draw_graph(self, axes: Axes, graph: Graph, node_size: float = 7) -> None:
        nodes = self.project(graph.positions)
        lines = [nodes[[i, j]] for i, neighbours in enumerate(graph.edges) for j in neighbours if i < j]
        axes.add_collection(LineCollection(lines, colors="black", linewidths=0.6))
        axes.scatter(nodes[:, 0], nodes[:, 1], s=node_size, color="black")


def save_graph(graph: Graph, data: np.ndarray, filename: str | Path) -> None:
    if not graph.edges:
        raise ValueError("the graph has no nodes yet: train the gas first")
    figure, projection = Figure(figsize=(7, 5.5), layout="constrained"), Projection(data)
    axes = figure.add_subplot(title=f"{len(graph.edges)} nodes")
    projection.draw_points(axes)
    projection.draw_graph(axes, graph)
    figure.savefig(filename, dpi=120)


def draw_snapshots(data: np.ndarray, graphs: Mapping[str, Graph]) -> Figure:
    """Draw a panel for each title and graph in `graphs`, over `data`."""
    figure, projection = Figure(figsize=(3.6 * len(graphs), 3.2), layout="constrained"), Projection(data)
    panels = figure.subplots(1, len(graphs), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (title, graph) in zip(panels, graphs.items(), strict=True):
        projection.draw_points(axes)
        projection.draw_graph(axes, graph, node_size=22)
        axes.set(title=title, xlabel="", ylabel="")
    return figure


def align_labels(clusters: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Renumber `clusters` to match `reference` on the most points. Unmatched clusters get new numbers."""
    from scipy.optimize import linear_sum_assignment

    size = max(clusters.max(), reference.max()) + 1
    overlap = np.zeros((size, size))
    np.add.at(overlap, (clusters, reference), 1)
    return linear_sum_assignment(overlap, maximize=True)[1][clusters]


def save_comparison(gas: Gas, data: np.ndarray, kmeans_labels: np.ndarray, path: str | Path) -> None:
    """Plot the gas's clusters on the left and `kmeans_labels` on the right, and save to `path`."""
    figure, projection = Figure(figsize=(12, 5.5), layout="constrained"), Projection(data)
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    projection.draw_points(left, align_labels(gas.predict(data), kmeans_labels))
    projection.draw_graph(left, gas.graph)
    left.set_title(f"Growing neural gas found {gas.node_clusters().max() + 1} cluster(s)")
    projection.draw_points(right, kmeans_labels)
    right.set_title(f"k-means, told that k = {kmeans_labels.max() + 1}")
    figure.savefig(path, dpi=120)


class GrowthRecorder:
    def __init__(self, gas: Gas) -> None:
        self.gas = gas
        self.frames: list[tuple[int, Graph]] = []

    def record_frame(self) -> None:
        self.frames.append((self.gas.n_updates, deepcopy(self.gas.graph)))

    def record_if_grown(self) -> None:
        if not self.frames or len(self.gas.graph.edges) >= 1.15 * len(self.frames[-1][1].edges):
            self.record_frame()

    def save_animation(self, data: np.ndarray, path: Path) -> None:
        figure, projection = Figure(figsize=(7, 5.5)), Projection(data)
        axes = figure.add_subplot()
        projection.draw_points(axes)
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        writer = PillowWriter(fps=5)
        with writer.saving(figure, path, dpi=90):
            for update_count, graph in self.frames:
                projection.draw_graph(axes, graph)
                axes.set_title(f"{len(graph.edges)} nodes after {update_count} samples")
                writer.grab_frame()
                for artist in axes.collections[1:]:
                    artist.remove()
