"""4.6 cluster_kmeans: where k-means ends depends on its start, so these checks ask whether it has settled"""

import re

import numpy as np
import pytest
from hypothesis import given, settings

from selfcheck.compare import items
from tests.support import forms
from tests.support.clusters import run_kmeans
from tests.support.vectors import (
    NAMES,
    build_people,
    count_corpus_words,
    count_misplaced,
    is_grouped,
    populations,
)

EXAMPLE = ["eve", "bob", "ann", "dan", "cyd"], np.array([[-5.0, -5], [4, 4], [-4, -4], [5, 5], [6, 6]]), 2


@pytest.fixture
def student(student):
    return forms.adapt_arguments(student, lambda student: run_kmeans(student, *EXAMPLE), forms.PEOPLE)


def test_values(student):
    """a worked example"""
    result = run_kmeans(student, *EXAMPLE)
    clusters = sorted(map(sorted, result.clusters))
    result.expect(clusters == [[0, 2], [1, 3, 4]], "0: eve ann\n1: bob dan cyd", "Print these two clusters.")


@settings(max_examples=5)
@given(case=populations)
def test_groups(student, case):
    """people who are near each other share a line"""
    hint = "Your output does not group people who are near each other. Print each cluster's names on a line."
    result = run_kmeans(student, *case)
    result.expect(is_grouped(result.clusters, case[1]), "a line per cluster, as in `0: f b c`", hint)


@pytest.mark.depends_on("groups")
@settings(max_examples=5)
@given(case=populations)
def test_everyone_once(student, case):
    """each person is printed once, after the cluster's number"""
    result = run_kmeans(student, *case)
    assert result.listed == sorted(case[0]), "Some names are missing or repeated. Print each name once."
    result.expect(result.is_numbered, "`0: f b c`", "Start each line with its own cluster's number.")


@pytest.mark.depends_on("groups")
@settings(max_examples=5)
@given(case=populations)
def test_cluster_count(student, case):
    """there are k clusters"""
    line_count = len(run_kmeans(student, *case).clusters)
    assert line_count == case[2], "The number of lines with names is not k. Print one for each cluster."


@pytest.mark.depends_on("groups")
@settings(max_examples=5)
@given(case=populations)
def test_settled(student, case):
    """nobody is nearer to another cluster's mean than to their own"""
    hint = "Some people are nearer to another line's mean. Run k-means on the given vectors until it settles."
    assert count_misplaced(run_kmeans(student, *case).clusters, case[1]) == 0, hint


@pytest.mark.depends_on("groups")
def test_corpus(student):
    """word counts from the corpus are clustered"""
    counts = count_corpus_words(30)
    result = run_kmeans(student, NAMES[:40], counts, 3)
    assert result.listed == sorted(NAMES[:40]), "Some names are missing or repeated. Print each name once."
    assert count_misplaced(result.clusters, counts) == 0, "Some people are nearer to another line's mean."


@pytest.mark.depends_on("groups")
def test_edge_cases(student):
    """k is 5 by default, and may be 1"""
    result = run_kmeans(student, *build_people(0))
    assert len(result.clusters) == 5, "Without k, your code does not print 5 lines of names."
    result.expect(not re.search(r"\b5:\W*$", result.call.printed), "5 lines", "Your last line has no names.")
    assert len(run_kmeans(student, *build_people(0), 1).clusters) == 1, "Where k is 1, print one cluster."


@pytest.mark.depends_on("groups")
def test_own_containers(student):
    """the names may come as your encode_people returns them"""
    forms.expect_chained(student, lambda student: run_kmeans(student, *EXAMPLE), forms.PEOPLE)


# The inputs on which a known mistake is recognised.
PROBES = [(*build_people(1, 150), 4), (*build_people(2, 150), 7), build_people(3, 150)]


def observe(student, probe):
    """Return the form of the output, and for which altered vectors it has settled. No start changes these."""
    names, vectors, *_ = probe.args
    result = run_kmeans(student, *probe.args)
    clusters, value = result.clusters, result.call.value
    if not 1 < len(clusters) < 50:
        value_count = len(set(map(str, value if isinstance(value, dict) else items(value) or [])))
        return len(clusters), value_count, len(set(re.findall(r"\d+", result.call.printed)))
    if len(result.listed) > len(set(result.listed)):
        listed_share = len(set(result.listed)) / len(names)
        return "repeated", set(clusters[0]) < set(clusters[1]), listed_share < 1, listed_share > 0.2
    if missing_count := len(names) - len(result.listed):
        return "missing", len(clusters), missing_count == len(clusters), is_grouped(clusters, vectors)
    unit_rows = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    sorted_rows = vectors[np.argsort(np.argsort(names))]
    versions = [vectors, vectors / vectors.std(axis=0), unit_rows, vectors[:, :2], sorted_rows]
    is_settled = [count_misplaced(clusters, version) == 0 for version in versions]
    return len(clusters), result.is_numbered, is_grouped(clusters, vectors), is_settled
