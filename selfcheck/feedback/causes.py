"""Groups an exercise's failed checks by cause, for the self-check and the reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from selfcheck.failure import Failure
from selfcheck.feedback.scoring import CheckResult, ExerciseScore, scale_points


@dataclass
class Cause:
    """A failure, the other checks that it explains, and the points that they cost together."""

    check: CheckResult
    failure: Failure
    other_checks: list[CheckResult] = field(default_factory=list)
    cost: Decimal = Decimal(0)

    @property
    def headline(self) -> str:
        return self.failure.headline or f"This does not hold: {self.check.title}."

    def is_cause_of(self, check: CheckResult, failure: Failure) -> bool:
        first = self.failure
        if failure.kind == "dependency" or None not in (first.share, failure.share):
            return True
        if failure.mistake not in ("", first.mistake):
            return False
        if not failure.expected:  # the same exception from the same line, whatever the input
            return not first.expected and _get_origin(first) == _get_origin(failure)
        checks = (self.check, *self.other_checks)
        failures = [other.failure for other in checks if other.failure]
        return (
            bool(first.mistake)
            or check.name in [other.name for other in checks]
            or any(other.call == failure.call or other.hint == failure.hint != "" for other in failures)
        )


def _get_origin(failure: Failure) -> tuple[str, ...]:
    return failure.kind, failure.error_type, failure.traceback, failure.problem * (failure.kind == "mismatch")


def is_not_started(checks: Sequence[CheckResult]) -> bool:
    failures = [check.failure for check in checks if check.failure]
    return bool(failures) and all(failure.not_started for failure in failures)


def group_failures(checks: Sequence[CheckResult], score: ExerciseScore) -> list[Cause]:
    """Return the causes, public first, without checks of weight 0. The costs sum to the points lost."""
    groups: list[Cause] = []
    shares = dict(zip(map(id, checks), score.compute_losses(checks), strict=True))
    ordered = sorted(checks, key=lambda check: (check.hidden, not (check.failure and check.failure.mistake)))
    for check in ordered:
        if (failure := check.failure) and score.weights.get(check.name) != 0:
            match = next((cause for cause in groups if cause.is_cause_of(check, failure)), None)
            if match := match or (groups[0] if groups and failure.unjudged and failure.expected else None):
                match.other_checks.append(check)
            else:
                groups.append(Cause(check, failure))
    remaining = Fraction(1)
    for cause in groups:
        lost = sum(shares[id(check)] for check in (cause.check, *cause.other_checks))
        cause.cost = scale_points(score.points, remaining) - scale_points(score.points, remaining - lost)
        remaining -= lost
    return groups
