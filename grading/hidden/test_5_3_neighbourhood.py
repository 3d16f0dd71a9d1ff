from grading.model import model_answers
from tests.test_5_3_neighbourhood import *


@ten_examples
@given(sigma=sigmas)
def test_values(student, sigma):
    """the values are right for other distances and sigmas"""
    distances = np.sqrt([9, 1, 2, 5, 4])
    call = student(distances, sigma)
    call.expect(model_answers("som_tutorial").neighbourhood(distances, sigma), call.value)
