"""Remembers what each feedback.zip told the students, so that a later one can hold only what has changed."""

from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from autograder.errors import UsageError
from autograder.store.storage import load_stored_file
from autograder.store.transaction import Transaction

PACKS_DIRECTORY = ".packs"


class ReportState(BaseModel):
    """What a student's report says. It excludes the layout, so an upgrade changes no state."""

    work: str = ""  # a digest of the graded files
    feedback: str = ""  # a digest of the checks' feedback
    status: str = ""  # why there is no total
    earned: dict[str, Decimal] = {}  # by the checks alone
    points: dict[str, Decimal] = {}  # by item, with the total
    remarks: dict[str, list[str]] = {}  # by item


class PackHeader(BaseModel):
    format: Literal[1] = 1
    time: AwareDatetime
    report_count: int  # in the archive


class Pack(PackHeader):
    states: dict[str, ReportState]  # what each student has once this pack is delivered


def list_pack_numbers(directory: Path) -> list[int]:
    stems = (path.stem for path in (directory / PACKS_DIRECTORY).glob("*.json"))
    return sorted(map(int, filter(str.isdecimal, stems)))


def load_pack[Model: PackHeader](directory: Path, number: int, model: type[Model]) -> Model:
    if pack := load_stored_file(get_pack_path(directory, number), model, "Restore it, or delete it."):
        return pack
    numbers = ", ".join(map(str, list_pack_numbers(directory))) or "none"
    raise UsageError(f"{directory} has no feedback pack {number}. There are: {numbers}.")


def save_pack(transaction: Transaction, states: dict[str, ReportState], report_count: int) -> int:
    """Store a pack with `states`, unless the last one has the same. Return its number."""
    last_number = max(list_pack_numbers(transaction.root), default=0)
    if last_number and load_pack(transaction.root, last_number, Pack).states == states:
        return last_number
    pack = Pack(time=datetime.now(UTC), report_count=report_count, states=states)
    transaction.write(get_pack_path(transaction.root, last_number + 1), pack.model_dump_json().encode())
    return last_number + 1


def get_pack_path(directory: Path, number: int) -> Path:
    return directory / PACKS_DIRECTORY / f"{number}.json"
