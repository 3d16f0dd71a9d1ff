"""How the pages show points."""

from decimal import Decimal

from selfcheck.feedback.scoring import format_points


def format_number(points: Decimal | None) -> str:
    return "–" if points is None else format_points(round(points, 2))


def get_tone(part: Decimal | int | None, whole: Decimal | int, good_percent: int = 100) -> str:
    """Return the CSS class that colours a score of `part` out of `whole`."""
    if part is None or not whole:
        return "none"
    if not part:
        return "zero"
    return "good" if 100 * part >= good_percent * whole else "fair" if 2 * part >= whole else "poor"
