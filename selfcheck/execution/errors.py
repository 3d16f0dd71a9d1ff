"""Converts exceptions in student code to Error records."""

import errno
import linecache
import re
import traceback
from pathlib import Path

from selfcheck.execution.protocol import Error, Stopped
from selfcheck.execution.streams import NoInputError
from selfcheck.loading.notebooks import format_location

MAX_FRAMES = 5


def describe_error(error: BaseException, directory: Path) -> Error:
    """Convert `error` to an Error whose traceback has only the frames of student files in `directory`."""
    frames = [
        (Path(frame.f_code.co_filename), line or frame.f_code.co_firstlineno, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_student_file(Path(frame.f_code.co_filename), directory)
    ]
    entries = [
        f"{format_location(file, line)}, in {function}\n"
        f"    {linecache.getline(str(file), line).strip()[:200]}"
        for file, line, function in list(dict.fromkeys(frames))[-MAX_FRAMES:]
    ]
    details = _format_message(error, directory), "\n".join(entries), frames[0][1] if frames else 0
    if isinstance(error, Stopped):
        return Error(error.kind, *details)
    bases = [base.__name__ for base in type(error).__mro__ if base is not NoInputError]
    return Error("input" if isinstance(error, NoInputError) else "exception", *details, bases)


def format_memory_error(megabytes: int) -> str:
    return f"It ran out of memory: the limit is {megabytes} MB."


def is_denied_operation(error: BaseException) -> bool:
    """Return whether `error` or its cause is a system call that the sandbox denied."""
    chain = [error, error.__cause__ or error.__context__]
    return any(isinstance(exc, PermissionError) or getattr(exc, "errno", 0) == errno.ENOSYS for exc in chain)


def is_student_file(file: Path, directory: Path) -> bool:
    """Return whether `file` is in `directory`, excluding this package and any virtual environment."""
    excluded = {"selfcheck", "site-packages"}
    return file.is_relative_to(directory) and excluded.isdisjoint(file.relative_to(directory).parts)


def _format_message(error: BaseException, directory: Path) -> str:
    if isinstance(error, SystemExit):
        return "the code ended the program with exit(); a function should return instead"
    # Remove paths and addresses, which differ between runs, so that reports are deterministic.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", str(error)[:2000].replace(str(directory), "."))
    if is_denied_operation(error):
        text += " (graded code may use only its own folder, and no network or other programs)"
    return text[:600].encode(errors="replace").decode()
