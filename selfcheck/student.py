"""The `student` fixture: a check's only interface to the function under test."""

import math
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Protocol

from selfcheck import plain
from selfcheck.call import Call
from selfcheck.execution.protocol import Error, Outcome, Request, Stopped
from selfcheck.failure import CheckFailed, Failure
from selfcheck.feedback.python_hints import find_python_hint
from selfcheck.feedback.reproduction import Reproduction, Step
from selfcheck.forbidden import find_forbidden
from selfcheck.loading.loader import LoadRules
from selfcheck.text import clip

MAX_STOPS = 2  # after this many timeouts or crashes, an exercise's function is not called again
MAX_BLOCKERS = 3
SHORT_TIMEOUT_SHARE = 1 / 8  # the fraction of the time limit that applies after the first timeout or crash
Converter = Callable[[Any], Any]
_FailedCall = tuple[Error, Reproduction]


class Backend(Protocol):
    rules: LoadRules

    @property
    def directory(self) -> Path:
        """The directory of the student's files."""

    def call(self, request: Request, share: float) -> Outcome:
        """Execute `request` within the fraction `share` of the time limit, or raise Stopped."""


@dataclass(frozen=True)
class Handle(plain.Reference):
    """A reference to a value in the student's process. Pass it, or an item of it, to a later call."""

    student: "Student" = field(kw_only=True)
    steps: list[Step] = field(kw_only=True)  # the calls made on it so far

    def __getitem__(self, key: Any) -> "Handle":
        return replace(self, keys=(*self.keys, key))

    def call(self, method: str, /, *arguments: Any, **options: Any) -> Call:
        return self.student.call(Step(method, arguments, owner=self), **options)

    def read(self, attribute: str = "") -> Call:
        return self.student.call(Step(attribute, None, owner=self))


class Student:
    """A callable proxy for one exercise's function. Identical calls are cached."""

    def __init__(self, function: str, backend: Backend, seed: int = 0, is_variable: bool = False) -> None:
        self.function, self.seed, self._backend = function, seed, backend
        self._is_variable = is_variable
        self.call_log: list[tuple[Request, Outcome]] = []
        self.check_failures: dict[tuple[str, bool], Failure | None] = {}  # by check name and is_hidden
        self.last_call: Call | None = None
        self.shortest_failure = math.inf  # the length of the smallest failing input reported so far
        self._cache: dict[tuple[Any, ...], Call | _FailedCall] = {}
        self._stops: list[_FailedCall] = []
        self._form: tuple[str, Converter] | None = None
        self._reached_line = 0
        self._handle_ids = count(1)

    def __call__(self, *arguments: Any, **options: Any) -> Call:
        """Call the exercise's function or method, or read its variable, with the options of `call`."""
        if self._is_variable:
            return self.read(self.function, **options)
        name, convert = self._form or ("", lambda argument: argument)
        about = "\n".join(filter(None, [name and f"with {name}", options.pop("about", "")]))
        return self.call(Step(self.function, tuple(map(convert, arguments))), about=about, **options)

    def named(self, name: str) -> Callable[..., Call]:
        """Return a proxy for the function or class `name` in the student's module."""
        return lambda *arguments, **options: self.call(Step(name, arguments), **options)

    def read(self, name: str, **options: Any) -> Call:
        """Read the variable `name` of the student's module."""
        return self.call(Step(name, None), **options)

    def create_instance(self, *arguments: Any, **options: Any) -> Handle:
        """Call the class of the exercise's method, and return the handle of the instance."""
        return self.named(self.function.partition(".")[0])(*arguments, hold=True, **options).handle

    def forbid(self, *names: str, loops: bool = False, hint: str = "") -> None:
        """Fail if the answer or one of its helpers uses one of `names` or, with `loops`, any loop."""
        backend = self._backend
        if match := find_forbidden(backend.directory, backend.rules, self.function, names, loops):
            hint = hint or f"Your code uses {match[0]}, which this exercise does not allow."
            raise CheckFailed(Failure(match[1], "no use of " + match[0], hint=hint), final=True)

    def put(self, value: Any) -> Handle:
        """Store `value` in the student's process and return its handle, for several calls on it."""
        return self.call(Step("", None, owner=value), hold=True).handle

    def call(
        self,
        step: Step,
        *,
        kwargs: Mapping[str, Any] | None = None,
        files: Mapping[str, bytes] | None = None,
        about: str = "",
        keep: bool = False,
        twice: bool = False,
        hold: bool = False,
        again: bool = False,
        raises: type[BaseException] | None = None,
        take: int | None = None,
        draw: bool = False,
    ) -> Call:
        """Execute `step`. An exception fails the check, unless it is an instance of `raises`.

        `files` are put in the working directory, and `about` describes them in a failure. With `keep`, the
        call's `.arguments` are the arguments as the function left them. With `twice`, a function that
        changes its arguments is called again with the same objects, and that second call counts. With
        `hold`, the result is available only through `.handle`. With `again`, the cache is bypassed.
        `take` limits the items that are read from an iterator. With `draw`, unsaved figures are recorded.
        """
        handle_id = next(self._handle_ids) if hold else 0
        step = replace(step, keywords=kwargs or {}, files=files or {}, handle_id=handle_id)
        operands = (step.owner, *(step.arguments or ()), *step.keywords.values())
        handles = [operand for operand in operands if isinstance(operand, Handle)]
        request = replace(self._build_request(step, keep, twice), take=take, draw=draw)
        about = about if take is None else f"{about}\nits first {take} items".strip()
        key = (
            step.name,
            request.arguments,
            request.keywords,
            keep,
            twice,
            take,
            draw,
            *request.files.items(),
        )
        is_cacheable = not (handles or hold or again)
        if not (result := is_cacheable and self._cache.get(key)):
            steps = list({id(earlier): earlier for handle in handles for earlier in handle.steps}.values())
            histories = {id(handle.steps): handle.steps for handle in handles if step.arguments is not None}
            for history in histories.values():
                history.append(step)
            handle = Handle(step.handle_id, student=self, steps=[*steps, step]) if hold else None
            result = self._execute(request, Reproduction([*steps, step], about), handle)
            if is_cacheable:
                self._cache[key] = result
        if isinstance(result, Call):
            self.last_call = result
            if raises:
                hint = f"It should raise {raises.__name__} here."
                result.fail(f"a {raises.__name__}", "no exception", hint=hint)
            return result
        error, reproduction = result
        is_final = error.is_stop or error.kind == "missing" or error.error_type == "NotImplementedError"
        if raises and raises.__name__ in error.bases and not is_final:
            return Call(request, Outcome(error=error), reproduction)
        self._reached_line = error.line
        raise CheckFailed(_create_failure(error, reproduction), reproduction, final=is_final)

    def _build_request(self, step: Step, keep: bool, twice: bool) -> Request:
        arguments = plain.pack(list(step.arguments or ()))
        return Request(
            step.name,
            arguments,
            step.files,
            zlib.crc32(arguments, self.seed),
            keep,
            twice,
            keywords=plain.pack(dict(step.keywords)) if step.keywords else b"",
            owner=b"" if step.owner is None else plain.pack(step.owner),
            read=step.arguments is None,
            hold=step.handle_id,
        )

    def _execute(
        self, request: Request, reproduction: Reproduction, handle: Handle | None
    ) -> Call | _FailedCall:
        if len(self._stops) >= MAX_STOPS:
            return self._stops[0]
        outcome = self.send(request)
        self.call_log.append((request, outcome))
        reproduction = reproduction.add_outcome(request, outcome)
        if not (error := outcome.error):
            return Call(request, outcome, reproduction, handle)
        # A timeout in another exercise's function does not count toward MAX_STOPS.
        if error.is_stop and (request.function == self.function or request.owner):
            self._stops.append((error, reproduction))
        return error, reproduction

    def list_blockers(self) -> list[str]:
        """Return the notes on skipped code and refused operations that the calls so far depended on."""
        notes = (note for _, outcome in self.call_log for note in outcome.blockers[:MAX_BLOCKERS])
        return list(dict.fromkeys(map(clip, notes)))[:MAX_BLOCKERS]

    def is_standalone(self, request: Request) -> bool:
        """Return whether `request` calls the exercise's function and involves no handle."""
        has_handle = request.hold or request.owner or b'{"reference":' in request.arguments + request.keywords
        return request.function == self.function and not has_handle

    def send(self, request: Request) -> Outcome:
        try:
            return self._backend.call(request, SHORT_TIMEOUT_SHARE if self._stops else 1)
        except Stopped as stop:
            return Outcome(error=Error(stop.kind, str(stop)))

    def render_preview(self, call: Call, share: float) -> str:
        """Return the last figure of `call` as base64 PNG, rerunning it in `share` of the time limit."""
        if call.outcome.drawings and not call.outcome.preview:
            with suppress(Stopped):
                call.outcome.preview = self._backend.call(replace(call.request, preview=True), share).preview
        return call.outcome.preview

    def adapted(self, forms: Mapping[str, Converter], probe: Callable[["Student"], Any]) -> "Student":
        """Convert the arguments of later calls with the first of `forms` for which `probe` passes.

        Student code expects the types that its earlier functions return. If no form passes, use the one that
        reached the highest line number, since its failures are the most informative.
        """
        if self._form is None:
            progress: dict[str, float] = {}
            for form in forms.items():
                self._form, self._reached_line = form, 0
                try:
                    probe(self)
                    return self
                except CheckFailed as failed:
                    progress[form[0]] = self._reached_line if failed.failure.traceback else float("inf")
                    if failed.final:
                        break
            best = max(progress, key=progress.__getitem__)
            self._form = (best, forms[best])
        return self


def _create_failure(error: Error, reproduction: Reproduction) -> Failure:
    failure = Failure(problem=clip(error.summary), kind=error.kind, error_type=error.error_type)
    if error.error_type == "NotImplementedError":
        return replace(failure, problem="not started", not_started=True)
    if error.kind == "missing":
        return failure
    failure = replace(failure, call=reproduction.format_brief(), traceback=clip(error.traceback))
    failure = replace(failure, hint=find_python_hint(error.message))
    return failure.blaming_changes() if reproduction.repeated else failure
