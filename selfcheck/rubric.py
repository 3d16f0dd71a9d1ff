"""The rubric: the assigned exercises, their points, and the limits on student code."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from selfcheck.feedback.scoring import ExerciseScore, scale_points

# In a handout, this file is inside an archive in the package's directory.
ROOT = next(path.parent for path in Path(__file__).resolve().parents if path.name == "selfcheck")
HANDOUT_FILE = "tests/points.toml"


class Constraints:
    """Bounds that the autograder has pydantic enforce. The self-check itself does not need pydantic."""

    def __init__(self, **bounds: Any) -> None:
        self._bounds = bounds

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | self._bounds


Identifier = Annotated[str, Constraints(pattern=r"^[A-Za-z_]\w*$")]
ItemId = Annotated[str, Constraints(pattern=r"^\w[\w.-]*$")]
FilePattern = Annotated[str, Constraints(pattern=r"^[^/.]")]
Points = Annotated[Decimal, Constraints(ge=Decimal(0), decimal_places=2)]
Seconds = Annotated[float, Constraints(gt=0)]
Megabytes = Annotated[int, Constraints(gt=0)]


class _Settings:
    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class Limits(_Settings):
    call_seconds: Seconds
    exercise_seconds: Seconds
    memory_mb: Megabytes
    files_mb: Megabytes


@dataclass(frozen=True, kw_only=True)
class Exercise(_Settings):
    module: Identifier
    function: str = ""  # a function, a class or `Class.method`; it defaults to `variable`
    variable: str = ""
    points: Points
    weights: dict[str, Annotated[int, Constraints(ge=0)]] = field(default_factory=dict)
    case_points: dict[str, Annotated[str, Constraints(pattern=r"^\d+(/[1-9]\d*)?$")]] = field(
        default_factory=dict
    )
    all_or_nothing: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "function", self.function or self.variable)

    @property
    def top_level_name(self) -> str:
        return self.function.partition(".")[0]


@dataclass(frozen=True)
class ManualItem(_Settings):
    points: Points
    description: str = ""
    # It earns 0 without a mark if the cell `grade_id` in the notebook of `module` still has `placeholder`.
    module: str = ""
    grade_id: str = ""
    placeholder: str = ""


@dataclass(frozen=True, kw_only=True)
class Rubric(_Settings):
    format: Literal[1]
    title: str
    libraries: list[Annotated[str, Constraints(pattern=r"^[\w.-]+([<>=!~][^\n]*)?$")]]
    preload: list[str] = field(default_factory=list)
    files: list[FilePattern] = field(default_factory=list)
    part_files: dict[Annotated[str, Constraints(pattern=r"^\d+$")], list[FilePattern]] = field(
        default_factory=dict
    )
    hidden_files: list[FilePattern] = field(default_factory=list)  # graded code has them, the handout not
    notebooks: dict[Identifier, FilePattern] = field(default_factory=dict)  # a lab's masters, by module
    never_hand_in: str = ""  # a regular expression for the start of files that students must not pack
    deadline: str = ""
    hand_in: str = ""
    parts: Annotated[list[int], Constraints(min_length=1)] = field(default_factory=list)  # default: all
    hidden_share: Annotated[Decimal, Constraints(ge=Decimal(0), le=Decimal(1))]
    repeat_checks: bool = False  # without a hidden file, the public checks run again on hidden inputs
    points_possible: Points | None = None  # the exercises' points are scaled to this sum
    score_threshold: Annotated[Decimal, Constraints(ge=Decimal(0), le=Decimal(1))] | None = None
    limits: Limits
    other_names: dict[Identifier, list[Identifier]] = field(default_factory=dict)
    exercises: dict[ItemId, Exercise]
    manual: dict[ItemId, ManualItem] = field(default_factory=dict)
    selected: tuple[str, ...] = ()  # the exercises that a command is limited to; empty for all

    def __post_init__(self) -> None:
        object.__setattr__(self, "parts", self.parts or sorted(set(map(get_part, self.exercises))))

    @property
    def assigned(self) -> dict[str, Exercise]:
        """The selected exercises, or else those of the assigned parts, by number."""
        numbers = self.selected or [number for number in self.exercises if get_part(number) in self.parts]
        return {number: self.exercises[number] for number in numbers}

    @property
    def all_files(self) -> list[str]:
        """The patterns of `files` and of `part_files`."""
        return [*self.files, *(file for files in self.part_files.values() for file in files)]

    @property
    def checked_total(self) -> Decimal:
        """The total points of the checks, excluding manual items."""
        return self.sum_points({number: exercise.points for number, exercise in self.assigned.items()})

    def sum_points(self, points: Mapping[str, Decimal]) -> Decimal:
        """Return the sum of `points`, by item, after `points_possible` and `score_threshold` are applied."""
        earned = sum((points.get(number, 0) for number in self.assigned), Decimal(0))
        manual = sum(points.values(), Decimal(0)) - earned
        if self.points_possible is None and self.score_threshold is None:
            return earned + manual
        possible = sum((exercise.points for exercise in self.assigned.values()), Decimal(0))
        share = Fraction(earned) / Fraction(possible or 1)
        if self.score_threshold is not None:  # each exercise's points were rounded down by under 0.01
            rounded_count = sum(0 < points.get(n, 0) < entry.points for n, entry in self.assigned.items())
            share = Fraction(
                share + Fraction(rounded_count, 101) / Fraction(possible or 1) >= self.score_threshold
            )
        return scale_points(self.points_possible or possible, share) + manual

    @property
    def total(self) -> Decimal:
        return sum((item.points for item in self.manual.values()), self.checked_total)

    @property
    def modules(self) -> dict[str, list[str]]:
        """The names of the graded functions, classes and variables, by module."""
        functions: dict[str, list[str]] = {}
        for exercise in self.assigned.values():
            names = functions.setdefault(exercise.module, [])
            names += {exercise.top_level_name} - {"", *names}
        return functions

    def get_variable_seconds(self, module: str) -> dict[str, float]:
        """Return the time limit of the statements that compute each graded variable of `module`."""
        names = (exercise.variable for exercise in self.assigned.values() if exercise.module == module)
        return dict.fromkeys(filter(None, names), self.limits.exercise_seconds)

    def replace_weights(self, weights: Mapping[str, dict[str, int]]) -> Self:
        """Return a copy in which the exercises in `weights` have those weights."""
        exercises = {
            n: replace(old, weights=weights.get(n, old.weights)) for n, old in self.exercises.items()
        }
        return replace(self, exercises=exercises)

    def get_score(self, number: str) -> ExerciseScore:
        exercise = self.exercises[number]
        return ExerciseScore(
            Decimal(exercise.points),
            exercise.weights,
            self.hidden_share,
            exercise.case_points,
            exercise.all_or_nothing,
        )


@dataclass(frozen=True)
class Handout:
    """The course settings that the self-check reads."""

    rubric: Rubric
    stubs: dict[str, str] = field(default_factory=dict)  # the original source of each module
    given: dict[str, str] = field(default_factory=dict)  # the digest of each given file
    pages: dict[str, str] = field(default_factory=dict)  # the digest of each page of the brief


def read_handout(root: Path = ROOT, allow_course: bool = False) -> Handout:
    """Return the handout settings at `root`. With `allow_course`, fall back to grading/rubric.toml."""
    if not (file := root / HANDOUT_FILE).exists() and not allow_course:
        raise ValueError(f"{root} is not a handout directory: it has no {HANDOUT_FILE}")
    text = (file if file.exists() else root / "grading" / "rubric.toml").read_text(encoding="utf-8-sig")
    settings = tomllib.loads(text, parse_float=Decimal)
    files = {name: settings.pop(name, {}) for name in ("stubs", "given", "pages")}
    seconds = {name: float(settings["limits"][name]) for name in ("call_seconds", "exercise_seconds")}
    settings["limits"] = Limits(**settings["limits"] | seconds)
    for name, item_class in [("exercises", Exercise), ("manual", ManualItem)]:
        settings[name] = {key: item_class(**fields) for key, fields in settings.get(name, {}).items()}
    return Handout(Rubric(**settings), **files)


def get_part(number: str) -> int:
    """Return the part of exercise `number`: 4 for "4.2", and 1 for a name such as "q2"."""
    part, _, index = number.partition(".")
    return int(part) if part.isdecimal() and index.isdecimal() else 1


def hash_file(file: Path) -> str:
    return hash_content(file.read_bytes())


def hash_content(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
