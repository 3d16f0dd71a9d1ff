from grading.model import model_answers
from tests.test_5_5_map_errors import *


@ten_examples
@given(case=circle_and_grid_cases)
def test_values(student, case):
    """both errors are right for other maps and data"""
    call = student(*case.arguments)
    call.expect(model_answers("som_tutorial").map_errors(*case.arguments), call.parts(*NAMES))
