"""The gradebook options of an output directory, which persist between runs."""

import re
import tomllib
from collections.abc import Collection, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from autograder.errors import UsageError, format_validation_error
from autograder.files.tables import parse_number
from autograder.gradebook.times import Clock, DateOrder, parse_time
from autograder.store.output_directory import make_relocatable
from autograder.store.transaction import Transaction

FILE_NAME = "gradebook.toml"
DEPENDENT_OPTIONS = {"roster": ("column", "scale"), "deadline": ("late-penalty", "grace", "late-limit")}
FILE_HEADER = "# The options in force for this folder. Edit or delete a line, then run `grade report`.\n"


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1] = 1
    roster: Path | None = None
    column: str | None = None
    scale: bool | None = None
    deadline: str | None = None
    timezone: str | None = None
    dates: DateOrder | None = None
    late_penalty: str | None = None
    grace: int = Field(default=0, ge=0, le=100_000)
    late_limit: int | None = Field(default=None, ge=0)
    extensions: Path | None = None
    overrides: Path | None = None

    @field_validator("deadline", "column", mode="before")
    @classmethod
    def _convert_to_string(cls, value: object) -> str:
        return str(value)

    @field_validator("timezone")
    @classmethod
    def _validate_timezone(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except KeyError, ValueError, OSError:
            raise ValueError(f"{name!r} is not a time zone such as America/New_York or UTC") from None

    @model_validator(mode="after")
    def _validate_late_policy(self) -> Self:
        self.parse_late_penalty()
        if self.deadline is None:
            if self.late_penalty or self.grace or self.late_limit is not None:
                raise ValueError("a late policy needs --deadline")
        elif not (parse_time(self.deadline, self.dates).tzinfo or self.timezone):
            raise ValueError("the deadline needs the course's time zone, such as --timezone America/New_York")
        return self

    def parse_late_penalty(self) -> tuple[Decimal, Decimal]:
        """Return the penalty per late day: a percentage of the points earned, and a number of points."""
        if self.late_penalty is None:
            return Decimal(0), Decimal(0)
        match = re.fullmatch(r"(?i)\s*(\d+(?:[.,]\d\d?)?)\s*(%|pts?|points?)\s*", self.late_penalty)
        if not match or (amount := parse_number(match[1])) > 100:
            raise ValueError(
                f"the late penalty {self.late_penalty!r} must be like 10% or 2pt, and at most 100"
            )
        return (amount, Decimal(0)) if match[2] == "%" else (Decimal(0), amount)

    @property
    def clock(self) -> Clock:
        deadline_zone = parse_time(self.deadline, self.dates).tzinfo if self.deadline else None
        return Clock(ZoneInfo(self.timezone) if self.timezone else deadline_zone or Clock.zone, self.dates)

    def get_path(self, directory: Path, name: Literal["roster", "extensions", "overrides"]) -> Path | None:
        """Return the file that the option `name` gives, if it is set."""
        if (path := getattr(self, name)) and not (directory / path).exists():
            raise UsageError(f"{directory / path} is missing. Give --{name} FILE, or --forget {name}.")
        return directory / path if path else None


def load_options(output_directory: Path, changes: Mapping[str, Any] | None = None) -> Options:
    """Return the stored options with `changes` applied. A value of None removes an option."""
    path = output_directory / FILE_NAME
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    if stored.get("format", 1) != 1:
        raise UsageError(f"{path} was written by a newer release. Upgrade to read it.")
    merged = stored | dict(changes or {})
    try:
        return Options.model_validate({name: value for name, value in merged.items() if value is not None})
    except ValidationError as error:
        raise UsageError(
            format_validation_error(error) + (f" (options are kept in {path})" if stored else "")
        ) from None


def update_options(transaction: Transaction, values: Mapping[str, Any], forget: Collection[str]) -> Options:
    """Apply the `values` that are not None, drop the options in `forget`, and store and return the result."""
    directory = transaction.root
    dropped = [name for option in forget for name in (option, *DEPENDENT_OPTIONS.get(option, ()))]
    changes: dict[str, object] = {name.replace("-", "_"): None for name in dropped}
    for name, value in values.items():
        if value is not None:
            changes[name] = make_relocatable(value, directory) if isinstance(value, Path) else value
    options = load_options(directory, changes)
    for required, dependents in DEPENDENT_OPTIONS.items():
        for name in (*dependents, *(("timezone", "dates") if required == "deadline" else ())):
            if getattr(options, required) is None and changes.get(name.replace("-", "_")) is not None:
                raise UsageError(f"--{name} needs --{required}.")
    if changes:
        settings = {"format": options.format} | options.model_dump(mode="json", exclude_defaults=True)
        transaction.write(directory / FILE_NAME, (FILE_HEADER + tomli_w.dumps(settings)).encode())
    return options
