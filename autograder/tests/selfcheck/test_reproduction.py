"""A reproduction script prints the values that its failure is about."""

import sys
from types import ModuleType

import pytest

from selfcheck.execution.protocol import Outcome, Request
from selfcheck.feedback.reproduction import Reproduction, Step

SOURCE = """
def append_one(values, count):
    values += [1] * count

def pop_last(values):
    return values.pop()

def generate_squares(values):
    yield from (value**2 for value in values)
"""


@pytest.mark.parametrize(
    ("step", "keeps_arguments", "outcome", "expected"),
    [
        (Step("append_one", ([5], 2)), True, Outcome(), "None\nargument 1, after the call: [5, 1, 1]\n"),
        (Step("append_one", ([5], 0)), True, Outcome(), "None\nargument 1, after the call: [5]\n"),
        (Step("pop_last", ([1, 2],)), False, Outcome(), "2\n"),
        (Step("pop_last", ([1, 2],)), False, Outcome(repeated=True), "1\nargument 1, after the call: []\n"),
        (Step("pop_last", ([1, 2],), handle_id=1), False, Outcome(), "2\n"),
        (Step("generate_squares", ([2, 3],)), False, Outcome(type="generator"), "[4, 9]\n"),
    ],
)
def test_script_prints_what_the_check_read(step, keeps_arguments, outcome, expected, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "answers", module := ModuleType("answers"))
    exec(SOURCE, vars(module))
    request = Request(step.name, b"", {}, 0, keep_arguments=keeps_arguments)
    exec(Reproduction([step]).add_outcome(request, outcome).format_script("answers"), {})
    assert capsys.readouterr().out == expected
