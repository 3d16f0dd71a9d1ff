"""Replacements for stdin and stdout while student code runs."""

import io
from contextlib import suppress
from typing import Any, NoReturn

from selfcheck.execution.protocol import Stopped

KEPT_BYTES = 400_000  # from each end, since the answer may precede or follow long debug output
MAX_BYTES = 4_000_000


class NoInputError(EOFError):
    """Student code read from standard input."""


class OutputCapture(io.RawIOBase):
    """Captures the output written to `stream`. It outlives a call, since modules may keep a reference."""

    def __init__(self) -> None:
        self._buffer, self._byte_count = bytearray(), 0
        self.stream = _Unclosable(io.BufferedWriter(self), encoding="utf-8", errors="replace", newline="\n")

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def write(self, data: Any) -> int:
        if self._byte_count > MAX_BYTES:
            raise Stopped("limit", f"It printed more than {MAX_BYTES // 10**6} MB. Is there an endless loop?")
        self._byte_count += len(data)
        self._buffer += data
        return len(data)

    def drain(self) -> str:
        self._byte_count = 0
        with suppress(ValueError):  # the student's code detached it
            self.stream.flush()
        del self._buffer[KEPT_BYTES:-KEPT_BYTES]
        output, self._buffer, self._byte_count = self._buffer.decode(errors="replace"), bytearray(), 0
        return output


class _Unclosable(io.TextIOWrapper):
    def close(self) -> None:
        pass


class DisabledStdin(io.TextIOBase):
    def read(self, *_: Any) -> NoReturn:
        raise NoInputError("the code asks for input, but nobody is at the keyboard during a check")

    readline = read
