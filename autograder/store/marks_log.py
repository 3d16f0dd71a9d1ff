"""The marking app's files: one append-only log per marker, which merge in any order.

A line is a change, which gives new values to some keys. Each entry names the changes whose values it
replaces, so no clock has to be right. Values that nothing replaces are in force; two different ones conflict.
"""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, NamedTuple
from uuid import uuid7

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from autograder.errors import UsageError, create_write_error, format_validation_error
from autograder.files.tables import normalize_text
from selfcheck.text import clip

type Kind = Literal["criterion", "start", "applied", "points", "done", "comment", "marker", "dismissal"]
FILE_PATTERN = "[!.]*.jsonl"
MAX_POINTS = 10**6


class Key(NamedTuple):
    kind: Kind
    item: str = ""  # an exercise, a manual item or the total
    student: str = ""  # empty for `criterion` and `start`, which apply to the whole class
    name: str = ""  # the id of a criterion or a comment, or the other student of a dismissal


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    points: Annotated[Decimal, Field(decimal_places=2, gt=-MAX_POINTS, lt=MAX_POINTS)] = Decimal(0)
    text: str = ""
    file: str = ""  # with `line` and `code`, the line of code that a comment is attached to
    line: int = 0
    code: str = ""
    work: str = ""  # the digest of the work that the marker saw
    maximum: Decimal = Decimal(0)  # the item's maximum at that time


class Entry(BaseModel):
    key: Key
    value: Value | None  # None deletes the key
    replaces: list[str]  # ids of changes


class Change(BaseModel):
    format: Literal[1]
    id: str
    time: AwareDatetime
    marker: str
    action: str  # for the history; it names no student
    undoes: str = ""  # the id of a change
    entries: list[Entry]


@dataclass(frozen=True)
class Revision:
    """The value that one change gave to a key."""

    change: Change
    value: Value | None


@dataclass
class _Register:
    revisions: dict[str, Revision] = field(default_factory=dict)  # by change id
    replaced_ids: set[str] = field(default_factory=set)
    heads: list[Revision] = field(default_factory=list)  # those that nothing replaces, the one in force last


class MarksLog:
    """The merged content of the markers' logs in `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.changes: dict[str, Change] = {}  # by id
        self.line_counts: dict[Path, int] = {}
        self.truncated_files: set[Path] = set()  # their last line is incomplete, and is ignored
        self.entry_counts: dict[str, Counter[str]] = defaultdict(Counter)  # by student and item
        self._contents: dict[Path, bytes] = {}  # what has been parsed
        self._registers: dict[Key, _Register] = {}
        self._keys_by_student: dict[str, list[Key]] = defaultdict(list)
        self._keys_by_name: dict[str, list[Key]] = defaultdict(list)
        self.read_new_changes()

    def read_new_changes(self) -> set[Key] | None:
        """Read appended lines and return their keys. Return None if a file was edited in any other way."""
        contents = {path: path.read_bytes() for path in _list_files(self._directory)}
        if not all(contents.get(path, b"").startswith(parsed) for path, parsed in self._contents.items()):
            return None
        keys = set()
        for path, content in contents.items():
            complete = _strip_incomplete_line(content)
            self.truncated_files = self.truncated_files - {path} | ({path} if complete != content else set())
            start = len(self._contents.get(path, b""))
            for index, line in enumerate(complete[start:].splitlines()):
                if line := line.removeprefix(b"\xef\xbb\xbf").strip():
                    change = _parse_change(line, path, index, complete, start)
                    self.line_counts[path] = self.line_counts.get(path, 0) + 1
                    keys.update(self._add_change(change))
            self._contents[path] = complete
        return keys

    def append_change(
        self, marker: str, action: str, values: dict[Key, Value | None], undoes: str = ""
    ) -> Change:
        """Append one line to the file of `marker`. The caller must hold the lock and have read all lines."""
        entries = [
            Entry(key=key, value=value, replaces=[head.change.id for head in self.list_heads(key)])
            for key, value in values.items()
        ]
        fields = {"marker": marker, "action": action, "undoes": undoes, "entries": entries}
        change = Change.model_validate({"format": 1, "id": create_id(), "time": datetime.now(UTC)} | fields)
        path = self._directory / get_file_name(marker)
        parsed = self._contents.get(path, b"")
        separator = b"\n" if parsed and not parsed.endswith(b"\n") else b""
        try:
            with path.open("ab") as file:
                if path in self.truncated_files:
                    file.truncate(len(parsed))
                file.write(separator + change.model_dump_json(exclude_defaults=True).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise create_write_error(path, error) from None
        return change

    def get_value(self, key: Key) -> Value | None:
        """Return the value in force. Of conflicting values, that is the newest."""
        register = self._registers.get(key)
        return register.heads[-1].value if register and register.heads else None

    def list_heads(self, key: Key) -> list[Revision]:
        return register.heads if (register := self._registers.get(key)) else []

    def get_head_id(self, key: Key) -> str:
        """Return a string that changes whenever the value of `key` is written."""
        return " ".join(head.change.id for head in self.list_heads(key))

    def get_previous_value(self, entry: Entry) -> Value | None:
        """Return the value that was in force before `entry`."""
        revisions = self._registers[entry.key].revisions
        replaced = [revisions[change_id] for change_id in entry.replaces if change_id in revisions]
        return max(replaced, key=_get_sort_key).value if replaced else None

    def list_keys(self, student: str) -> list[Key]:
        """Return every key that `student` has had, or the class-wide keys if `student` is empty."""
        return self._keys_by_student.get(student, [])

    def list_users(self, criterion_id: str) -> list[str]:
        """Return the students to whom the criterion is applied."""
        keys = self._keys_by_name.get(criterion_id, [])
        return [key.student for key in keys if key.kind == "applied" and self.get_value(key)]

    @property
    def students(self) -> list[str]:
        return [student for student in self._keys_by_student if student]

    def _add_change(self, change: Change) -> list[Key]:
        if self.changes.setdefault(change.id, change) is not change:  # from a copy of another file
            return []
        for entry in change.entries:
            key = entry.key
            self.entry_counts[key.student][key.item] += 1
            if not (register := self._registers.get(key)):
                register = self._registers[key] = _Register()
                self._keys_by_student[key.student].append(key)
                self._keys_by_name[key.name].append(key)
            register.revisions[change.id] = revision = Revision(change, entry.value)
            register.replaced_ids.update(entry.replaces)
            heads = (
                head for head in [*register.heads, revision] if head.change.id not in register.replaced_ids
            )
            register.heads = sorted(heads, key=_get_sort_key)
        return [entry.key for entry in change.entries]


def create_id() -> str:
    """Return a unique id. Ids sort by their time of creation."""
    return uuid7().hex


def get_file_name(marker: str) -> str:
    return f"marks-{'-'.join(normalize_text(marker).split())}.jsonl"


def _get_sort_key(revision: Revision) -> tuple[bool, datetime, str]:
    """Rank a value above a deletion, so that a conflict hides no mark."""
    return revision.value is not None, revision.change.time, revision.change.id


def _list_files(directory: Path) -> list[Path]:
    paths = directory.glob(FILE_PATTERN, case_sensitive=False)
    return sorted(path for path in paths if "marks" in path.name.casefold())


def _strip_incomplete_line(content: bytes) -> bytes:
    """Return `content` without a last line that a crash, or a write in progress, has left incomplete."""
    start = max(content.rfind(b"\n"), content.rfind(b"\r")) + 1
    if content.startswith(b"{", start):
        try:
            from_json(content[start:])
        except ValueError:
            return content[:start]
    return content


def _parse_change(line: bytes, path: Path, index: int, content: bytes, start: int) -> Change:
    """Parse `line`, which is line `index` after the offset `start` in `content`."""
    try:
        return Change.model_validate_json(line)
    except ValidationError as error:
        if any(item["loc"] == ("format",) and item["type"] != "missing" for item in error.errors()):
            raise UsageError(f"{path} was written by a newer release. Upgrade to read it.") from None
        number = content.count(b"\n", 0, start) + index + 1
        raise UsageError(
            f"{path}, line {number} is damaged ({clip(format_validation_error(error), 100)}). "
            "Copy the marker's file again, or delete that line."
        ) from None
