from grading.model import model_answers
from tests.test_5_2_map_distances import *


@given(num_units=unit_counts)
def test_values(student, num_units):
    """the values are right for other circles"""
    call = student(num_units, "circle")
    call.expect(model_answers("som_tutorial").map_distances(num_units, "circle"), call.value)


@pytest.mark.depends_on("adjacent")
@given(side=grid_sides)
def test_grid_values(student, side):
    """the values are right for other grids"""
    call = student(side, "2dgrid")
    call.expect(model_answers("som_tutorial").map_distances(side, "2dgrid"), call.value)
