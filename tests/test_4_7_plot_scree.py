"""4.7 plot_scree: the mean silhouette score of k-means, for each k from 2 to max_k"""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.curves import call_with_retries, get_score, read_curve
from tests.support.vectors import count_corpus_words

OPTIONS = 4, "scores.pdf"  # max_k and filename
TOLERANCE = 0.0056  # scores may be rounded to two decimals
# On these two inputs, k-means with k = 2 ends in the same clustering from every start.
SIX_PEOPLE = np.array([[1.0, 0, 0], [1, 1, 0], [1, 2, 0], [7, 2, 9], [7, 2, 11], [50, 2, 1]])
PARABOLA = np.array([[x, x**2] for x in range(42)], float)
CORPUS_VECTORS = count_corpus_words(30) / 50  # 40 people, with about 50 texts each


@pytest.fixture
def two_groups(seed):
    """8 people in a wide group and, far from them, 17 in a tight group."""
    rng = np.random.default_rng(seed)
    wide, tight = rng.normal(0.3, rng.uniform(0.02, 0.05), (8, 12)), rng.normal(0, 0.01, (17, 12))
    return rng.permutation(np.vstack([wide, tight])).round(3)


def test_values(student):
    """a worked example: with k = 2, the last person is alone and scores 0, and the mean is 0.696"""
    curve = read_curve(student, SIX_PEOPLE, *OPTIONS)
    assert list(curve) == [2, 3, 4], "The x values are wrong. Plot each score at its k, from 2 to max_k."
    hint = "The score for k = 2 is wrong. Take the mean Euclidean silhouette of all the vectors as given."
    assert_allclose(get_score(curve, 0, near=0.696), 0.696, atol=TOLERANCE, err_msg=hint)


def test_curve(student, two_groups):
    """the figure shows a curve that is computed from the vectors"""
    other_curve = read_curve(student, PARABOLA, *OPTIONS)
    curve = read_curve(student, two_groups, *OPTIONS)
    assert curve != other_curve, "Your code draws the same curve for other vectors. Compute their scores."
    computed_count = len(np.setdiff1d(np.concatenate(list(curve.values())), two_groups))
    assert computed_count > 0, "Your code draws only values from `vectors`. Compute a score for each k."


@pytest.mark.depends_on("curve")
def test_high_score(student, two_groups):
    """for two groups that lie far apart, the curve starts between 0.5 and 1"""
    score = get_score(read_curve(student, two_groups, *OPTIONS), 0, near=0.9)
    assert 0.5 < score < 1, "The first y value is not between 0.5 and 1. Plot the mean silhouette score."


@pytest.mark.depends_on("curve")
def test_settled(student):
    """on people without clear groups, the score is that of k-means after it has settled"""
    score = get_score(read_curve(student, PARABOLA, *OPTIONS), 0, near=0.658)
    hint = "The first score is wrong. Run k-means with k = 2 until it settles, and plot its mean silhouette."
    assert_allclose(score, 0.658, atol=TOLERANCE, err_msg=hint)


@pytest.mark.depends_on("curve")
def test_larger_k(student):
    """in the worked example, k = 3 and k = 4 get the score of a clustering in which k-means can end"""
    curve = read_curve(student, SIX_PEOPLE, *OPTIONS)
    # A start that leaves a cluster empty gives the score of a smaller k.
    for k, scores in {3: [0.720, 0.696], 4: [0.439, 0.359, 0.109, 0.720, 0.696]}.items():
        score = get_score(curve, k - 2, near=scores)
        hint = f"The curve has no right score for k = {k}. Plot the mean silhouette of k-means with that k."
        assert_allclose(score, min(scores, key=lambda y: abs(y - score)), atol=TOLERANCE, err_msg=hint)


@pytest.mark.depends_on("curve")
def test_not_flat(student):
    """the score changes with k"""
    curves = [read_curve(student, vectors, *OPTIONS) for vectors in (SIX_PEOPLE, PARABOLA)]
    spread = max(np.ptp([get_score(curve, index, near=0.7) for index in range(3)]) for curve in curves)
    assert spread > 0, "Your code plots the same score for every k. Cluster again for each k, with that k."


@pytest.mark.depends_on("curve")
def test_every_k(student, two_groups):
    """x runs over every k from 2 to max_k"""
    ks = list(read_curve(student, two_groups, *OPTIONS))
    assert ks == [2, 3, 4], "The x values are wrong. Plot each score at its k, from 2 to max_k."


@pytest.mark.depends_on("curve")
def test_presidents(student):
    """on the corpus, with the default max_k, each k from 2 to 20 gets its own score"""
    curve = read_curve(student, CORPUS_VECTORS)
    assert list(curve) == list(range(2, 21)), "The x values are wrong. By default, k runs from 2 to 20."
    scores = [get_score(curve, index, near=0.3) for index in range(19)]
    assert max(map(abs, scores)) <= 1, "A y value is not between -1 and 1. Plot the mean silhouette score."
    assert len(set(scores[-10:])) > 1, "The last ten scores are equal. Cluster again for each k, with that k."


@pytest.mark.depends_on("curve")
def test_saved_figure(student, two_groups):
    """the figure is saved as `filename`, and all of the curve is visible"""
    for filename, arguments in ("scores.pdf", (two_groups, *OPTIONS)), ("scree-plot.pdf", (CORPUS_VECTORS,)):
        call_with_retries(student, *arguments).figure(filename)
        visible_ks = list(read_curve(student, *arguments, visible_only=True))
        hint = "Part of the curve lies outside the axis limits. Let the limits cover every point."
        assert visible_ks == list(read_curve(student, *arguments)), hint


# The inputs on which a known mistake is recognised.
PROBES = [(SIX_PEOPLE, *OPTIONS), (PARABOLA, *OPTIONS), (CORPUS_VECTORS,)]


def observe(student, probe):
    """Return the properties of the figure that do not depend on the random start of k-means."""
    outcome = call_with_retries(student, *probe.args).outcome
    if not any(panel.series for drawing in outcome.drawings for panel in drawing.panels):
        student(SIX_PEOPLE * np.nan, *OPTIONS, raises=ValueError)  # unlike a stub, k-means rejects NaN
        return bool(outcome.files)
    curve, visible_curve = (read_curve(student, *probe.args, visible_only=flag) for flag in (False, True))
    scores = [round(get_score(curve, index, near=0.7), 2) for index in range(len(curve))]
    summary = None if probe.args[0] is CORPUS_VECTORS else (scores[0], len(set(scores)) > 1)
    return summary, list(curve), list(visible_curve) == list(curve), "scores.pdf" in outcome.files
