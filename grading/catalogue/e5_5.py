import math

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import NearestNeighbors


def right_loops_last_tie(data, weights, distances):
    """Plain loops; of equally near units the last comes first."""
    total = error_count = 0
    for x in data:
        a, b = sorted(range(len(weights)), key=lambda k: (math.dist(x, weights[k]), -k))[:2]
        total += math.dist(x, weights[a])
        if distances[a][b] > 1:
            error_count += 1
    return total / len(data), error_count / len(data)


def right_kdtree(data, weights, distances):
    """A KDTree query; returns NumPy numbers."""
    d, units = KDTree(weights).query(data, k=2)
    return d[:, 0].mean(), (distances[tuple(units.T)] > 1).mean()


def right_sklearn(data, weights, distances):
    """NearestNeighbors, with a debug print."""
    d, units = NearestNeighbors(n_neighbors=2, algorithm="ball_tree").fit(weights).kneighbors(data)
    adjacent_count = sum(distances[a, b] <= 1 for a, b in units)
    print(adjacent_count, "of", len(data), "are fine")
    return float(np.mean(d[:, 0])), float(1 - adjacent_count / len(data))


def right_mask_winner(data, weights, distances):
    """Takes argmin twice, hiding the winner in between."""
    d = np.linalg.norm(data[:, None] - weights, axis=2)
    first, quantization = d.argmin(axis=1), d.min(axis=1).mean()
    d[np.arange(len(d)), first] = np.inf
    return quantization, np.count_nonzero(distances[first, d.argmin(axis=1)] > 1) / len(d)


def right_tutorial_nearest_neighbors(data, weights, distances):
    """Uses scikit-learn's NearestNeighbors with a ball tree, and prints as it goes."""
    from sklearn.neighbors import NearestNeighbors

    nbrs = NearestNeighbors(n_neighbors=2, algorithm="ball_tree").fit(weights)
    dists, indices = nbrs.kneighbors(data)
    print("indices:", indices.shape)
    mistakes = []
    for bmu1, bmu2 in indices:
        if distances[bmu1][bmu2] > 1:
            mistakes.append(1)
        else:
            mistakes.append(0)
    print("Accuracy:", 1 - np.mean(mistakes))
    return np.mean(dists[:, 0]), np.mean(mistakes)


def right_expanded_square(data, weights, distances):
    """Uses scikit-learn's distances, and returns a list."""
    d = euclidean_distances(data, weights)
    first, second = d.argpartition(1, axis=1)[:, :2].T
    return [d.min(axis=1).mean(), np.mean(distances[first, second] != 1)]


# hint: Your code returns the topographic error as a percentage. Return a share from 0 to 1.
# share: 0.7
def slip_percent(data, weights, distances):
    d = cdist(data, weights)
    first, second = np.argsort(d, axis=1)[:, :2].T
    return d.min(axis=1).mean(), 100 * np.mean(distances[first, second] > 1)


# hint: Your code treats diagonal neighbours as adjacent. Count every pair that is more than 1 apart as an
#   error.
# share: 0.75
def slip_diagonal_adjacent(data, weights, distances):
    d = cdist(data, weights)
    first, second = np.argsort(d, axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] >= 2)


# hint: Your code fails on a map with two units. Use only the indices 0 and 1 of the sorted units.
# share: 0.85
def slip_two_units_crash(data, weights, distances):
    d = cdist(data, weights)
    first, second = np.argpartition(d, 2, axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code takes the square root after the mean. Take each sample's distance first, then their mean.
# share: 0.6
def slip_root_mean_square(data, weights, distances):
    d = cdist(data, weights)
    first, second = np.argsort(d, axis=1)[:, :2].T
    return np.sqrt(np.mean(d.min(axis=1) ** 2)), np.mean(distances[first, second] > 1)


# hint: Your code compares the two units' indices, which works only on a line. Look the pair up in
#   `distances`.
# share: 0.5
def slip_index_gap(data, weights, distances):
    d = cdist(data, weights)
    first, second = np.argsort(d, axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(np.abs(first - second) > 1)


# hint: Your code gets an index that is 1 too low for some second nearest units, as after deleting the
#   nearest. Sort the indices by distance.
# share: 0.6
def slip_second_after_delete(data, weights, distances):
    d = cdist(data, weights)
    first, second = np.array([(row.argmin(), np.delete(row, row.argmin()).argmin()) for row in d]).T
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code can miss a second nearest unit that comes before the nearest. When you find a nearer unit,
#   make the old nearest the second.
# share: 0.6
def slip_java_second_not_demoted(data, weights, distances):
    totalDistance, errorCount = 0.0, 0
    for sample in data:
        d = [float(np.linalg.norm(sample - w)) for w in weights]
        best, second = (0, 1) if d[0] <= d[1] else (1, 0)
        for k in range(2, len(d)):
            if d[k] < d[best]:
                best = k
            elif d[k] < d[second]:
                second = k
        totalDistance += d[best]
        if distances[best][second] > 1:
            errorCount += 1
    return totalDistance / len(data), errorCount / len(data)


# hint: Your code misses a second nearest unit that comes after the nearest. Compare each unit with the
#   second nearest too.
# share: 0.6
def slip_second_is_previous_best(data, weights, distances):
    d, errors = cdist(data, weights), 0
    for row in d:
        best = second = 0
        for k in range(len(row)):
            if row[k] < row[best]:
                best, second = k, best
        errors += distances[best, second] > 1
    return d.min(axis=1).mean(), errors / len(data)


# hint: Your code returns the topographic error first. Return the quantization error first.
# share: 0.6
def slip_swapped(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return np.mean(distances[first, second] > 1), d.min(axis=1).mean()


# hint: Your code averages squared distances. Take the square root of each first.
# share: 0.65
def slip_squared(data, weights, distances):
    d = cdist(data, weights, "sqeuclidean")
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code returns the sum of the distances. Divide it by the number of samples.
# share: 0.65
def slip_sum(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).sum(), np.mean(distances[first, second] > 1)


# hint: Your code averages each unit's distance to its nearest sample. Take each sample's nearest unit.
# share: 0.6
def slip_per_unit(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=0).mean(), np.mean(distances[first, second] > 1)


# hint: Your code averages the distances to all units. Use only each sample's nearest unit.
# share: 0.55
def slip_all_units(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.mean(), np.mean(distances[first, second] > 1)


# hint: Your code uses only the last sample's distance. Add up those of all samples.
# share: 0.6
def slip_last_sample(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d[-1].min() / len(data), np.mean(distances[first, second] > 1)


# hint: Your code takes one norm of all differences together. Take one for each sample, with `axis=1`, then
#   their mean.
# share: 0.6
def slip_one_norm(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return np.linalg.norm(data - weights[first]) / len(data), np.mean(distances[first, second] > 1)


# hint: slip_one_norm
# share: 0.6
def slip_one_norm_undivided(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return np.mean(np.linalg.norm(data - weights[first])), np.mean(distances[first, second] > 1)


# hint: Your code divides by the number of units. Divide both errors by the number of samples.
# share: 0.5
def slip_both_over_units(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).sum() / len(weights), np.sum(distances[first, second] > 1) / len(weights)


# hint: Your code adds absolute differences. Use Euclidean distance.
# share: 0.5
def slip_manhattan(data, weights, distances):
    d = cdist(data, weights, "cityblock")
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code uses the two farthest units for the topographic error. Use the two nearest.
# share: 0.55
def slip_two_farthest(data, weights, distances):
    d = cdist(data, weights)
    first, second = (-d).argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code takes the unit nearest to the winner as the second unit. Take the second nearest to the
#   sample.
# share: 0.55
def slip_second_nearest_to_winner(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argmin(axis=1), cdist(weights, weights).argsort(axis=1)[d.argmin(axis=1), 1]
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code always returns a topographic error of 0. Count the samples whose two different nearest
#   units are more than 1 apart.
# share: 0.5
def slip_same_unit_twice(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argmin(axis=1), d.argmin(axis=1)
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code counts every sample as a topographic error. Count only those whose two units are more than
#   1 apart.
# share: 0.6
def slip_boundary(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] >= 1)


# hint: Your code measures between the two units' weights. Look up their distance on the map, in
#   `distances`.
# share: 0.5
def slip_in_data_space(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(np.linalg.norm(weights[first] - weights[second], axis=1) > 1)


# hint: Your code returns the share of samples without a topographic error. Count those whose units are more
#   than 1 apart.
# share: 0.6
def slip_inverted(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.mean(distances[first, second] <= 1)


# hint: Your code returns the number of topographic errors. Divide it by the number of samples.
# share: 0.65
def slip_count(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.sum(distances[first, second] > 1)


# hint: Your code averages the distances on the map. Return the share of samples for which that distance is
#   above 1.
# share: 0.5
def slip_mean_distance(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), distances[first, second].mean()


# hint: Your code rounds the errors. Return them with all their decimals.
# share: 0.85
def slip_rounded(data, weights, distances):
    d = cdist(data, weights)
    first, second = d.argsort(axis=1)[:, :2].T
    return round(d.min(axis=1).mean(), 3), round(np.mean(distances[first, second] > 1), 3)


# share: 0.85
def slip_looked_up_by_value(data, weights, distances):
    """Looks the two least distances up by value."""
    d = cdist(data, weights)
    first, second = ((d == least[:, None]).argmax(axis=1) for least in np.sort(d)[:, :2].T)
    return d.min(axis=1).mean(), np.mean(distances[first, second] > 1)


# hint: Your code returns squared distances and a count. Average the distances themselves, and divide the
#   count by the number of samples.
# share: 0.3
def wrong_squared_and_count(data, weights, distances):
    d = cdist(data, weights, "sqeuclidean")
    first, second = d.argsort(axis=1)[:, :2].T
    return d.min(axis=1).mean(), np.sum(distances[first, second] > 1)


def empty_echo(data, weights, distances):
    return data, weights


def empty_zeros(data, weights, distances):
    """Always a perfect map."""
    return 0.0, 0.0
