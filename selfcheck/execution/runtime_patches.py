"""Patches that apply while student code runs: seeded randomness, limited threads and a single process."""

import concurrent.futures
import multiprocessing.pool
import os
import random
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np

_THREAD_VARS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",
    **dict.fromkeys([*_THREAD_VARS, "LOKY_MAX_CPU_COUNT"], "1"),
}
Patch = tuple[Any, str, Any]  # (owner, attribute name, replacement)
MAX_THREADS = 100
STACK_BYTES, MAX_STACK_BYTES = 2**20, 64 * 2**20
denials: list[str] = []  # operations denied during the current call, even if student code caught the error
_real_create_socket, _real_start_thread = socket.socket.__init__, threading.Thread.start
_real_seed, _getrandbits = random.Random.seed, random.getrandbits


def do_nothing(*_: Any, **__: Any) -> None:
    pass


def _seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    _real_seed(self, _getrandbits(128) if a is None else a, version)


def _record_denial(message: str) -> PermissionError:
    """Return a PermissionError with `message`, and record it if student code requested the operation."""
    frame = sys._getframe(2)
    while frame.f_back and str(frame.f_globals.get("__name__")).partition(".")[0] in sys.stdlib_module_names:
        frame = frame.f_back
    if "__checked__" in frame.f_builtins:
        denials.append(message)
    return PermissionError(message)


def _reject_process(*_: Any, **__: Any) -> NoReturn:
    raise _record_denial("cannot start another process")


def _reject_shell_command(_: Any) -> int:
    _record_denial("cannot start another process")
    return -1


def _reject_network(*_: Any, **__: Any) -> NoReturn:
    raise _record_denial("cannot use the network")


def _create_socket(
    self: socket.socket, family: int = -1, type: int = -1, proto: int = -1, fileno: Any = None
) -> None:
    """Allow only wrapping `fileno`, and the new sockets that `socketpair` creates on Windows for asyncio."""
    if fileno is None and "socketpair" not in sys._getframe(1).f_code.co_name:
        raise _record_denial("cannot use the network")
    _real_create_socket(self, family, type, proto, fileno)


def _start_thread(self: threading.Thread) -> None:
    if threading.active_count() >= MAX_THREADS:
        raise _record_denial(f"cannot run more than {MAX_THREADS} threads")
    _real_start_thread(self)


@contextmanager
def limit_threads() -> Iterator[None]:
    """Limit the number of threads and their stacks, which count towards the memory limit even when unused."""
    set_stack_size = threading.stack_size
    previous_size = set_stack_size(STACK_BYTES)

    def set_limited_size(size: int = 0) -> int:
        return set_stack_size(min(size or STACK_BYTES, MAX_STACK_BYTES))

    patches = [(threading.Thread, "start", _start_thread), (threading, "stack_size", set_limited_size)]
    try:
        with patch_attributes(patches):
            yield
    finally:
        set_stack_size(previous_size)


def _create_thread_pool(processes: Any = None, initializer: Any = None, initargs: Any = (), **_: Any) -> Any:
    return multiprocessing.pool.ThreadPool(1, initializer, initargs)


class _SingleThreadExecutor(concurrent.futures.ThreadPoolExecutor):
    def __init__(self, *_: Any, initializer: Any = None, initargs: Any = (), **__: Any) -> None:
        super().__init__(1, initializer=initializer, initargs=initargs)


RUNTIME_PATCHES: list[Patch] = [
    # Generators that would seed themselves from the system draw from `random`, which each call seeds.
    (random.Random, "seed", _seed),
    (random, "seed", _seed.__get__(_getrandbits.__self__)),  # type: ignore[attr-defined]
    (random, "_urandom", random.randbytes),
    (os, "urandom", random.randbytes),
    (np.random.bit_generator, "randbits", _getrandbits),
    # Process pools use a single thread. Other processes and the network fail as they would under seccomp.
    *((os, name, _reject_process) for name in ("fork", "posix_spawn") if hasattr(os, name)),
    (os, "system", _reject_shell_command),
    (socket.socket, "__init__", _create_socket),
    (socket, "getaddrinfo", _reject_network),
    (subprocess.Popen, "_execute_child", _reject_process),
    (multiprocessing, "Pool", _create_thread_pool),
    (multiprocessing.context.BaseContext, "Pool", staticmethod(_create_thread_pool)),
    (multiprocessing.context.BaseContext, "Lock", staticmethod(threading.Lock)),
    (concurrent.futures, "ProcessPoolExecutor", _SingleThreadExecutor),
]


@contextmanager
def patch_attributes(patches: Iterable[Patch]) -> Iterator[None]:
    """Set each (owner, name, replacement) of `patches`, and restore the original attributes on exit."""
    originals = []
    try:
        for owner, name, replacement in patches:
            originals.append((owner, name, getattr(owner, name)))
            setattr(owner, name, replacement)
        yield
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
