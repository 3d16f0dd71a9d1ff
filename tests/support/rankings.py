"""Inputs for 4.3, constructed from their expected scores, and assertions on the printed lists."""

import functools
import math
import random
from collections import namedtuple

import numpy as np
from hypothesis import strategies as st

from tests.support.printed import TOLERANCE, is_least_similar, is_most_similar, parse_rankings

NAMES = """Washington JohnAdams Jefferson Madison Monroe JohnQuincyAdams Jackson Van_Buren Tyler Polk Taylor
Fillmore Buchanan Lincoln Hayes Cleveland McKinley Taft Wilson Hoover FranklinDRoosevelt Truman Kennedy Nixon
Reagan Obama""".split()  # noqa: SIM905
# `scores` maps each other person to the expected score, in descending order. An `n` of None is not passed.
Query = namedtuple("Query", "name names vectors n scores")


def create_query(scores, index, n=None, *, seed=0, max_length=9):
    """Return a Query about the person in row `index`. The other people have the descending `scores`."""
    rng, names = random.Random(seed), NAMES[: len(scores) + 1]
    others = rng.sample(names[:index] + names[index + 1 :], len(scores))
    scores = dict(zip(others, map(float, scores), strict=True))
    vectors = np.zeros((len(names), 6))
    for vector, score in zip(vectors, (scores.get(name, 1) for name in names), strict=True):
        vector[:2] = 0.6 * score, 0.8 * score  # parallel to the person's vector; the remainder is orthogonal
        vector[rng.sample(range(2, 6), 2)] = np.array([0.6, 0.8]) * math.sqrt(1 - score**2)
        vector *= rng.uniform(1, max_length)
    return Query(names[index], names, vectors, n, scores)


@st.composite
def draw_query(draw):
    """Draw a Query with positive and negative scores, no ties, and more than 2n other people."""
    n, seed = draw(st.integers(3, 4)), draw(st.integers(0, 999))
    scores = np.linspace(draw(st.integers(55, 75)), -draw(st.integers(80, 95)), 2 * n + 2) / 100
    return create_query(scores, draw(st.integers(0, len(scores))), n, seed=seed)


queries = draw_query()


@functools.lru_cache(16)  # several checks read the same output
def _parse_cached(printed, name, score_items, n):
    return parse_rankings(printed, name, dict(score_items), n)


def list_pairs(student, query):
    """Call most_similar and return the printed (name, score) pairs."""
    call = student(*query[: 4 if query.n else 3])
    if not (pairs := _parse_cached(call.printed, query.name, tuple(query.scores.items()), query.n or 10)):
        hint = "Your code prints none of the other people's names. Print each list's names and scores."
        call.fail("two printed lists", call.printed.strip() or "no output", hint=hint)
    return pairs


def expect_scores(student, query):
    for name, score in list_pairs(student, query):
        if not abs(score - (expected := query.scores.get(name, 1))) < TOLERANCE:
            hint = "Your code does not print this person's cosine. Print it with two or more decimals."
            student.last_call.fail(f"{name} {expected:.3f}", f"{name} {score:.3f}", hint=hint)


def expect_rankings(student, query):
    pairs, scores, n = list_pairs(student, query), query.scores, query.n or 10
    if query.name in dict(pairs):
        hint = "Your code lists the person that `name` refers to. List only the other people."
    elif len(pairs) != 2 * n:
        hint = "Your code does not list 2n full names. Print two lists of n people each."
    elif not (is_most_similar(pairs[:n], scores, n) and is_least_similar(pairs[n:], scores, n)):
        hint = "Your code lists the wrong people or has the wrong order. Sort by the unrounded cosine."
    else:
        return expect_scores(student, query)
    entries = [f"{name} {score:.3f}" for name, score in scores.items()]
    expected = f"most:  {', '.join(entries[:n])}\nleast: {', '.join(entries[-n:])}"
    return student.last_call.fail(expected, student.last_call.printed.strip(), hint=hint)
