"""Converts the artists of a rendered matplotlib figure to plain data."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Polygon, Rectangle, StepPatch
from matplotlib.text import Text

from selfcheck.drawing import Axis, Drawing, Label, Panel, Point
from selfcheck.figures.raster import Raster

MAX_PANELS = 20
MAX_ITEMS = 1000  # labels or series in a panel, and points in a series
MAX_CHARACTERS = 200


def read_drawing(filename: str, raster: Raster) -> Drawing:
    figure, panels = raster.figure, list[Panel]()
    for axes in [inner for outer in figure.axes for inner in (outer, *outer.child_axes)][:MAX_PANELS]:
        with suppress(Exception):  # ignore unsupported axes, such as 3D axes
            if axes.get_visible():
                panels.append(_read_panel(axes, [*axes.texts, *([] if panels else figure.texts)], raster))
    title = [text for text in figure.texts if text.get_text() == figure.get_suptitle()]
    legend = [text for legend in figure.legends for text in legend.get_texts()]
    return Drawing(filename, panels, " ".join(_read_texts(title, raster)), _read_texts(legend, raster))


def _read_panel(axes: Any, texts: list[Any], raster: Raster) -> Panel:
    labels = [_read_label(text, text, axes, raster) for text in texts[:MAX_ITEMS]]
    for box in axes.artists[:MAX_ITEMS]:  # AnnotationBbox and similar artists
        labels += [_read_label(text, box, axes, raster) for text in box.findobj(Text)]
    label_texts = set(texts)
    titles = [text for text in axes.get_children() if isinstance(text, Text) and text not in label_texts]
    legend = axes.get_legend().get_texts() if axes.get_legend() else []
    return Panel(
        labels,
        *_read_series(axes, raster),
        x=_read_axis(axes.xaxis, raster),
        y=_read_axis(axes.yaxis, raster),
        title=" ".join(_read_texts(titles, raster)),
        legend=_read_texts(legend, raster),
    )


def _read_texts(texts: Iterable[Any], raster: Raster) -> list[str]:
    return [text.get_text()[:MAX_CHARACTERS] for text in texts if not raster.diagnose_text(text)][:MAX_ITEMS]


def _read_axis(axis: Any, raster: Raster) -> Axis:
    low, high = sorted(map(float, axis.get_view_interval()))
    first_tick, margin = axis.majorTicks[0], (high - low) * 1e-10
    has_labels = first_tick.label1.get_visible() or first_tick.label2.get_visible()
    values = axis.get_majorticklocs() if axis.axes.axison and axis.get_visible() and has_labels else []
    ticks = [
        (float(value), str(text)[:MAX_CHARACTERS])
        for value, text in zip(values, axis.get_major_formatter().format_ticks(values), strict=False)
        if text and low - margin <= value <= high + margin
    ]
    return Axis((low, high), "".join(_read_texts([axis.label], raster)), ticks[:MAX_ITEMS])


def _read_label(text: Any, owner: Any, axes: Any, raster: Raster) -> Label:
    """Return the Label for `text`. `owner` is the artist with the anchor: `text` or its enclosing box."""
    hidden_reason = raster.diagnose_text(text)
    pixel = anchor = text.get_transform().transform(np.ravel(text.get_unitless_position()))
    if getattr(owner, "xycoords", None) in ("data", axes.transData):
        anchor = axes.transData.transform(np.asarray(owner.xy, float).ravel())
        pixel = anchor if hidden_reason == "not drawn" else pixel  # an undrawn text has no computed position
    position, target = _to_points(axes.transData.inverted().transform([pixel, anchor]))
    has_arrow = getattr(owner, "arrowprops", None) is not None
    return Label(text.get_text()[:MAX_CHARACTERS], position, target, has_arrow, hidden_reason)


def _read_series(axes: Any, raster: Raster) -> tuple[list[list[Point]], list[Point]]:
    background = np.ones(3)
    for patch in (raster.figure.patch, axes.patch):
        if patch.get_visible() and (axes.axison or patch is not axes.patch):
            *colour, alpha = patch.get_facecolor()
            background += alpha * (colour - background)
    clip_box = raster.get_clip_extents(axes.patch)
    low, high = np.maximum(clip_box[:2], axes.bbox.min) - 1, np.minimum(clip_box[2:], axes.bbox.max) + 1
    series: list[list[Point]] = []
    clipped_points: list[Point] = []
    for marks, colours in _iter_marks(axes):
        points: np.ndarray = np.ma.filled(np.ma.asarray(marks, float), np.nan).reshape(-1, 2)[:MAX_ITEMS]
        points = points[np.isfinite(points).all(axis=1)]
        pixels = axes.transData.transform(points)
        mask = ((pixels >= low) & (pixels <= high)).all(axis=1)
        if len(points) and len(series) < MAX_ITEMS and raster.is_visible(colours, background, pixels[mask]):
            series.append(_to_points(points))
            clipped_points += _to_points(points[~mask])
    return series, clipped_points


def _iter_marks(axes: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Yield the data coordinates and RGBA colours of each line, area, scatter plot and bar group."""
    for line in axes.lines:
        if line.get_visible() and line.get_transform() is axes.transData:
            colours = [line.get_color()] * bool(line.get_linestyle() != "None" and line.get_linewidth())
            if line.get_marker() not in ("None", "none", "", " ", None) and line.get_markersize():
                colours += [line.get_markerfacecolor(), line.get_markeredgecolor()]
            colours = [to_rgba_array(colour, line.get_alpha()) for colour in colours]
            yield _collapse_steps(line.get_xydata()), colours
    for group in filter(lambda group: group.get_visible(), axes.collections):
        if isinstance(group, LineCollection) and group.get_transform() is axes.transData:
            yield from ((segment, [group.get_edgecolor()]) for segment in group.get_segments()[:MAX_ITEMS])
        elif isinstance(group, PolyCollection) and group.get_transform() is axes.transData:
            colours = [group.get_facecolor(), group.get_edgecolor()]
            for path in group.get_paths()[:MAX_ITEMS]:  # fill_between traces y1, then y2 in reverse
                forward, backward = np.array_split(np.asarray(path.vertices)[:-1], 2)
                yield from ((_collapse_steps(edge), colours) for edge in (forward[1:], backward[:0:-1]))
        elif group.get_offset_transform() is axes.transData and np.any(getattr(group, "get_sizes", list)()):
            yield group.get_offsets(), [group.get_facecolor(), group.get_edgecolor()]
    for group in axes.containers:
        bars = [bar for bar in group if isinstance(bar, Rectangle) and bar.get_visible()]
        tops = [(bar.get_x() + bar.get_width() / 2, bar.get_y() + bar.get_height()) for bar in bars]
        yield tops, [np.array([bar.get_facecolor(), bar.get_edgecolor()]) for bar in bars]
    for patch in axes.patches[:MAX_ITEMS]:
        if patch.get_visible() and patch.get_data_transform() is axes.transData:
            colours = [np.array([patch.get_facecolor(), patch.get_edgecolor()])]
            if isinstance(patch, StepPatch) and patch.orientation == "vertical":
                values, edges, _ = patch.get_data()
                yield np.c_[(edges[:-1] + edges[1:]) / 2, values], colours
            elif isinstance(patch, Polygon):
                vertices = patch.get_xy()
                yield _collapse_steps(vertices[vertices[:, 1] != 0]), colours  # omit vertices on the baseline


def _collapse_steps(points: np.ndarray) -> np.ndarray:
    """Return the data points of a step plot whose vertices are `points`, or else `points` unchanged."""
    is_vertical, is_horizontal = (np.diff(points, axis=0) == 0).T
    is_flat_first = is_horizontal[::2].all() and is_vertical[1::2].all()
    if len(points) < 3 or not (is_flat_first or (is_vertical[::2].all() and is_horizontal[1::2].all())):
        return points
    if len(points) % 2 or not is_flat_first:  # each step starts, or ends, at its point
        return points[::2]
    midpoints, widths = (points[::2] + points[1::2]) / 2, points[1::2, 0] - points[::2, 0]
    if len(widths) > 2 and np.allclose(2 * widths[[0, -1]], widths[1]):  # outer steps have half width
        midpoints[[0, -1]] = points[[0, -1]]
    return midpoints


def _to_points(array: np.ndarray) -> list[Point]:
    return [(x, y) for x, y in array.tolist()]
