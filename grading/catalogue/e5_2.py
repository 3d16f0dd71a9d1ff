import math

import numpy as np
from scipy.linalg import circulant, toeplitz
from scipy.sparse.csgraph import shortest_path
from sklearn.metrics import pairwise_distances


def right_loops(num_units, topology):
    """Fills in one pair at a time."""
    n = num_units**2 if topology == "2dgrid" else num_units
    result = np.empty((n, n))
    for i in range(n):
        for j in range(n):
            if topology == "2dgrid":
                result[i, j] = math.dist(divmod(i, num_units), divmod(j, num_units))
            else:
                result[i, j] = abs(i - j) if topology == "line" else min((i - j) % n, (j - i) % n)
    return result


def right_structured_matrices(num_units, topology):
    """Integer Toeplitz and circulant matrices, and a Kronecker sum for the grid."""
    k = np.arange(num_units)
    if topology == "line":
        return toeplitz(k)
    if topology == "circle":
        return circulant(np.minimum(k, num_units - k))
    square, ones = toeplitz(k) ** 2, np.ones((num_units, num_units))
    return np.sqrt(np.kron(square, ones) + np.kron(ones, square))


def right_graph_search(num_units, topology):
    """Shortest paths for line and circle, scikit-learn for the grid; prints."""
    print("building", topology, num_units)
    if topology == "2dgrid":
        return pairwise_distances(list(np.ndindex(num_units, num_units)))
    links = np.eye(num_units, k=1)
    if topology == "circle" and num_units > 2:
        links[0, -1] = 1
    return shortest_path(links, directed=False)


def right_complex_positions(num_units, topology):
    """Positions are complex numbers; the circle is folded at half its length."""
    k = np.arange(num_units)
    z = (k[:, None] + 1j * k).ravel() if topology == "2dgrid" else k
    d = np.abs(z[:, None] - z)
    return num_units / 2 - np.abs(d - num_units / 2) if topology == "circle" else d


def right_golf_complex_positions(num_units, topology):
    """Positions are complex numbers, and one absolute difference serves all three maps."""
    n = int(num_units)
    k = np.arange(n ** (1 + (topology == "2dgrid")))
    z = k % n + k // n * 1j
    d = abs(z - z[:, None])
    return np.fmin(d, n - d) if topology == "circle" else d


def right_angles(num_units, topology):
    """Measures the circle by angles, with rounding errors."""
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return (
        np.arccos(np.cos(2 * np.pi * d / num_units)) * num_units / (2 * np.pi) if topology == "circle" else d
    )


# hint: Your code makes the way past the circle's ends one step too short. The two ways round add up to
#   `num_units`.
# share: 0.7
def slip_circle_one_short(num_units, topology):
    k = np.arange(num_units)
    d = np.abs(k[:, None] - k)
    if topology == "line":
        return d
    if topology == "circle":
        return np.minimum(d, num_units - 1 - d)
    row, col = np.divmod(np.arange(num_units**2), num_units)
    dr, dc = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(dr, dc)


# hint: Your code makes the way past the circle's ends one step too long. The two ways round add up to
#   `num_units`.
# share: 0.7
def slip_circle_one_long(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return np.minimum(d, num_units + 1 - d) if topology == "circle" else d


# hint: Your code is wrong on a circle with an odd number of units. Compute both ways round, and take the
#   shorter.
# share: 0.75
def slip_odd_circle(num_units, topology):
    k = np.arange(num_units)
    d = np.abs(k[:, None] - k)
    if topology == "line":
        return d
    if topology == "circle":
        return num_units // 2 - np.abs(d - num_units // 2)
    row, col = np.divmod(np.arange(num_units**2), num_units)
    dr, dc = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(dr, dc)


# hint: slip_odd_circle
# share: 0.75
def slip_folds_too_soon(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return np.where(d < num_units // 2, d, num_units - d) if topology == "circle" else d


# hint: Your code gives the circle the distances of a line. Join its ends, and take the shorter way round.
# share: 0.6
def slip_circle_open(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(dr, d) if topology == "2dgrid" else d


# hint: Your code goes round the circle in one direction only. Take the shorter of the two ways.
# share: 0.65
def slip_one_way(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return (col - col[:, None]) % num_units if topology == "circle" else d


# hint: slip_one_way
# share: 0.65
def slip_other_way(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return (col[:, None] - col) % num_units if topology == "circle" else d


# hint: Your code goes the longer way round the circle. Take the shorter way.
# share: 0.65
def slip_longer_way(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return np.maximum(d, num_units - d) % num_units if topology == "circle" else d


# hint: Your code shortens only the distance between the circle's two end units. Take the shorter way round
#   for every pair.
# share: 0.65
def slip_only_ends(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return np.where(d == max(num_units - 1, 1), 1, d) if topology == "circle" else d


# hint: Your code measures straight lines across the circle. Count the steps along it.
# share: 0.6
def slip_chord(num_units, topology):
    k = np.arange(num_units)
    d = np.abs(k[:, None] - k)
    if topology == "line":
        return d
    if topology == "circle":
        return np.sin(np.pi * d / num_units) / math.sin(math.pi / max(num_units, 2))
    row, col = np.divmod(np.arange(num_units**2), num_units)
    dr, dc = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(dr, dc)


# hint: Your code joins the ends of the line. Join only those of the circle.
# share: 0.7
def slip_line_joined(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(dr, d) if topology == "2dgrid" else np.minimum(d, num_units - d)


# hint: Your code gives negative distances on the line. Take the absolute value of the difference.
# share: 0.7
def slip_signed_line(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return np.minimum(d, num_units - d) if topology == "circle" else col[:, None] - col


# hint: Your code gives negative distances on the line and the circle. Take the absolute value of the
#   difference.
# share: 0.5
def slip_signed(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return (
        np.minimum(col[:, None] - col, num_units - (col[:, None] - col))
        if topology == "circle"
        else col[:, None] - col
    )


# hint: Your code fills in only the entries above the diagonal. Set [j, i] as well as [i, j].
# share: 0.5
def slip_upper_half(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.triu(np.hypot(dr, d))
    return np.triu(np.minimum(d, num_units - d)) if topology == "circle" else np.triu(d)


# hint: Your code loses the fractions of the grid's distances. Store them in a float array.
# share: 0.7
def slip_integer_grid(num_units, topology):
    k = np.arange(num_units)
    d = np.abs(k[:, None] - k)
    if topology == "line":
        return d
    if topology == "circle":
        return np.minimum(d, num_units - d)
    row, col = np.divmod(np.arange(num_units**2), num_units)
    dr, dc = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(dr, dc).astype(int)


# hint: Your code adds the horizontal and vertical steps on the grid. Use the Euclidean distance.
# share: 0.65
def slip_manhattan(num_units, topology):
    k = np.arange(num_units)
    d = np.abs(k[:, None] - k)
    if topology == "line":
        return d
    if topology == "circle":
        return np.minimum(d, num_units - d)
    row, col = np.divmod(np.arange(num_units**2), num_units)
    dr, dc = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return dr + dc


# hint: Your code counts a diagonal step on the grid as 1. Use the Euclidean distance.
# share: 0.65
def slip_chebyshev(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.maximum(dr, d)
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code joins the edges of the grid. Join only the ends of the circle.
# share: 0.65
def slip_torus(num_units, topology):
    k = np.arange(num_units)
    d = np.abs(k[:, None] - k)
    if topology == "line":
        return d
    if topology == "circle":
        return np.minimum(d, num_units - d)
    row, col = np.divmod(np.arange(num_units**2), num_units)
    dr, dc = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    return np.hypot(np.minimum(dr, num_units - dr), np.minimum(dc, num_units - dc))


# hint: Your code returns squared distances on the grid. Take the square root.
# share: 0.7
def slip_grid_squared(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return dr**2 + d**2
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code rounds the grid's distances. Keep all their decimals.
# share: 0.85
def slip_grid_rounded(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d).round(2)
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code treats the grid as one long line. Give each unit a row and a column.
# share: 0.6
def slip_grid_as_line(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    d = np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.abs(np.subtract.outer(row * num_units + col, row * num_units + col))
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code splits the difference of two indices into rows and columns. Find each unit's own row and
#   column first.
# share: 0.65
def slip_offset_divided(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    d = np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(
            *np.divmod(np.abs(np.subtract.outer(row * num_units + col, row * num_units + col)), num_units)
        )
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code gives units a fractional row, as `/` does. Use `//`.
# share: 0.7
def slip_fractional_rows(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    d = np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(np.subtract.outer(row + col / num_units, row + col / num_units), d)
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code returns four axes for the grid. Reshape them to two, each of length `num_units ** 2`.
# share: 0.7
def slip_four_axes(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d).reshape([num_units] * 4)
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code returns only `num_units` rows for the grid. Return a row for each of its `num_units ** 2`
#   units.
# share: 0.6
def slip_distances_from_corner(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)[0].reshape(num_units, num_units)
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: slip_distances_from_corner
# share: 0.6
def slip_units_in_all(num_units, topology):
    row, col = np.divmod(np.arange(num_units), math.isqrt(num_units) if topology == "2dgrid" else num_units)
    d = np.hypot(row[:, None] - row, col[:, None] - col)
    return np.minimum(d, num_units - d) if topology == "circle" else d


# hint: Your code returns one number for a single unit. Return an array of shape (1, 1).
# share: 0.9
def slip_squeezed(num_units, topology):
    row, col = np.divmod(np.arange(num_units**2 if topology == "2dgrid" else num_units), num_units)
    dr, d = np.abs(row[:, None] - row), np.abs(col[:, None] - col)
    if topology == "2dgrid":
        return np.hypot(dr, d)
    return np.squeeze(np.minimum(d, num_units - d) if topology == "circle" else d)


def empty_echo(num_units, topology):
    return num_units


def empty_zeros(num_units, topology):
    """Zeros of the right shape."""
    n = num_units**2 if topology == "2dgrid" else num_units
    return np.zeros((n, n))
