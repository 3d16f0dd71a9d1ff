"""Runs each catalogue entry that has a hint on the public examples, and stores its results."""

from dataclasses import dataclass, field
from typing import Any

from autograder.authoring.audit.samples import (
    SampleSolution,
    list_model_samples,
    read_catalogue,
    stage_samples,
)
from autograder.course import Course
from autograder.course.contents import serialize_mistakes
from autograder.errors import GraderFault, UsageError
from autograder.files.writing import write_atomically
from autograder.runner.checker import Job, Result
from autograder.runner.client import ForkServer
from autograder.runner.confinement import detect_confinement
from autograder.runner.fingerprint import hash_mistakes
from autograder.runner.pool import grade_all
from autograder.runner.session import Session
from selfcheck import mistakes, plain
from selfcheck.failure import GENERAL_HINTS
from selfcheck.mistakes import Summary
from selfcheck.student import Student

MAX_CALLS = 40


@dataclass
class Observation(Result):
    summaries: list[Summary] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ObserveJob(Job):
    """Summarizes a sample's results. Without stored examples or `calls`, uses the public checks' calls."""

    calls: list[str] | None = None

    def run(self, session: Session, server: ForkServer) -> Observation:
        (number,), root = self.exercises, session.course.root
        exercise, items = session.rubric.exercises[number], session.items[number]
        remote = self.create_backend(exercise.module, session, server)
        student = Student(exercise.function, remote, is_variable=bool(exercise.variable))
        calls = self.calls or []
        student.shortest_failure = 0
        try:
            session.run_check(items[0], student)  # its fixtures choose the form of the arguments
            checks = items[0].module  # type: ignore[attr-defined]
            if not mistakes.list_probes(checks, root, number, calls):
                for item in (item for item in items if not session.is_hidden(item.path)):
                    session.run_check(item, student)
                requests = [request for request, _ in student.call_log if student.is_standalone(request)]
                calls = [plain.dumps(plain.unpack(r.arguments)) for r in requests if not r.files]
                calls = calls[:: 1 + len(calls) // MAX_CALLS]
            examples = mistakes.list_probes(checks, root, number, calls)
            summaries = [mistakes.observe_example(student, checks, example) for example in examples]
            return Observation(summaries=summaries, calls=calls)
        except Exception as error:
            return Observation(fault=repr(error))
        finally:
            remote.close()


def store_mistakes(course: Course, processes: int) -> None:
    entries = [entry for entry in read_catalogue(course) if entry.hint not in ("", *GENERAL_HINTS)]
    inline_hints = {(entry.exercise, entry.hint) for entry in entries if entry.hint_text}
    for entry in entries:
        is_inline = (entry.exercise, entry.hint) in inline_hints
        if not is_inline and entry.hint not in mistakes.load_hints(course.root, entry.exercise):
            raise UsageError(
                f"tests/hints.toml has no `{entry.hint}` for {entry.exercise}, which {entry.name} names"
            )
    answers = list_model_samples(course)
    without_examples = [s for s in answers if not mistakes.examples_of(course.root, s.exercise, [])]
    recorded = _observe_samples(without_examples, course, processes, {})
    calls = {sample.exercise: result.calls for sample, result in recorded.items()}
    observed = _observe_samples([*answers, *entries], course, processes, calls)
    stored = dict(mistakes.read_mistakes_file(course.root))
    for answer in answers:
        number, expected = answer.exercise, observed[answer].summaries
        known = [_encode_mistake(e, observed[e].summaries, expected) for e in entries if e.exercise == number]
        stored[number] = {
            "digest": hash_mistakes(course, number),
            "calls": calls.get(number, []),
            "right": expected,
            "mistakes": known,
        }
    write_atomically(
        course.root / mistakes.MISTAKES_FILE, serialize_mistakes(stored, course.rubric.exercises)
    )
    mistakes.read_mistakes_file.cache_clear()


def _observe_samples(
    samples: list[SampleSolution], course: Course, processes: int, calls: dict[str, list[str]]
) -> dict[SampleSolution, Observation]:
    observed: dict[SampleSolution, Observation] = {}

    def record_result(job: ObserveJob, result: Observation) -> None:
        sample = staged[job.directory]
        if result.fault:
            raise GraderFault(f"on observing {sample.exercise} {sample.name}: {result.fault}")
        observed[sample] = result

    with stage_samples(samples, course) as staged:
        jobs = [ObserveJob(path, (s.exercise,), calls=calls.get(s.exercise)) for path, s in staged.items()]
        if jobs:
            grade_all(jobs, record_result, course, detect_confinement(), processes)
    return observed


def _encode_mistake(entry: SampleSolution, actual: list[Summary], expected: list[Summary]) -> dict[str, Any]:
    """Return the stored form of `entry`. If no result is readable, omit all: they would match any crash."""
    is_readable = any(len(summary) > 1 for summary in actual)
    wrong = {
        str(i): s
        for i, s in enumerate(actual)
        if is_readable and not mistakes.is_same_summary(expected[i], s)
    }
    stored = {"key": entry.hint, "seen": wrong} | ({"hint": entry.hint_text} if entry.hint_text else {})
    return stored if entry.share is None else stored | {"share": entry.share}
