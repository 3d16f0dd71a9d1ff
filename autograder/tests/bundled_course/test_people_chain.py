"""A function must accept the result of the student's previous function, or it is penalized once."""

import pytest

from autograder.authoring.audit.audit_run import grade_samples
from autograder.authoring.audit.samples import SampleSolution
from autograder.course.stubs import generate_stub
from autograder.tests.support import COURSE

IMPORTS = """
import csv, gzip
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
"""
READ_AS_ARRAYS = """
def read_data(fname):
    with gzip.open(fname, "rt", encoding="utf-8") as file:
        return np.array(list(csv.reader(file, delimiter="\\t")))[1:].T
"""
ENCODE_TEMPLATE = """
def encode_people(names, texts):
    counts, people = CountVectorizer({options}).fit_transform(texts), sorted(set(names))
    rows = [np.ravel(counts[np.array(names) == p].sum(axis=0)) / names.count(p) for p in people]
    return people, {container}(rows)
"""
DENSE, SPARSE = (
    ENCODE_TEMPLATE.format(options="", container=kind) for kind in ("np.array", "sparse.csr_matrix")
)
FEW_FEATURES = ENCODE_TEMPLATE.format(options="max_features=50", container="np.array")
WRONG_SHAPE = ENCODE_TEMPLATE.format(options="", container="np.ravel")
DENSE_ONLY = "def reduce_dimensions(vectors, share=0.99): return PCA(share).fit_transform(vectors)"
SPARSE_ONLY = DENSE_ONLY.replace("(vectors)", "(vectors.toarray())")
COVARIANCE = """
def reduce_dimensions(vectors, share=0.99):
    values, axes = np.linalg.eigh(np.cov(vectors.T))
    return vectors @ axes[:, ::-1][:, : np.searchsorted(values[::-1].cumsum(), share * values.sum()) + 1]
"""
CASES = {  # (exercise number, source code, expected failure message)
    "dense after dense": ("4.4", DENSE + DENSE_ONLY, ""),
    "sparse after sparse": ("4.4", SPARSE + SPARSE_ONLY, ""),
    "dense after sparse": ("4.4", SPARSE + DENSE_ONLY, "the vectors as a csr_matrix"),
    "sparse after dense": ("4.4", DENSE + SPARSE_ONLY, "the vectors as a NumPy array"),
    "after a wrong 4.2": ("4.4", WRONG_SHAPE + SPARSE_ONLY, ""),
    "covariance of few features": ("4.4", FEW_FEATURES + COVARIANCE, ""),
    "covariance of all words": ("4.4", DENSE + COVARIANCE, "features x features"),
    "lists after arrays": ("4.2", READ_AS_ARRAYS + DENSE, "read_data returns the names as a NumPy array"),
}


@pytest.fixture(scope="module")
def results():
    base = generate_stub("assignment4", COURSE) + IMPORTS
    samples = [SampleSolution(number, "slip", name, code, base) for name, (number, code, _) in CASES.items()]
    return {
        result.sample.name: result
        for result in grade_samples(samples, COURSE.select_exercises(["4.2", "4.4"]), 1)
    }


@pytest.mark.parametrize("name", CASES)
def test_incompatible_container_penalizes_later_function_once(results, name):
    result, message = results[name], CASES[name][2]
    assert 0.5 <= result.share <= 0.9 if message else result.share == 1, result.first_failure
    assert message in result.first_failure and len(result.causes) == bool(message)


def test_echo_of_sparse_vectors_earns_nothing():
    base, code = generate_stub("assignment4", COURSE) + IMPORTS, "def reduce_dimensions(v, share=1): return v"
    sample = SampleSolution("4.4", "empty", "echo", SPARSE + code, base)
    assert grade_samples([sample], COURSE.select_exercises(["4.4"]), 1)[0].share == 0
