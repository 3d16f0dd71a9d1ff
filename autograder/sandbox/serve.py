"""The worker process: it applies the sandbox, loads one student module, and serves calls until killed."""

import ctypes
import os
import pickle
import resource
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.settings import MEMORY_EXIT_CODE, Settings, encode_message
from selfcheck.execution.executor import Executor
from selfcheck.execution.runtime_patches import MAX_THREADS
from selfcheck.lab.kernel import Kernel

CHANNEL_FD = 3
MAX_OPEN_FILES = 64
PR_SET_PDEATHSIG = 1


def apply_sandbox(channel: int, settings: Settings, restrictions: list[Callable[[], None]]) -> None:
    os.setsid()
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: settings.files_mb * 2**20,
        resource.RLIMIT_CPU: settings.cpu_seconds,  # a fallback for when the watchdog has stopped
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + settings.memory_mb * 2**20
    if settings.confinement.user:
        limits[resource.RLIMIT_NPROC] = 2 * MAX_THREADS
    for kind, value in limits.items():
        hard_limit = resource.getrlimit(kind)[1]
        limit = value if hard_limit == resource.RLIM_INFINITY else min(value, hard_limit)
        resource.setrlimit(kind, (limit, limit))
    if user := settings.confinement.user:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        if unreadable := [path for path in sys.path if not os.access(path, os.R_OK)]:
            raise PermissionError(f"student code cannot read the Python installation at {unreadable[0]}")
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for apply_restriction in restrictions:
        apply_restriction()
    os.dup2(channel, CHANNEL_FD)
    os.closerange(CHANNEL_FD + 1, 1024)
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null_descriptor, descriptor)


def serve_requests(directory: Path, is_lab: bool) -> None:
    reader, writer = os.fdopen(CHANNEL_FD, "rb", closefd=False), os.fdopen(CHANNEL_FD, "wb", closefd=False)

    def send_message(message: Any, *packed: bytes) -> None:
        writer.writelines(encode_message(message, *packed))
        writer.flush()

    try:
        send_message("ready")
        rules = pickle.load(reader)
        executor = (
            Kernel(directory / f"{rules.module}.py") if is_lab else Executor(directory, directory, rules)
        )
        sys.path.append(str(directory))  # for the student's packages without an __init__.py
        send_message(executor.load(on_statement=lambda *statement: send_message(statement)))
        while True:
            outcome = vars(executor.call(pickle.load(reader)))
            send_message(outcome, outcome.pop("value"), outcome.pop("arguments"))
            del outcome  # otherwise it would count towards the next call's memory
    except MemoryError:
        os._exit(MEMORY_EXIT_CODE)
