"""The colours and elements that the pictures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from numpy.typing import ArrayLike

BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "0.72"  # colour-blind safe
PALE_BLUE, PALE_ORANGE = "#d6e9f5", "#fcebc7"


def create_panels(*titles: str, height: float = 3.2, **options: Any) -> tuple[Figure, list[Axes]]:
    """Return a figure and its row of panels, which have `titles`, equal scales and no axis lines."""
    figure = Figure(figsize=(9, height), layout=ConstrainedLayoutEngine(h_pad=0.09))
    panels = list(figure.subplots(1, len(titles), squeeze=False, **options)[0])
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title, fontsize=11)
        axes.set_aspect("equal", adjustable="box", anchor="N")
        axes.set_axis_off()
    return figure, panels


def show_axes(axes: Axes, xlabel: str, ylabel: str, **settings: Any) -> None:
    axes.set_axis_on()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set(xlabel=xlabel, ylabel=ylabel, **settings)


def draw_arrow(axes: Axes, start: ArrayLike, end: ArrayLike, colour: str, width: float = 2) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(np.ravel(end)), tuple(np.ravel(start)), arrowprops=style, zorder=4)


def draw_table(axes: Axes, header: Sequence[str], rows: Sequence[Sequence[object]], colours: Any) -> None:
    """Fill `axes` with a table. `colours` is broadcast to the shape of `rows`."""
    cells = [[f"{value:.3g}" if isinstance(value, float) else str(value) for value in row] for row in rows]
    axes.set_aspect("auto")
    cell_colours = np.broadcast_to(colours, np.shape(cells)).tolist()
    table = axes.table(cells, cell_colours, "center", colLabels=header, bbox=(0.04, 0.03, 0.92, 0.94))  # type: ignore[arg-type]
    table.auto_set_font_size(False)
    for (row, _), cell in table.get_celld().items():
        cell.set_edgecolor(GREY)
        cell.set_text_props(fontsize=11, weight="normal" if row else "bold")


def draw_nodes(axes: Axes, positions: np.ndarray, labels: Sequence[object], colours: Any = "white") -> None:
    axes.scatter(
        positions[:, 0], positions[:, 1], s=480, c=colours, edgecolors="black", zorder=3, clip_on=False
    )
    for (x, y), label in zip(positions, labels, strict=True):
        axes.text(x, y, str(label), ha="center", va="center", fontsize=10, zorder=5)
