from grading.model import model_answers
from tests.test_6_1_two_nearest import *


@given(case=nearest_cases)
def test_values(student, case):
    """the result is right for other nodes"""
    positions, x, _ = case
    call = student(positions, x)
    call.expect(model_answers("gng").two_nearest(positions, x), call.value, tolerance=1e-4, floor=1e-5)
