"""Given: optional formatting for the two figures of part 4, and labels that do not overlap."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from scipy.spatial.distance import cdist

WIDTH, HEIGHT = 11, 7  # inches
MARKER_RADIUS = 5  # points
MAX_MOVED_LABELS = 300  # more labels than this do not fit in the figure without overlap


def polish_map(axes: Axes, xi: int, yi: int) -> None:
    """Label the axes and move overlapping names apart, with a line from each name to its point.

    Call it after drawing the names with `text` or `annotate`.
    """
    axes.set(xlabel=f"dimension {xi}", ylabel=f"dimension {yi}", title="People by the words they use")
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(0.1)
    axes.set_position((0.08, 0.08, 0.89, 0.86))
    axes.figure.figure.set_size_inches(WIDTH, HEIGHT)
    labels = _convert_labels(axes)
    axes.update_datalim(np.reshape([label.xy for label in labels], (-1, 2)))
    axes.autoscale_view()
    separate_labels(axes, labels, font_size=10 if len(labels) <= 60 else 6)


def separate_labels(axes: Axes, labels: list[Annotation], font_size: float) -> None:
    """Move `labels` apart. The size and limits of `axes` must be final."""
    for label in labels:
        label.set(fontsize=font_size, parse_math=False, ha="center", va="center")
    if 0 < len(labels) <= MAX_MOVED_LABELS:
        _move_labels(axes, labels, font_size)


def polish_scree(axes: Axes, ks: Sequence[int], scores: Sequence[float]) -> None:
    """Label the axes and mark the k in `ks` with the highest score."""
    for line in axes.lines:
        line.set_marker("o")
    best_k = ks[int(np.argmax(scores))]
    axes.axvline(best_k, color="tab:red", linestyle="--", zorder=0)
    axes.set(xlabel="number of clusters, k", ylabel="mean silhouette score", title=f"Highest: k = {best_k}")
    axes.locator_params(axis="x", integer=True)
    axes.spines[["top", "right"]].set_visible(False)


def _convert_labels(axes: Axes) -> list[Annotation]:
    """Return the texts in data coordinates as annotations, which keep their point `xy` when moved."""
    for text in list(axes.texts):
        if not isinstance(text, Annotation) and text.get_transform() is axes.transData:
            axes.annotate(text.get_text(), text.get_unitless_position()).update_from(text)
            text.remove()
    labels = [text for text in axes.texts if isinstance(text, Annotation) and text.xycoords == "data"]
    for label in labels:
        label.anncoords, label.xyann = "data", label.xy  # drops any offset
    return labels


def _move_labels(axes: Axes, labels: list[Annotation], font_size: float) -> None:
    """Move each label to a free position where its own marker is the nearest one. Units are points."""
    low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
    axes_size = np.multiply(axes.get_position().size, axes.figure.figure.get_size_inches()) * 72
    scale = axes_size / (high - low)
    markers = (np.array([label.xy for label in labels]) - low) * scale
    half_sizes = np.array([(0.29 * len(label.get_text()) + 0.2, 0.55) for label in labels]) * font_size
    offsets = np.mgrid[-12:13, -8:9].reshape(2, -1).T * font_size * np.array([0.75, 0.55])
    positions = np.full_like(markers, np.inf)  # a label that has no position yet overlaps nothing
    neighbour_counts = (cdist(markers, markers) < 5 * font_size).sum(axis=1)
    for i in np.argsort(-neighbour_counts, kind="stable"):  # the most crowded labels choose first
        candidates = np.clip(markers[i] + offsets, half_sizes[i], axes_size - half_sizes[i])
        to_markers = np.hypot(*_measure_gaps(candidates, markers, half_sizes[i]))
        to_labels = np.add(*_measure_gaps(candidates, positions, half_sizes[i] + half_sizes))
        overlap_counts = (to_markers < MARKER_RADIUS).sum(axis=1) + (to_labels == 0).sum(axis=1)
        rival_counts = (to_markers < to_markers[:, [i]] + MARKER_RADIUS / 2).sum(axis=1)
        centre_distances = np.hypot(*(candidates - markers[i]).T)
        costs = 1000 * overlap_counts + 8 * rival_counts + to_markers[:, i] + 0.1 * centre_distances
        positions[i] = candidates[costs.argmin()]
        labels[i].set_position(tuple(positions[i] / scale + low))
    edges = np.clip(markers, positions - half_sizes * (0.9, 1), positions + half_sizes * (0.9, 1))
    lines = list(np.stack([markers, edges], axis=1) / scale + low)
    axes.add_collection(LineCollection(lines, colors="0.4", linewidths=0.7, zorder=0), autolim=False)


def _measure_gaps(first: np.ndarray, second: np.ndarray, extents: np.ndarray) -> list[np.ndarray]:
    """Return, for x and for y, how far each pair of a `first` and a `second` point is beyond `extents`."""
    return [(abs(first[:, [axis]] - second[:, axis]) - extents[..., axis]).clip(0) for axis in (0, 1)]
