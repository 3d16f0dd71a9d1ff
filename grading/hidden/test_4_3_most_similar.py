from tests.test_4_3_most_similar import *


def test_values(student, seed):
    """the lists are right for other vectors"""
    expect_rankings(student, create_query([0.94, 0.81, 0.57, 0.26], index=2, n=2, seed=seed))
