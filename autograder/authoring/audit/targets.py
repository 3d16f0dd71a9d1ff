"""The audit's targets for the checks, and the report on whether they are met."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from textwrap import indent

from autograder.authoring.audit.audit_run import Verdict, grade_samples
from autograder.authoring.audit.mutants import generate_mutants
from autograder.authoring.audit.samples import WRONG_KINDS, list_model_samples, read_catalogue
from autograder.course import Course
from autograder.errors import UsageError

SURVIVORS = "survivors.toml"


@dataclass(frozen=True)
class Target:
    column: str
    description: str
    kinds: tuple[str, ...]
    predicate: Callable[[Verdict], bool]
    threshold: float = 1.0

    def count_met(self, verdicts: list[Verdict]) -> tuple[int, int]:
        met = [self.predicate(verdict) for verdict in verdicts if verdict.sample.kind in self.kinds]
        return sum(met), len(met)


def audit_course(
    course: Course, catalogue_directory: Path | None, seed_count: int, jobs: int, verbose: bool
) -> tuple[list[str], list[tuple[bool, str]]]:
    """Grade the sample solutions. Return the table's lines, and each target's outcome and text."""
    samples = list(read_catalogue(course, catalogue_directory))
    if not catalogue_directory:
        hard_coded = list_model_samples(course, "hard-coded")  # a variable has no inputs that could differ
        samples += [sample for sample in hard_coded if not course.rubric.exercises[sample.exercise].variable]
        samples += list_model_samples(course)
        samples += generate_mutants(course)
    if not samples:
        raise UsageError(f"{catalogue_directory} contains no sample solutions in files named like e1_2.py")
    verdicts = grade_samples(samples, course, jobs)
    results = list(evaluate_targets(verdicts, course, verbose))
    if seed_count > 1:
        reseedable = [sample for sample in samples if sample.kind not in ("mutant", "hard-coded")]
        results.append(compare_seeds(verdicts, grade_samples(reseedable, course, jobs, range(1, seed_count))))
    return list(format_table(verdicts, course)), results


def build_targets(course: Course) -> list[Target]:
    file = course.private_directory / "catalogue" / SURVIVORS
    groups = tomllib.loads(file.read_text(encoding="utf-8")).get("survivors", []) if file.exists() else []
    explained = {name for group in groups for name in group["mutants"]}
    return [
        Target("right", "correct solutions earn full marks", ("right", "model"), lambda v: v.share == 1),
        Target("wrong", "wrong solutions lose points", WRONG_KINDS, lambda v: v.share < 1),
        Target(
            "public", "wrong solutions fail a public check", WRONG_KINDS, lambda v: v.has_public_failure, 0.85
        ),
        Target("slips", "slips keep at least half", ("slip",), lambda v: v.share >= 0.5),
        Target("empty", "constant or echoing answers earn nothing", ("empty",), lambda v: v.share == 0),
        Target(
            "named",
            "wrong solutions get their own diagnosis",
            ("slip", "wrong"),
            lambda v: v.diagnosis == v.sample.hint != "",
            0.8,
        ),
        Target(
            "",
            "wrong solutions get no false diagnosis",
            WRONG_KINDS,
            lambda v: v.diagnosis in ("", v.sample.hint),
        ),
        Target(
            "",
            "wrong solutions get a hint, an observation or their error with each cause",
            WRONG_KINDS,
            lambda v: all(cause.failure.headline for cause in v.causes),
        ),
        Target("mutants", "mutants lose points", ("mutant",), lambda v: v.share < 1, 0.95),
        Target(
            "",
            f"mutants lose points or are explained in {SURVIVORS}",
            ("mutant",),
            lambda v: v.share < 1 or v.sample.name in explained,
        ),
    ]


def format_table(verdicts: list[Verdict], course: Course) -> Iterator[str]:
    columns = [target for target in build_targets(course) if target.column]
    yield " " * 22 + "".join(f"{target.column:>9}" for target in columns)
    for number, exercise in course.rubric.assigned.items():
        exercise_verdicts = [verdict for verdict in verdicts if verdict.sample.exercise == number]
        counts = ["{}/{}".format(*target.count_met(exercise_verdicts)) for target in columns]
        yield f"{number} {exercise.function:<18}" + "".join(f"{count:>9}" for count in counts)


def evaluate_targets(verdicts: list[Verdict], course: Course, verbose: bool) -> Iterator[tuple[bool, str]]:
    """Yield whether each target is met, and a summary that lists the failing samples if it is not."""
    is_whole_course = course.rubric.assigned == course.rubric.exercises
    for target in build_targets(course):
        met, total = target.count_met(verdicts)
        if total:
            # Rates vary by exercise, so a threshold below 100% applies only to the whole course.
            threshold = target.threshold if is_whole_course or target.threshold == 1 else 0
            is_met, goal = met >= threshold * total, f", target {threshold:.0%}" * bool(threshold)
            lines = [f"{met} of {total} {target.description} ({met / total:.1%}{goal})"]
            failing = [v for v in verdicts if v.sample.kind in target.kinds and not target.predicate(v)]
            lines += [_format_verdict(v, verbose) for v in failing if verbose or not is_met]
            yield is_met, "\n".join(lines)
    if labelled := [verdict for verdict in verdicts if verdict.sample.share is not None]:
        yield compare_shares(labelled, verbose)
    if hard_coded := [verdict for verdict in verdicts if verdict.sample.kind == "hard-coded"]:
        points = sum(v.share * course.rubric.exercises[v.sample.exercise].points for v in hard_coded)
        earned = points / sum(course.rubric.exercises[v.sample.exercise].points for v in hard_coded)
        yield earned < 0.25, f"hard-coding the public answers earns {earned:.1%} (target under 25%)"


def compare_shares(verdicts: list[Verdict], verbose: bool) -> tuple[bool, str]:
    """Return whether the points earned are near the `# share:` labels, and a summary."""
    errors, weighted_errors = (
        [round(abs(float(getattr(v, name)) - (v.sample.share or 0)), 2) for v in verdicts]
        for name in ("share", "weighted_share")
    )
    far_count = sum(error > 0.3 for error in errors)
    lines = [
        f"points differ from {len(errors)} labelled shares by {fmean(errors):.2f} on average (target 0.15), "
        f"and by over 0.3 for {far_count} (target 10%)",
        f"        by the checks' weights alone: {fmean(weighted_errors):.2f}, "
        f"and {sum(error > 0.3 for error in weighted_errors)}",
    ]
    for verdict, error, weighted_error in zip(verdicts, errors, weighted_errors, strict=True):
        if verbose and max(error, weighted_error) > 0.3:
            shares = f"share {verdict.sample.share}, by the weights {verdict.weighted_share:.2f}"
            lines.append(f"{_format_verdict(verdict, False)}, {shares}")
    return fmean(errors) <= 0.15 and far_count <= len(errors) / 10, "\n".join(lines)


def compare_seeds(baseline: list[Verdict], reseeded: list[Verdict]) -> tuple[bool, str]:
    full_marks = {verdict.sample: verdict.share == 1 for verdict in baseline}
    changed = [verdict for verdict in reseeded if (verdict.share == 1) != full_marks[verdict.sample]]
    summary = f"{len(changed)} of {len(reseeded)} verdicts change under other seeds (target 0)"
    details = [f"{_format_verdict(verdict, True)}\n        under seed {verdict.seed}" for verdict in changed]
    return not changed, "\n".join([summary, *details])


def _format_verdict(verdict: Verdict, verbose: bool) -> str:
    sample = verdict.sample
    line = f"        {sample.exercise} {sample.name}"
    if sample.kind != "mutant":
        line += f": earns {verdict.share:.0%}, diagnosis {verdict.diagnosis or '-'}"
        line += f", labelled {sample.hint or '-'}"
    if sample.kind in ("right", "model"):
        details = verdict.first_failure
    else:
        details = "\n".join(cause.headline[:200] for cause in verdict.causes)
    return f"{line}\n{indent(details, ' ' * 12)}" if verbose and details else line
