from tests.test_6_5_extract_subgraphs import *


@given(case=component_cases)
def test_values(student, case):
    """the components are right for other graphs"""
    graph, expected = case
    assert read_components(student(graph)) == sorted(map(sorted, expected))
