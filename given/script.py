"""Given: terminal setup, progress and error handling for the three scripts."""

import io
import os
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType

from selfcheck.text import printable

PROGRESS_SECONDS, BAR_WIDTH = 1.0, 30


def track_progress[T](items: Sequence[T], unit: str) -> Iterator[T]:
    """Yield `items`. If that takes several seconds, draw a progress bar, and erase it at the end."""
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # a notebook shows stderr as an error
    start = last_update = time.monotonic()
    line = ""
    for done, item in enumerate(items):
        now = time.monotonic()
        remaining = (now - start) * (len(items) / done - 1) if done else 0
        if now - last_update > PROGRESS_SECONDS and (line or remaining > PROGRESS_SECONDS):
            bar, last_update = "#" * (BAR_WIDTH * done // len(items)), now
            line = f"[{bar:<{BAR_WIDTH}}] {unit} {done}/{len(items)}, {remaining:4.0f} s left"
            print(f"\r{line}", end="", file=stream, flush=True)
        yield item
    if line:
        print(f"\r{' ' * len(line)}\r", end="", file=stream, flush=True)


@contextmanager
def handle_script_errors(module: ModuleType) -> Iterator[None]:
    """Set up stdout, and exit with a one-line message on an unwritten exercise or on invalid input.

    Invalid input is a ValueError or OSError from given code. An error inside a function of the student's
    `module` keeps its traceback, so validate input before passing it to one.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # the terminal's encoding may lack characters of a name
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        yield
    except NotImplementedError as error:
        hint = (
            ""
            if "IPython" in sys.modules
            else " If you work in a notebook, start the script there, with %run."
        )
        sys.exit(printable(f"The script stops here: {error}.{hint}"))
    except BrokenPipeError:  # as after `| head`; redirect stdout so that the flush at exit does not fail too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (OSError, ValueError) as error:
        if _is_from_student_function(module, error):
            raise
        sys.exit(printable(f"Error: {error}"))


def _is_from_student_function(module: ModuleType, error: Exception) -> bool:
    """Return whether `error` passed through a function of `module`. Methods (given code) do not count."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(frame.f_globals is vars(module) and "." not in frame.f_code.co_qualname for frame in frames)
