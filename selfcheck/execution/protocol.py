"""The request and outcome of a call to student code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from selfcheck.drawing import Drawing

# Why a check failed. Code tests this, never the message.
FailureKind = Literal[
    "mismatch",  # the call returned a wrong result
    "exception",
    "input",  # it read from stdin
    "missing",  # the function or its module does not exist
    "timeout",
    "memory",
    "limit",  # on output, files, threads or the size of results
    "crash",
    "dependency",  # the check did not run, since one that it depends on failed
    "check",  # the check itself raised an exception or timed out
]


@dataclass
class Error:
    kind: FailureKind
    message: str
    traceback: str = ""
    line: int = 0  # the line number in the outermost student frame
    bases: list[str] = field(default_factory=list)  # the class names in an exception's MRO

    @property
    def error_type(self) -> str:
        return self.bases[0] if self.bases else ""

    @property
    def is_stop(self) -> bool:
        return self.kind in ("timeout", "memory", "limit", "crash")

    @property
    def summary(self) -> str:
        return f"{self.error_type}: {self.message}" if self.bases else self.message


@dataclass
class Outcome:
    value: bytes = b"null"  # as `plain.pack` writes it
    arguments: bytes = b"null"  # after the call, if the check asked for them
    repeated: bool = False  # the first call changed its arguments, and this is the second
    printed: str = ""
    files: dict[str, str] = field(default_factory=dict)  # each new file, with its first bytes in hex
    drawings: list[Drawing] = field(default_factory=list)
    preview: str = ""  # the last saved figure as base64 PNG, if asked for
    error: Error | None = None
    type: str = ""  # the name of the value's type
    refused: list[str] = field(default_factory=list)  # imports that the course does not allow
    blockers: list[str] = field(default_factory=list)  # notes on skipped dependencies and denied operations
    stderr: str = ""  # of a lab's cell
    checks: list[str] = field(default_factory=list)  # the questions that a lab's cell asks to have checked
    test_line: int = 0  # the line of a lab's test code that raised `error`


@dataclass
class Request:
    function: str
    arguments: bytes
    files: Mapping[str, bytes]  # written to the working directory before the call
    seed: int
    keep_arguments: bool = False
    twice: bool = False
    preview: bool = False
    keywords: bytes = b""
    owner: bytes = b""  # the value whose attribute `function` is, if that is not the module
    read: bool = False  # return the attribute, or `owner` itself, without calling it
    hold: int = 0  # store the result under this handle instead of returning it
    take: int | None = None  # return only this many items of the result, an iterator
    draw: bool = False  # also record the figures that are not saved


class Stopped(BaseException):
    """Student code exceeded a limit or crashed. Not an Exception, so `except Exception` cannot catch it."""

    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind
