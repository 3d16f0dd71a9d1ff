from copy import deepcopy

from grading.model import model_answers
from tests.test_6_2_adapt import *


@given(case=adapt_cases)
def test_values(student, case):
    """the result is right for other graphs"""
    expected = deepcopy(case[0])
    model_answers("gng").adapt(expected, *case[1:])
    expect_graph(student(*case, keep=True), expected)
