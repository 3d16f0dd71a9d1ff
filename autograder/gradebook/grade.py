"""One student's grade: the points of their record, with overrides and lateness applied."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from autograder.files.tables import normalize_text
from autograder.store.schemas import ExerciseResult
from autograder.store.submission import Submission
from selfcheck.feedback.scoring import scale_points
from selfcheck.rubric import Rubric
from selfcheck.text import one_line

TOTAL = "total"  # the `item` of a mark that applies to the whole grade
MAX_QUOTE_LENGTH = 200
_fold_text = lru_cache(4096)(normalize_text)  # many students have the same reasons


@dataclass(frozen=True)
class CodeLine:
    file: str
    number: int
    text: str  # as the marker saw it, up to MAX_QUOTE_LENGTH characters

    def is_quote_of(self, source_line: str | None) -> bool:
        """Return whether `source_line`, which is now at this line number, is the line that was quoted."""
        return source_line is not None and source_line[:MAX_QUOTE_LENGTH] == self.text


@dataclass(frozen=True)
class Mark:
    """A marker's points, adjustment or comment for an exercise, a manual item or the total."""

    item: str
    points: Decimal | None = None
    change: Decimal = Decimal(0)
    reason: str = ""  # for the student
    note: str = ""  # private
    student: str = field(default="", compare=False)  # as the line spells it
    is_explicit: bool = field(default=False, compare=False)  # the line says `set`
    longer_numbers: tuple[str, ...] = field(default=(), compare=False)  # such as 1.10, if the line has 1.1
    code_line: CodeLine | None = None  # that the comment is attached to
    # A `start` mark gives a manual item the points that its criteria are added to.
    origin: Literal["sheet", "app", "criterion", "start"] = field(default="sheet", compare=False)

    def is_duplicate(self, other: Mark) -> bool:
        """Return whether `other` is equal except for case, accents and punctuation in `reason` and `note`."""
        if (self.item, self.points, self.change) != (other.item, other.points, other.change):
            return False
        return all(
            _fold_text(a) == _fold_text(b) for a, b in [(self.reason, other.reason), (self.note, other.note)]
        )


@dataclass(frozen=True)
class Lateness:
    note: str = ""  # for the student
    is_late: bool = False
    days: int = 0
    penalty_fraction: Fraction = Fraction(0)
    penalty_points: Decimal = Decimal(0)
    is_past_limit: bool = False

    def compute_penalty(self, earned: Decimal) -> Decimal:
        return min(earned, scale_points(earned, self.penalty_fraction) + self.penalty_points)


@dataclass(frozen=True)
class ResultSummary:
    """What a grade needs of a student's record, which is too large to keep in memory."""

    earned: dict[str, Decimal]  # by exercise, for those without a fault
    notable_results: dict[str, ExerciseResult]  # those with a fault, blockers or flags, without their checks


def summarize_results(rubric: Rubric, results: dict[str, ExerciseResult]) -> ResultSummary:
    earned = {}
    for number, result in results.items():
        if (
            not result.fault
        ):  # exact fractions are slow, so the passed checks of a perfect result are left out
            checks = result.checks if any(check.failure for check in result.checks) else []
            earned[number] = rubric.get_score(number).compute_points(checks)
    omitted: dict[str, list[object]] = {"checks": [], "figures": []}
    notable = {n: r for n, r in results.items() if r.fault or r.blockers or r.attention}
    return ResultSummary(earned, {n: result.model_copy(update=omitted) for n, result in notable.items()})


@dataclass
class Grade:
    """A student's points, without check details. An item with no result or mark is absent from `points`."""

    submission: Submission
    roster_name: str = ""
    is_submitted: bool = True
    is_excused: bool = False
    marks: dict[Mark, str] = field(default_factory=dict)  # with the file and line of those from sheets
    lateness: Lateness = Lateness()
    attention: list[str] = field(default_factory=list)  # for the instructor only
    copy_flags: list[str] = field(default_factory=list)  # the entries of `attention` about matching code
    reviewed_items: set[str] = field(default_factory=set)  # marked in the app, with nothing to review
    review_reasons: dict[str, list[str]] = field(default_factory=dict)  # by item marked in the app
    blockers: list[str] = field(default_factory=list)  # skipped or rejected input that may have cost points
    earned: dict[str, Decimal] = field(default_factory=dict)  # by the checks alone
    points: dict[str, Decimal] = field(default_factory=dict)
    subtotal: Decimal | None = None  # before any late penalty, and without the unmarked items
    penalty: Decimal = Decimal(0)
    total: Decimal | None = None
    unmarked_items: list[str] = field(default_factory=list)  # the manual items that the total still requires
    has_fault: bool = False  # a result is missing because of a grader fault
    has_stale_override: bool = False  # the work or the maximum changed after an override

    @property
    def name(self) -> str:
        return self.roster_name or self.submission.student

    @property
    def overrides(self) -> dict[str, Decimal]:
        """The points that markers have given, by item."""
        return {mark.item: mark.points for mark in self.marks if mark.points is not None}

    @property
    def has_final_total(self) -> bool:
        """Whether the total has an override, and no override is stale."""
        return TOTAL in self.overrides and not self.has_stale_override

    @property
    def has_report(self) -> bool:
        return self.is_submitted or bool(self.marks)

    @property
    def status(self) -> str:
        conditions = {
            "excused": self.is_excused,
            "no submission": self.total is None and not self.is_submitted,
            "grader fault": self.total is None and self.has_fault,
            "unmarked": bool(self.unmarked_items and self.subtotal is not None),
            "not graded": self.total is None,
            "flagged": bool(self.attention),
            "late": self.lateness.is_late,
        }
        return next((status for status, applies in conditions.items() if applies), "graded")

    @property
    def attention_reasons(self) -> list[str]:
        return self.attention + (["Submitted nothing."] if self.status == "no submission" else [])

    @property
    def marked_items(self) -> set[str]:
        """The items whose points a marker has given or changed."""
        return {mark.item for mark in self.marks if mark.points is not None or mark.change}

    def reset_to(self, other: Grade) -> None:
        """Make this grade a copy of `other`. It keeps its identity, since rows and matches refer to it."""
        for name, value in vars(other).items():
            setattr(self, name, value.copy() if isinstance(value, list | dict | set) else value)

    def score_results(self, rubric: Rubric, summary: ResultSummary, possible: dict[str, Decimal]) -> None:
        """Compute the points and the total. `possible` is `get_possible_points(rubric)`."""
        self.earned, results, overrides = summary.earned, summary.notable_results, self.overrides
        faults = defaultdict(list)
        for number, result in results.items():
            if result.fault and number not in overrides:
                faults[result.fault].append(number)
        self._find_blockers(rubric, results)
        if not self.has_final_total:
            self.attention += [one_line(text) for text in self.blockers if text not in self.attention]
            self.has_fault = bool(faults)
            for fault, numbers in faults.items():
                self.attention.append(f"No points yet for {', '.join(numbers)}: {fault}")
            self.attention += dict.fromkeys(flag for result in results.values() for flag in result.attention)
        self._compute_total(rubric, possible)

    def _find_blockers(self, rubric: Rubric, results: dict[str, ExerciseResult]) -> None:
        below_maximum = [n for n, points in self.earned.items() if points < rubric.exercises[n].points]
        affected = defaultdict(list)
        for number in (n for n in below_maximum if n in results and n not in self.overrides):
            for blocker in results[number].blockers:
                affected[blocker].append(number)
        self.blockers = [
            f"This may have cost points in {', '.join(numbers)}: {text}" for text, numbers in affected.items()
        ]
        self.blockers += (
            self.submission.ignored_files if below_maximum or not (self.earned or results) else []
        )

    def _compute_total(self, rubric: Rubric, possible: dict[str, Decimal]) -> None:
        unanswered = self.submission.unanswered_items
        zeros = [name for name, item in rubric.manual.items() if name in unanswered or not item.points]
        awarded = dict.fromkeys(zeros if self.is_submitted else [], Decimal(0)) | self.earned | self.overrides
        changes = defaultdict[str, Decimal](Decimal)
        for mark in self.marks:
            changes[mark.item] += mark.change
        for item, maximum in possible.items():
            if item in awarded and item != TOTAL:
                self.points[item] = _clamp_points(awarded[item] + changes[item], maximum)
        if TOTAL in awarded:
            self.total = awarded[TOTAL]
            return
        if self.is_submitted or self.points:
            missing = [item for item in rubric.manual if item not in awarded]
            self.unmarked_items = [] if self.is_excused else missing
        exercises = possible.keys() - {*rubric.manual, TOTAL}
        if exercises <= awarded.keys():
            self.subtotal = _clamp_points(rubric.sum_points(self.points) + changes[TOTAL], possible[TOTAL])
            if rubric.manual.keys() <= awarded.keys():
                self.penalty = self.lateness.compute_penalty(self.subtotal)
                self.total = self.subtotal - self.penalty
        elif self.points.keys() & exercises and not self.has_fault:
            self.attention.append("No total yet: override the other exercises too, or the total.")
        elif self.is_submitted and not self.attention:
            self.attention.append("The submission holds nothing that can be graded.")


def _clamp_points(points: Decimal, possible: Decimal) -> Decimal:
    return Decimal(0) if points < 0 else possible if points > possible else points


def get_possible_points(rubric: Rubric) -> dict[str, Decimal]:
    exercises = {number: exercise.points for number, exercise in rubric.assigned.items()}
    return exercises | {name: item.points for name, item in rubric.manual.items()} | {TOTAL: rubric.total}
