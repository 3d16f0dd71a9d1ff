"""Given: the figures of part 5. Each function returns a matplotlib figure."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.projections import PolarAxes

from selfcheck.text import one_line

MAX_LINES, MAX_CHARS = 7, 18  # limits of a unit's caption; the printed map is not truncated
GAP = 0.26  # width of the cell between two units, as a fraction of the unit spacing
MAX_ANNOTATED_SIDE = 12  # with more units per side, the gaps are too small for numbers
# Used for characters that matplotlib's default font lacks.
FALLBACK_FONTS = ("Arial Unicode MS", "Microsoft YaHei", "Nirmala UI", "Segoe UI Emoji", "Noto Sans CJK JP")


class Map(Protocol):
    """The attributes of `SelfOrganizingMap` that the figures use."""

    data: np.ndarray
    weights: np.ndarray
    sigmas: np.ndarray
    num_units: int
    topology: str

    def members(self) -> list[list[str]]: ...


def compute_u_matrix(som: Map) -> np.ndarray:
    """Return the U-matrix of `som`: the distances between the weights of adjacent units.

    Units are at even rows and columns. A cell between two units is their distance; all others are NaN.
    A circle is one row, whose last cell is the distance from the last unit to the first.
    """
    weights = som.weights.reshape(-1, som.num_units, som.weights.shape[1])
    if som.topology == "circle":
        weights = np.hstack([weights, weights[:, :1]])
    table = np.full((2 * weights.shape[0] - 1, 2 * weights.shape[1] - 1), np.nan)
    table[::2, 1::2] = np.linalg.norm(np.diff(weights, axis=1), axis=2)
    table[1::2, ::2] = np.linalg.norm(np.diff(weights, axis=0), axis=2)
    return table[:, : 2 * som.num_units]


def compute_cell_edges(cell_count: int) -> np.ndarray:
    """Return the cell boundaries along one axis of the U-matrix: wide units at 0, 1, 2 … and narrow gaps."""
    return np.cumsum([(GAP - 1) / 2, *np.resize([1 - GAP, GAP], cell_count)])


def format_caption(labels: Sequence[str]) -> str:
    names = [label if count == 1 else f"{label} ×{count}" for label, count in Counter(labels).most_common()]
    if len(names) > MAX_LINES:
        names = [*names[: MAX_LINES - 1], f"and {len(names) - MAX_LINES + 1} more"]
    lines = [one_line(name) for name in names]
    return "\n".join(line if len(line) <= MAX_CHARS else line[: MAX_CHARS - 1] + "…" for line in lines)


def draw_map(som: Map) -> Figure:
    """Draw the names on their units, and the U-matrix on the gaps between the units."""
    side, table = som.num_units, compute_u_matrix(som)
    y_edges, x_edges = map(compute_cell_edges, table.shape)
    cell_size = min(1.5, 30 / side)  # inches
    length = max(6, side * cell_size * (0.7 if som.topology == "circle" else 1.2))
    figure = Figure(figsize=(length + 1.5, 3 if som.topology == "line" else length), layout="constrained")
    axes = figure.add_subplot(projection="polar" if som.topology == "circle" else None)
    colour_scale = ScalarMappable(Normalize(0, np.nanmax(table) or 1), "YlOrRd")
    figure.colorbar(colour_scale, ax=axes, label="distance between the weights\nof adjacent units")
    colours = np.asarray(colour_scale.to_rgba(table))
    colours[::2, ::2] = to_rgba("0.92")
    if isinstance(axes, PolarAxes):
        step, y_offset = 2 * np.pi / side, 2  # convert map coordinates to an angle and a radius
        axes.bar(x_edges[:-1] * step, 2, np.diff(x_edges) * step, bottom=1, align="edge", color=colours[0])
        axes.set_xticks(np.arange(side) * step, map(str, range(side)))
        axes.set(theta_offset=np.pi / 2, theta_direction=-1, ylim=(0, 3), yticks=[])
        axes.grid(False)
    else:
        step, y_offset = 1, 0
        axes.pcolormesh(x_edges, y_edges, colours)
        axes.set(xticks=range(side), yticks=range(side) if len(table) > 1 else [], ylim=y_edges[[-1, 0]])
    axes.set_frame_on(False)
    for row, column in np.argwhere(~np.isnan(table)).tolist() if side <= MAX_ANNOTATED_SIDE else []:
        distance = table[row, column]
        text_colour = "white" if np.asarray(colour_scale.norm(distance)) > 0.6 else "black"
        x, y = column / 2 * step, row / 2 + y_offset
        axes.text(x, y, f"{distance:#.3g}", ha="center", va="center", color=text_colour, fontsize=8)
    fonts = ["DejaVu Sans", *(font for font in FALLBACK_FONTS if font in get_font_names())]
    for unit, names in enumerate(som.members()):
        row, column = divmod(unit, side)
        label = axes.text(column * step, row + y_offset, format_caption(names), ha="center", va="center")
        label.set(family=fonts, fontsize=5.3 * cell_size, parse_math=False)
    axes.set_title(f"Who lands where: {som.topology}")
    return figure


def draw_weights(som: Map, shape: tuple[int, int]) -> Figure:
    """Draw each unit's weights as an image of `shape`, and its most common label in a second panel."""
    if math.prod(shape) != som.weights.shape[1]:
        raise ValueError(f"a picture of the shape {shape} cannot show {som.weights.shape[1]} features")
    side, rows = som.num_units, len(som.weights) // som.num_units
    images = som.weights.reshape(rows, side, *shape)
    padded = np.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1)], constant_values=np.nan)
    figure = Figure(figsize=(14, 1 + 6.5 * rows / side), layout="constrained")
    left, right = figure.subplots(1, 2)
    extent = -0.5, side - 0.5, rows - 0.5, -0.5
    left.imshow(np.hstack(list(np.hstack(list(padded)))), cmap="gray_r", extent=extent)
    top_labels = [Counter(labels).most_common(1)[0][0] if labels else "" for labels in som.members()]
    label_colours = {label: f"C{index}" for index, label in enumerate(sorted(set(top_labels) - {""}))}
    colours = np.array([to_rgba(label_colours.get(label, "white"), 0.5) for label in top_labels])
    right.imshow(colours.reshape(rows, side, 4), extent=extent)
    for unit, label in enumerate(top_labels):
        text = right.text(unit % side, unit // side, format_caption([label]), ha="center", va="center")
        text.set(fontsize=min(14, 220 / side), parse_math=False)
    left.set(title="Each unit's weights", xticks=[], yticks=[])
    right.set(title="The commonest label on each unit", xticks=[], yticks=[])
    return figure


def draw_learning_curves(curves: Mapping[str, np.ndarray]) -> Figure:
    """Plot both errors of `curves`. Each curve has rows of (epoch, quantization error, topographic error)."""
    figure = Figure(figsize=(11, 4), layout="constrained")
    for column, name in enumerate(["quantization error", "topographic error"], start=1):
        axes = figure.add_subplot(1, 2, column, xlabel="epoch", ylabel=name)
        for label, curve in curves.items():
            axes.plot(curve[:, 0], curve[:, column], label=label)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(curves))
    return figure


def mark_unused_units(axes: Axes, som: Map, positions: np.ndarray) -> str:
    """Mark the units that win no sample at their `positions`, and return a text with their count.

    They are called dead only under winner-takes-all, because the neighbourhood rule still updates them.
    """
    unused = positions[[not names for names in som.members()]]
    kind, marker = ("empty", "o") if som.sigmas[0] else ("dead", "X")
    face, edge = ("white", "tab:blue") if som.sigmas[0] else ("tab:red", "tab:red")
    (markers,) = axes.plot(*unused.T, marker, mfc=face, mec=edge, ms=9, zorder=3, label=f"{kind} unit")
    markers.set(clip_on=False, in_layout=False)  # an unclipped line without points would break the layout
    return f"{len(unused)} of {len(positions)} units are {kind}"


def draw_dead_units(chat_maps: Sequence[Map], plane_maps: Sequence[Map]) -> Figure:
    """Draw one column per learning rule: users per unit at the top, units and 2-D samples at the bottom."""
    figure = Figure(figsize=(10, 8), layout="constrained")
    top, bottom = figure.subplots(2, len(chat_maps), sharey="row", height_ratios=[1, 2], squeeze=False)
    for axes, som in zip(top, chat_maps, strict=True):
        wins = np.array([len(names) for names in som.members()])
        rule = "Neighbourhood rule" if som.sigmas[0] else "Winner-takes-all"
        axes.bar(range(len(wins)), wins)
        summary = mark_unused_units(axes, som, np.column_stack([range(len(wins)), wins]))
        axes.set(xlabel="unit", ylabel="users", title=f"{rule}\nthe chat: {summary}")
        axes.locator_params(integer=True)
    for axes, som in zip(bottom, plane_maps, strict=True):
        axes.scatter(*som.data.T, s=8, color="0.75", label="sample")
        axes.plot(*som.weights.T, color="tab:blue", linewidth=0.6, label="adjacent on the map")
        axes.scatter(*som.weights.T, s=25, color="tab:blue", label="unit")
        axes.set(title=f"made-up points: {mark_unused_units(axes, som, som.weights)}", aspect="equal")
    legend = {artist.get_label(): artist for axes in bottom for artist in axes.get_legend_handles_labels()[0]}
    figure.legend(handles=list(legend.values()), loc="outside lower center", ncols=len(legend))
    return figure
