"""Reads the markers' files. A line sets points, changes them, or only comments."""

import re
from collections.abc import Collection
from decimal import Decimal

from autograder.files.tables import parse_number
from autograder.gradebook.grade import TOTAL, Mark, get_possible_points
from autograder.gradebook.sheets import Line, SheetReader
from selfcheck.feedback.scoring import format_points
from selfcheck.rubric import Rubric

HEADINGS = {
    "exercise": ("exercise", "item"),
    "points": ("points", "score"),
    "change": ("change",),
    "reason": ("reason", "comment", "comments"),
    "note": ("note", "notes"),
}
SIGNS = {"+": 1, "add": 1, "-": -1, "−": -1, "–": -1}
# A spreadsheet drops the plus of +1, but keeps '+1, and leaves text such as `add 1` and `set 1` alone.
_AMOUNT = re.compile(r"(?is)'?(?:(set)(?: to)?|(add|[-+−–]))?\s*(.*)")


def read_marks(reader: SheetReader, rubric: Rubric) -> list[Line[Mark]]:
    """Return the lines of all markers' files, except those with neither points nor a reason."""
    possible = get_possible_points(rubric)
    items = {exercise.function.casefold(): number for number, exercise in rubric.assigned.items()}
    items |= {f"exercise {number}": number for number in rubric.assigned}
    items |= {item.casefold(): item for item in possible}

    def parse_row(cells: dict[str, str], _: dict[str, str]) -> Mark:
        reason = cells.get("reason", "")
        note = "" if "reason" in cells else cells.get("note", "")  # distinguishes otherwise equal lines
        points, change, is_explicit = _parse_amount(cells["points"], cells.get("change", ""), reason or note)
        if not cells["exercise"] and points is not None:
            raise ValueError(f"say which of {', '.join(possible)} gets these points")
        text = cells["exercise"].casefold().replace(",", ".")  # a spreadsheet may save 4.2 as 4,2
        mark = Mark(items.get(text.removeprefix("'") or TOTAL, ""), points, change, reason, note)
        if not mark.item:
            raise ValueError(f"the exercise {text!r} is none of {', '.join(possible)}")
        if (amount := points or abs(change)) > possible[mark.item]:
            maximum = format_points(possible[mark.item])
            raise ValueError(f"{amount} is more than the {maximum} points of {mark.item}")
        longer_numbers = _find_longer_numbers(text, rubric.assigned)
        return Mark(mark.item, points, change, reason, note, cells["student"], is_explicit, longer_numbers)

    lines = reader.read_lines("overrides", HEADINGS, ["student", "exercise", "points"], parse_row)
    return [line for line in lines if (mark := line[2]).points is not None or mark.change or mark.reason]


def find_ambiguity(mark: Mark, earned: Decimal | None, possible: Decimal, was_change: bool) -> str:
    """Return why a spreadsheet may have changed what `mark` means and how to confirm it, or "" if it has not.

    `earned` is what the item has without `mark`. `was_change` says that the line once had a plus sign.
    """
    if mark.points is None or not mark.points:
        return ""
    is_lower = earned is not None and mark.points <= earned
    if was_change or (is_lower and earned and (2 * mark.points < earned or earned + mark.points <= possible)):
        points = format_points(mark.points)
        context = (
            f"was +{points} before" if was_change else f"would replace {format_points(earned or Decimal())}"
        )
        return (
            f"{points} for {mark.item} {context}, so a spreadsheet may have dropped a plus. "
            f"Write `add {points}` to add these points, or `set {points}` to give only these."
        )
    return ""


def _find_longer_numbers(text: str, numbers: Collection[str]) -> tuple[str, ...]:
    """Return the exercise numbers, such as 1.10, that a spreadsheet would save as `text`, such as 1.1."""
    return tuple(number for number in numbers if number != text and number.rstrip("0") == text)


def _parse_amount(points: str, change: str, reason: str) -> tuple[Decimal | None, Decimal, bool]:
    """Return the points that a line gives, those that it adds, and whether it says `set`."""
    if points and change:
        raise ValueError("give either `points` or `change`")
    if not (text := points or change):
        return None, Decimal(0), False
    match = _AMOUNT.fullmatch(text)
    assert match
    keyword, sign, digits = match.groups()
    if (amount := parse_number(digits)) != round(amount, 2):
        raise ValueError(f"{text!r} has more than two decimals")
    if reason.isdecimal() and digits.isdecimal():
        raise ValueError("the reason is a number. Write decimals with a point, as in 1.5")
    if sign or (change and not keyword):
        return None, amount * SIGNS[(sign or "+").lower()], False
    return amount, Decimal(0), bool(keyword)
