"""The process that workers fork from. It starts as a new interpreter, so it holds no solution or check.

It loads the libraries, and forks a server for each control socket. A server reads the name of its scratch
directory, and replies when it is ready. Then it waits for a channel, forks a worker on it and replies with
the worker's pid. On the next byte it kills that worker and replies with its exit code. When all graders
have exited, the first process cleans up.
"""

import gc
import json
import os
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from autograder.sandbox import scratch
from autograder.sandbox.settings import Confinement, Settings

REPLY = struct.Struct("!i")


def main() -> None:
    fields, controls = json.loads(sys.argv.pop())
    settings = Settings(**fields | {"confinement": Confinement(**fields["confinement"])})
    try:
        gc.set_threshold(20_000)  # importing and drawing make many objects and little garbage
        from autograder.sandbox.interpreter import preload_libraries

        preload_libraries(settings)
        gc.collect()
        gc.freeze()  # otherwise each worker's garbage collector would write to, and so copy, every page
        servers = []
        while controls:
            with socket.socket(fileno=controls.pop()) as control:
                servers.append(_fork(partial(_fork_workers, control, controls, settings)))
        for server in servers:
            os.waitpid(server, 0)
    finally:
        scratch.clear_directory(Path(settings.root_directory))
        Path(settings.root_directory).rmdir()
    os._exit(0)  # unloading the libraries would take longer than grading an exercise


def _fork(target: Callable[[], None]) -> int:
    if not (pid := os.fork()):
        try:
            target()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    return pid


def _fork_workers(control: socket.socket, other_descriptors: list[int], settings: Settings) -> None:
    from autograder.sandbox import interpreter, serve

    def run_worker(channel: int) -> None:
        serve.apply_sandbox(channel, settings, restrictions)
        serve.serve_requests(directory, settings.is_lab)

    for descriptor in other_descriptors:
        os.close(descriptor)
    directory = Path(settings.root_directory, control.makefile("rb", buffering=0).readline().decode().strip())
    interpreter.set_up_scratch_directory(directory, settings.given_directory)
    restrictions = _build_restrictions(settings, directory)
    for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
        del sys.modules[name]
    gc.freeze()
    control.sendall(REPLY.pack(0))
    while channels := socket.recv_fds(control, 1, 1)[1]:
        worker = _fork(partial(run_worker, channels[0]))
        try:
            os.close(channels[0])
            control.sendall(REPLY.pack(worker))
            control.recv(1)
        finally:
            for kill in (os.kill, os.killpg):
                with suppress(OSError):
                    kill(worker, signal.SIGKILL)
            status = os.waitpid(worker, 0)[1]
            if settings.confinement.user and not settings.confinement.seccomp:
                _kill_user_processes(settings.confinement.user)
        control.sendall(REPLY.pack(os.waitstatus_to_exitcode(status)))


def _kill_user_processes(user: int) -> None:
    """Kill all processes of `user`. A survivor could add symlinks while root fills the scratch directory."""

    def kill_all() -> None:
        os.setuid(user)
        with suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)  # every process that this user may signal

    os.waitpid(_fork(kill_all), 0)


def _build_restrictions(settings: Settings, directory: Path) -> list[Callable[[], None]]:
    """Build the Landlock and seccomp rules once, and return the functions that apply them in a worker."""
    restrictions = []
    if settings.confinement.seccomp:
        from autograder.sandbox.syscalls import build_syscall_rules

        restrictions.append(build_syscall_rules().load)
    if settings.confinement.landlock:
        from autograder.sandbox.filesystem import build_file_rules

        restrictions.insert(0, build_file_rules(settings, directory).apply)
    return restrictions
