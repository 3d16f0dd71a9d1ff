"""Given: reconnects a graph that was trained on few points.

To follow a thin cluster, the gas needs a node for every few points. An edge can then expire just because no
point resets its age, which splits a cluster into several components. Only a large gap should separate them.
"""

import numpy as np
from scipy.spatial import KDTree

from given.gng_support import Gas, nearest_nodes, remove_nodes

NEIGHBOUR_COUNT = 4  # a point's spacing is the distance to its 4th neighbour, so a cluster has 5+ points
SPACING_QUANTILE = 0.9  # a component's spacing is this quantile of its points' spacings
MIN_GAP_RATIO = 1.35  # a large gap is this many times both components' spacing and the largest closed gap


def remove_empty_components(gas: Gas, data: np.ndarray) -> None:
    """Remove the components that are nearest to no point of `data`. Their edges would never expire."""
    remove_nodes(gas.graph, np.flatnonzero(~np.isin(gas.node_clusters(), gas.predict(data))).tolist())


def close_small_gaps(gas: Gas, data: np.ndarray) -> int:
    """Connect components that have only a small gap between their points. Return the number of new edges."""
    graph, points = gas.graph, np.unique(data, axis=0)
    nodes, labels = nearest_nodes(graph, points), gas.predict(points)
    k = max(1, min(NEIGHBOUR_COUNT, len(points) // 4))
    spacings = KDTree(points).query(points, k + 1)[0][:, -1]
    max_closed_gap, edge_count, separated = 0.0, 0, set[int]()
    while len(set(labels)) > 1 and (pending := set(labels) - separated):
        label = min(pending, key=np.bincount(labels).__getitem__)
        gap, source, target = _find_smallest_gap(points, labels == label)
        spacing = max(np.quantile(spacings[labels == labels[i]], SPACING_QUANTILE) for i in (source, target))
        if gap >= MIN_GAP_RATIO * max(spacing, max_closed_gap):
            separated.add(label)
            continue
        if (labels == label).sum() > 2 * k:  # the gap around a few outliers is not representative
            max_closed_gap = max(max_closed_gap, gap)
        a, b = int(nodes[source]), int(nodes[target])
        graph.edges[a][b] = graph.edges[b][a] = 0
        labels[labels == label] = labels[target]
        edge_count, separated = edge_count + 1, set()
    return edge_count


def _find_smallest_gap(points: np.ndarray, mask: np.ndarray) -> tuple[float, int, int]:
    """Return the smallest distance from a point in `mask` to a point outside it, and their two indices."""
    inside, outside = np.flatnonzero(mask), np.flatnonzero(~mask)
    distances, nearest = KDTree(points[outside]).query(points[inside])
    best = distances.argmin()
    return distances[best], inside[best], outside[nearest[best]]
