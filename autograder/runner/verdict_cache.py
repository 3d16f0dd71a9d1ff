"""Skips an exercise's checks for an answer whose outcomes equal those of an answer that passed.

The checks know an answer only by the outcomes of their calls, so the outcomes so far determine the next
request, and finally the verdicts. Each answer is still called with the same requests, in the same order.
"""

import hashlib
import pickle
from collections import deque
from dataclasses import replace
from pathlib import Path

from selfcheck.execution.protocol import Outcome, Request, Stopped
from selfcheck.feedback.scoring import CheckResult
from selfcheck.student import Backend

MAX_CACHE_BYTES = 4_000_000  # per exercise; a full cache gets no more entries
type Entries = dict[bytes, Request | list[CheckResult]]


class VerdictCache:
    """Maps the digest of the outcomes so far to the next request, or to the results of the checks."""

    def __init__(self) -> None:
        self.entries: Entries = {}
        self.byte_count = 0


class CachingBackend:
    """Wraps `backend` for one run of one exercise's checks."""

    def __init__(self, backend: Backend, cache: VerdictCache) -> None:
        self._backend, self._cache, self.rules = backend, cache, backend.rules
        self._digest = b""
        self._requests: dict[bytes, Request] = {}  # by the digest before each
        self._unread: deque[tuple[Request, Outcome | Stopped]] = deque()  # the calls of `find_results`
        self._is_cacheable = True

    @property
    def directory(self) -> Path:
        self._is_cacheable = False  # the verdicts depend on the source code too
        return self._backend.directory

    def find_results(self) -> list[CheckResult] | None:
        """Make the cached requests. Return the cached results, or None at the first unknown outcome."""
        while isinstance(entry := self._cache.entries.get(self._digest), Request):
            try:
                self._unread.append((entry, self._execute(entry, share=1)))
            except Stopped as stop:
                self._unread.append((entry, stop))
                return None
        return entry and list(map(replace, entry))

    def call(self, request: Request, share: float) -> Outcome:
        """Return the outcome of `request`. A call that `find_results` has made is not repeated."""
        if self._unread:
            cached_request, outcome = self._unread.popleft()
            if request == cached_request:
                if isinstance(outcome, Stopped):
                    raise outcome
                return outcome
            self._unread.clear()  # the check draws unseeded inputs
            self._is_cacheable = False
        return self._execute(request, share)

    def store_results(self, results: list[CheckResult]) -> None:
        """Cache `results`, in which no check failed, with the requests that led to them."""
        cache = self._cache
        if self._is_cacheable and cache.byte_count < MAX_CACHE_BYTES:
            entries: Entries = {**self._requests, self._digest: list(map(replace, results))}
            new_entries = {digest: entry for digest, entry in entries.items() if digest not in cache.entries}
            cache.entries |= new_entries
            cache.byte_count += len(pickle.dumps(new_entries))

    def _execute(self, request: Request, share: float) -> Outcome:
        self._requests[self._digest] = request
        try:
            outcome = self._backend.call(request, share)
        except Stopped:
            self._is_cacheable = False
            raise
        self._is_cacheable &= share == 1
        self._digest = hashlib.sha256(pickle.dumps([self._digest, *vars(outcome).values()])).digest()
        return outcome
