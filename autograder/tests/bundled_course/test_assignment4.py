"""Compares the model answers of part 4 with independent calculations."""

import csv
import gzip
import inspect
import re
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cosine
from sklearn.decomposition import PCA

import assignment4 as a4
from autograder.tests.support import ROOT
from given import people_files


@pytest.fixture(scope="module")
def corpus():
    return a4.read_data(ROOT / "data/presidents.tsv.gz")


def test_signatures():
    def get_parameters(function):
        parameters = inspect.signature(function).parameters.values()
        return [
            p.name if p.default is p.empty else (p.name, p.default)
            for p in parameters
            if p.kind != p.KEYWORD_ONLY
        ]

    assert get_parameters(a4.read_data) == ["fname"]
    assert get_parameters(a4.encode_people) == ["names", "texts"]
    assert get_parameters(a4.most_similar) == ["name", "names", "vectors", ("n", 10)]
    assert get_parameters(a4.reduce_dimensions) == ["vectors", ("explained_var", 0.99)]
    assert get_parameters(a4.plot) == ["names", "vec", ("xi", 0), ("yi", 1), ("filename", "plot-2d.pdf")]
    assert get_parameters(a4.cluster_kmeans) == ["names", "vectors", ("k", 5)]
    assert get_parameters(a4.plot_scree) == ["vectors", ("max_k", 20), ("filename", "scree-plot.pdf")]


def test_unknown_name_and_too_many_clusters_raise():
    with pytest.raises(ValueError, match="nobody is called 'cy'"):
        a4.most_similar("cy", ["ann", "bob"], np.eye(2))
    with pytest.raises(ValueError, match="k must be from 1 to 2, not 3"):
        a4.cluster_kmeans(["ann", "bob"], np.eye(2), 3)


def test_vectors_cosines_and_components_on_the_real_corpus(corpus, capsys):
    names, texts = corpus
    assert (len(texts), len(set(names))) == (23709, 43)
    words = {name: Counter() for name in names}
    for name, text in zip(names, texts, strict=True):
        words[name].update(re.findall(r"\w\w+", text.lower()))
    people, vectors = a4.encode_people(names, texts)
    vocabulary, text_counts = sorted(set().union(*words.values())), Counter(names)
    dense = np.array([[words[person][word] for word in vocabulary] for person in people]) / [
        [text_counts[p]] for p in people
    ]
    assert sparse.issparse(vectors)
    np.testing.assert_allclose(vectors.toarray(), dense)

    a4.most_similar(people[3], people, vectors, 2)
    scores = sorted((1 - cosine(dense[3], row), person) for person, row in zip(people, dense, strict=True))
    actual = re.findall(r"(\d\.\d+) +(\w+)", capsys.readouterr().out)
    assert actual == [(f"{scores[index][0]:.3f}", scores[index][1]) for index in (-2, -3, 0, 1)]

    reduced = a4.reduce_dimensions(vectors)
    np.testing.assert_allclose(
        abs(reduced), abs(PCA(0.99, svd_solver="full").fit_transform(dense)), atol=1e-8
    )


def test_read_data_round_trips_course_format(tmp_path):
    rows = [
        ("Lee, Ann", "a; b"),
        (" Bo ", ""),
        ("name", "text"),
        ('Cy "C"', "tea\nLee, Ann\tjam"),
        ("Di", "x" * 100_000),
    ]
    with gzip.open(tmp_path / "talk.tsv.gz", "wt", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([("screen_name", "text"), *rows])
    assert list(zip(*a4.read_data(tmp_path / "talk.tsv.gz"), strict=True)) == rows
    assert people_files.is_course_format(tmp_path / "talk.tsv.gz")


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
def test_float32_with_large_offset_keeps_its_components(container):
    vectors = (np.random.default_rng(0).normal(size=(40, 5)) * [9, 5, 3, 2, 0.1] + 1e5).astype(np.float32)
    expected = PCA(0.99, svd_solver="full").fit_transform(vectors.astype(float))
    assert expected.shape[1] == 4
    np.testing.assert_allclose(abs(a4.reduce_dimensions(container(vectors))), abs(expected), atol=1e-3)
