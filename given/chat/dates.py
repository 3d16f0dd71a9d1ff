"""Parses dates in several calendars, and detects the order of day, month and year in an export."""

import re
from collections import Counter
from datetime import date, datetime, timedelta
from itertools import pairwise

from given.chat.stamps import Entry

DATE_ORDERS = ("dmy", "mdy", "ymd", "ydm")

DateMap = dict[str, datetime]  # maps the text of a date to midnight of that day


def _parse_date(text: str, order: str) -> datetime | None:
    """Return midnight of the date in `text`, or None if it is invalid. The year determines the calendar."""
    fields = dict(zip(order, re.findall(r"\d+", text), strict=True))
    year, month, day = (int(fields[letter]) for letter in "ymd")
    if not (1 <= month <= 12 and 1 <= day <= 31) or len(fields["d"]) > 2:
        return None
    if text[0] in "R令H平":  # Japanese eras
        if order != "ymd":
            return None
        year += 2018 if text[0] in "R令" else 1988
    elif len(fields["y"]) == 2:
        year += 2000 if year < 52 else 2500  # WhatsApp dates from 2009, the Buddhist year 2552
    elif len(fields["y"]) == 3:  # Taiwan
        year += 1911
    elif 1380 <= year < 1430:  # Persian: 8 leap years in 33; six months of 31 days, then months of 30
        days = 365 * year + (8 * year + 21) // 33 + 30 * (month - 1) + min(month - 1, 6) + day
        return datetime.fromordinal(days + 226_529)
    elif 1430 <= year < 1500:  # Islamic, by arithmetic: 11 leap years in 30; months of 30 and 29 days
        days = 354 * year + (11 * year + 3) // 30 + 29 * (month - 1) + month // 2 + day
        return datetime.fromordinal(days + 226_659)
    if year > 2500:
        year -= 543
    try:
        return datetime(year, month, day) if 1970 <= year < 2100 else None
    except ValueError:
        return None


def parse_dates(entries: list[Entry], date_order: str | None) -> DateMap:
    """Parse the dates of `entries` in `date_order`. If it is None, detect the order from the whole file."""
    counts = Counter(entry.date_text for entry in entries)
    date_maps = {
        order: {day: midnight for day in counts if (midnight := _parse_date(day, order))}
        for order in DATE_ORDERS
    }
    # Allow a few invalid dates: users may type them, or paste them from another phone.
    valid = set().union(*date_maps.values())
    invalid = [day for day in counts if day not in valid]
    if not valid or sum(counts[day] for day in invalid) > max(2, 0.05 * len(entries)):
        raise ValueError(f"cannot read the date {invalid[0]!r}; export with the Gregorian calendar")
    scores = {order: sum(counts[day] for day in days) for order, days in date_maps.items()}
    best_order = date_order or max(DATE_ORDERS, key=scores.__getitem__)
    if scores[best_order] < max(*scores.values(), 0.95 * sum(counts[day] for day in valid)):
        mismatch = min(valid - date_maps[best_order].keys())
        raise ValueError(f"the dates do not all fit the order {best_order!r}: {mismatch!r} does not")
    if date_order:
        return date_maps[date_order]
    candidates = {order: days for order, days in date_maps.items() if scores[order] == scores[best_order]}
    dates = [entry.date_text for entry in entries if entry.user]
    (order, days), *others = _select_plausible_orders(candidates, dates).items()
    for other, other_days in others:
        if ambiguous := next((day for day in dates if days.get(day) != other_days.get(day)), None):
            raise ValueError(
                f"the order of day and month is ambiguous in {ambiguous!r}; "
                f'pass date_order="{order}" or date_order="{other}" (d is the day, m the month, y the year)'
            )
    return days


def _select_plausible_orders(date_maps: dict[str, DateMap], dates: list[str]) -> dict[str, DateMap]:
    """Return the `date_maps` with plausible years and the fewest backward steps in `dates`."""
    pairs = set(pairwise(dates))

    def compute_penalty(days: DateMap) -> tuple[bool, int]:
        is_out_of_range = not any(2009 <= day.year <= date.today().year + 1 for day in days.values())
        return is_out_of_range, sum(days[b] < days[a] for a, b in pairs if a in days and b in days)

    def get_span(order: str) -> timedelta:
        return max(date_maps[order].values()) - min(date_maps[order].values())

    min_penalty = min(map(compute_penalty, date_maps.values()))
    best = [order for order, days in date_maps.items() if compute_penalty(days) == min_penalty]
    year_first = [order for order in best if order[0] == "y"]
    if year_first and year_first != best:  # 21/01/15: the year is the end that changes less, else the last
        firsts, _, lasts = zip(*(re.findall(r"\d+", day) for day in date_maps[year_first[0]]), strict=True)
        is_year_first = len(set(firsts)) < len(set(lasts)) or re.search("[年년]", dates[0])
        best = year_first if is_year_first else [order for order in best if order[0] != "y"]
    # Few phones write year, day, month. Keep "ydm" only if it gives the chat a shorter time span.
    if best == ["ymd", "ydm"] and (re.search("[-年년]", dates[0]) or get_span("ymd") <= get_span("ydm")):
        best = ["ymd"]
    return {order: date_maps[order] for order in best}
