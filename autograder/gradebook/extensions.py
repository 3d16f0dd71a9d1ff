"""Reads the sheets of deadline extensions and manually entered submission times."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from autograder.files.tables import normalize_text, parse_number
from autograder.gradebook.sheets import Line, SheetReader
from autograder.gradebook.times import Clock

MAX_EXTENSION_DAYS = 366
HEADINGS = {
    "deadline": ("deadline", "new deadline", "due", "due date", "until"),
    "days": ("days", "extra days"),
    "submitted": ("submitted", "submitted at"),
    "note": ("note", "notes", "reason", "comment", "comments"),
}


@dataclass(frozen=True)
class Extension:
    deadline: datetime | None = None
    days: Decimal = Decimal(0)
    is_waived: bool = False
    submitted: datetime | None = None
    note: str = field(default="", compare=False)
    work_digest: str = field(default="", compare=False)  # of the work that `submitted` was entered for


def read_extensions(reader: SheetReader, clock: Clock) -> list[Line[Extension]]:
    def parse_row(cells: dict[str, str], other_cells: dict[str, str]) -> Extension:
        deadline, days, submitted, note = (cells.get(name, "") for name in HEADINGS)
        for heading, value in other_cells.items():
            if not (deadline or days) and re.search(r"(?i)\d|waived", value):
                raise ValueError(
                    f"{value!r} under {heading!r} would not be read. Name that column `days` or `deadline` "
                    "if it is an extension, and `note` if it is not"
                )
        if (deadline and days) or not (deadline or days or submitted):
            raise ValueError("give either `deadline` or `days`, or the time `submitted`")
        extra = parse_number(re.sub(r"(?i)\s*days?$", "", days).removeprefix("+")) if days else Decimal(0)
        if extra > MAX_EXTENSION_DAYS:
            raise ValueError(f"{days} days is more than the limit of {MAX_EXTENSION_DAYS}")
        is_waived = normalize_text(deadline) == "waived"
        due = clock.parse_time(deadline) if deadline and not is_waived else None
        submitted_at = clock.parse_time(submitted, require_hour=True) if submitted else None
        return Extension(due, extra, is_waived, submitted_at, note)

    return reader.read_lines("extensions", HEADINGS, ["student"], parse_row)
