"""Errors that student code does not cause."""

from pathlib import Path

from pydantic import ValidationError


class UsageError(Exception):
    """An invalid option or input file. The message names it and says how to correct it."""


def create_write_error(path: Path, error: OSError) -> UsageError:
    return UsageError(
        f"{path} cannot be written: {error.strerror}. Check the free disk space, the write "
        "permission and that no program has the file open. Then repeat the command."
    )


def format_validation_error(error: ValidationError) -> str:
    """Return the location and message of each invalid setting in `error`, on one line."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, item["loc"])), item["msg"].removeprefix("Value error, ")]))
        for item in error.errors()
    )


class GraderFault(Exception):
    """A failure of the grader or its host. It must never cost a student points."""
