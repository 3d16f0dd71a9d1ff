"""Records, for each line of the instructor's sheets, the work and the maximum that it was written for."""

from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograder.errors import UsageError
from autograder.gradebook.grade import Mark, get_possible_points
from autograder.store.submission import Submission
from autograder.store.transaction import Transaction
from autograder.store.work import locate_writeups
from selfcheck.feedback.scoring import format_points
from selfcheck.rubric import Rubric

FILE_NAME = ".overridden.json"
_ENTRIES = TypeAdapter(dict[str, str])


class LineHistory:
    def __init__(self, output_directory: Path, is_migrated: bool) -> None:
        """Load the history. With `is_migrated`, confirm each line, as earlier formats accepted them all."""
        self._output_directory, self._path = output_directory, output_directory / FILE_NAME
        try:
            self._entries = _ENTRIES.validate_json(self._path.read_bytes()) if self._path.exists() else {}
        except ValidationError:
            raise UsageError(
                f"{self._path} is damaged. Check that the overrides still hold, then delete it."
            ) from None
        if is_migrated:
            keys = [key for key in self._entries if key.endswith((")", "change"))]
            self._entries |= {f"{key} confirmed": "" for key in keys}

    def save(self, transaction: Transaction) -> None:
        if self._entries:
            transaction.write(self._path, _ENTRIES.dump_json(self._entries, indent=1))

    def find_changes(self, mark: Mark, submission: Submission, rubric: Rubric) -> list[str]:
        """Return a sentence for each thing that has changed since `mark` was first seen."""
        if mark.points is None and not mark.change:
            return []
        key, changes = _get_key(mark), []
        maximum = format_points(get_possible_points(rubric)[mark.item])
        if self._entries.setdefault(key, submission.digest) != submission.digest:
            changes.append(f"The work has changed since the override of {mark.item}.")
        if (first_maximum := self._entries.setdefault(f"{key} out of", maximum)) != maximum:
            changes.append(
                f"The override of {mark.item} was out of {first_maximum}, and is now out of {maximum}."
            )
        if mark.item in rubric.manual:  # write-ups are not part of the digest
            files = sorted(locate_writeups(self._output_directory, submission).glob("*"))
            sizes = repr([file.stat().st_size for file in files if file.name in submission.writeups])
            if self._entries.setdefault(f"{key} write-ups", sizes) != sizes:
                changes.append(f"The write-up has changed since the mark of {mark.item}.")
        return changes

    def bind_time(self, student: str, time: datetime, note: str, submission: Submission) -> str:
        """Return the digest of the work that the manually entered `time` was first seen with."""
        key = f"{(student, time.timestamp(), note)!r} submitted"
        return self._entries.setdefault(key, submission.digest)

    def is_former_change(self, mark: Mark) -> bool:
        """Return whether the line of the override `mark` once had a plus sign."""
        return f"{_get_key(mark)} change" in self._entries

    def is_confirmed(self, mark: Mark) -> bool:
        return mark.is_explicit or f"{_get_key(mark)} confirmed" in self._entries

    def confirm_mark(self, mark: Mark) -> None:
        self._entries[f"{_get_key(mark)} confirmed"] = ""


def _get_key(mark: Mark) -> str:
    """Return the history key of `mark`. The amount is a float, since a spreadsheet drops trailing zeros."""
    line = mark.student, mark.item, float(mark.points or mark.change), mark.reason or mark.note
    return repr(line) + " change" * bool(mark.change)
