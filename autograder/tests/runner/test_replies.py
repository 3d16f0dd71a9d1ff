"""For any worker reply, the exercise gets a verdict, a stored record and a report, without hanging."""

import json
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from autograder.runner import checker
from autograder.runner.session import Session
from autograder.store.schemas import ExerciseResult
from autograder.tests.gradebook_support import make_student, run_report, store_class
from autograder.tests.support import COURSE
from selfcheck.execution.protocol import Outcome, Stopped

texts = st.text(st.characters(), max_size=8) | st.sampled_from(
    ["\udc80", "<b>", "ann 0.5\n", "0: ann bob", "1" * 3000]
)
numbers = st.integers() | st.floats() | st.sampled_from([0, 1, 1e308, 10**400])
TAGS = [
    "tuple",
    "set",
    "dict",
    "bytes",
    "raw",
    "transposed",
    "list",
    "strings",
    "array",
    "matrix",
    "sparse",
    "instance",
    "path",
    "reference",
]
arrays = st.lists(st.integers(0, 3), max_size=3).map(
    lambda shape: {"array": ["<f8", shape, {"bytes": "/" * 32}]}
)
values = st.recursive(
    st.none() | texts | numbers | arrays,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=3).map(lambda items: {"tuple": items})
        | st.builds(lambda kind, value: {"instance": [kind, {"dict": [["edges", value]]}]}, texts, inner)
        | st.dictionaries(st.sampled_from(TAGS), inner, min_size=1, max_size=1)
    ),
    max_leaves=6,
).map(json.dumps)
errors = st.fixed_dictionaries({"kind": texts | st.just("Missing"), "message": texts, "traceback": texts})
replies = st.fixed_dictionaries(
    {"value": values, "arguments": values},
    optional={
        "printed": texts,
        "type": texts,
        "repeated": st.booleans(),
        "error": st.none() | st.none() | errors,
    },
)


class StubBackend:
    """A RemoteBackend stub whose worker always sends `reply`."""

    notes, attention, rules, adapter = [], [], None, TypeAdapter(Outcome)

    def __init__(self, reply):
        self._reply = json.dumps(reply)

    def call(self, request, share):
        try:
            return self.adapter.validate_json(self._reply)
        except ValidationError:
            raise Stopped("timeout", "It interfered.") from None

    def close(self):
        pass


def generate_replies(count):
    examples = []
    settings(max_examples=count, derandomize=True, database=None, phases=[Phase.generate])(
        given(replies)(lambda reply: examples.append(reply))
    )()
    return examples


def run_in_session(callback, argument):
    """Return `callback(session, argument)` from a new process, since pytest sessions must not nest."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(start_session, callback, argument).result()


def start_session(callback, argument):
    results = []
    Session(COURSE, lambda session: results.append(callback(session, argument))).collect_and_run()
    return results[0]


def grade_replies(session, replies):
    job = checker.Job(Path(), ())
    return [{n: job.run_checks(n, session, StubBackend(r)) for n in COURSE.rubric.assigned} for r in replies]


def grade_with_broken_check(session, error_kind):
    checker.CHECK_CPU_SECONDS, item = 1, session.items["5.2"][0]
    item.obj = lambda **_: re.match(r"(a+)+b", "a" * 99) if error_kind == "timeout" else 1 / 0
    return [checker.Job(Path(), ()).run_checks(n, session, StubBackend({})) for n in ("5.2", "5.3")]


def test_arbitrary_reply_scores_zero_and_is_reported(tmp_path):
    graded = run_in_session(grade_replies, cases := generate_replies(25))
    for results, reply in zip(graded, cases, strict=True):
        assert {n: result.fault for n, result in results.items() if result.fault} == {}, reply
        assert {
            n for n, result in results.items() if COURSE.rubric.get_score(n).compute_points(result.checks)
        } == set(), reply
        for result in results.values():
            assert ExerciseResult.model_validate_json(result.model_dump_json()) == result
    store_class(tmp_path, *(make_student(f"s{index}", results) for index, results in enumerate(graded)))
    assert run_report(tmp_path) == 0
    assert len(list(tmp_path.glob("reports/*.html"))) == len(cases)


@pytest.mark.parametrize("error_kind", ["timeout", "exception"])
def test_check_error_affects_only_its_exercise(error_kind):
    broken, other = run_in_session(grade_with_broken_check, error_kind)
    assert broken.checks[0].failure.unjudged and len(broken.checks) > 1
    assert ("ZeroDivisionError" in broken.fault) == (error_kind == "exception")
    assert ("ran out of time" in "".join(broken.attention)) == (error_kind == "timeout")
    assert not other.fault and not other.attention
