"""Calls student code in a worker. Every reply is validated before it is used."""

import pickle
import re
import select
import signal
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn

from pydantic import TypeAdapter, ValidationError

from autograder.course import Course
from autograder.course.stubs import generate_stub
from autograder.errors import GraderFault
from autograder.runner.client import ForkServer
from autograder.runner.watchdog import POLL_INTERVAL, Watchdog
from autograder.sandbox.settings import HEADER, MEMORY_EXIT_CODE, encode_message
from selfcheck import plain
from selfcheck.execution.errors import format_memory_error
from selfcheck.execution.protocol import Outcome, Request, Stopped
from selfcheck.execution.streams import KEPT_BYTES
from selfcheck.loading.dependencies import Role
from selfcheck.loading.loader import TIMEOUT_MESSAGE, LoadResult, LoadRules
from selfcheck.loading.skipped import MAX_NOTES
from selfcheck.text import clip

MAX_MESSAGE_BYTES = plain.MAX_BYTES + 4_000_000
MAX_EXERCISE_BYTES = 2 * MAX_MESSAGE_BYTES  # results are kept until an exercise ends
RESTARTS_PER_ROLE = 3  # after this many restarts, the statements of the next role are also skipped
GRACE_SECONDS = 1.0  # extra time for a worker to stop a top-level statement itself
MEMORY_SKIP_REASON = "It was left out to free its memory for the checks."
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/=]{1,500000}")
_LOAD_ADAPTER: TypeAdapter[tuple[str, float] | LoadResult] = TypeAdapter(tuple[str, float] | LoadResult)
_OUTCOME_ADAPTER = TypeAdapter(Outcome)
_PROTOCOL_ERROR = "It interfered with the channel that carries its results."


@dataclass
class LoadState:
    """The state of loading one module. Its workers share it, so that no statement times out twice."""

    skipped: dict[str, str] = field(default_factory=dict)  # top-level statements, with the reason
    slow_assignments: list[str] = field(default_factory=list)  # skipped once a worker runs out of memory
    restart_count: int = 0
    notes: list[str] | None = None  # from the first load that finished
    refused_imports: set[str] = field(default_factory=set)


class RemoteBackend:
    """The backend for one module. A worker that was stopped is replaced at the next call."""

    def __init__(
        self,
        server: ForkServer,
        course: Course,
        directory: Path,
        module: str,
        state: LoadState,
        has_previews: bool = True,
    ) -> None:
        rubric = course.rubric
        self._server, self._limits, self.directory, self._state = server, rubric.limits, directory, state
        functions = [entry.top_level_name for entry in rubric.exercises.values() if entry.module == module]
        stubs = {name: generate_stub(name, course) for name in rubric.modules if not rubric.notebooks}
        self.rules = LoadRules(
            module, functions, rubric.libraries, rubric.limits.call_seconds, stubs, state.skipped
        )
        self.rules.variables = rubric.get_variable_seconds(module)
        self._watchdog = Watchdog(rubric.limits, server.scratch_directory)
        self._channel: socket.socket | None = None
        self._is_used, self._has_previews = False, has_previews
        self.start_exercise(timeout_factor=1)

    @property
    def notes(self) -> list[str]:
        return self._state.notes or []

    @property
    def attention(self) -> list[str]:
        file = f"{self.rules.module}.py"
        flags = [
            f"{file} imports {name}, which is no library of the rubric and was not handed in."
            for name in sorted(self._state.refused_imports)[:5]
        ]
        if self._state.restart_count >= Role.DEFINITION * RESTARTS_PER_ROLE:
            flags.append(f"So much of {file} hangs or crashes at the top level that it was not loaded whole.")
        return flags

    def prepare_worker(self) -> bool:
        """Start a worker if there is none. Return whether it has run a call or a slow top-level statement."""
        with suppress(Stopped):  # the first call raises it again
            self._load_module()
        return bool(self._channel) and self._is_used

    def start_exercise(self, timeout_factor: float) -> None:
        """Reset the per-exercise counters, and cap each call at `timeout_factor` times the call timeout."""
        self._skips_preview = not self._has_previews
        self._timeout_factor, self.was_stopped = timeout_factor, False
        self._watchdog.total_seconds = self._byte_count = 0

    def call(self, request: Request, share: float) -> Outcome:
        try:
            self._load_module()
            self._is_used = True
            self._watchdog.start_timer(self._limits.call_seconds * min(share, self._timeout_factor))
            self._send(request if self._skips_preview else replace(request, preview=True))
            outcome, value, arguments = self._receive(_OUTCOME_ADAPTER)
        except Stopped:
            self.was_stopped = True
            self.close()
            raise
        outcome.value, outcome.arguments = value, arguments
        outcome.preview = outcome.preview if _PNG.fullmatch(outcome.preview) else ""
        self._skips_preview |= bool(outcome.preview)
        outcome.printed = outcome.printed[: 2 * KEPT_BYTES]
        self._record_refused_imports(outcome.refused)
        return outcome

    def _record_refused_imports(self, imports: list[str]) -> None:
        self._state.refused_imports.update(clip(name, 60) for name in imports[:5])

    def close(self) -> int:
        if not self._channel:
            return 0
        channel, self._channel = self._channel, None
        with channel:
            return self._server.kill_worker()

    def _load_module(self) -> None:
        """Start workers until one loads the module. Loading is not charged to any exercise's limits."""
        counters = self._watchdog.total_seconds, self._byte_count
        while not self._channel:
            self.rules.min_role = self._state.restart_count // RESTARTS_PER_ROLE
            if self.rules.min_role > Role.DEFINITION:
                file = f"{self.rules.module}.py"
                raise Stopped("crash", f"{file} cannot be loaded: it keeps hanging or crashing.")
            self._watchdog.total_seconds = self._byte_count = 0
            self._start_worker()
        self._watchdog.total_seconds, self._byte_count = counters

    def _start_worker(self) -> None:
        pid, self._channel = self._server.start_worker(self.directory)
        ready, state, location = b"".join(encode_message("ready")), self._state, ""
        if self._channel.recv(len(ready), socket.MSG_WAITALL) != ready:
            raise self._server.create_fault("A worker failed before it ran any student code.")
        self._channel.setblocking(False)
        self._watchdog.attach_process(pid)
        self._watchdog.start_timer(self._limits.call_seconds)
        self._watchdog.total_seconds = -sum(self.rules.variables.values())  # each has a limit of its own
        max_seconds = max([self._limits.call_seconds, *self.rules.variables.values()])
        try:
            self._send(self.rules)
            while isinstance(message := self._receive(_LOAD_ADAPTER)[0], tuple):
                location = message[0][:300]
                self._watchdog.start_timer(min(max_seconds, message[1]) + GRACE_SECONDS)
        except Stopped as error:
            self.close()
            state.skipped[location] = str(error)
            # A load that exceeds `exercise_seconds` counts as all the restarts of one role.
            is_timed_out = self._watchdog.total_seconds > self._limits.exercise_seconds
            state.restart_count += RESTARTS_PER_ROLE if is_timed_out else 1
            return
        self._is_used = bool(message.slow_statements or message.slow_assignments)
        state.slow_assignments = [key[:300] for key in message.slow_assignments[:1000]]
        state.skipped |= {location[:300]: TIMEOUT_MESSAGE for location in message.slow_statements[:1000]}
        if state.notes is None:
            state.notes = [clip(note) for note in message.notes[: 2 * MAX_NOTES]]
        self._record_refused_imports(message.refused)

    def _send(self, message: Any) -> None:
        assert self._channel
        unsent = memoryview(pickle.dumps(message))
        while unsent:
            try:
                unsent = unsent[self._channel.send(unsent) :]
            except BlockingIOError:
                self._wait_for_channel([], [self._channel])
            except ConnectionError:
                self._raise_exit_error()

    def _receive[T](self, adapter: TypeAdapter[T]) -> tuple[T, bytes, bytes]:
        self._wait_for_channel([self._channel], [])
        sizes = HEADER.unpack(self._read_bytes(HEADER.size))
        if sum(sizes) > MAX_MESSAGE_BYTES:
            raise Stopped("crash", _PROTOCOL_ERROR)
        self._byte_count += sum(sizes)
        if self._byte_count > MAX_EXERCISE_BYTES:
            raise Stopped("limit", "Its results are far larger than any right answer.")
        message, value, arguments = map(self._read_bytes, sizes)
        try:
            return adapter.validate_json(message), value, arguments
        except ValidationError:
            raise Stopped("crash", _PROTOCOL_ERROR) from None

    def _read_bytes(self, byte_count: int) -> bytes:
        assert self._channel
        chunks = []
        while byte_count:
            try:
                chunks.append(self._channel.recv(min(byte_count, 2**18)) or self._raise_exit_error())
                byte_count -= len(chunks[-1])
            except BlockingIOError:
                self._wait_for_channel([self._channel], [])
            except ConnectionError:
                self._raise_exit_error()
        return b"".join(chunks)

    def _wait_for_channel(self, readers: list[Any], writers: list[Any]) -> None:
        is_ready = any(select.select(readers, writers, [], POLL_INTERVAL))
        if not self._watchdog.poll_worker() and not is_ready:
            self._raise_exit_error()

    def _raise_exit_error(self) -> NoReturn:
        while self._watchdog.poll_worker():
            time.sleep(POLL_INTERVAL / 5)
        code = self.close()
        if code == -signal.SIGKILL and self._server.settings.confinement.seccomp:  # it cannot send signals
            raise GraderFault("A worker was killed from outside, perhaps by the out-of-memory killer.")
        if code == MEMORY_EXIT_CODE:
            self._state.skipped |= dict.fromkeys(self._state.slow_assignments, MEMORY_SKIP_REASON)
            raise Stopped("memory", format_memory_error(self._limits.memory_mb))
        if code < 0:
            raise Stopped("crash", f"It crashed the Python process: {signal.strsignal(-code)}.")
        raise Stopped("crash", f"It ended the Python process, with exit code {code}.")
