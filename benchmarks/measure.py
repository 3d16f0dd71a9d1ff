"""Measures the time and peak memory of a command, including its child processes."""

import itertools
import os
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

GRADE = [sys.executable, "-m", "grading"]
PYTEST = [sys.executable, "-m", "pytest"]
# nbgrader starts `alembic` by name, so commands need the PATH of an activated virtual environment.
SEARCH_PATH = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s {self.megabytes:6.0f} MB"


def measure_command(
    *command: object, cwd: Path | None = None, cores: int | None = None, may_fail: bool = False
) -> Cost:
    """Run `command`. Return its wall time and the peak memory of its process tree, shared pages once."""
    finished, peaks = threading.Event(), [0]

    def sample_memory() -> None:
        for tick in itertools.takewhile(lambda _: not finished.wait(0.05), itertools.count()):
            with suppress(psutil.Error, OSError, IndexError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(status.split("VmHWM:")[1].split()[0]) * 1024)
                if tick % 20:  # the sum is slow to measure
                    continue
                root = psutil.Process(process.pid)
                peaks.append(sum(p.memory_full_info().pss for p in [root, *root.children(recursive=True)]))

    pinning = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))] if cores else []
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [*pinning, *map(str, command)],
            cwd=cwd,
            env=os.environ | {"PATH": SEARCH_PATH},
            stdout=output,
            stderr=output,
        )
        threading.Thread(target=sample_memory, daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - start
        finished.set()
        if process.returncode and not may_fail:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read().decode()[-3000:]}")
    return Cost(seconds, max(peaks) / 2**20)


def print_row(label: str, cost: Cost, note: str = "") -> None:
    print(f"  {label:<52}{cost}  {note}".rstrip(), flush=True)
