"""For 4.7: a reader of scree plots drawn as a line, dots, stems or bars."""

import re
from contextlib import suppress

import numpy as np

from selfcheck.failure import CheckFailed

MAX_RETRIES = 5
MAX_MARKS = 50  # for one k; a panel with more has every height covered, so it shows no score


def call_with_retries(student, vectors, *options):
    """Call plot_scree. If it raises, retry with the rows rotated: a random start can empty a cluster."""
    for shift in range(MAX_RETRIES + 1):
        with suppress(CheckFailed):
            return student(np.roll(vectors, shift, axis=0), *options)
    return student(vectors, *options)


def read_curve(student, vectors, *options, visible_only=False):
    """Call plot_scree and return {k: [y of each mark at k]}. Decoration, such as error bars, adds marks."""
    max_k, filename = options or (20, "scree-plot.pdf")
    call = call_with_retries(student, vectors, *options)
    panels = [read_marks(panel, visible_only) for panel in call.figure(filename, or_any=True).panels]
    panels = [marks for marks in panels if marks.keys() == set(range(2, max_k + 1))] or panels
    if not (ks := sorted({k for marks in panels for k in marks})):
        hint = (
            "The saved figure shows no curve. Draw it within the axis limits, and save before show or close."
        )
        call.fail("a line, dots or bars", "no curve", hint=hint)
    return {k: sorted({y for marks in panels for y in marks.get(k, [])}) for k in ks}


def read_marks(panel, visible_only):
    """Return {k: set of y} for one set of axes. A tick's label overrides its position, as for categories."""
    matches = {x: re.fullmatch(r"[^\d.\N{MINUS SIGN}-]*(\d+)[^\d.]*", text) for x, text in panel.x.ticks}
    labels = {x: int(match[1]) for x, match in matches.items() if match}
    offsets = {label - x for x, label in labels.items()}
    offset = offsets.pop() if len(offsets) == 1 else 0
    clipped, marks = set(panel.out_of_sight), {}
    for points in panel.series:
        (left, y), (right, last_y) = points[0], points[-1]
        if len(points) == 2 and y == last_y and (abs(right - left) > 1 or left % 1):  # a horizontal line
            points = [((left + right) / 2, y)] if abs(right - left) <= 1 else []  # a dash, or a baseline
        if left == right:  # a stem: keep its tip
            points = sorted(points, key=lambda point: abs(point[1]))[-1:]
        if visible_only:  # a poor start can score below 0, so a y axis from 0 is accepted
            points = [(x, y) for x, y in points if y < 0 or (x, y) not in clipped]
        points = sorted(points, key=lambda point: abs(point[0] - round(point[0])))[::-1]  # nearest to k last
        for k, y in {round(labels.get(x, x + offset) - 0.01): y for x, y in points}.items():
            marks.setdefault(k, set()).add(y)
    return marks if all(len(ys) <= MAX_MARKS for ys in marks.values()) else {}


def get_score(curve, index, near):
    """Return the y of point `index` of `curve`. Of several marks, take the closest to a value in `near`."""
    marks = list(curve.values())[min(index, len(curve) - 1)]
    return min(marks, key=lambda y: np.abs(np.subtract(near, y)).min())
