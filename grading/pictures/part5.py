"""The pictures of part 5. All their data is made up."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from given.som_figures import mark_unused_units
from given.som_support import make_arc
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
    draw_nodes,
    draw_table,
    show_axes,
)
from som_tutorial import SelfOrganizingMap, learning_step, map_distances, map_errors, neighbourhood, normalize


def draw_normalizing() -> Figure:
    figure, panels = create_panels(
        "Before: Friday outweighs the rest", "After: each day has a range of 1, or 0", height=2.1
    )
    counts = np.array([[0, 40, 5], [1, 100, 5], [5, 160, 5]])
    for axes, table in zip(panels, (counts, normalize(counts)), strict=True):
        rows = [[name, *row] for name, row in zip(["ann", "bob", "cyd"], table, strict=True)]
        draw_table(
            axes, ["", "Thursday", "Friday", "Saturday"], rows, ["white", PALE_BLUE, PALE_ORANGE, "0.92"]
        )
    return figure


def draw_topologies() -> Figure:
    angles = np.pi / 2 - np.arange(6) * np.pi / 3
    layouts = {
        ("line", 4): np.c_[np.arange(4) * 0.9 - 1.35, np.zeros(4)],
        ("circle", 6): np.c_[np.cos(angles), np.sin(angles)],
        ("2dgrid", 3): np.c_[np.arange(9) % 3 - 1, 1 - np.arange(9) // 3],
    }
    figure, panels = create_panels(*(f'map_distances({size}, "{name}")' for name, size in layouts))
    for axes, ((topology, size), positions) in zip(panels, layouts.items(), strict=True):
        distances = map_distances(size, topology)
        for pair in np.argwhere(np.triu(distances == 1)):
            axes.plot(*positions[pair].T, color="0.4")
        draw_nodes(axes, positions, range(len(positions)), [PALE_ORANGE, *["white"] * (len(positions) - 1)])
        for (x, y), distance in zip(positions, distances[0], strict=True):
            axes.text(x + 0.15, y + 0.17, f"{distance:.3g}", color=RED, weight="bold")
        axes.set(xlim=(-1.7, 1.8), ylim=(-1.3, 1.5))
    figure.supxlabel("Black: the number of the unit. Orange: its distance from unit 0.", fontsize=10)
    return figure


def draw_neighbourhood() -> Figure:
    titles = "h falls with the distance", "A grid, early: σ = 2", "Later: σ = 0.7"
    figure, (left, *grids) = create_panels(*titles, height=2.9, width_ratios=[1.3, 1, 1])
    distances = np.linspace(0, 4, 100)
    for sigma, colour in [(2, BLUE), (1, GREEN), (0.5, ORANGE)]:
        left.plot(distances, neighbourhood(distances, sigma), color=colour, label=f"σ = {sigma}")
    left.legend(frameon=False)
    show_axes(left, "d, the distance from the winner", "h", aspect="auto")
    for axes, sigma in zip(grids, (2, 0.7), strict=True):
        h = neighbourhood(map_distances(5, "2dgrid")[11], sigma).reshape(5, 5)
        axes.pcolormesh(h, cmap="Blues", vmin=0, vmax=1, edgecolors="0.8", linewidth=0.5)
        for (row, column), value in np.ndenumerate(h):
            colour = "white" if value > 0.55 else "black"
            axes.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", size=8, c=colour)
    return figure


def draw_learning_step() -> Figure:
    figure, panels = create_panels(
        "Before: unit 1 is nearest to x", "After: each has gone η · h of the way to x", height=2.6
    )
    weights, x = np.array([(0, 0.3), (1.5, 0.6), (3, 0), (4.5, 0.5), (6, 0.2)]), np.array([1.9, 2.4])
    influence = neighbourhood(map_distances(5, "line"), 1)
    moved = learning_step(weights.copy(), x, influence, 0.5)
    for axes, positions in zip(panels, (weights, moved), strict=True):
        axes.plot(*positions.T, color="0.4")
        draw_nodes(axes, positions, range(5), ["white", PALE_ORANGE, "white", "white", "white"])
        axes.scatter(x[0], x[1], marker="*", s=260, color=RED)
        axes.text(x[0] + 0.25, x[1] - 0.05, "x", color=RED, size=12)
        axes.set(xlim=(-0.6, 6.6), ylim=(-0.9, 2.8))
    for start, end, h in zip(weights, moved, influence[1], strict=True):
        panels[0].text(start[0], start[1] - 0.65, f"h = {h:.2f}", ha="center", size=9)
        if h > 0.3:
            draw_arrow(panels[0], start + (end - start) * 0.3, end, RED, 1.5)
    panels[1].plot(*weights.T, "o:", color=GREY)
    return figure


def _draw_chain(axes: Axes, data: np.ndarray, weights: np.ndarray) -> None:
    axes.scatter(data[:, 0], data[:, 1], s=8, color=GREY)
    axes.plot(*weights.T, "o-", color=BLUE, linewidth=0.8, markersize=5)


def draw_dead_units() -> Figure:
    figure, panels = create_panels("", "", height=3.5)
    for axes, sigma, rule in zip(panels, (0, 10), ("Winner-takes-all", "Neighbourhood rule"), strict=True):
        som = SelfOrganizingMap(make_arc(), 20, sigma_initial=sigma, num_epochs=30, random_state=0)
        som.train()
        _draw_chain(axes, som.data, som.weights)
        axes.set_title(f"{rule}: {mark_unused_units(axes, som, som.weights)}", fontsize=11)
    return figure


def draw_map_errors() -> Figure:
    figure, panels = create_panels("", "", "", height=3.3)
    data, angles = make_arc(), (np.arange(8) + 0.5) * 1.5 * np.pi / 8
    on_arc = np.c_[np.cos(angles), np.sin(angles)]
    maps = {
        "A good map": on_arc,
        "Too far from the data": on_arc * 0.5,
        "Tangled": on_arc[[0, 5, 2, 7, 4, 1, 6, 3]],
    }
    for axes, (name, weights) in zip(panels, maps.items(), strict=True):
        _draw_chain(axes, data, weights)
        quantization, topographic = map_errors(data, weights, map_distances(8, "line"))
        axes.set_title(f"{name}\nquantization {quantization:.2f}, topographic {topographic:.2f}", fontsize=10)
    return figure


PICTURES = {
    "5.1-normalizing": draw_normalizing,
    "5.2-topologies": draw_topologies,
    "5.3-neighbourhood": draw_neighbourhood,
    "5.4-learning-step": draw_learning_step,
    "5.4-dead-units": draw_dead_units,
    "5.5-errors": draw_map_errors,
}
