"""4.5 plot: names[i] is drawn at (vec[i, xi], vec[i, yi]). Identical calls share one figure."""

import numpy as np
import pytest

from tests.support.forms import PEOPLE, adapt_arguments, expect_chained
from tests.support.maps import TOLERANCE, SavedMap, generate_people, load_presidents

EXAMPLE = ["cyd", "ann", "dee", "bob"], np.array([[-20.0, 5, 9], [5, -15, -12], [20, 15, -3], [-5, -5, 6]])
OPTIONS = 2, 0, "people.pdf"  # xi, yi, filename


@pytest.fixture
def student(student):
    return adapt_arguments(student, lambda student: student(*EXAMPLE, twice=True), PEOPLE)


def test_values(student):
    """a worked example: cyd at (-20, 5), ann at (5, -15), dee at (20, 15) and bob at (-5, -5)"""
    SavedMap(student, *EXAMPLE).expect_positions()


def test_uses_vectors(student, seed):
    """other vectors give another figure"""
    example, saved = SavedMap(student, *EXAMPLE), SavedMap(student, *generate_people(seed), *OPTIONS)
    points = {*saved.dots, *saved.positions.values()} - {*example.dots, *example.positions.values()}
    if len({x for x, _ in points if np.isfinite(x)}) < 2:
        hint = "The saved figure does not show `vec`. Draw each name at its point, and then save."
        saved.call.fail("names at coordinates from vec", "no such names or dots", hint=hint)


def test_dimensions(student, seed):
    """xi and yi choose the columns"""
    SavedMap(student, *generate_people(seed), *OPTIONS).expect_positions()


@pytest.mark.depends_on("uses_vectors")
def test_names(student, seed):
    """every name is drawn, and at one position only"""
    saved = SavedMap(student, *generate_people(seed), *OPTIONS)
    saved.expect_names()
    if len(saved.duplicates) > 2:  # a remark on the figure may mention someone
        hint = "Names are drawn at several positions. Draw each once, on a new figure in each call."
        saved.call.fail("one label for each name", f"several for {', '.join(saved.duplicates)}", hint=hint)


@pytest.mark.depends_on("uses_vectors")
def test_visible(student, seed):
    """the names are legible, and within the axes' limits"""
    for arguments in [EXAMPLE, (*generate_people(seed), *OPTIONS)]:
        saved = SavedMap(student, *arguments)
        if not saved.positions:
            saved.expect_names()
        for name, reason in saved.hidden.items():
            if reason:
                hint = f"A name is {reason}. Open the figure, and make every name readable inside the axes."
                saved.call.fail(f"{name} legible, within the limits", f"{name} is {reason}", hint=hint)


@pytest.mark.depends_on("uses_vectors")
def test_filename(student, seed):
    """the figure is saved as `filename`"""
    SavedMap(student, *EXAMPLE).call.figure("plot-2d.pdf")
    SavedMap(student, *generate_people(seed), *OPTIONS).call.figure("people.pdf")


@pytest.mark.depends_on("uses_vectors")
def test_presidents(student):
    """22 presidents are drawn, with coordinates as small as the corpus's"""
    saved = SavedMap(student, *load_presidents())
    saved.expect_names()
    offsets = [saved.positions[name] - point for name, point in saved.expected.items()]
    saved.expect_positions(offset=np.median(offsets, axis=0))  # an offset that all names share is free here


@pytest.mark.depends_on("uses_vectors")
def test_chained(student):
    """it takes the names as your encode_people returns them"""
    expect_chained(student, lambda student: student(*EXAMPLE, twice=True), PEOPLE)


# The inputs on which a known mistake is recognised. In the last one, xi is out of range: an attempt
# that saves nothing raises IndexError there, and a function that ignores its input does not.
PROBES = [EXAMPLE, (*generate_people(0), *OPTIONS), load_presidents(), (*EXAMPLE, 9, 1, "people.pdf")]


def observe(student, probe):
    """Return what the figure shows, independent of its style and of the names' offsets."""
    names, vec, *options = probe.args
    filenames = sorted(student(*probe.args, twice=True).outcome.files)
    if not filenames or 9 in options:
        return "no result"
    saved = SavedMap(student, *probe.args)
    if len(saved.positions) < 2:
        has_legend = any(names[0] in panel.legend for panel in saved.panels)
        has_many_texts = sum(len(panel.labels) for panel in saved.panels) >= len(names)
        return len(saved.positions), bool(saved.dots), has_legend, has_many_texts
    if saved.is_stacked or len(saved.duplicates) > 2:
        return "stacked" if saved.is_stacked else "duplicates"
    rows, matches = vec[[names.index(name) for name in saved.positions]], []
    for drawn in np.transpose([*saved.positions.values()]):  # x, then y
        for column in rows.T[:4]:
            tolerance = TOLERANCE * np.ptp(column)
            is_reordered = np.ptp(np.sort(drawn) - np.sort(column)) < tolerance
            is_rescaled = np.ptp(drawn * np.ptp(column) / (np.ptp(drawn) or 1) - column) < tolerance / 5
            matches.append([np.ptp(drawn - column) < tolerance, is_reordered, is_rescaled])
    return filenames, len(rows), matches, sorted(set(saved.hidden.values()) - {""})
