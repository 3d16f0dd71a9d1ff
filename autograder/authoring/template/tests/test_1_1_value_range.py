import pytest
from hypothesis import given
from hypothesis import strategies as st


@given(values=st.lists(st.integers(1, 99), min_size=2, unique=True).map(sorted))
def test_sorted_values(student, values):
    """the range runs from the smallest value to the largest"""
    assert student(values).value == values[-1] - values[0]


@given(low=st.integers(-99, 99), width=st.integers(2, 99))
def test_any_order(student, low, width):
    """the values may be negative, and come in any order"""
    assert student([low + 1, low + width, low, low + 1]).value == width


@pytest.mark.depends_on("sorted_values")  # or a function that always raises would pass
def test_no_values(student):
    """no values are a ValueError"""
    student([], raises=ValueError)
