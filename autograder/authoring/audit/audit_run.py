"""Grades sample solutions with the real runner."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from autograder.authoring.audit.samples import SampleSolution, stage_samples
from autograder.course import Course
from autograder.errors import GraderFault
from autograder.runner.checker import Job, Result
from autograder.runner.client import ForkServer
from autograder.runner.confinement import detect_confinement
from autograder.runner.pool import grade_all
from autograder.runner.remote import RemoteBackend
from autograder.runner.session import Session
from autograder.runner.verdict_cache import VerdictCache
from selfcheck.execution.protocol import Outcome, Request
from selfcheck.feedback.causes import Cause, group_failures
from selfcheck.rubric import Rubric


@dataclass(frozen=True)
class Verdict:
    sample: SampleSolution
    seed: int
    share: Decimal  # of the exercise's points; after an early stop, only `share == 1` is meaningful
    weighted_share: Decimal  # by the checks' weights alone, as if its mistake were unknown
    causes: list[Cause]
    notes: list[str]

    @property
    def has_public_failure(self) -> bool:
        return any(not cause.check.hidden for cause in self.causes)

    @property
    def diagnosis(self) -> str:
        return self.causes[0].failure.mistake if self.causes else ""

    @property
    def first_failure(self) -> str:
        return "".join(
            "\n".join([cause.check.title, *cause.failure.format_lines()]) for cause in self.causes[:1]
        )


class HardCodedJob(Job):
    """Simulates ideal hard-coding: correct results for the public calls, and empty ones for the rest."""

    def get_verdict_cache(self, number: str, session: Session) -> VerdictCache:
        return VerdictCache()  # `filter_call` needs the checks to run

    def create_backend(self, module: str, session: Session, server: ForkServer) -> RemoteBackend:
        remote, public_calls = super().create_backend(module, session, server), set()
        original_call, function = remote.call, session.rubric.exercises[self.exercises[0]].function

        def filter_call(request: Request, share: float) -> Outcome:
            key = (request.function, request.arguments, request.keywords, *request.files.values())
            if not session.is_hidden(session.current_file):
                public_calls.add(key)
            is_graded = request.function == function or (request.owner and not request.read)
            return Outcome() if is_graded and key not in public_calls else original_call(request, share)

        remote.call = filter_call  # type: ignore[method-assign]
        return remote


def grade_samples(
    samples: Sequence[SampleSolution],
    course: Course,
    processes: int,
    seeds: Sequence[int] = (0,),
    with_figures: bool = False,
) -> list[Verdict]:
    """Grade `samples` under each of `seeds`. Mutants and nonzero seeds stop at their first failure."""
    verdicts = []
    with stage_samples(samples, course) as by_directory:
        jobs = []
        for seed, (directory, sample) in product(seeds, by_directory.items()):
            job_class = HardCodedJob if sample.kind == "hard-coded" else Job
            is_quick = bool(seed) or sample.kind == "mutant"
            job = job_class(
                directory, (sample.exercise,), seed, is_fail_fast=is_quick, has_figures=with_figures
            )
            jobs.append(job)

        def add_verdict(job: Job, result: Result) -> None:
            verdicts.append(_build_verdict(by_directory[job.directory], job, result, course.rubric))

        grade_all(jobs, add_verdict, course, detect_confinement(), processes)
    return sorted(verdicts, key=lambda v: (v.sample.exercise, v.sample.name, v.seed))


def _build_verdict(sample: SampleSolution, job: Job, result: Result, rubric: Rubric) -> Verdict:
    if fault := result.fault or result.exercises[sample.exercise].fault:
        raise GraderFault(f"on {sample.exercise} {sample.name}: {fault}")
    exercise_result, scoring = result.exercises[sample.exercise], rubric.get_score(sample.exercise)
    checks = exercise_result.checks
    share = scoring.compute_points(checks) / scoring.points
    lost = sum(s for s, check in zip(scoring.compute_shares(checks), checks, strict=True) if check.failure)
    causes = group_failures(checks, scoring)
    return Verdict(sample, job.seed, share, Decimal(float(1 - lost)), causes, exercise_result.notes)
