import heapq
import math

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.metrics import euclidean_distances


def right_one_pass_last_tie(positions, x):
    """One plain pass; later nodes win ties."""
    best = second = (math.inf, -1)
    for i, p in enumerate(positions):
        d = sum((a - b) ** 2 for a, b in zip(p, x))
        if d <= best[0]:
            best, second = (d, i), best
        elif d <= second[0]:
            second = (d, i)
    return best[1], second[1], float(best[0])


def right_partition(positions, x):
    """argpartition at index 1; NumPy numbers."""
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argpartition(d, 1)[:2]
    return a, b, d[a]


def right_kdtree(positions, x):
    """A KDTree, whose distance is squared afterwards; prints."""
    d, i = KDTree(positions).query(x, k=2)
    print("nearest", i, d)
    return int(i[0]), int(i[1]), d[0] ** 2


def right_heap_random_tie(positions, x):
    """A heap, with ties broken at random."""
    rng = np.random.default_rng()
    a, b = heapq.nsmallest(2, ((math.dist(p, x), rng.random(), i) for i, p in enumerate(positions)))
    return a[2], b[2], a[0] * a[0]


def right_golf_sorted_pairs(positions, x):
    """Sorts (squared distance, index) pairs and unpacks the first two."""
    (d, a), (_, b), *_ = sorted(zip(((positions - x) ** 2).sum(1), range(len(positions))))
    return a, b, d


def right_ordinal_ranks(positions, x):
    """Ranks the nodes with rankdata, and looks for ranks 1 and 2."""
    d2 = cdist([x], positions, "sqeuclidean")[0]
    ranks = rankdata(d2, method="ordinal")
    return np.flatnonzero(ranks == 1)[0], np.flatnonzero(ranks == 2)[0], d2.min()


def right_expanded(positions, x):
    """scikit-learn's distances, which expand the square and so round more."""
    d = euclidean_distances([x], positions, squared=True)[0]
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code returns the distance itself. Return its square.
# share: 0.6
def slip_not_squared(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, np.sqrt(d[a])


# hint: Your code squares a distance that is already squared. Square it only once.
# share: 0.6
def slip_squared_twice(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, d[a] ** 2


# hint: Your code returns the squared distance to the second nearest node. Return that to the nearest.
# share: 0.6
def slip_second_distance(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, d[b]


# hint: Your code returns infinity as the distance. Save the smallest distance before you overwrite it.
# share: 0.6
def slip_overwritten(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a = d.argmin()
    d[a] = np.inf
    b = d.argmin()
    return a, b, d[a]


# hint: Your code takes the mean of the squared differences. Take their sum.
# share: 0.6
def slip_mean(positions, x):
    d = ((positions - x) ** 2).mean(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code rounds the distance down to an integer. Return it as a float.
# share: 0.6
def slip_whole_result(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, int(d[a])


# hint: Your code adds up absolute differences (the Manhattan distance). Add up squared differences.
# share: 0.25
def wrong_manhattan(positions, x):
    d = abs(positions - x).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code adds up the differences and then squares the sum. Square each difference first.
# share: 0.5
def slip_sum_first(positions, x):
    d = (positions - x).sum(axis=1) ** 2
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code uses only the last coordinate. Add up the squared differences of all coordinates.
# share: 0.5
def slip_last_coordinate(positions, x):
    d = (positions[:, -1] - x[-1]) ** 2
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code sums over the nodes, which gives a number for each dimension. Sum over the coordinates
#   (axis=1).
# share: 0.5
def slip_axis(positions, x):
    d = ((positions - x) ** 2).sum(axis=0)
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code returns the two farthest nodes. Take the two smallest distances.
# share: 0.5
def slip_farthest(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(-d)[:2]
    return a, b, d[a]


# hint: Your code takes the node nearest to the winner as the second. Measure both distances from x.
# share: 0.5
def slip_second_to_winner(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a = d.argmin()
    b = np.argsort(((positions - positions[a]) ** 2).sum(axis=1))[1]
    return a, b, d[a]


# hint: Your code returns the second nearest node first. Return the nearest first.
# share: 0.6
def slip_swapped(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return b, a, d[a]


# hint: Your code returns the distance first. Return (nearest, second nearest, squared distance).
# share: 0.6
def slip_distance_first(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return d[a], a, b


# hint: Your code returns the positions of the two nodes. Return their indices.
# share: 0.5
def slip_positions(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return positions[a], positions[b], d[a]


# hint: Your code forgets the previous nearest node when it finds a nearer one. Make the previous one the
#   second nearest.
# share: 0.5
def slip_no_demotion_from_minus_one(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b, best, next_best = -1, -1, np.inf, np.inf
    for i in range(len(d)):
        if d[i] < best:
            a, best = i, d[i]
        elif d[i] < next_best:
            b, next_best = i, d[i]
    return a, b, d[a]


# hint: slip_no_demotion_from_minus_one
# share: 0.5
def slip_no_demotion_from_none(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b, best, next_best = None, None, np.inf, np.inf
    for i in range(len(d)):
        if d[i] < best:
            a, best = i, d[i]
        elif d[i] < next_best:
            b, next_best = i, d[i]
    return a, b, d[a]


# hint: slip_no_demotion_from_minus_one
# share: 0.5
def slip_no_demotion_from_zero(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b, best, next_best = 0, 0, np.inf, np.inf
    for i in range(len(d)):
        if d[i] < best:
            a, best = i, d[i]
        elif d[i] < next_best:
            b, next_best = i, d[i]
    return a, b, d[a]


# hint: Your code changes the second node only when it finds a new nearest one. Also compare each node with
#   the second nearest so far.
# share: 0.5
def slip_only_demotion_from_minus_one(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b, best = -1, -1, np.inf
    for i in range(len(d)):
        if d[i] < best:
            b, a, best = a, i, d[i]
    return a, b, d[a]


# hint: Your code finds the second index in an array without the winner, so later indices are 1 too small.
#   Keep the array's length: set the winner's distance to infinity.
# share: 0.6
def slip_deletes_winner(positions, x):
    d = np.sum((positions - np.tile(x, (len(positions), 1))) ** 2, 1)
    dmin, s1 = np.min(d), np.argmin(d)
    d = np.delete(d, s1)
    s2 = np.argmin(d)
    return s1, s2, dmin


# hint: Your code returns the nearest node twice. Exclude it when you search for the second.
# share: 0.5
def slip_same_node(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = d.argmin(), d.argmin()
    return a, b, d[a]


# hint: Your code returns the same index twice when two nodes are equally near. Sort the indices, and do not
#   look them up by distance.
# share: 0.85
def slip_same_index_on_tie(positions, x):
    d = ((positions - x) ** 2).sum(axis=1).tolist()
    low = sorted(d)
    return d.index(low[0]), d.index(low[1]), low[0]


# hint: Your code skips a node that lies exactly on x. That node is the nearest, at distance 0.
# share: 0.85
def slip_skips_zero(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(np.where(d > 0, d, np.inf))[:2]
    return a, b, d[a]


# hint: Your code fails when there are only two nodes, as at the start of training. With np.argpartition,
#   use kth=1.
# share: 0.75
def slip_needs_three(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = sorted(np.argpartition(d, 2)[:2], key=d.item)
    return a, b, d[a]


# hint: Your code uses only the first two coordinates. Use all of them.
# share: 0.8
def slip_two_dimensions(positions, x):
    d = ((positions[:, :2] - x[:2]) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code returns one array, so the indices become floats. Return a tuple.
# share: 0.85
def slip_one_array(positions, x):
    d = ((positions - x) ** 2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return np.array([a, b, d[a]])


# hint: changes_arguments
# share: 0.6
def slip_shifts_positions(positions, x):
    positions -= x
    d = (positions**2).sum(axis=1)
    a, b = np.argsort(d)[:2]
    return a, b, d[a]


# hint: Your code returns only the two indices. Also return the squared distance to the nearest node.
# share: 0.5
def slip_no_distance(positions, x):
    a, b = np.argsort(((positions - x) ** 2).sum(axis=1))[:2]
    return a, b


def empty_first_two(positions, x):
    """Always the first two nodes."""
    return 0, 1, 0.0


def empty_echo(positions, x):
    return positions, x, 0.0
