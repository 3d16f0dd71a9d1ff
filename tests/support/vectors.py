"""Inputs for 4.4 and 4.6, which have a row per person, and measures of their clusters."""

import functools
import gzip
import zlib
from collections import namedtuple
from contextlib import suppress

import numpy as np
from hypothesis import strategies as st

from selfcheck.compare import numbers
from selfcheck.failure import CheckFailed
from selfcheck.plain import Sparse
from tests.support import ROOT

# 150 distinct words that no heading contains: Babo, Bebo, Bibo, ...
NAMES = [first + vowel + end for end in ("bo", "zu", "ko") for first in "BDFGKMNPRT" for vowel in "aeiou"]
Reduction = namedtuple("Reduction", "vectors explained_var expected")
seeds = st.integers(0, 10**6)


def build_vectors(shares, shape, seed=0):
    """Return `vectors` of `shape` whose components explain `shares`, and the `coordinates` on those."""
    rng, count = np.random.default_rng(seed), len(shares)
    # QR makes columns perpendicular. Those after a column of ones therefore have a mean of 0.
    columns = np.linalg.qr(np.c_[np.ones(shape[0]), rng.normal(size=(shape[0], count))]).Q[:, 1:]
    coordinates = columns * np.sqrt(shares) * rng.uniform(2, 9)
    directions = np.linalg.qr(rng.uniform(size=(shape[1], count))).Q
    # The mean row lies along the first component, so PCA and TruncatedSVD find the same components.
    return (coordinates - 8 * np.eye(count)[0]) @ directions.T, coordinates


@st.composite
def draw_reduction(draw):
    """Draw a Reduction that keeps 2 to 4 of 5 components."""
    rng = np.random.default_rng(seed := draw(seeds))
    shares = np.cumprod(rng.uniform(0.4, 0.8, 5))
    shares /= shares.sum()
    vectors, coordinates = build_vectors(shares, rng.integers(6, 11, 2), seed)
    count = rng.integers(2, 5)
    explained_var = shares[:count].sum() - rng.uniform(0.2, 0.8) * shares[count - 1]
    return Reduction(vectors, round(float(explained_var), 3), coordinates[:, :count])


def build_people(seed, person_count=100):
    """Return (names, vectors) at the corpus's scale, scattered evenly: k-means needs several rounds."""
    return NAMES[:person_count], np.random.default_rng(seed).uniform(-0.01, 0.01, (person_count, 4)) * [
        9,
        7,
        6,
        5,
    ]


reductions = draw_reduction()
populations = seeds.map(lambda seed: (*build_people(seed, 90 + seed % 61), 3 + seed % 5))  # and k


@functools.cache
def load_corpus_sample():
    """Return (authors, texts): about 2,000 lines of the corpus, in 40 blocks of increasing size."""
    lines = gzip.decompress(min(ROOT.glob("data/*.tsv.gz")).read_bytes()).splitlines()[1:]
    texts = [line.decode().split("\t")[-1] for line in sorted(lines[:: max(1, len(lines) // 2000)])]
    return [int(40 * (index / len(texts)) ** 0.5) for index in range(len(texts))], texts


@functools.cache
def count_corpus_words(feature_count):
    """Return a (40, feature_count) table of word counts. A word's checksum chooses its column."""
    counts = np.zeros((40, feature_count))
    for author, text in zip(*load_corpus_sample(), strict=True):
        np.add.at(counts[author], [zlib.crc32(word) % feature_count for word in text.encode().split()], 1)
    return counts


def count_student_features(student):
    """Return how many features the student's 4.2 finds, within 400 to 8,000. Without a 4.2, return 400."""
    authors, texts = load_corpus_sample()
    with suppress(CheckFailed):
        call = student.named("encode_people")([NAMES[author] for author in authors], texts)
        vectors = call.parts("names", "vectors")[1]
        shape = vectors.shape if isinstance(vectors, Sparse) else np.shape(numbers(vectors))
        return min(max([400, *shape[1:]]), 8000)
    return 400


def count_misplaced(clusters, vectors):
    """Return how many people are clearly nearer to another cluster's mean than to their own."""
    means = np.array([vectors[rows].mean(axis=0) for rows in clusters])
    distances = np.linalg.norm(vectors[:, None] - means, axis=2)
    is_far = distances > distances.min(axis=1, keepdims=True) + 0.02 * vectors.std()
    return sum(int(is_far[rows, index].sum()) for index, rows in enumerate(clusters))


def is_grouped(clusters, vectors):
    """Return whether the clusters are few, and tighter than the whole population."""
    variances = np.repeat([vectors[rows].var(axis=0).sum() for rows in clusters], list(map(len, clusters)))
    person_count = len({row for rows in clusters for row in rows})
    return 1 < len(clusters) < person_count / 2 and np.mean(variances) < 0.9 * vectors.var(axis=0).sum()
