"""The grader's client of the process that forks its workers."""

import functools
import os
import shutil
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from autograder.errors import GraderFault
from autograder.sandbox import scratch
from autograder.sandbox.forkserver import REPLY
from autograder.sandbox.settings import Settings

MAX_WRITABLE_BYTES = 2**20  # a larger file of a lab is linked, and so read-only


class ForkServer:
    """Runs one worker at a time, in a scratch directory that is repopulated for each worker."""

    def __init__(self, control: socket.socket, settings: Settings, given: list[Path], log: IO[bytes]) -> None:
        self._control, self.settings, self._given_paths, self._log = control, settings, given, log
        # Only this server receives the name, so that other servers' workers cannot find the directory.
        self.scratch_directory = Path(tempfile.mkdtemp(dir=settings.root_directory))
        control.sendall(f"{self.scratch_directory.name}\n".encode())
        self._wait_until_ready = functools.cache(self._receive_reply)

    def start_worker(self, submission: Path) -> tuple[int, socket.socket]:
        """Start a worker on a copy of `submission`, and return its process id and its channel."""
        self._wait_until_ready()
        self._populate_scratch_directory(submission)
        grader_socket, worker_socket = socket.socketpair()
        with worker_socket:
            socket.send_fds(self._control, [b"+"], [worker_socket.fileno()])
        return self._receive_reply(), grader_socket

    def kill_worker(self) -> int:
        """Kill the worker, and return its exit code or the negated number of the terminating signal."""
        self._control.sendall(b"-")
        return self._receive_reply()

    def close(self) -> None:
        """Shut the server down, even though other grading processes also hold its socket."""
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)

    def create_fault(self, message: str) -> GraderFault:
        self._log.seek(0)
        return GraderFault(f"{message}\n{self._log.read().decode(errors='replace')[-2000:]}".strip())

    def _receive_reply(self) -> int:
        if len(reply := self._control.recv(REPLY.size, socket.MSG_WAITALL)) < REPLY.size:
            raise self.create_fault("The fork server has terminated.")
        return int(REPLY.unpack(reply)[0])

    def _populate_scratch_directory(self, submission: Path) -> None:
        """Copy `submission` to the scratch directory, and link each given file that it does not contain.

        A lab's given files replace the student's, as under the original tools, and are writable.
        """
        directory = self.scratch_directory
        scratch.clear_directory(directory)
        shutil.copytree(submission, directory, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for path in self._given_paths:
            source, target = self.settings.given_directory / path, directory / path
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                target.parent.mkdir(parents=True, exist_ok=True)
                if self.settings.is_lab:
                    target.unlink(missing_ok=True)
                if self.settings.is_lab and source.stat().st_size <= MAX_WRITABLE_BYTES:
                    shutil.copyfile(source, target)
                else:
                    target.symlink_to(source)
        if user := self.settings.confinement.user:
            for path in [directory, *directory.rglob("*")]:
                os.lchown(path, user, user)
