from collections import Counter

import pytest

from autograder.authoring.audit.samples import read_catalogue
from autograder.course import load_course
from autograder.tests.support import run_grade


@pytest.mark.audit
def test_every_target_is_met():
    print(output := run_grade("audit"))
    assert output.count("\nok ") == 12 and "MISSED" not in output


@pytest.mark.audit
def test_verdicts_are_stable_across_seeds():
    assert "ok      0 of " in run_grade("audit", "4.6", "--seeds", 2, "--catalogue", "grading/catalogue")


def test_the_catalogue_covers_each_exercise():
    rubric = load_course().rubric
    counts = Counter((entry.exercise, entry.kind == "right") for entry in read_catalogue(load_course()))
    for number in rubric.assigned:
        factor = 2 if number.startswith("4.") else 1
        assert counts[number, True] >= 4 * factor and counts[number, False] >= 6 * factor
