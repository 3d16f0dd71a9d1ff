"""Parses free-form dates and times, and rejects ambiguous ones."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal

from dateutil import parser

DateOrder = Literal["day-first", "month-first"]
EXAMPLE = "2027-01-15 23:59"


def parse_time(text: str, order: DateOrder | None, *, require_hour: bool = False) -> datetime:
    """Return `text` as a datetime, naive unless it has an offset. A date without a time means 23:59."""
    # dateutil reads UTC+2 as POSIX does, two hours behind.
    cleaned = re.sub(r"(?i)\b(UTC|GMT)\s*(?=[+-]\d)", "", text.strip())
    is_year_first = bool(re.match(r"\d{4}", cleaned))

    def parse_date(day_first: bool, default: datetime) -> datetime:
        is_day_first = day_first and not is_year_first
        return parser.parse(cleaned, default=default, dayfirst=is_day_first, tzinfos=_get_zone)

    try:
        month_first, day_first = (parse_date(first, datetime(2000, 1, 1)) for first in (False, True))
        other_defaults = parse_date(False, datetime(2004, 3, 3, 1))
    except parser.ParserError, OverflowError:
        raise ValueError(f"{text!r} is not a date. Write it like {EXAMPLE}") from None
    if month_first.date() != other_defaults.date() or not 2000 <= month_first.year < 3000:
        raise ValueError(f"{text!r} needs a year, a month and a day. Write it like {EXAMPLE}")
    if re.match(r"\d\d-\d\d-\d\d\b", cleaned):
        raise ValueError(f"{text!r} could begin or end with its year. Write it like {EXAMPLE}")
    if require_hour and month_first.hour != other_defaults.hour:
        raise ValueError(f"{text!r} needs a time of day. Write it like {EXAMPLE}")
    if month_first != day_first and not order:
        raise ValueError(
            f"{text!r} could be {day_first:%d %B %Y} or {month_first:%d %B %Y}. "
            f"Write it like {EXAMPLE}, or give --dates day-first or --dates month-first"
        )
    time = day_first if order == "day-first" else month_first
    return time if month_first.hour == other_defaults.hour else time.replace(hour=23, minute=59)


def _get_zone(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if name:
        raise ValueError(f"the zone {name!r} is ambiguous. Leave it out, or write an offset such as -05:00")
    return None


@dataclass(frozen=True)
class Clock:
    """Parses and formats times in the course's time zone and date order."""

    zone: tzinfo = UTC
    order: DateOrder | None = None

    def localize(self, time: datetime) -> datetime:
        return time.astimezone(self.zone) if time.tzinfo else time.replace(tzinfo=self.zone)

    def parse_time(self, text: str, *, require_hour: bool = False) -> datetime:
        return self.localize(parse_time(text, self.order, require_hour=require_hour))

    def format_time(self, time: datetime) -> str:
        return f"{self.localize(time):%Y-%m-%d %H:%M %Z}"
