"""Distributes jobs over processes that fork from one collected pytest session."""

import gc
import itertools
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from autograder.course import Course
from autograder.errors import GraderFault
from autograder.runner.checker import Result
from autograder.runner.client import ForkServer
from autograder.runner.launch import start_fork_servers
from autograder.runner.session import Session
from autograder.sandbox.settings import Confinement


class Runnable(Protocol):
    @property
    def exercises(self) -> Sequence[str]: ...

    def run(self, session: Session, server: ForkServer) -> Any: ...


Launcher = Callable[[int], AbstractContextManager[list[ForkServer]]]


class _Grader:
    """One grading process, with its fork server."""

    def __init__(self, session: Session, server: ForkServer, launch: Launcher) -> None:
        self._session, self._launch = session, launch
        self._server: ForkServer | None = server
        self.exit_stack = ExitStack()

    def grade(self, job: Runnable) -> Any:
        self._server = self._server or self.exit_stack.enter_context(self._launch(1))[0]
        result = job.run(self._session, self._server)
        gc.collect()  # reference cycles of exceptions and handles would retain large results
        if isinstance(result, Result) and result.fault:  # the next job starts a new server
            self._server.close()
            self.exit_stack.close()
            self._server = None
        return result


_grader: _Grader


def grade_all[J: Runnable](
    jobs: Sequence[J],
    on_result: Callable[[J, Any], None],
    course: Course,
    confinement: Confinement,
    processes: int,
    secrets: Sequence[Path] = (),
) -> None:
    """Run `jobs`, calling `on_result` as each finishes. Student code cannot read the paths in `secrets`."""

    def finish_job(job: J, result: Any) -> None:
        on_result(job, result)
        progress_bar.update()

    def run_jobs(session: Session) -> None:
        graders = [_Grader(session, server, launch) for server in servers]
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):  # wrong answers overflow
            session.load_inputs()  # once for all processes, while the fork servers start
            gc.freeze()  # the objects loaded so far are permanent, so exclude them from collection
            if len(graders) > 1:
                _run_in_parallel(jobs, finish_job, graders)
            else:
                with graders[0].exit_stack:
                    for job in jobs:
                        finish_job(job, graders[0].grade(job))

    # Hypothesis would otherwise leave its cache in the course directory.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = str(user_cache_path("grade") / "hypothesis")
    launch = partial(start_fork_servers, course=course, confinement=confinement, secrets=secrets)
    process_count = max(1, min(processes, len(jobs)))
    tqdm.monitor_interval = 0  # its thread would make forking unsafe
    with (
        launch(process_count) as servers,
        tqdm(total=len(jobs), unit="job", disable=None, leave=False) as progress_bar,
    ):
        try:
            Session(course, run_jobs).collect_and_run({number for job in jobs for number in job.exercises})
        finally:
            gc.unfreeze()


def _run_in_parallel[J: Runnable](
    jobs: Iterable[J], on_result: Callable[[J, Any], None], graders: list[_Grader]
) -> None:
    pending, context = iter(jobs), multiprocessing.get_context("fork")
    next_index = context.Value("i")
    with ProcessPoolExecutor(len(graders), context, _initialize_process, (graders, next_index)) as pool:
        try:
            running = {pool.submit(_grade, job): job for job in itertools.islice(pending, 2 * len(graders))}
            while running:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    on_result(running.pop(future), future.result())
                    running |= {pool.submit(_grade, job): job for job in itertools.islice(pending, 1)}
        except BrokenExecutor:
            raise GraderFault("a grading process was killed. Repeat the command to resume.") from None
        finally:
            for child in multiprocessing.active_children():
                child.kill()  # its fork server detects this and cleans up


def _grade(job: Runnable) -> Any:
    return _grader.grade(job)


def _initialize_process(graders: list[_Grader], next_index: Any) -> None:
    """Assign the next of `graders` to this process, and make the process exit when its parent exits."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    global _grader
    with next_index.get_lock():
        _grader = graders[next_index.value]
        next_index.value += 1
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
