"""Inputs for 4.5, and a reader for the names on the saved figure."""

import re

import numpy as np

TOLERANCE = 0.12  # of each coordinate's range, so that a name may have an offset from its point
MAX_LABELS = 5  # a name with more labels than this has no position
PRESIDENTS = """AbrahamLincoln AndrewJackson AndrewJohnson BarackObama BenjaminHarrison CalvinCoolidge
ChesterAArthur DonaldJTrump DwightDEisenhower FranklinDRoosevelt FranklinPierce GeorgeHWBush GeorgeWBush
GeorgeWashington GeraldRFord GroverCleveland HarrySTruman HerbertHoover JamesBuchanan JamesKPolk JamesMadison
JamesMonroe"""


def generate_people(seed):
    """Return 5 names and their well-separated vectors. Column 0 is positive, as after TruncatedSVD."""
    rng = np.random.default_rng(seed)
    columns = np.linspace([4, -15, -20, -28], [44, 15, 20, 28], 5) * rng.uniform(0.9, 1.1, 4)
    return ["cyd", "ann", "dee", "bob", "Jo_Li2"], rng.permuted(columns, axis=0).round(1)


def load_presidents():
    """Return 22 of the corpus's names, with random vectors as small as the corpus's are after 4.4."""
    names = PRESIDENTS.split()
    vectors = np.random.default_rng(0).uniform(-1.7, 1.7, (len(names), 31)) / np.arange(1, 32) ** 1.5
    return names[::-1], vectors.round(3)


class SavedMap:
    """Calls `plot(names, vec, *options)` and reads the figure, whatever filename it was saved under."""

    def __init__(self, student, names, vec, *options):
        self.call = student(names, vec, *options, twice=True)
        xi, yi, self.filename = options or (0, 1, "plot-2d.pdf")
        self.panels = self.call.figure(self.filename, or_any=True).panels
        self.dots = [point for panel in self.panels for series in panel.series for point in series]
        self.expected = dict(zip(names, vec[:, [xi, yi]], strict=True))
        self.tolerance = TOLERANCE * np.ptp(vec[:, [xi, yi]], axis=0)
        labels = find_labels(self.panels, names)
        text_positions = [matches[0][0].place for matches in labels.values()]
        self.is_stacked = len(labels) > 1 and bool((np.ptp(text_positions, axis=0) < self.tolerance).all())
        self.positions, self.texts, self.hidden, self.duplicates = {}, {}, {}, []
        for name, matches in labels.items():
            readings = sorted(self._read_label(name, label, panel) for label, panel in matches)
            _, self.hidden[name], self.positions[name], self.texts[name] = readings[0]
            if any(is_misplaced for is_misplaced, *_ in readings[1:]):
                self.duplicates.append(name)

    def _read_label(self, name, label, panel):
        """Return (is_misplaced, why the label is unreadable or "", position, text). The best sorts first."""
        expected = self.expected[name]
        # An annotation counts as drawn at the point that it refers to, unless all texts share one position.
        candidates = [label.place] if self.is_stacked else [label.anchor, label.place]
        matches = [point for point in candidates if (abs(point - expected) <= self.tolerance).all()]
        low, high = np.transpose([panel.x.limits, panel.y.limits]) + [[-1e-4], [1e-4]]
        points = [label.anchor, expected] if matches else [label.anchor]
        is_inside = any((low <= point).all() and (point <= high).all() for point in points)
        reason = label.hidden if is_inside else "outside the limits"
        return not matches, reason, (matches or candidates)[0], label.text

    def expect_names(self):
        """Fail unless each name is on the figure, spelled as it was given."""
        if missing := [name for name in self.expected if name not in self.texts.get(name, "")]:
            hint = "Names are missing or changed in the saved figure. Draw each as given, and then save."
            self.call.fail("one label for each name", f"none for {', '.join(missing)}", hint=hint)

    def expect_positions(self, offset=0):
        """Fail unless at least half of the names are drawn, each at its point plus `offset`."""
        if len(self.positions) < len(self.expected) / 2:
            self.expect_names()
        for name, (x, y) in self.positions.items():
            if not (abs((x, y) - self.expected[name] - offset) <= self.tolerance).all():
                hint = "A name is drawn away from its point. Draw names[i] at (vec[i, xi], vec[i, yi])."
                expected = "({:.3g}, {:.3g})".format(*self.expected[name])
                self.call.fail(f"{name} at {expected}", f"{name} at ({x:.3g}, {y:.3g})", hint=hint)


def find_labels(panels, names):
    """Return {name: [(label, panel), ...]} for the texts that contain exactly one of `names`, in any case."""
    labels = {name: [] for name in names}
    for panel in panels:
        for label in panel.labels:
            if len(matches := [name for name in names if re.search(rf"(?i)\b{name}\b", label.text)]) == 1:
                labels[matches[0]].append((label, panel))
    return {name: pairs for name, pairs in labels.items() if 0 < len(pairs) <= MAX_LABELS}
