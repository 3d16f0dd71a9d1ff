"""Reads, validates and serializes the rubric, whose fields are declared in `selfcheck.rubric`."""

import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from autograder.errors import UsageError, format_validation_error
from selfcheck.rubric import Exercise, Rubric, get_part
lazy from autograder.course import masters

# A copy of the rubric that omits these settings inherits them from its course.
COURSE_SETTINGS = (
    "title",
    "libraries",
    "preload",
    "files",
    "part_files",
    "hidden_files",
    "notebooks",
    "never_hand_in",
)
_ADAPTER = TypeAdapter(Rubric)
validate_rubric = _ADAPTER.validate_python


def load_rubric(file: Path, copy: Path | None = None, parts: Sequence[int] | None = None) -> Rubric:
    """Return the course's rubric in `file`, or the edited `copy` of it. `parts` replaces its parts."""
    settings = _read_toml(file)
    if copy:
        settings = {name: settings[name] for name in COURSE_SETTINGS if name in settings} | _read_toml(copy)
    if isinstance(notebooks := settings.get("notebooks"), dict) and notebooks:
        masters.read_masters.cache_clear()
        pairs = tuple((module, str(name)) for module, name in notebooks.items())
        derived = masters.derive_settings(masters.read_masters(file.resolve().parents[1], pairs))
        settings = _merge_settings(derived, settings)
    try:
        rubric = validate_rubric(settings | {"selected": ()} | ({"parts": list(parts)} if parts else {}))
    except ValidationError as error:
        raise UsageError(f"{copy or file}: {format_validation_error(error)}") from None
    for number, exercise in rubric.exercises.items():
        if problem := _find_problem(number, exercise, rubric):
            raise UsageError(f"{copy or file}: exercise {number}: {problem}")
    known_parts = sorted(set(map(get_part, rubric.exercises)))
    if empty_parts := [part for part in rubric.parts if part not in known_parts]:
        raise UsageError(
            f"{copy or file}: part {empty_parts[0]} has no exercises. Write `parts = {known_parts}`."
        )
    return rubric


def _find_problem(number: str, exercise: Exercise, rubric: Rubric) -> str:
    if rubric.notebooks:
        return "" if exercise.case_points else "it is no question of the notebook. Write it there."
    if not re.fullmatch(r"\d+\.\d+", number):
        return 'write its part and its number, as in [exercises."1.2"].'
    if not re.fullmatch(r"[A-Za-z_]\w*(\.\w+)?", exercise.function) or exercise.variable not in (
        "",
        exercise.top_level_name,
    ):
        return 'write one of `function = "name"`, `function = "Class.method"` and `variable = "name"`.'
    return "" if exercise.points else "write points that are greater than 0."


def _merge_settings(derived: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    """Return `derived` with the `written` settings: tables are merged, and lists are joined."""
    merged = derived | written
    for key in derived.keys() & written.keys():
        if isinstance(derived[key], dict) and isinstance(written[key], dict):
            merged[key] = _merge_settings(derived[key], written[key])
        elif isinstance(derived[key], list) and isinstance(written[key], list):
            merged[key] = derived[key] + [value for value in written[key] if value not in derived[key]]
    return merged


def dump_rubric(rubric: Rubric, mode: Literal["python", "json"] = "python") -> dict[str, Any]:
    return dict(_ADAPTER.dump_python(rubric, mode=mode, exclude={"selected"}, exclude_none=True))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None
