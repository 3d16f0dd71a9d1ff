"""The record of a failed check, and its text form."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from selfcheck.execution.protocol import FailureKind
from selfcheck.feedback.reproduction import Reproduction

# Mistakes that are recognised in any exercise.
GENERAL_HINTS = {
    "nothing_returned": "Your code returns nothing. Is a `return` missing?",
    "changes_arguments": "Your code changes an argument that its caller still needs. Work on a copy.",
    "keeps_state": "Your code gives another result when the same call is repeated, so it keeps something "
    "between calls, such as a global or a default list. Create that inside the function.",
}


@dataclass(frozen=True)
class Failure:
    call: str = ""  # the input, formatted as a call
    expected: str = ""
    got: str = ""
    problem: str = ""  # why there is nothing to compare: an exception, a limit, a missing function
    traceback: str = ""  # only the frames in student code
    mistake: str = ""  # the key in tests/hints.toml of the misconception that the output matches
    hint: str = ""
    not_started: bool = False
    unjudged: bool = False  # another fault stopped the check before its main assertion
    replay: str = ""  # Python source that repeats the call with the full input
    kind: FailureKind = "mismatch"
    error_type: str = ""  # the name of the exception's class
    share: float | None = None  # of the exercise's points that the catalogue leaves to its known mistake

    def blaming_changes(
        self, note: str = "called again with the same objects, which it had changed"
    ) -> "Failure":
        return replace(self, call=f"{self.call}\n{note}".strip()).assign_mistake("changes_arguments")

    def assign_mistake(self, mistake: str) -> "Failure":
        return replace(self, mistake=mistake, hint=GENERAL_HINTS[mistake])

    @property
    def headline(self) -> str:
        """A one-sentence cause, or "" if none is known."""
        return self.hint or ("" if self.expected else self.problem)

    def format_details(self) -> list[str]:
        """Return the lines that show the call, the expected and actual values, and any error."""
        labelled = [
            label + text.replace("\n", "\n" + " " * len(label))
            for label, text in (("expected  ", self.expected), ("got       ", self.got))
            if text
        ]
        parts = [self.call, *labelled, self.traceback, "" if self.problem == self.headline else self.problem]
        return "\n".join(filter(None, parts)).splitlines()

    def format_lines(self) -> list[str]:
        return [*self.headline.splitlines(), *(f"  {line}" for line in self.format_details())]


class CheckFailed(AssertionError):
    """A failure caused by student code. `final` means that further calls would add no information."""

    def __init__(self, failure: Failure, written: Reproduction | None = None, *, final: bool = False) -> None:
        self.failure, self.written, self.final = failure, written, final

    def __str__(self) -> str:
        return "\n".join(self.failure.format_lines())


@contextmanager
def prerequisite() -> Iterator[None]:
    """Mark a failure raised in this block as `unjudged`: a precondition of the check was not met."""
    try:
        yield
    except CheckFailed as failed:
        failed.failure = replace(failed.failure, unjudged=True)
        raise
