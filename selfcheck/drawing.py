"""The contents of a saved figure, as plain data. Positions are in data coordinates."""

from dataclasses import dataclass, field

FIGURE_SUFFIXES = (".pdf", ".png", ".svg", ".jpg")
Point = tuple[float, float]


@dataclass
class Label:
    """A text or annotation on a figure."""

    text: str
    place: Point
    anchor: Point  # the point that an annotation refers to; for plain text, equal to `place`
    arrow: bool
    hidden: str = ""  # why it is unreadable: not drawn, too small, cut off, too faint or covered

    @property
    def visible(self) -> bool:
        return not self.hidden


@dataclass
class Axis:
    limits: tuple[float, float] = (0, 1)  # (lower, upper)
    label: str = ""
    ticks: list[tuple[float, str]] = field(default_factory=list)  # each tick's value and text


@dataclass
class Panel:
    """One set of axes. Apart from `labels`, it contains only visible elements."""

    labels: list[Label]
    series: list[list[Point]]  # one for each line, edge of an area, set of dots and set of bars (tops)
    out_of_sight: list[Point]  # the points of `series` that are outside the axis limits or the page
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    title: str = ""
    legend: list[str] = field(default_factory=list)


@dataclass
class Drawing:
    filename: str
    panels: list[Panel]
    title: str = ""
    legend: list[str] = field(default_factory=list)
