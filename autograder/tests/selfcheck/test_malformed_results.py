"""Malformed return values, output and files fail the student's check without causing a grader error."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from autograder.authoring.audit.audit_run import grade_samples
from autograder.authoring.audit.samples import SampleSolution
from autograder.course import load_course
from autograder.course.stubs import generate_stub
from selfcheck import plain
from selfcheck.compare import close

MALFORMED_RESULTS = [
    "None",
    "([], [])",
    "[0, 1]",
    "[print(f'{i}:', args[0][0]) for i in range(5)]",
    "(np.array(1), np.array('a'), {1: 2})",
    "[[1, [2]], {3}, object()]",
    "np.full((len(args[0].edges if hasattr(args[0], 'edges') else args[0]), 2), np.nan)",
    "np.zeros((np.shape(args[0])[0], 0))",
    "(sorted(set(args[0])), [[] for _ in set(args[0])])",
    "(sorted(set(args[0])), np.eye(len(set(args[0]))) * 1e308)",
    "([np.ones(2)], [np.ones(2)])",
    "print(*args, 1e999, '9.9e99%') or args",
    "[print(0, name, ':') for name in args[0]] and print(*args[0], *args[0])",
    "vars(args[0]).update(positions=np.zeros((0, 0)), errors=np.zeros(0), edges=[{None: []}])",
    "vars(args[0]).clear()",
    "(plt.plot([np.nan, np.inf, 1], [1, 2, 3]), "
    "[plt.text(np.nan, 0, str(a)) for a in args[0]], plt.savefig('x.png'))",
]


def test_malformed_results_score_zero():
    rubric = load_course().rubric
    sample_solutions = [
        SampleSolution(
            number,
            "empty",
            expression,
            f"import matplotlib.pyplot as plt\ndef {exercise.function}(*args):\n    return {expression}",
            generate_stub(exercise.module, load_course()),
        )
        for number, exercise in rubric.assigned.items()
        for expression in MALFORMED_RESULTS
    ]
    scoring_samples = [
        (verdict.sample.exercise, verdict.sample.name)
        for verdict in grade_samples(sample_solutions, load_course(), processes=1, with_figures=True)
        if verdict.share
    ]
    assert scoring_samples == []


leaves = (
    st.none()
    | st.integers(-(2**60), 2**60)
    | st.floats()
    | st.text()
    | st.binary()
    | arrays(float, array_shapes(max_side=3))
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers(0, 9), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(values)
def test_plain_data_round_trips(value):
    assert plain.dumps(plain.loads(plain.dumps(value))) == plain.dumps(value)
    assert plain.dumps(plain.unpack(plain.pack(value))) == plain.dumps(value)


@pytest.mark.parametrize(
    "forged",
    [
        '{"array":["|O",{"tuple":[1]},{"bytes":"AAAAAAAAAAA="}]}',
        '{"array":["<f8",{"tuple":[1000000000000,0]},{"bytes":""}]}',
        '{"sparse":["csr_matrix",[5,5],' + plain.dumps(np.arange(2)) + "," + plain.dumps(np.eye(1)) + "]}",
        "[" * 100 + "]" * 100,
    ],
)
def test_loads_rejects_forged_data(forged):
    with pytest.raises((plain.TooLarge, ValueError)):
        plain.loads(forged)


def test_comparison_ignores_container_types_but_not_shapes():
    assert close([[1.0, 2.0]], (np.array([1, 2], "f4"),))
    assert not close([[1.0, 2.0]], [1.0, 2.0])
    assert not close([{1: 0}], [{1: None}])
