"""Part 4: people as word vectors, principal components and k-means. The lesson is in part4.md.

`pytest -k part4` checks your work, and `python assignment4.py` runs the whole analysis.
Add any imports and helper functions that you need.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

# BEGIN SOLUTION
import csv
import gzip
from collections import defaultdict

import matplotlib.pyplot as plt
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import cosine_similarity

from given import people_figures
from given.people_containers import as_sparse

# END SOLUTION
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from given.people_containers import as_dense as as_dense

Vectors = Any  # a row per person: a NumPy array or a SciPy sparse matrix


def read_data(fname: str | Path) -> tuple[list[str], list[str]]:
    """4.1 Read a corpus. Return `(names, texts)`: two lists with one entry per text, in file order.

    The file is a gzipped UTF-8 table with a tab between its two columns. Skip its header row.
    A text may be empty, or hold quotes, tabs and line breaks. Return each name and text unchanged.

    Tools: `gzip.open(fname, "rt")` with `encoding="utf-8"`, and `csv.reader` with a tab as `delimiter`.

    >>> names, texts = read_data("data/presidents.tsv.gz")
    >>> len(names), len(texts), names[0]
    (23709, 23709, 'AbrahamLincoln')
    """
    # BEGIN SOLUTION
    with gzip.open(fname, "rt", encoding="utf-8") as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    return [name for name, _ in rows], [text for _, text in rows]
    # END SOLUTION


def encode_people(
    names: Sequence[str], texts: Sequence[str], *, features: dict[str, Any] | None = None
) -> tuple[list[str], Vectors]:
    """4.2 Return the unique names, and an (n_names, n_features) array with a vector for each, in that order.

    `names[i]` wrote `texts[i]`. A person's vector is the mean of the word counts of all their texts,
    also the empty and the repeated ones. The array may be dense or sparse. A dense row for each person
    fits in memory, but a dense row for each text does not.

    Tools: `vectorizer.fit_transform(texts)` gives the counts, as a sparse matrix with a row per text.
    For a list of row numbers, `counts[rows].mean(axis=0)` has the shape (1, n_features); see `np.ravel`.

    >>> people, vectors = encode_people(["ann", "bob", "ann"], ["tea tea", "jam", "tea jam"])
    >>> people, as_dense(vectors).tolist()  # the columns are "jam" and "tea"
    (['ann', 'bob'], [[0.5, 1.5], [1.0, 0.0]])
    """
    vectorizer = CountVectorizer(**(features or {}))  # `features` holds the options of the experiments
    # BEGIN SOLUTION
    counts = vectorizer.fit_transform(texts)
    rows_by_name = defaultdict(list)
    for row, name in enumerate(names):
        rows_by_name[name].append(row)
    means = [sparse.csr_matrix(counts[rows].mean(axis=0)) for rows in rows_by_name.values()]
    return list(rows_by_name), sparse.vstack(means)
    # END SOLUTION


def most_similar(name: str, names: Sequence[str], vectors: Vectors, n: int = 10) -> None:
    """4.3 Print the `n` other people who are most similar to `name`, and then the `n` least similar.

    Similarity is the cosine between two rows of `vectors`; it may be negative. Print each name with its
    score, to two or more decimals. Sort both lists, and start the first with the most similar person.
    Someone else may have the same vector as `name`. Do not change `names` or `vectors`.

    Tools: `np.argsort`, and `cosine_similarity(as_dense(vectors))` from `sklearn.metrics.pairwise`.
    It takes a whole table, and its result [i, j] is the cosine between rows i and j.

    >>> most_similar("ann", ["ann", "bob", "cyd"], np.array([[1, 0], [4, 3], [0, 2]]), n=1)
    Most similar:
       0.800  bob
    Least similar:
       0.000  cyd
    """
    _require_known(name, names)
    # BEGIN SOLUTION
    index = list(names).index(name)
    scores = cosine_similarity(as_sparse(vectors))[index]
    ranking = [person for person in np.argsort(-scores) if person != index]
    for heading, people in (("Most similar:", ranking[:n]), ("Least similar:", ranking[::-1][:n])):
        print(heading)
        for person in people:
            print(f"  {scores[person]:6.3f}  {names[person]}")
    # END SOLUTION


def reduce_dimensions(vectors: Vectors, explained_var: float = 0.99) -> np.ndarray:
    """4.4 Return each person's coordinates on the first principal components, as a dense 2-D array.

    Keep the fewest components that together explain at least the share `explained_var` of the variance
    (0 < explained_var < 1). The strongest component comes first. Do not rescale the columns, and do not
    change `vectors`. A features x features matrix does not fit in memory.

    Tools: `PCA` from `sklearn.decomposition`, and its method `fit_transform`, on `as_dense(vectors)`.
    Its option `n_components` may be a number of components, or a share such as 0.9.

    >>> points = np.array([[0, 0], [3, 4], [6, 8]])  # on one line, so one component is enough
    >>> reduce_dimensions(points).round(1).tolist()
    [[-5.0], [0.0], [5.0]]
    """
    # BEGIN SOLUTION
    return PCA(n_components=explained_var).fit_transform(as_dense(vectors))
    # END SOLUTION


def plot(
    names: Sequence[str], vec: np.ndarray, xi: int = 0, yi: int = 1, filename: str = "plot-2d.pdf"
) -> None:
    """4.5 Save a figure as `filename`, a PDF file, with each name drawn at its coordinates.

    Draw `names[i]` once, at x = `vec[i, xi]` and y = `vec[i, yi]`. That point must lie within the limits
    of the axes, and the name must be visible. Names may overlap.

    Tools: after `import matplotlib.pyplot as plt` and `figure, axes = plt.subplots()`, there are
    `axes.scatter(xs, ys)`, `axes.annotate(text, (x, y))` and `figure.savefig(filename)`.

    >>> plot(["ann", "bob"], np.array([[1, 5, 2], [4, 0, 3]]), 0, 2, "two.pdf")  # ann is at (1, 2)
    >>> Path("two.pdf").exists()
    True
    """
    # BEGIN SOLUTION
    figure, axes = plt.subplots()
    x, y = vec[:, xi], vec[:, yi]
    axes.scatter(x, y)  # unlike text, dots make the axes' limits follow the data
    for person, name in enumerate(names):
        axes.annotate(name, (x[person], y[person]))
    people_figures.polish_map(axes, xi, yi)  # ungraded
    figure.savefig(filename)
    plt.close(figure)  # ungraded
    # END SOLUTION


def cluster_kmeans(names: Sequence[str], vectors: np.ndarray, k: int = 5) -> None:
    """4.6 Cluster the rows of `vectors` with k-means. Print a line for each of the `k` clusters.

    A line has the cluster's number, and then its members' names. Do not rescale the vectors, and run
    k-means until no person changes cluster. `k` may be 1.

    Tools: `KMeans` from `sklearn.cluster`, and its method `fit_predict`.

    >>> cluster_kmeans(["ann", "bob", "cyd"], np.array([[0.0], [9.0], [1.0]]), k=2)  # in either order
    0: bob
    1: ann cyd
    """
    _require_k("k", k, least=1, most=len(names))
    # BEGIN SOLUTION
    labels = _find_clusters(vectors, k)
    for cluster in range(k):
        print(f"{cluster}:", *np.asarray(names)[labels == cluster])
    # END SOLUTION


def plot_scree(vectors: np.ndarray, max_k: int = 20, filename: str = "scree-plot.pdf") -> None:
    """4.7 Save a figure as `filename` that shows the silhouette score of k-means for each k.

    x is each k from 2 up to and including `max_k`. y is the mean Euclidean silhouette score when
    `vectors` is clustered by k-means with that k. The whole curve must be visible.

    Tools: `KMeans` again, `silhouette_score(vectors, labels)` from `sklearn.metrics`, and `axes.plot(x, y)`.

    >>> plot_scree(np.array([[0.0], [1.0], [8.0], [9.0]]), 3, "k.pdf")  # draws (2, 0.87) and (3, 0.44)
    >>> Path("k.pdf").exists()
    True
    """
    _require_k("max_k", max_k, least=2, most=np.shape(vectors)[0] - 1)
    # BEGIN SOLUTION
    ks = range(2, max_k + 1)
    scores = [silhouette_score(vectors, _find_clusters(vectors, k)) for k in ks]
    figure, axes = plt.subplots()
    axes.plot(ks, scores)
    people_figures.polish_scree(axes, ks, scores)  # ungraded
    figure.savefig(filename)
    plt.close(figure)  # ungraded
    # END SOLUTION


# BEGIN SOLUTION
START_COUNT, SEED = 5, 0  # k-means finds a local optimum, so keep the best of several seeded starts


def _find_clusters(vectors: np.ndarray, k: int) -> np.ndarray:
    return KMeans(k, n_init=START_COUNT, random_state=SEED).fit_predict(vectors)


# END SOLUTION
def _require_known(name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise ValueError(f"nobody is called {name!r}; the names include {', '.join(names[:5])}")


def _require_k(name: str, k: int, least: int, most: int) -> None:
    if not least <= k <= most:
        raise ValueError(f"with this number of people, {name} must be from {least} to {most}, not {k}")


if __name__ == "__main__":
    import sys

    from given import people_analysis

    people_analysis.main(sys.modules[__name__])
