"""Given: the presidents' years and coordinates, and the figures that end the three parts."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from sklearn.cluster import KMeans

from given.people_containers import as_sparse
from given.people_figures import MAX_MOVED_LABELS, separate_labels

TABLE = Path(__file__).parents[1] / "data" / "presidents-years.tsv"
FAMOUS = ("GeorgeWashington", "AbrahamLincoln", "FranklinDRoosevelt", "BarackObama")


def _read_table() -> list[dict[str, str]]:
    with TABLE.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def get_years(people: Sequence[str]) -> np.ndarray:
    """Return the middle of each person's years of addresses. It is NaN for anyone who is no president."""
    years = {
        row["screen_name"]: (int(row["first_year"]) + int(row["last_year"])) / 2 for row in _read_table()
    }
    return np.array([years.get(name, np.nan) for name in people])


def load_presidents() -> tuple[list[str], np.ndarray]:
    """Return the presidents' names, and their coordinates on the first two principal components."""
    rows = _read_table()
    coordinates = [[float(row["component_0"]), float(row["component_1"])] for row in rows]
    return [row["screen_name"] for row in rows], np.array(coordinates)


def cluster_people(vectors: np.ndarray, k: int) -> np.ndarray:
    """Return the k-means cluster of each row of `vectors`, as the best of five seeded starts."""
    return KMeans(k, n_init=5, random_state=0).fit_predict(vectors)


def compute_shares(vectors: Any, reduced: np.ndarray) -> np.ndarray:
    """Return the share of the variance of `vectors` that each column of `reduced` explains."""
    rows = as_sparse(vectors)
    total_variance = rows.power(2).sum() / rows.shape[0] - (rows.mean(axis=0) ** 2).sum()
    return np.var(reduced, axis=0) / total_variance


def draw_people(people: Sequence[str], vectors: Any, reduced: np.ndarray, clusters: np.ndarray) -> Figure:
    """Draw `people` at the first two columns of `reduced`: by year if they are presidents, and by cluster."""
    points, years = np.asarray(reduced)[:, :2], get_years(people)
    panel_count = 1 if np.isnan(years).any() else 2
    figure = Figure(figsize=(11.5, 6.2 * panel_count), dpi=110)
    panels = figure.subplots(panel_count, squeeze=False)[:, 0]
    margin = 0.6 / figure.get_figheight()
    figure.subplots_adjust(0.07, margin, 0.89, 1 - 0.7 * margin, hspace=0.22)
    if panel_count == 2:
        dots = panels[0].scatter(points[:, 0], points[:, 1], c=years, s=55, cmap="viridis")
        figure.colorbar(dots, panels[0].inset_axes((1.02, 0, 0.02, 1)), label="year")
        panels[0].set_title("The presidents by their words. The colour is the year, which PCA never saw.")
    dots = _draw_clusters(panels[-1], points, clusters)
    if (k := clusters.max() + 1) <= 20:
        handles = dots.legend_elements(num=list(range(k)))[0]
        panels[-1].legend(handles, map(str, range(k)), title="cluster", loc=(1.02, 0), frameon=False)
    panels[-1].set_title(f"The colour is the cluster, by scikit-learn's k-means with k = {k}.")
    x_share, y_share = compute_shares(vectors, points)
    for axes in panels:
        axes.set_xlabel(f"component 0: {x_share:.0%} of the variance")
        axes.set_ylabel(f"component 1: {y_share:.0%} of the variance")
        axes.spines[["top", "right"]].set_visible(False)
        axes.margins(0.09)
        if len(people) <= MAX_MOVED_LABELS:
            labels = [axes.annotate(name, tuple(point)) for name, point in zip(people, points, strict=True)]
            separate_labels(axes, labels, font_size=9 if len(labels) <= 60 else 6)
    return figure


def draw_methods(k: int, som: Any = None, gas: Any = None) -> Figure:
    """Draw the presidents' k-means clusters, above a `som` and a `gas` that were trained on them."""
    names, points = load_presidents()
    panel_count = 1 + sum(model is not None for model in (som, gas))
    figure = Figure(figsize=(10, 3.1 * panel_count + 0.5), dpi=110)
    panels = list(figure.subplots(panel_count, sharex=True, sharey=True, squeeze=False)[:, 0])
    margin = 0.55 / figure.get_figheight()
    figure.subplots_adjust(0.08, margin, 0.98, 1 - 0.7 * margin, hspace=0.22)
    clusters = cluster_people(points, k)
    centres = np.array([points[clusters == cluster].mean(axis=0) for cluster in range(k)])
    models: list[tuple[str, np.ndarray, np.ndarray, Any]] = [
        (f"k-means: {k} centres with no order. A colour is a cluster.", clusters, centres, [])
    ]
    if som is not None:
        title = f"Self-organizing map: {len(som.weights)} units with fixed neighbours. A colour is a unit."
        models.append((title, som.predict(points), som.weights, np.argwhere(np.triu(som.distances == 1))))
    if gas is not None:
        labels, graph = gas.predict(points), gas.graph
        title = f"Growing neural gas: {len(graph.edges)} nodes. A colour is a connected component."
        edges = [(i, j) for i, neighbours in enumerate(graph.edges) for j in neighbours if i < j]
        models.append((title, labels, graph.positions, edges))
    for axes, (title, labels, nodes, edges) in zip(panels, models, strict=True):
        _draw_clusters(axes, points, labels)
        axes.add_collection(LineCollection([nodes[list(edge)] for edge in edges], colors="black"))
        axes.scatter(nodes[:, 0], nodes[:, 1], marker="X", s=70, color="black", edgecolors="white", zorder=3)
        axes.set(title=title, ylabel="component 1", ylim=(-0.4, 0.68), aspect="equal")
        axes.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel("component 0")
    for unit, point in enumerate([] if som is None else som.weights):
        panels[1].annotate(
            str(unit), tuple(point), (0, 7), textcoords="offset points", ha="center", weight="bold"
        )
    for name, (x, y) in ((name, points[names.index(name)]) for name in FAMOUS):
        line = {"arrowstyle": "-", "color": "0.6"}
        panels[0].annotate(name, (x, y), (x, 0.56), ha="center", fontsize=9, arrowprops=line, zorder=0)
    return figure


def _draw_clusters(axes: Axes, points: np.ndarray, labels: np.ndarray) -> PathCollection:
    colour_count = max(10, labels.max() + 1)
    colormap = colormaps["tab10" if colour_count == 10 else "turbo"]
    return axes.scatter(
        points[:, 0], points[:, 1], c=labels, s=55, cmap=colormap, vmin=-0.5, vmax=colour_count - 0.5
    )
