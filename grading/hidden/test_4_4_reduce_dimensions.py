from tests.test_4_4_reduce_dimensions import *


@settings(max_examples=6)
@given(case=reductions)
def test_values(student, case):
    """the coordinates are right for other vectors"""
    result = student(case.vectors, case.explained_var).array(case.expected.shape)
    result = result - result.mean(axis=0)
    signs = np.sign((result * case.expected).sum(axis=0))
    hint = "These are not the coordinates on the leading principal components."
    assert_allclose(result * signs, case.expected, atol=1e-3, err_msg=hint)
