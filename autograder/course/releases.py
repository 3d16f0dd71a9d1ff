"""Reads grading/releases/, where a course that is upgraded with the autograder records its scoring."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from autograder.course import RUBRIC, Course

RELEASES = "releases"
type Settings = dict[str, Any]


def read_releases(rubric_file: Path) -> dict[str, Settings]:
    """Return the scoring of each release of `rubric_file`, oldest first. A copy of a rubric has none."""
    files = rubric_file.parent.glob(f"{RELEASES}/*.*.*.toml") if rubric_file.name == "rubric.toml" else []
    return {
        file.stem: tomllib.loads(file.read_text(encoding="utf-8"), parse_float=Decimal)
        for file in sorted(files, key=lambda file: [part.zfill(9) for part in file.stem.split(".")])
    }


def replace_retired_weights(course: Course) -> Course:
    """Return `course` with the newest release's weights for each exercise that weighs a retired check."""
    *_, newest = {}, *read_releases(course.root / RUBRIC).values()
    weights = {}
    for number, exercise in course.rubric.exercises.items():
        retired = newest.get("retired_checks", {}).get(number, [])
        if exercise.weights.keys() & retired:
            voided = {
                name: 0 for name, weight in exercise.weights.items() if not weight and name not in retired
            }
            weights[number] = newest["exercises"][number].get("weights", {}) | voided
    return Course(course.root, course.rubric.replace_weights(weights))
