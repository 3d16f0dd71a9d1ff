"""The pictures of part 4. All their data is made up."""

from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Arc
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

import assignment4
from given.presidents import cluster_people
from grading.pictures.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE_BLUE,
    PALE_ORANGE,
    RED,
    create_panels,
    draw_arrow,
    draw_table,
    show_axes,
)

COLOURS = np.array([BLUE, ORANGE, GREEN])
ROW_COLOURS = [[PALE_BLUE], [PALE_ORANGE], [PALE_BLUE]]
BLOBS = make_blobs(90, centers=[(0, 0), (5, 1), (2, 5)], cluster_std=0.85, random_state=0)[0]


def draw_file() -> Figure:
    figure, (left, right) = create_panels("The file has five lines", "but only three texts", height=2.4)
    left.set(aspect="auto", xlim=(0, 1), ylim=(5, 0))
    lines = ["screen_name⇥text", "ann⇥tea tea", 'bob⇥"jam, not', '""tea"""', "ann⇥tea jam"]
    for index, colour in enumerate(["0.92", PALE_BLUE, PALE_ORANGE, PALE_ORANGE, PALE_BLUE]):
        left.axhspan(index, index + 1, 0.1, 0.9, color=colour)
        left.text(0.14, index + 0.5, lines[index].replace("⇥", " ⇥ "), family="monospace", va="center")
    rows = [["ann", "tea tea"], ["bob", 'jam, not\n"tea"'], ["ann", "tea jam"]]
    draw_table(right, ["names", "texts"], rows, ROW_COLOURS)
    return figure


def draw_counts() -> Figure:
    titles = "1. The texts", "2. Count each word", "3. Take each person's mean"
    figure, (left, middle, right) = create_panels(*titles, height=2.1)
    names, texts = ["ann", "bob", "ann"], ["tea tea", "jam", "tea jam"]
    draw_table(left, ["name", "text"], list(zip(names, texts, strict=True)), ROW_COLOURS)
    counts = [[name, text.count("jam"), text.count("tea")] for name, text in zip(names, texts, strict=True)]
    draw_table(middle, ["name", "jam", "tea"], counts, ROW_COLOURS)
    people, vectors = assignment4.encode_people(names, texts)
    means = [[name, *row] for name, row in zip(people, vectors.toarray(), strict=True)]
    draw_table(right, ["name", "jam", "tea"], means, ROW_COLOURS[:2])
    return figure


def draw_cosine() -> Figure:
    figure, (left, right) = create_panels("Three people as arrows", "A smaller angle has a higher cosine")
    for name, vector, colour in [("ann", (1, 0), BLUE), ("bob", (4, 3), ORANGE), ("cyd", (0, 2), GREEN)]:
        draw_arrow(left, (0, 0), vector, colour, 2.5)
        left.text(vector[0] + 0.12, vector[1] + 0.08, f"{name} {vector}")
    angle = np.degrees(np.arctan2(3, 4))
    left.add_patch(Arc((0, 0), 1.4, 1.4, theta2=angle))
    left.text(0.72, 0.38, f"{angle:.0f}°", fontsize=9, va="center")
    show_axes(left, 'uses of "jam"', 'uses of "tea"', xlim=(-0.3, 5.6), ylim=(-0.3, 3.5))
    degrees = np.arange(181)
    right.plot(degrees, np.cos(np.radians(degrees)), color=GREY)
    for label, degree, colour in [("ann and bob: 0.8", angle, ORANGE), ("ann and cyd: 0", 90, GREEN)]:
        right.scatter(degree, np.cos(np.radians(degree)), color=colour, zorder=3)
        right.text(degree + 7, np.cos(np.radians(degree)), label)
    show_axes(right, "angle in degrees", "cosine", aspect="auto", xticks=range(0, 181, 45))
    return figure


def draw_principal_axes() -> Figure:
    titles = "The cloud and its two components", "The same, along the components", "Only the first component"
    figure, (left, middle, right) = create_panels(*titles, height=2.5)
    points = np.random.default_rng(0).normal(size=(70, 2)) * [1.7, 0.55] @ [[0.8, 0.6], [-0.6, 0.8]]
    points -= points.mean(axis=0)
    pca = PCA().fit(points)
    turned, lengths = pca.transform(points), 2.3 * np.sqrt(pca.explained_variance_)
    for axes, cloud, directions in [(left, points, pca.components_), (middle, turned, np.eye(2))]:
        axes.scatter(cloud[:, 0], cloud[:, 1], s=14, color=GREY)
        for index, colour in enumerate([BLUE, RED]):
            draw_arrow(axes, (0, 0), tip := directions[index] * lengths[index], colour)
            label = f"{pca.explained_variance_ratio_[index]:.0%}"
            axes.annotate(label, tip + directions[index] * 0.65, color=colour, ha="center", va="center")
    right.vlines(turned[:, 0], 0, turned[:, 1], color=GREY, linewidth=0.7)
    right.scatter(turned[:, 0], turned[:, 1], s=14, color="0.88")
    right.scatter(turned[:, 0], 0 * turned[:, 0], s=14, color=BLUE, zorder=3)
    for axes in (left, middle, right):
        axes.set(xlim=(-4.8, 5.4), ylim=(-3.4, 3.6))
    return figure


def draw_named_points() -> Figure:
    figure, (left, right) = create_panels("vec, with xi = 0 and yi = 2", "Each name at its point", height=2.6)
    rows = [("ann", 1, 5, 2), ("bob", 4, 0, 3), ("cyd", 2, 7, 1)]
    draw_table(left, ["name", "0", "1", "2"], rows, ["white", PALE_BLUE, "white", PALE_ORANGE])
    for name, x, _, y in rows:
        right.scatter(x, y, color="black")
        right.text(x + 0.1, y + 0.1, name)
    show_axes(right, "column 0", "column 2", aspect="auto", xlim=(0, 5), ylim=(0, 4))
    right.xaxis.label.set_backgroundcolor(PALE_BLUE)
    right.yaxis.label.set_backgroundcolor(PALE_ORANGE)
    return figure


def draw_kmeans_rounds() -> Figure:
    history = [np.array([(-1.0, 1.5), (0.5, -1.5), (3.0, 0.5)])]
    while len(history) < 2 or not np.allclose(history[-1], history[-2]):
        labels = cdist(BLOBS, history[-1]).argmin(axis=1)
        history.append(np.array([BLOBS[labels == cluster].mean(axis=0) for cluster in range(3)]))
    rounds = list(pairwise(history))
    titles = "Round 1", "Round 2", "Round 3", f"Round {len(rounds)}: no change"
    figure, panels = create_panels(*titles, height=2.7)
    for axes, (before, after) in zip(panels, [*rounds[:3], rounds[-1]], strict=True):
        axes.scatter(
            BLOBS[:, 0], BLOBS[:, 1], s=12, c=COLOURS[cdist(BLOBS, before).argmin(axis=1)], alpha=0.7
        )
        axes.scatter(before[:, 0], before[:, 1], marker="X", s=150, c=COLOURS, edgecolors="black", zorder=3)
        for start, end in zip(before, after, strict=True):
            if np.linalg.norm(end - start) > 0.3:
                draw_arrow(axes, start, end, "black", 1.4)
    return figure


def draw_silhouette() -> Figure:
    points, labels = BLOBS[::4], cluster_people(BLOBS, 3)[::4]
    index = int(cdist([(1, 0)], points).argmin())
    distances, is_own = cdist(points[[index]], points)[0], labels == labels[index]
    a = distances[is_own].sum() / (is_own.sum() - 1)
    b, nearest = min((distances[labels == other].mean(), other) for other in set(labels[~is_own]))
    title = f"One point: a = {a:.1f}, b = {b:.1f}, so its score is {(b - a) / max(a, b):.2f}"
    figure, (left, right) = create_panels(title, "The mean score is highest at the true k")
    for mask, style, label in [
        (is_own, "-", "a: its own cluster"),
        (labels == nearest, ":", "b: the nearest other"),
    ]:
        lines = [
            left.plot(*zip(points[index], end, strict=True), style, c="0.3", lw=0.9)[0]
            for end in points[mask]
        ]
        lines[0].set_label(label)
    left.scatter(points[:, 0], points[:, 1], c=COLOURS[labels], zorder=3)
    left.scatter(
        points[index, 0], points[index, 1], s=130, color=COLOURS[labels[index]], edgecolors="black", zorder=4
    )
    left.legend(loc="upper left", bbox_to_anchor=(0.62, 1), frameon=False, fontsize=9)
    ks = range(2, 9)
    right.plot(ks, [silhouette_score(BLOBS, cluster_people(BLOBS, k)) for k in ks], "o-", color=BLUE)
    show_axes(right, "k", "mean silhouette score", aspect="auto", ylim=(0, 1))
    return figure


PICTURES = {
    "4.1-file": draw_file,
    "4.2-counts": draw_counts,
    "4.3-cosine": draw_cosine,
    "4.4-principal-axes": draw_principal_axes,
    "4.5-named-points": draw_named_points,
    "4.6-kmeans-rounds": draw_kmeans_rounds,
    "4.7-silhouette": draw_silhouette,
}
