from copy import deepcopy

from grading.model import model_answers
from tests.test_6_4_insert_node import *


@given(case=graphs.insertion_cases)
def test_values(student, case):
    """the result is right for other graphs"""
    graph, error_decay, _, _ = case
    expected = deepcopy(graph)
    model_answers("gng").insert_node(expected, error_decay)
    expect_graph(student(graph, error_decay, keep=True), expected)
