"""The picture at the top of the handout's README: one result of each part."""

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_digits

from given.gng_figures import Projection
from given.gng_points import moons
from given.presidents import get_years, load_presidents
from gng import GrowingNeuralGas
from grading.pictures.style import create_panels
from som_tutorial import SelfOrganizingMap

MAP_SIDE = 10
LABELS = {  # each with its offset, in points
    "GeorgeWashington": ("Washington", (22, 20)),
    "AbrahamLincoln": ("Lincoln", (-6, -24)),
    "JohnFKennedy": ("Kennedy", (-4, -34)),
    "BarackObama": ("Obama", (0, 30)),
}


def draw_overview() -> Figure:
    titles = "PCA sorts the presidents by year", "A map puts digits in order", "A gas finds two moons"
    figure, (left, middle, right) = create_panels(*titles, height=3.2, width_ratios=[1.25, 1, 1.1])
    names, points = load_presidents()
    dots = left.scatter(points[:, 0], points[:, 1], c=get_years(names), s=36)
    figure.colorbar(
        dots, left.inset_axes((0.04, 0.93, 0.42, 0.035)), orientation="horizontal", ticks=[1800, 1900, 2000]
    )
    for name, (label, offset) in LABELS.items():
        point, line = tuple(points[names.index(name)]), {"arrowstyle": "-", "color": "0.5"}
        left.annotate(label, point, offset, textcoords="offset points", ha="center", size=9, arrowprops=line)
    left.set_aspect("auto")

    som = SelfOrganizingMap(load_digits().data, MAP_SIDE, MAP_SIDE / 2, 30, topology="2dgrid", random_state=0)
    som.train()
    images = np.pad(som.weights.reshape(MAP_SIDE, MAP_SIDE, 8, 8), [(0, 0), (0, 0), (1, 0), (1, 0)])
    middle.imshow(np.block([list(row) for row in images]), cmap="gray_r")

    data, gas = moons()[0], GrowingNeuralGas(max_nodes=90, random_state=0)
    gas.train(data, epochs=3)
    projection = Projection(data)
    projection.draw_points(right, gas.predict(data))
    projection.draw_graph(right, gas.graph)
    right.set_aspect("auto")
    return figure


PICTURES = {"overview": draw_overview}
