from grading.model import model_answers
from tests.test_5_4_learning_step import *


@ten_examples
@given(case=step_cases)
def test_values(student, case):
    """the values are right for other maps and samples"""
    weights, *other_arguments = case.arguments
    call = student(*case.arguments)
    call.expect(model_answers("som_tutorial").learning_step(weights.copy(), *other_arguments), call.value)
