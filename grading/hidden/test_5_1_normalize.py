from grading.model import model_answers
from tests.test_5_1_normalize import *


@ten_examples
@given(counts=count_tables)
def test_values(student, counts):
    """the values are right for other tables"""
    call = student(counts)
    call.expect(model_answers("som_tutorial").normalize(counts), call.value)
