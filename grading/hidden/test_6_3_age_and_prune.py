from copy import deepcopy

from grading.model import model_answers
from tests.test_6_3_age_and_prune import *


@given(case=ageing_cases)
def test_values(student, case):
    """the result is right for other graphs"""
    expected = deepcopy(case[0])
    isolated = model_answers("gng").age_and_prune(expected, *case[1:])
    call = student(*case, keep=True)
    expect_graph(call, expected)
    call.expect(sorted(isolated), read_nodes(call, call.value), "returned nodes")
