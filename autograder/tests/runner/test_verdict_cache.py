"""The verdict cache skips checks, but changes no verdict and no call to an answer."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.runner import verdict_cache
from autograder.runner.verdict_cache import CachingBackend, VerdictCache
from autograder.tests.support import read_grades, run_grade, write_class
from selfcheck.execution.protocol import Outcome, Request, Stopped
from selfcheck.failure import Failure
from selfcheck.feedback.scoring import CheckResult


class ScriptedBackend:
    """Prints the next of `replies` in each call. The reply "timeout" raises Stopped."""

    directory, rules = Path(), None

    def __init__(self, replies):
        self.replies, self.calls = iter(replies), []

    def call(self, request, share):
        self.calls.append((request.function, share))
        if (reply := next(self.replies)) == "timeout":
            raise Stopped("timeout", "")
        return Outcome(printed=reply)


def run_checks(backend, first_function="start"):
    """Make three calls that each depend on the previous reply, and pass unless the last reply is wrong."""
    reply, share = first_function, 1
    for _ in range(3):
        try:
            reply = backend.call(Request(reply, b"", {}, 0), share).printed
        except Stopped:
            reply, share = "retry", 0.5
    return [CheckResult("check", reply, False, Failure() if reply == "wrong" else None)]


def grade_with_cache(backend, cache, check=run_checks):
    """Return the results, and whether they came from `cache`."""
    caching_backend = CachingBackend(backend, cache)
    if results := caching_backend.find_results():
        return results, True
    if not (results := check(caching_backend))[0].failure:
        caching_backend.store_results(results)
    return results, False


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from(["a", "b", "wrong", "timeout"])] * 3), min_size=10, max_size=40))
def test_results_and_calls_equal_those_without_a_cache(answers):
    cache, passed = VerdictCache(), set()
    for replies in answers:
        expected_backend, actual_backend = ScriptedBackend(replies), ScriptedBackend(replies)
        results, is_cached = grade_with_cache(actual_backend, cache)
        assert results == run_checks(expected_backend)
        assert actual_backend.calls == expected_backend.calls
        assert is_cached == (replies in passed)
        if not results[0].failure and "timeout" not in replies:
            passed.add(replies)


def test_check_with_other_inputs_gets_its_own_outcomes():
    grade_with_cache(ScriptedBackend("aaa"), cache := VerdictCache())
    backend = ScriptedBackend("bcde")
    results, _ = grade_with_cache(backend, cache, lambda backend: run_checks(backend, "unseeded"))
    assert [function for function, _ in backend.calls] == ["start", "unseeded", "c", "d"]
    assert results[0].title == "e"


def test_full_cache_gets_no_more_entries(monkeypatch):
    monkeypatch.setattr(verdict_cache, "MAX_CACHE_BYTES", 1)
    cache = VerdictCache()
    hits = [grade_with_cache(ScriptedBackend(replies), cache)[1] for replies in ("aaa", "bbb", "bbb", "aaa")]
    assert hits == [False, False, False, True]


def test_equal_results_do_not_excuse_forbidden_code(tmp_path):
    run_grade("new", course := tmp_path / "course")
    with (course / "tests/test_1_1_value_range.py").open("a") as file:
        file.write("\n\ndef test_no_sorting(student):\n    student.forbid('sorted')\n")
    bodies = {"a": "max(values) - min(values)", "b": "sorted(values)[-1] - min(values)"}
    students = {
        name: {"scaling.py": f"def value_range(values):\n    return {body}\n"}
        for name, body in bodies.items()
    }
    run_grade(
        "run", write_class(tmp_path / "class", students), "--out", tmp_path / "out", "--jobs=1", cwd=course
    )
    grades = read_grades(tmp_path / "out")
    assert float(grades["b"]["1.1"]) < float(grades["a"]["1.1"])
