from hypothesis import given, settings
from hypothesis import strategies as st

SHIFTS = st.integers(-999, 999)


@settings(max_examples=5)
@given(shift=SHIFTS)
def test_two_groups(student, shift):
    """a value gets the label of the group that it lies in"""
    model = student(hold=True).handle
    call = fit_and_predict(model, shift, [1, 3, 20, 22], "aabb", [21, 2, 4])
    call.expect(list("baa"), call.value)


@settings(max_examples=5)
@given(shift=SHIFTS)
def test_means(student, shift):
    """the nearest mean decides, not the nearest value"""
    model = student(hold=True).handle
    call = fit_and_predict(model, shift, [0, 1, 14, 18], "cccd", [13, 2, 11])
    call.expect(list("dcc"), call.value)


@settings(max_examples=5)
@given(shift=SHIFTS)
def test_trained_again(student, shift):
    """training again forgets the earlier training"""
    model = student(hold=True).handle
    fit_and_predict(model, shift, [1, 3, 20, 22], "aabb", [2])
    call = fit_and_predict(model, shift, [0, 1, 14, 18], "cccd", [13, 2, 11])
    call.expect(list("dcc"), call.value)


def fit_and_predict(model, shift, values, labels, new_values):
    fitted = model.call("fit", [value + shift for value in values], list(labels), hold=True).handle
    return fitted.call("predict", [value + shift for value in new_values])
