"""The settings and the message format that the grader and its workers share."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HEADER = struct.Struct("!III")  # the lengths of a message's JSON, and of the two packed values after it
MEMORY_EXIT_CODE = 86  # a worker's exit code after a MemoryError


@dataclass(frozen=True)
class Confinement:
    landlock: bool = True
    seccomp: bool = True
    user: int | None = None  # run under this id, which nothing else may use; needs root


UNCONFINED = Confinement(landlock=False, seccomp=False)


@dataclass(frozen=True)
class Settings:
    root_directory: str
    secrets: list[str]  # paths that are unreadable even inside the Python installation
    memory_mb: int
    files_mb: int
    cpu_seconds: int
    confinement: Confinement
    libraries: list[str]
    preload: list[str]
    warm_up_source: str  # code to run once, before any worker
    is_lab: bool = False  # workers run a notebook's cells, instead of loading a module

    @property
    def given_directory(self) -> Path:
        return Path(self.root_directory, "given")


def encode_message(message: Any, value: bytes = b"", arguments: bytes = b"") -> list[bytes]:
    """Return a worker's `message` as a header and three parts. It is JSON, since unpickling can run code."""
    encoded = json.dumps(message, default=vars).encode()
    return [HEADER.pack(len(encoded), len(value), len(arguments)), encoded, value, arguments]
