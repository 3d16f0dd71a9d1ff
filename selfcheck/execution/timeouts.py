"""In-process timeouts. CPU time and sleep count; waiting to be scheduled on a busy machine does not."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import FrameType

from selfcheck.execution.protocol import Stopped

TICK_SECONDS = 0.05


@dataclass
class TimeLimit:
    seconds: float
    message: str
    used: float = 0.0


def format_call_timeout(seconds: float) -> str:
    return f"It hit the time limit, {seconds:.3g} s. Is there an endless loop or a wait?"


def format_exercise_timeout(seconds: float) -> str:
    return f"It was stopped at the time limit for a whole exercise, {seconds:g} s."


class _Clock:
    def __init__(self) -> None:
        self._limits: list[TimeLimit] = []
        self._cpu_time = 0.0

    @contextmanager
    def limit(self, seconds: float, message: str = "") -> Iterator[TimeLimit]:
        """Raise Stopped in the `with` block after `seconds`. A nested limit pauses the enclosing limit."""
        with ExitStack() as stack:
            if not self._limits:
                self._cpu_time = time.process_time()
                stack.enter_context(_run_timer(self._handle_tick))
            stack.callback(self._limits.pop)
            self._limits.append(TimeLimit(seconds, message or format_call_timeout(seconds)))
            yield self._limits[-1]

    def _handle_tick(self, _: int, frame: FrameType | None) -> None:
        previous_time, self._cpu_time = self._cpu_time, time.process_time()
        if self._limits and not _is_debugging() and not _is_importing_library(frame):
            limit, cpu_seconds = self._limits[-1], self._cpu_time - previous_time
            limit.used += cpu_seconds if cpu_seconds > TICK_SECONDS / 50 else TICK_SECONDS
            if limit.used > limit.seconds:
                raise Stopped("timeout", limit.message)


limit_time = _Clock().limit


@contextmanager
def _run_timer(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    alarm = getattr(signal, "SIGALRM", signal.SIGTERM)
    with ExitStack() as stack:
        stack.callback(signal.signal, alarm, signal.signal(alarm, handler))
        if hasattr(signal, "setitimer"):
            stack.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        else:  # Windows has no timer signal, so a thread emulates it
            finished = threading.Event()

            def send_ticks() -> None:
                while not finished.wait(TICK_SECONDS):
                    _thread.interrupt_main(alarm)

            (thread := threading.Thread(target=send_ticks, daemon=True)).start()
            stack.callback(thread.join)
            stack.callback(finished.set)
        yield


def _is_debugging() -> bool:
    return bool(sys.gettrace() or sys.monitoring.get_tool(sys.monitoring.DEBUGGER_ID))


def _is_importing_library(frame: FrameType | None) -> bool:
    """Return whether `frame` is in a library import. The grader preloads those; an interrupt breaks them."""
    while frame and frame.f_globals.get("__name__") != "selfcheck.loading.loader":
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False
