from tests.test_4_7_plot_scree import *


def compute_silhouette(vectors, labels):
    """Return the mean silhouette of two clusters, without the seconds that importing scikit-learn takes."""
    distances, is_same = np.linalg.norm(vectors[:, None] - vectors, axis=2), labels[:, None] == labels
    within = distances.sum(axis=1, where=is_same) / (is_same.sum(axis=1) - 1)
    between = distances.mean(axis=1, where=~is_same)
    return np.mean((between - within) / np.maximum(within, between))


@pytest.mark.depends_on("curve")
def test_values(student, two_groups):
    """two other groups get their mean silhouette score at k = 2"""
    expected = compute_silhouette(two_groups, two_groups.mean(axis=1) > 0.15)
    curve = read_curve(student, two_groups, *OPTIONS)
    assert list(curve) == [2, 3, 4], "The x values are wrong. Plot each score at its k, from 2 to max_k."
    hint = "The score for k = 2 is wrong. Take the mean Euclidean silhouette of all the vectors as given."
    assert_allclose(get_score(curve, 0, near=expected), expected, atol=TOLERANCE, err_msg=hint)
