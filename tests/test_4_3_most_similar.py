"""4.3 most_similar: print the n highest and the n lowest cosines, with their names"""

import numpy as np
import pytest
from hypothesis import given, settings

from tests.support import forms
from tests.support.printed import parse_rankings
from tests.support.rankings import Query, create_query, expect_rankings, expect_scores, list_pairs, queries

EXAMPLE = Query(
    name="cyd",
    names=["eve", "bob", "cyd", "ann", "dee"],
    vectors=np.array([[0.0, 2], [24, -7], [3, 4], [8, 6], [1, 0]]),
    n=2,
    scores={"ann": 0.96, "eve": 0.8, "dee": 0.6, "bob": 0.352},
)
TIED_NAMES = ["ann", "bob", "cyd", "dee", "eve", "anna"]
TIED_VECTORS = np.array([[3.0, 4, 0], [4, 3, 0], [0, 0, 2], [4, 3, 0], [1, 0, 0], [3, 4, 0]])
TIED_QUERIES = [
    Query("ann", TIED_NAMES, TIED_VECTORS, 3, {"anna": 1, "bob": 0.96, "dee": 0.96, "eve": 0.6, "cyd": 0}),
    Query("anna", TIED_NAMES, TIED_VECTORS, 5, {"ann": 1, "bob": 0.96, "dee": 0.96, "eve": 0.6, "cyd": 0}),
]


@pytest.fixture
def student(student):
    return forms.adapt_arguments(student, lambda student: expect_rankings(student, EXAMPLE), forms.ENCODED)


def test_values(student):
    """a worked example"""
    expect_rankings(student, EXAMPLE)


def test_ranked(student, seed):
    """among vectors of length 1, the first people come from one end of the ranking"""
    query = create_query(np.linspace(0.95, 0.05, 25), index=25, n=6, seed=seed, max_length=1)
    names = set([name for name, _ in list_pairs(student, query) if name in query.scores][:5])
    assert len(names) == 5, "Your code starts with too few different people. Print two lists of n people."
    ranking = list(query.scores)
    hint = "Your code does not start with the most similar people. Sort by cosine, from high to low."
    assert names <= set(ranking[:7]) or names <= set(ranking[-7:]), hint


@settings(max_examples=6)
@given(query=queries)
def test_scores(student, query):
    """each name is printed with its cosine"""
    expect_scores(student, query)


@settings(max_examples=6)
@given(query=queries)
def test_most_similar(student, query):
    """the first list starts with the most similar people"""
    names = [name for name, _ in list_pairs(student, query) if name in query.scores]
    hint = "Your code does not start with the most similar people. Sort by cosine, from high to low."
    assert names[:2] == list(query.scores)[:2], hint


@settings(max_examples=6)
@given(query=queries)
def test_lists(student, query):
    """each list has exactly n other people, sorted by score"""
    expect_rankings(student, query)


def test_corpus(student, seed):
    """scores may be high and close together, as in the corpus, and n defaults to 10"""
    expect_rankings(student, create_query(np.linspace(0.98, 0.93, 25), index=25, seed=seed))


@pytest.mark.depends_on("ranked")
def test_ties(student):
    """scores may be tied, two people may have the same vector, and the lists may overlap"""
    for query in TIED_QUERIES:
        expect_rankings(student, query)


@pytest.mark.depends_on("ranked")
def test_input_unchanged(student):
    """the names and vectors are left as they were"""
    call = student(EXAMPLE.name, EXAMPLE.names, EXAMPLE.vectors, EXAMPLE.n, twice=True)
    if call.outcome.repeated:  # the call is repeated only if it changes an argument
        call.fail("unchanged names and vectors", "changed names or vectors")


@pytest.mark.depends_on("ranked")
def test_chained(student):
    """it takes the names and vectors as your encode_people returns them"""
    forms.expect_chained(student, lambda student: expect_rankings(student, EXAMPLE), forms.ENCODED)


# The inputs on which a known mistake is recognised.
PROBE_QUERIES = [
    EXAMPLE,
    create_query([0.9, 0.7, 0.5, 0.3, -0.1, -0.2, -0.4, -0.8], index=3, n=3),
    create_query(np.linspace(0.98, 0.93, 25), index=25),
    *TIED_QUERIES,
]
PROBES = [query[: 4 if query.n else 3] for query in PROBE_QUERIES]


def observe(student, probe):
    """Return what is listed, independent of the layout, of ties and of the second list's direction."""
    query = next(query for query in PROBE_QUERIES if query[:2] == probe.args[:2])
    call, n = student(*probe.args, twice=True), query.n or 10
    pairs = parse_rankings(call.printed or str(call.value), query.name, query.scores, n)
    expected = [query.scores.get(name, 2) for name, _ in pairs]  # 2 stands for the person's own name
    if query.names is TIED_NAMES:  # with a wrong index, the names would depend on how ties are broken
        return 2 in expected, sorted(round(score, 2) for _, score in pairs)
    printed = {name: round(score, 2) for name, score in pairs} if query is EXAMPLE else None
    return bool(call.printed), call.outcome.repeated, expected[: n - 1], sorted(expected), printed
