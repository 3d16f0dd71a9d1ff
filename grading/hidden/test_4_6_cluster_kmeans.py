from tests.test_4_6_cluster_kmeans import *


def test_values(student, seed):
    """two distant groups are separated"""
    rng = np.random.default_rng(seed)
    sides = rng.permutation([-5] * 5 + [5] * 7)
    vectors = (sides + rng.uniform(-1, 1, 12))[:, None] * [1, 1]  # on a line, so every start ends alike
    result = run_kmeans(student, NAMES[:12], vectors, 2)
    expected = [np.flatnonzero(sides == side).tolist() for side in (-5, 5)]
    lines = (f"{index}: " + " ".join(NAMES[row] for row in rows) for index, rows in enumerate(expected))
    is_equal = sorted(map(sorted, result.clusters)) == sorted(expected)
    result.expect(is_equal, "\n".join(lines), "Print these two clusters.")
