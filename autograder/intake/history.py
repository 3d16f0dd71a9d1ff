"""Finds when a clone's graded files were last committed.

A clone's configuration, hooks, alternates and links are the student's, so only its objects and references
are copied. A separate process with limited CPU time and memory reads the copy.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from autograder.files.entries import MB, Entry, EntryError

MAX_CPU_SECONDS = 10
MAX_MEMORY = 512 * MB
MAX_BYTES = 512 * MB

_SERVER_SCRIPT = Path(__file__).with_name("history_server.py")
_DIRECTORY_PATTERN = re.compile(r"objects(/pack|/[0-9a-f]{2})?|refs(/heads(/.+)?)?")
_FILE_PATTERN = re.compile(r"HEAD|packed-refs|shallow|refs/.+|objects/(pack/.+\.(pack|idx)|../[0-9a-f]{38})")


class HistoryReader:
    """Serves all clones of a download from one process, which is restarted if a history kills it."""

    def __init__(self) -> None:
        self._server: subprocess.Popen[bytes] | None = None

    def read_commit_time(self, git_directory: Entry, paths: list[str]) -> datetime | None:
        """Return the time of the last commit that changed any of `paths`.

        Return None if the history is corrupt, shallow or over a limit, or has none of `paths`.
        """
        with tempfile.TemporaryDirectory() as copy, suppress(EntryError, OSError, ValueError, RecursionError):
            _copy_history(git_directory, Path(copy))
            time = datetime.fromtimestamp(int(self._send_request(copy, paths)), UTC)
            return time if 2000 <= time.year < 3000 else None
        return None

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.kill()
            server.communicate()

    def _send_request(self, repository: str, paths: list[str]) -> bytes:
        self._server = self._server or subprocess.Popen(
            [sys.executable, "-P", _SERVER_SCRIPT, str(MAX_CPU_SECONDS), str(MAX_MEMORY)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._server.stdin and self._server.stdout
        self._server.stdin.write(json.dumps([repository, paths]).encode() + b"\n")
        self._server.stdin.flush()
        if not (response := self._server.stdout.readline()):
            self.close()
        return response


def _copy_history(git_directory: Entry, destination: Path) -> None:
    """Copy the objects and references to `destination`. Raise EntryError above MAX_BYTES."""
    remaining_bytes = MAX_BYTES
    (destination / "refs").mkdir()
    for name, entry in _list_history_files(git_directory):
        if (remaining_bytes := remaining_bytes - entry.size) < 0:
            raise EntryError(f"is over the limit of {MAX_BYTES // MB} MB for a git history")
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        with entry.open() as source, (destination / name).open("xb") as target:
            shutil.copyfileobj(source, target)


def _list_history_files(directory: Entry, prefix: str = "") -> Iterator[tuple[str, Entry]]:
    for entry in directory.list_children():
        name = prefix + entry.name
        if entry.kind == "folder" and entry.name != "." and _DIRECTORY_PATTERN.fullmatch(name):
            yield from _list_history_files(entry, f"{name}/")
        elif entry.kind == "file" and _FILE_PATTERN.fullmatch(name):
            yield name, entry
