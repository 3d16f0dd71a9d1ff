from tests.test_4_5_plot import *


def test_values(student, seed):
    """each name is drawn at its point, also for other vectors"""
    SavedMap(student, *EXAMPLE).expect_positions()
    SavedMap(student, *generate_people(seed), *OPTIONS).expect_positions()
