import math

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin


def right_loops_last_tie(weights, x, influence, learning_rate):
    """Plain loops in place; the last of equally near units wins."""
    winner = min(reversed(range(len(weights))), key=lambda k: math.dist(weights[k], x))
    for k in range(len(weights)):
        for j in range(len(x)):
            weights[k, j] += learning_rate * influence[winner, k] * (x[j] - weights[k, j])
    return weights


def right_blend(weights, x, influence, learning_rate):
    """A new array, as a blend of old weights and sample; a KDTree finds the winner."""
    share = learning_rate * influence[KDTree(weights).query(x)[1]]
    return np.diag(1 - share) @ weights + np.outer(share, x)


def right_random_tie(weights, x, influence, learning_rate):
    """Draws among tied winners at random, and prints the winner."""
    d = cdist([x], weights)[0]
    winner = np.random.default_rng().choice(np.flatnonzero(d == d.min()))
    print("winner:", winner)
    return np.vstack([w + learning_rate * h * (x - w) for w, h in zip(weights, influence[winner])])


def right_einsum(weights, x, influence, learning_rate):
    """Uses einsum and subtracts in place."""
    away = weights - x
    h = influence[np.einsum("ij,ij->i", away, away).argmin()]
    return np.subtract(weights, learning_rate * np.einsum("i,ij->ij", h, away), out=weights)


def right_matlab_diagonal_matrices(weights, x, influence, learning_rate):
    """Writes the update as matrix products, (I - H) W + H 1 x', and returns a new array."""
    m = np.size(weights, 0)
    X = np.ones((m, 1)) @ x.reshape(1, -1)
    E = X - weights
    idx = np.argmin(np.diag(E @ E.T))
    H = np.diag(influence[idx, :].astype(float)) * learning_rate
    return (np.eye(m) - H) @ weights + H @ X


def right_vq_weighted_mean(weights, x, influence, learning_rate):
    """Finds the winner with SciPy's vq, and writes the step as a weighted mean."""
    code, _ = vq(np.atleast_2d(x), weights)
    a = learning_rate * influence[code[0]]
    return np.diag(1 - a) @ weights + np.outer(a, x)


def right_expanded_square(weights, x, influence, learning_rate):
    """Finds the winner with scikit-learn, and steps back from the sample."""
    winner = pairwise_distances_argmin([x], weights)[0]
    h = influence[winner]
    return x - (1 - learning_rate * h[:, None]) * (x - weights)


# hint: Your code takes h from the winner's column of `influence`. Use its row.
# share: 0.85
def slip_column_of_influence(weights, x, influence, learning_rate):
    winner = np.linalg.norm(weights - x, axis=1).argmin()
    return weights + learning_rate * influence[:, [winner]] * (x - weights)


# hint: changes_arguments
# share: 0.7
def slip_scales_influence(weights, x, influence, learning_rate):
    winner = np.linalg.norm(weights - x, axis=1).argmin()
    h = np.asarray(influence[winner], dtype=float)
    h *= learning_rate
    return weights + h[:, None] * (x - weights)


# hint: Your code uses 1 as the winner's h. Read it from `influence`, like the others.
# share: 0.85
def slip_winner_h_is_one(weights, x, influence, learning_rate):
    winner = np.linalg.norm(weights - x, axis=1).argmin()
    h = influence[winner].astype(float)
    h[winner] = 1
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code chooses the winner by the sum of absolute differences. Use Euclidean distance: square
#   before you add.
# share: 0.6
def slip_manhattan_winner(weights, x, influence, learning_rate):
    winner = np.sqrt((weights - x) ** 2).sum(axis=1).argmin()
    return weights + learning_rate * influence[winner][:, None] * (x - weights)


# hint: Your code chooses the winner by the dot product. Choose the nearest unit by Euclidean distance.
# share: 0.5
def slip_dot_product(weights, x, influence, learning_rate):
    winner = (weights @ x).argmax()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code lets the farthest unit win. Choose the nearest.
# share: 0.5
def slip_farthest(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmax()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code adds differences with their signs to choose the winner. Square each difference before you
#   add.
# share: 0.5
def slip_signed_sum(weights, x, influence, learning_rate):
    winner = (x - weights).sum(axis=1).argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: slip_signed_sum
# share: 0.5
def slip_square_of_sum(weights, x, influence, learning_rate):
    winner = ((x - weights).sum(axis=1) ** 2).argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code always lets unit 0 win. Compute a distance for each unit, with `axis=1`, and take the
#   smallest.
# share: 0.5
def slip_norm_without_axis(weights, x, influence, learning_rate):
    winner = np.argmin(np.linalg.norm(x - weights))
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code computes a distance for each feature. Compute one for each unit, with `axis=1`.
# share: 0.5
def slip_norm_down_columns(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=0).argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code never lets the last unit win. Search all units.
# share: 0.65
def slip_last_unit_skipped(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1)[: max(len(weights) - 1, 1)].argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code can choose a unit that only shares one weight with the nearest unit. Keep the nearest
#   unit's index.
# share: 0.75
def slip_winner_looked_up_by_value(weights, x, influence, learning_rate):
    best = min(weights, key=lambda unit: math.dist(unit, x))
    winner = np.where(weights == best)[0][0]
    return weights + learning_rate * influence[winner][:, None] * (x - weights)


# hint: Your code chooses the winner again after some units have moved. Choose it once, before any move.
# share: 0.6
def slip_winner_in_loop(weights, x, influence, learning_rate):
    for k in range(len(weights)):
        winner = np.linalg.norm(weights - x, axis=1).argmin()
        weights[k] += learning_rate * influence[winner, k] * (x - weights[k])
    return weights


# hint: Your code moves every unit in the winner's direction. Use each unit's own difference, x -
#   weights[k].
# share: 0.5
def slip_winners_direction(weights, x, influence, learning_rate):
    winner = np.linalg.norm(weights - x, axis=1).argmin()
    return weights + learning_rate * np.outer(influence[winner], x - weights[winner])


# hint: Your code moves only the winner. Move every unit, in proportion to its h.
# share: 0.4
def wrong_only_winner(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner] * (np.arange(len(weights)) == winner)
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code moves all units by the same fraction. Find the winner, and multiply each move by h from
#   its row.
# share: 0.25
def wrong_influence_ignored(weights, x, influence, learning_rate):
    h = np.ones(len(weights))
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code multiplies by h twice. Multiply by it once.
# share: 0.6
def slip_influence_squared(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner] ** 2
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code does not move the winner. Move it like the other units.
# share: 0.5
def slip_winner_skipped(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner] * ~(np.arange(len(weights)) == winner)
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code moves the winner twice. Move it once, with the other units.
# share: 0.6
def slip_winner_twice(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    weights[winner] += learning_rate * (x - weights[winner])
    return weights + learning_rate * influence[winner][:, None] * (x - weights)


# hint: Your code does not move units with a small h. Move every unit.
# share: 0.85
def slip_faint_skipped(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner] * (influence[winner] > 0.001)
    return weights + learning_rate * h[:, None] * (x - weights)


# hint: Your code moves the units away from the sample. Use x - weights, not weights - x.
# share: 0.5
def slip_away(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (weights - x)


# hint: Your code moves the units towards the winner. Move them towards the sample.
# share: 0.4
def wrong_towards_winner(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * (weights[winner] - weights)


# hint: Your code adds a fraction of x itself. Add a fraction of x - weights[k].
# share: 0.4
def wrong_no_difference(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner]
    return weights + learning_rate * h[:, None] * x


# hint: Your code returns the change in the weights. Add it to the weights, and return those.
# share: 0.5
def slip_change_returned(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner]
    return learning_rate * h[:, None] * (x - weights)


# hint: Your code does not use `learning_rate`. Multiply every move by it.
# share: 0.6
def slip_rate_ignored(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    h = influence[winner]
    return weights + h[:, None] * (x - weights)


# hint: Your code moves only unit 0. Return after the loop has finished.
# share: 0.5
def slip_returns_in_loop(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    for k in range(len(weights)):
        weights[k] += learning_rate * influence[winner, k] * (x - weights[k])
        return weights


# hint: Your code updates `weights` in place, but returns nothing. Return `weights` at the end.
# share: 0.5
def slip_nothing_returned(weights, x, influence, learning_rate):
    winner = np.linalg.norm(x - weights, axis=1).argmin()
    weights += learning_rate * influence[winner][:, None] * (x - weights)


# hint: Your code moves nothing when the sample lies on the winner. Move the other units in that case too.
# share: 0.85
def slip_done_on_a_unit(weights, x, influence, learning_rate):
    unit_distances = np.linalg.norm(x - weights, axis=1)
    if unit_distances.min() == 0:
        return weights
    return weights + learning_rate * influence[unit_distances.argmin()][:, None] * (x - weights)


# share: 0.85
def slip_ties_add_up(weights, x, influence, learning_rate):
    """Takes the sum of the rows of all nearest units."""
    unit_distances = np.linalg.norm(x - weights, axis=1)
    h = influence[np.flatnonzero(unit_distances == unit_distances.min())].sum(axis=0)
    return weights + learning_rate * h[:, None] * (x - weights)


def empty_zeros(weights, x, influence, learning_rate):
    return np.zeros(weights.shape)


def empty_echo(weights, x, influence, learning_rate):
    """Returns the weights as they are."""
    return weights
