"""Runs a student's code in the pytest process, so that debuggers and tracebacks work."""

import re
import shutil
import time
import tracemalloc
from contextlib import nullcontext
from pathlib import Path

from selfcheck.execution.errors import format_memory_error
from selfcheck.execution.executor import Executor
from selfcheck.execution.protocol import Outcome, Request, Stopped
from selfcheck.execution.timeouts import format_exercise_timeout, limit_time
from selfcheck.handin.packing import iter_data_files
from selfcheck.loading.loader import LoadRules
from selfcheck.rubric import Limits

_STATUS = Path("/proc/self/status")


class InProcessBackend:
    """The backend for one module, with the grader's limits."""

    def __init__(self, directory: Path, scratch: Path, rules: LoadRules, limits: Limits) -> None:
        self._call_seconds, self._memory_mb = rules.seconds, limits.memory_mb
        self.directory, self.rules = directory, rules
        self._exercise_seconds = limits.exercise_seconds
        self.used_seconds = self.slowest_seconds = 0.0  # in the current exercise
        self.echo = False
        # Calls run in `scratch`, so that they do not overwrite the student's figures.
        for file in filter(Path.is_file, {*iter_data_files(directory), *directory.glob("data/**/*")}):
            if not file.is_relative_to(directory / "data" / "reference"):  # the checks' examples
                (scratch / file.relative_to(directory)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, scratch / file.relative_to(directory))
        self.executor = Executor(directory, scratch, rules)
        self.load_result = self.executor.load(lambda *_: None)

    def call(self, request: Request, share: float) -> Outcome:
        if self.used_seconds > self._exercise_seconds:
            raise Stopped("timeout", format_exercise_timeout(self._exercise_seconds))
        start_time, initial_mb = time.perf_counter(), _read_status_mb("VmSize")
        try:
            with limit_time(self._call_seconds * share) as limit:
                outcome = self.executor.call(request)
            # Filling a huge allocation can time out here, whereas the grader denies it immediately.
            is_stopped = outcome.error and outcome.error.is_stop
            is_measurable = not request.owner and (is_stopped or not outcome.error)
            if is_measurable and self._should_measure_memory(initial_mb, time.perf_counter() - start_time):
                with limit_time(self._call_seconds * share / 2) if is_stopped else nullcontext():
                    self._measure_memory(request)
        except MemoryError:
            raise Stopped("memory", format_memory_error(self._memory_mb)) from None
        finally:
            self.used_seconds, self.slowest_seconds = (
                self.used_seconds + limit.used,
                max(self.slowest_seconds, limit.used),
            )
        if self.echo:
            print(outcome.printed, end="")
        return outcome

    def _should_measure_memory(self, initial_mb: float, seconds: float) -> bool:
        """Return whether the memory limit may be exceeded: by VmPeak on Linux, otherwise by a slow call."""
        return _read_status_mb("VmPeak") - initial_mb > self._memory_mb if initial_mb else seconds > 0.2

    def _measure_memory(self, request: Request) -> None:
        """Repeat `request` under tracemalloc, and raise MemoryError if its peak exceeds the memory limit."""
        tracemalloc.start()
        try:
            self.executor.call(request)
            if tracemalloc.get_traced_memory()[1] > self._memory_mb * 2**20:
                raise MemoryError
        finally:
            tracemalloc.stop()


def _read_status_mb(field: str) -> float:
    match = _STATUS.exists() and re.search(rf"{field}:\s*(\d+)", _STATUS.read_text(errors="replace"))
    return int(match[1]) / 1024 if match else 0
