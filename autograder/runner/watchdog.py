"""Enforces a worker's limits from the grading process, where student code cannot interfere."""

import sys
import time
from pathlib import Path

import psutil

from autograder.errors import GraderFault
from autograder.sandbox import scratch
from selfcheck.execution.protocol import Stopped
from selfcheck.execution.runtime_patches import MAX_THREADS
from selfcheck.execution.timeouts import format_call_timeout, format_exercise_timeout
from selfcheck.rubric import Limits

POLL_INTERVAL = 0.05
WALL_CLOCK_FACTOR = 30  # the wall-clock timeout, as a multiple of the call timeout
_BUSY_STATUSES = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()


class Watchdog:
    """Counts the time that a worker computes or sleeps, but not the time that it waits for a CPU or disk."""

    def __init__(self, limits: Limits, scratch_directory: Path) -> None:
        self._limits, self._scratch_directory = limits, scratch_directory
        self.total_seconds = 0.0

    def attach_process(self, pid: int) -> None:
        self._process, self._cpu_time, self._poll_time = psutil.Process(pid), 0.0, time.monotonic()

    def start_timer(self, seconds: float) -> None:
        """Start timing one call or top-level statement, with a timeout of `seconds`."""
        self._timeout = seconds
        self._call_seconds = self._wall_seconds = 0.0

    def poll_worker(self) -> bool:
        """Update the timers, and return whether the worker is alive. Raise Stopped if it exceeds a limit."""
        now = time.monotonic()
        if now - self._poll_time < POLL_INTERVAL:
            return True
        # A longer gap means that this process was busy or suspended, so it is not charged to the worker.
        elapsed, self._poll_time = min(now - self._poll_time, 2 * POLL_INTERVAL), now
        try:
            with self._process.oneshot():
                status, cpu_time = self._process.status(), sum(self._process.cpu_times()[:2])
                thread_count = self._process.num_threads()
        except psutil.NoSuchProcess:
            return False
        is_sleeping = cpu_time == self._cpu_time and status not in _BUSY_STATUSES
        charged, self._cpu_time = elapsed if is_sleeping else cpu_time - self._cpu_time, cpu_time
        self._call_seconds += charged
        self.total_seconds += charged
        self._wall_seconds += elapsed
        self._enforce_limits(thread_count)
        return status != psutil.STATUS_ZOMBIE

    def _enforce_limits(self, thread_count: int) -> None:
        limits = self._limits
        if self._call_seconds > self._timeout:
            raise Stopped("timeout", format_call_timeout(self._timeout))
        if self.total_seconds > limits.exercise_seconds:
            raise Stopped("timeout", format_exercise_timeout(limits.exercise_seconds))
        if thread_count > MAX_THREADS:
            raise Stopped("limit", f"It started more than {MAX_THREADS} threads.")
        if scratch.is_over_quota(self._scratch_directory, (limits.files_mb + 1) * 2**20):
            raise Stopped(
                "limit",
                f"It wrote more than {limits.files_mb} MB of files, "
                f"or more than {scratch.MAX_ENTRIES} files.",
            )
        if self._wall_seconds > WALL_CLOCK_FACTOR * max(limits.call_seconds, 8):
            raise GraderFault("This machine is too busy to schedule student code. Run the command again.")
