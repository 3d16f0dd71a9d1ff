"""Given: the command line of `python assignment4.py`, which calls your seven functions."""

import ast
import inspect
import sys
import textwrap
import unicodedata
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from given import people_files, presidents
from given.people_containers import as_sparse, convert_strings, convert_vectors
from given.script import handle_script_errors
from selfcheck.text import one_line, printable

MIN_PEOPLE, MAX_PEOPLE = 3, 5000  # a people x people matrix needs quadratic memory
MAX_CELLS = 2_000_000  # of the array for reduce_dimensions; a larger one is replaced by an equivalent
NEARLY_ALL = 0.999999  # of the variance
TOP_WORD_COUNT = 12


def main(module: ModuleType) -> None:
    args = _parse_arguments()
    with handle_script_errors(module):
        _run_analysis(module, args)


def _run_analysis(module: ModuleType, args: Namespace) -> None:
    features = _get_feature_options(args)
    if features and not _uses_features(module.encode_people):
        raise ValueError("these options need your encode_people to pass its parameter `features` on")
    names, texts = _read_corpus(module, args.file or people_files.find_corpus())
    _check_input(args, set(names), texts, features)

    people, vectors = module.encode_people(names, texts, **({"features": features} if features else {}))
    people = convert_strings(list(people), people)
    rows = as_sparse(vectors)
    print(f"{len(texts):,} texts by {len(people):,} people; {rows.shape[1]:,} features\n")
    if (rows[1:] != rows[:-1]).nnz == 0:
        raise ValueError("encode_people gives everyone the same vector, so there is nothing to compare")
    name = args.name or min(people)
    print(f"The neighbours of {name}, by all features. (--name chooses someone else.)")
    _print_similar(module, name, people, rows, vectors, args.n)

    is_wide = rows.shape[1] > len(people) and len(people) * rows.shape[1] > MAX_CELLS
    compact = convert_vectors(_compress_columns(rows), vectors) if is_wide else vectors
    reduced = np.asarray(module.reduce_dimensions(compact, args.explained_var), dtype=float)
    dimensions = reduced.shape[1]
    print(f"\n{args.explained_var:.1%} of the variance takes {dimensions} dimension(s).")
    if dimensions > 1:
        print(f"The neighbours of {name}, in those dimensions.")
        _print_similar(module, name, people, as_sparse(reduced), vectors, args.n)
    else:
        print("In one dimension, every cosine is 1 or -1, so no neighbours are listed.")

    unique_count = len(np.unique(reduced.round(9), axis=0))  # people may share a vector
    k = min(args.k or 5, unique_count)
    print(f"\nk-means with k = {k}:")
    module.cluster_kmeans(people, reduced, k)

    if args.dimension is not None:
        if not 0 <= args.dimension < dimensions:
            raise ValueError(f"--dimension must be from 0 to {dimensions - 1}")
        scores = dict(zip(people, reduced[:, args.dimension], strict=True))
        _print_dimension(args.dimension, scores, compute_word_weights(scores, names, texts, features))

    print()
    coordinates = reduced
    if dimensions == 1:
        print("A map needs two dimensions, so the maps also show the second component.")
        coordinates = np.asarray(module.reduce_dimensions(compact, NEARLY_ALL), dtype=float)
        coordinates = np.pad(coordinates, [(0, 0), (0, 1)])  # the people may lie on one line
    args.out.mkdir(parents=True, exist_ok=True)
    _save_figure(args.out / "plot-2d.pdf", lambda file: module.plot(people, coordinates, 0, 1, file))
    if unique_count < MIN_PEOPLE:
        print(f"A scree plot needs {MIN_PEOPLE} different vectors.")
    else:
        max_k = min(args.max_k, unique_count - 1)
        _save_figure(args.out / "scree-plot.pdf", lambda file: module.plot_scree(reduced, max_k, file))
    figure = presidents.draw_people(people, rows, coordinates, presidents.cluster_people(reduced, k))
    _save_figure(args.out / "people.png", figure.savefig)


def _save_figure(path: Path, save: Callable[[str], object]) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")  # as before each check
    save(str(path))
    print(printable(f"Saved {path}"))


def _compress_columns(rows: sparse.csr_array) -> sparse.csr_array:
    """Return a people x people array with the dot products of `rows`, and so with the same components."""
    eigenvalues, eigenvectors = np.linalg.eigh((rows @ rows.T).toarray())
    return sparse.csr_array(eigenvectors * np.sqrt(eigenvalues.clip(0)))


def _uses_features(encode_people: Callable[..., Any]) -> bool:
    parameters = {"features", "kwargs"} & inspect.signature(encode_people).parameters.keys()
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(encode_people))))
    return any(isinstance(node, ast.Name) and node.id in parameters for node in nodes)


def _read_corpus(module: ModuleType, path: Path) -> tuple[Any, Any]:
    if people_files.is_course_format(path):
        names, texts = module.read_data(str(path))
    else:
        try:
            names, texts = people_files.read_other_format(path)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    raw_names = list(names)
    name_map = {name: _normalize_name(name) for name in set(raw_names)}
    return convert_strings([name_map[name] for name in raw_names], names), convert_strings(list(texts), texts)


def _normalize_name(name: str) -> str:
    return one_line(unicodedata.normalize("NFC", name))


def _check_input(args: Namespace, people: set[str], texts: Sequence[str], features: dict[str, Any]) -> None:
    """Raise ValueError for input on which even a correct student function would fail."""
    if not MIN_PEOPLE <= len(people) <= MAX_PEOPLE:
        raise ValueError(f"expected texts by {MIN_PEOPLE} to {MAX_PEOPLE:,} people, found {len(people):,}")
    if args.name and args.name not in people:
        raise ValueError(f"nobody is called {args.name!r}; the names include {', '.join(sorted(people)[:5])}")
    if args.k and args.k > len(people):
        raise ValueError(f"-k can be at most the number of people, {len(people)}")
    if not any(map(CountVectorizer(**features).build_analyzer(), texts)):
        raise ValueError("no text has a word to count")
    if args.min_texts or args.max_share:
        try:
            CountVectorizer(**features).fit(texts)
        except ValueError:
            raise ValueError("no feature is left: lower --min-texts or raise --max-share") from None


def _print_similar(module: ModuleType, name: str, people: Any, rows: Any, template: Any, n: int) -> None:
    """Call most_similar with the nonzero `rows`, in the container type of `template` (the result of 4.2)."""
    indices = np.flatnonzero(abs(rows).sum(axis=1))
    names = [people[row] for row in indices]
    if excluded := sorted(set(people) - set(names)):
        print("Left out, as a vector of zeros has no direction:", ", ".join(excluded))
    if name in names and len(names) > 1:
        vectors = convert_vectors(rows[indices], template)
        module.most_similar(name, convert_strings(names, people), vectors, min(n, len(names) - 1))


def compute_word_weights(
    scores: dict[str, float], names: Sequence[str], texts: Sequence[str], features: dict[str, Any]
) -> dict[str, float]:
    """Return each word's weight in a principal component. `scores` maps each person to their coordinate.

    The weight is the regression slope of word use against score, so the vectors of 4.2 are not needed.
    """
    vectorizer = CountVectorizer(**features).fit(texts)
    tokenize, text_counts = vectorizer.build_analyzer(), Counter(names)
    mean, sum_of_squares = np.mean(list(scores.values())), np.var(list(scores.values())) * len(scores)
    weights: dict[str, float] = defaultdict(float)
    for name, text in zip(names, texts, strict=True):
        contribution = float((scores[name] - mean) / sum_of_squares / text_counts[name])
        for word in tokenize(text):
            weights[word] += contribution
    return {word: weights[word] for word in vectorizer.vocabulary_}


def _print_dimension(dimension: int, scores: dict[str, float], weights: dict[str, float]) -> None:
    print(f"\nDimension {dimension}, from its low end to its high end:")
    print(textwrap.fill(", ".join(sorted(scores, key=scores.__getitem__)), 100))
    print("\nThe words with the lowest and the highest weights:")
    words = sorted(weights, key=weights.__getitem__)
    for low, high in zip(words[: min(TOP_WORD_COUNT, len(words) // 2)], words[::-1], strict=False):
        print(f"  {weights[low]:6.2f}  {low!r:<30}{weights[high]:6.2f}  {high!r}")


def _get_feature_options(args: Namespace) -> dict[str, Any]:
    options = {
        "ngram_range": (1, args.ngrams) if args.ngrams else None,
        "analyzer": "char_wb" if args.characters else None,
        "stop_words": "english" if args.stop_words else None,
        "min_df": args.min_texts,
        "max_df": args.max_share,
        "lowercase": False if args.keep_case else None,
    }
    return {option: value for option, value in options.items() if value is not None}


def _parse_arguments() -> Namespace:
    parser = ArgumentParser(description="Compare, map and cluster people by the words they use.")
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="rows of name and text (default: the corpus in data/)")
    add("--name", type=_normalize_name, help="whose neighbours to list (default: the first by name)")
    add("-n", type=int, default=5, help="neighbours to list (default: 5)")
    add("-k", type=int, help="clusters (default: 5)")
    add("--max-k", type=int, default=20, help="the largest k in the scree plot (default: 20)")
    add("--explained-var", type=float, default=0.99, help="share of the variance to keep (default: 0.99)")
    add("--dimension", type=int, metavar="D", help="list the people along dimension D, and its words")
    add("--out", type=Path, default=Path(), help="directory for the figures (default: the current one)")
    add = parser.add_argument_group("experiments with the features").add_argument
    add("--ngrams", type=int, metavar="N", help="count n-grams of 1 to N words")
    add("--characters", action="store_true", help="count character n-grams; use with --ngrams")
    add("--stop-words", action="store_true", help="drop English stop words")
    add("--min-texts", type=int, metavar="N", help="drop features that are in fewer than N texts")
    add("--max-share", type=float, metavar="S", help="drop features that are in over this share of texts")
    add("--keep-case", action="store_true", help="count Union and union separately")
    args = parser.parse_args()
    if any(count is not None and count < 1 for count in (args.n, args.k, args.ngrams, args.min_texts)):
        parser.error("-n, -k, --ngrams and --min-texts must be at least 1")
    if args.max_k < 2:
        parser.error("--max-k must be at least 2")
    if not 0 < args.explained_var < 1 or not (args.max_share is None or 0 < args.max_share <= 1):
        parser.error("--explained-var and --max-share must lie between 0 and 1")
    return args
