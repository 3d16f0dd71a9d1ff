"""The pictures of part 6. All their data is made up."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gng import Graph, adapt, age_and_prune, extract_subgraphs, insert_node, two_nearest
from grading.pictures.style import GREY, PALE_BLUE, PALE_ORANGE, RED, create_panels, draw_nodes

POSITIONS = [(2, 1), (4.2, 1.6), (0.2, 2.1), (0.3, 0), (4.8, -0.1)]


def _build_graph(ages: Mapping[tuple[int, int], int], positions: Any = POSITIONS) -> Graph:
    graph = Graph(np.array(positions, float), np.zeros(len(positions)), [{} for _ in positions])
    for (i, j), age in ages.items():
        graph.edges[i][j] = graph.edges[j][i] = age
    return graph


def _draw_graph(axes: Axes, graph: Graph, colours: Mapping[int, str], show_ages: bool = False) -> None:
    """Draw `graph` with numbered nodes. Those in `colours` are filled."""
    for i, neighbours in enumerate(graph.edges):
        for j in (j for j in neighbours if i < j):
            ends = graph.positions[[i, j]]
            axes.plot(*ends.T, color="0.4")
            if show_ages:
                x, y = ends.mean(axis=0)
                axes.text(
                    x, y, f"age {neighbours[j]}", ha="center", va="center", size=9, backgroundcolor="white"
                )
    indices = range(len(graph.edges))
    draw_nodes(axes, graph.positions, indices, [colours.get(index, "white") for index in indices])
    axes.set(xlim=(-0.6, 5.6), ylim=(-0.9, 2.9))


def draw_adapting() -> Figure:
    titles = "6.1: node 0 wins, and node 1 is second", "6.2: node 0 moves, and its neighbours a little"
    figure, panels = create_panels(*titles, height=3)
    graph, x = _build_graph({(0, 2): 0, (0, 3): 0, (1, 4): 0}), np.array([2.7, 2.2])
    winner, second, _ = two_nearest(graph.positions, x)
    colours = {winner: PALE_ORANGE, second: PALE_BLUE}
    _draw_graph(panels[0], graph, colours)
    for node in (winner, second):
        panels[0].plot(*zip(x, graph.positions[node], strict=True), ":", color=RED)
    panels[1].scatter(
        graph.positions[:, 0],
        graph.positions[:, 1],
        s=480,
        facecolors="none",
        edgecolors=GREY,
        linestyles=":",
    )
    adapt(graph, x, winner, step=0.5, neighbour_step=0.12)
    _draw_graph(panels[1], graph, colours)
    for axes in panels:
        axes.scatter(x[0], x[1], marker="*", s=260, color=RED, zorder=4)
        axes.text(x[0], x[1] + 0.3, "x", color=RED, size=12, ha="center")
    return figure


def draw_ageing() -> Figure:
    figure, (left, right) = create_panels("Before: winner = 0, second = 1, max_edge_age = 5", "", height=3)
    graph, colours = _build_graph({(0, 2): 5, (0, 3): 4, (1, 4): 2}), {0: PALE_ORANGE, 1: PALE_BLUE}
    _draw_graph(left, graph, colours, show_ages=True)
    right.set_title(f"After: the function returns {age_and_prune(graph, 0, 1, 5)}", fontsize=11)
    _draw_graph(right, graph, colours, show_ages=True)
    return figure


def draw_insertion() -> Figure:
    figure, panels = create_panels(
        "Before: q is node 0, and f is node 1", "After, with error_decay = 0.5", height=3
    )
    graph = _build_graph({(0, 1): 3, (0, 2): 1, (1, 3): 2}, [(0.4, 2), (4.6, 2), (0.2, 0), (4.8, 0)])
    graph.errors[:] = 8, 4, 1, 6
    for axes in panels:
        _draw_graph(axes, graph, {0: PALE_ORANGE, 1: PALE_BLUE, 4: "#bfe8d9"}, show_ages=True)
        for (x, y), error in zip(graph.positions, graph.errors, strict=True):
            axes.text(x, y + (0.5 if y else -0.5), f"error {error:g}", ha="center", va="center", color=RED)
        insert_node(graph, 0.5)
    return figure


def draw_components() -> Figure:
    figure, (left, right) = create_panels("A graph", "", height=3)
    graph = _build_graph(
        {(0, 2): 0, (2, 3): 0, (4, 5): 0}, [(0, 2), (2.6, 2.2), (1.2, 1), (0.2, 0), (3, 0), (5, 1.2)]
    )
    components = extract_subgraphs(graph)
    _draw_graph(left, graph, {})
    fills = zip(components, [PALE_ORANGE, "#bfe8d9", PALE_BLUE], strict=True)
    _draw_graph(right, graph, {node: colour for component, colour in fills for node in component})
    right.set_title(f"Its components: {components}", fontsize=11)
    return figure


PICTURES = {
    "6.1-adapting": draw_adapting,
    "6.3-ageing": draw_ageing,
    "6.4-insertion": draw_insertion,
    "6.5-components": draw_components,
}
