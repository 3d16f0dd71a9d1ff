"""Grades one submission. An error in one exercise does not affect the other exercises."""

import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NoReturn

from autograder.errors import GraderFault
from autograder.runner.client import ForkServer
from autograder.runner.labs import grade_notebook
from autograder.runner.remote import LoadState, RemoteBackend
from autograder.runner.session import Session
from autograder.runner.verdict_cache import CachingBackend, VerdictCache
from autograder.store.schemas import ExerciseResult
from selfcheck.call import Call
from selfcheck.execution.protocol import Error, Stopped
from selfcheck.failure import Failure
from selfcheck.feedback.collector import FailureCollector
from selfcheck.student import SHORT_TIMEOUT_SHARE, Backend, Student
from selfcheck.text import clip

CHECK_CPU_SECONDS = 10  # CPU time limit of a check, excluding the student's code
MAX_REPLAY_LENGTH, MAX_FIGURES = 200_000, 3
_TIMEOUT_TEXT = "The check gave up on reading the result, which is far larger or odder than a right one."


@dataclass
class Result:
    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    fault: str = ""  # of the grader or its machine, for the submission as a whole


@dataclass(frozen=True)
class Job:
    directory: Path
    exercises: tuple[str, ...]
    seed: int = 0
    is_fail_fast: bool = False  # stop at the first failure
    has_figures: bool = True  # attach the figures that the code drew
    load_states: dict[str, LoadState] = field(default_factory=dict)  # by module; jobs may share it

    def run(self, session: Session, server: ForkServer) -> Result:
        result = Result()
        try:
            for module, numbers in groupby(self.exercises, lambda n: session.rubric.exercises[n].module):
                with closing(self.create_backend(module, session, server)) as backend:
                    if module in session.rubric.notebooks:
                        exercises = grade_notebook(session.course, self.directory, module, backend)
                        result.exercises |= {number: exercises[number] for number in numbers}
                        continue
                    for number in numbers:
                        result.exercises[number] = self._grade_exercise(number, session, backend)
        except (GraderFault, OSError) as error:
            return Result(fault=clip(str(error)))
        return result

    def create_backend(self, module: str, session: Session, server: ForkServer) -> RemoteBackend:
        restarts = self.load_states.setdefault(module, LoadState())
        return RemoteBackend(server, session.course, self.directory, module, restarts, self.has_figures)

    def _grade_exercise(self, number: str, session: Session, backend: RemoteBackend) -> ExerciseResult:
        """Grade exercise `number`, first in the used worker, since a new one costs more than most exercises.

        Only a failure in a new worker counts: an earlier exercise may have patched a library. The first run
        has a shorter timeout, so it counts only if no call was stopped: a check may tolerate a timeout.
        """
        if backend.prepare_worker():
            backend.start_exercise(SHORT_TIMEOUT_SHARE)
            result = replace(self, is_fail_fast=True).run_checks(number, session, backend)
            has_passed = all(not check.failure or check.failure.not_started for check in result.checks)
            if has_passed and not (result.fault or backend.was_stopped):
                return result
            backend.close()
        backend.start_exercise(timeout_factor=1)
        return self.run_checks(number, session, backend)

    def run_checks(self, number: str, session: Session, backend: RemoteBackend) -> ExerciseResult:
        caching_backend = CachingBackend(backend, self.get_verdict_cache(number, session))
        if checks := caching_backend.find_results():
            result = ExerciseResult(checks=checks)
        else:
            result = self._call_checks(number, session, caching_backend, backend.close)
            if not any(check.failure for check in result.checks):
                caching_backend.store_results(result.checks)
        result.notes, result.attention = backend.notes, [*backend.attention, *result.attention]
        return result

    def get_verdict_cache(self, number: str, session: Session) -> VerdictCache:
        return session.verdict_caches[number, self.seed, self.has_figures]

    def _call_checks(
        self, number: str, session: Session, backend: Backend, close_worker: Callable[[], object]
    ) -> ExerciseResult:
        exercise, result = session.rubric.exercises[number], ExerciseResult(checks=[])
        student = Student(exercise.function, backend, self.seed, is_variable=bool(exercise.variable))
        collector = FailureCollector(student, session.course.root, number, exercise.module)
        if self.is_fail_fast:
            student.shortest_failure = 0  # the failure is not reported, so skip shrinking
        for item in session.items[number]:
            check = session.create_result(item)
            result.checks.append(check)
            try:
                with _limit_cpu_time(CHECK_CPU_SECONDS * (SHORT_TIMEOUT_SHARE if result.attention else 1)):
                    error, call = session.run_check(item, student), student.last_call
                    if error:
                        examples = session.load_examples(item.path)
                        if self.is_fail_fast:
                            check.failure = collector.get_raw_failure(error)
                        else:
                            check.failure = collector.collect_failure(error, item, examples)
            except GraderFault, OSError:
                raise
            except Stopped:
                close_worker()  # it may have been stopped in the middle of a message
                check.failure = Failure(problem=_TIMEOUT_TEXT, unjudged=True, kind="check")
                result.attention = [
                    f"A check of {number} ran out of time on the result, and counts as failed."
                ]
            except Exception as check_error:
                close_worker()
                check.failure = Failure(problem="The check itself broke.", unjudged=True, kind="check")
                if exercise.weights.get(check.name) != 0:
                    result.fault = result.fault or _describe_check_error(check_error, check.name)
            else:
                if check.failure and self.is_fail_fast and not check.failure.not_started:
                    break
                if check.failure and len(check.failure.replay) > MAX_REPLAY_LENGTH:
                    check.failure = replace(check.failure, replay="")
                if self.has_figures:
                    _attach_figure(result, call, student)
        if any(check.failure for check in result.checks):
            result.blockers = student.list_blockers()
        result.attention += _flag_runtime_error(number, result, student)
        return result


def _attach_figure(result: ExerciseResult, call: Call | None, student: Student) -> None:
    """Attach a figure to the last check in `result`, if it is the first figure or an early failure's."""
    check, attached = result.checks[-1], [figure for previous in result.checks for figure in previous.figures]
    previews = [] if attached else [outcome.preview for _, outcome in student.call_log]
    if check.failure and not (call and check.failure.expected):  # a call that raised has no figure
        return
    if check.failure and call:
        should_render = len(attached) < MAX_FIGURES
        previews = [
            student.render_preview(call, SHORT_TIMEOUT_SHARE) if should_render else call.outcome.preview
        ]
    check.figures = [figure for figure in previews if figure and figure not in attached][:1]


def _flag_runtime_error(number: str, result: ExerciseResult, student: Student) -> list[str]:
    """Return a flag if all checks failed and the first call read input, crashed or hit a limit."""
    if not all(check.failure for check in result.checks):
        return []
    errors = [outcome.error for request, outcome in student.call_log if request.function == student.function]
    match errors[0] if errors else None:
        case Error(kind="input"):
            return [f"{number} earns nothing because it asks for input."]
        case Error(is_stop=True):
            return [f"{number} earns nothing because it hit a limit of time, memory or output, or crashed."]
    return []


@contextmanager
def _limit_cpu_time(seconds: float) -> Iterator[None]:
    """Raise Stopped after `seconds` of this process's CPU time, which excludes waiting for the worker."""

    def raise_stopped(*_: object) -> NoReturn:
        raise Stopped("check", _TIMEOUT_TEXT)

    signal.signal(signal.SIGVTALRM, raise_stopped)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _describe_check_error(error: Exception, check_name: str) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    location = f"{Path(frame.filename).name}, line {frame.lineno}"
    return clip(f"the check `{check_name}` raised {type(error).__name__}: {error} ({location})", 300)
