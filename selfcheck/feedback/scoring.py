"""Computes points from check results, in exact arithmetic."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from selfcheck.failure import Failure


@dataclass
class CheckResult:
    name: str
    title: str
    hidden: bool
    failure: Failure | None = None
    figures: list[str] = field(default_factory=list)  # the student's figures, as base64 PNG


@dataclass(frozen=True)
class ExerciseScore:
    """An exercise's maximum points and their distribution over its checks. The default weight is 1."""

    points: Decimal
    weights: Mapping[str, int] = field(default_factory=dict)
    hidden_share: Decimal = Decimal(0)
    case_points: Mapping[str, str] = field(default_factory=dict)  # fractions, in place of `hidden_share`
    is_all_or_nothing: bool = False

    def compute_shares(self, checks: Sequence[CheckResult]) -> list[Fraction]:
        """Return each check's share. If the public or hidden weights sum to 0, the other group gets all."""
        weights = [self.weights.get(check.name, 1) for check in checks]
        if self.case_points:
            return self._compute_case_shares(checks, weights)
        public, hidden = (
            sum(weight for weight, check in zip(weights, checks, strict=True) if check.hidden == is_hidden)
            for is_hidden in (False, True)
        )
        hidden_share = Fraction(self.hidden_share) if public and hidden else Fraction(bool(hidden))
        return [
            weight * (hidden_share / (hidden or 1) if check.hidden else (1 - hidden_share) / (public or 1))
            for weight, check in zip(weights, checks, strict=True)
        ]

    def _compute_case_shares(self, checks: Sequence[CheckResult], weights: list[int]) -> list[Fraction]:
        """Divide by `case_points`, or by `weights` if those sum to 0."""
        pairs = list(zip(weights, checks, strict=True))
        points = [weight * Fraction(self.case_points.get(check.name, 0)) for weight, check in pairs]
        if self.is_all_or_nothing:  # no points are certain before the hidden cases have run
            points = [Fraction(weight * check.hidden) for weight, check in pairs]
        points = points if any(points) else list(map(Fraction, weights))
        return [value / (sum(points) or 1) for value in points]

    def compute_losses(self, checks: Sequence[CheckResult]) -> list[Fraction]:
        """Return the share that each check loses. The failures of a known mistake cost what that does."""
        if self.is_all_or_nothing:
            failed = [check for check in checks if check.failure and self.weights.get(check.name) != 0]
            return [Fraction(bool(failed) and check is failed[0]) for check in checks]
        pairs = list(zip(self.compute_shares(checks), checks, strict=True))
        failures = [(share, check.failure) for share, check in pairs if share and check.failure]
        known = [(share, failure.share) for share, failure in failures if failure.share is not None]
        kept = Fraction(known[0][1]).limit_denominator() if known else Fraction(1)
        rate = (1 - kept) / sum(share for share, _ in known) if known else Fraction(0)
        return [
            share * (0 if not check.failure else kept if check.failure.share is None else rate)
            for share, check in pairs
        ]

    def compute_points(self, checks: Sequence[CheckResult]) -> Decimal:
        return scale_points(self.points, Fraction(1 - sum(self.compute_losses(checks))))


def scale_points(points: Decimal, share: Fraction) -> Decimal:
    """Return `points` * `share`, rounded down to hundredths so that a failure never gets full points."""
    return Decimal(math.floor(Fraction(points) * share * 100)) / 100


def format_points(points: Decimal) -> str:
    """Format `points` without exponent or trailing zeros: 2, 1.5 or 0.75."""
    return f"{points.normalize():f}"
