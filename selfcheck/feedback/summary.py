"""The terminal summary of a student's pytest run: the failures, then the table of points."""

import base64
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from selfcheck.failure import Failure
from selfcheck.feedback.causes import group_failures, is_not_started
from selfcheck.feedback.formatting import format_cause
from selfcheck.feedback.scoring import CheckResult, format_points
from selfcheck.rubric import Rubric
from selfcheck.text import clip

FAILED_DIRECTORY = "failed"  # for the replay scripts and figures of failed checks
WIDTH = 100


@dataclass
class ExerciseRun:
    """An exercise's results so far. It is scored only if all `check_count` checks ran."""

    check_count: int
    checks: list[CheckResult] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)  # base64 PNG, by the call that failed
    slowest: float = 0.0


class TerminalSummary:
    def __init__(self, terminal: Any, rubric: Rubric, directory: Path, notebooks: set[str]) -> None:
        """`notebooks` names the modules whose source is a notebook."""
        self._terminal, self._rubric = terminal, rubric
        self._directory, self._notebooks = directory, notebooks

    def print_report(self, runs: Mapping[str, ExerciseRun], notes: Sequence[str], is_verbose: bool) -> None:
        """Print `notes`, failures and points. Unless `is_verbose`, print only each first cause."""
        for note in dict.fromkeys(notes):
            self._print_wrapped(clip(note), yellow=True)
        for number, run in runs.items():
            for stale_file in self._directory.glob(f"{_get_file_stem(number)}_*"):
                stale_file.unlink()
            groups = (
                []
                if is_not_started(run.checks)
                else group_failures(run.checks, self._rubric.get_score(number))
            )
            if groups:
                self._terminal.section(self._get_title(number), sep="-")
            for index, cause in enumerate(groups if is_verbose else groups[:1], 1):
                text = format_cause(cause, is_brief=not is_verbose)
                for line in text.splitlines():
                    self._print_wrapped(line, red=not line.startswith(" "))
                self._save_artifacts(number, index, cause.failure, run)
            if groups[1:] and not is_verbose:
                self._print_wrapped(f"`pytest -k {number}` shows {len(groups) - 1} more.")
        self._print_points(runs)

    def _save_artifacts(self, number: str, index: int, failure: Failure, run: ExerciseRun) -> None:
        name, script = f"{_get_file_stem(number)}_{index}", failure.replay
        command = f"python -i -m {FAILED_DIRECTORY}.{name}"
        if self._rubric.exercises[number].module in self._notebooks:
            command, script = (
                f"%run -i {FAILED_DIRECTORY}/{name}.py",
                script.partition("\n")[2],
            )  # without its import
        with suppress(OSError):  # an unwritable directory must not prevent printing the points
            if failure.replay:
                self._directory.mkdir(exist_ok=True)
                (self._directory / f"{name}.py").write_text(script, encoding="utf-8")
                self._print_wrapped(f"To make this call again: {command}", indent=2)
            if figure := run.figures.get(failure.call):
                self._directory.mkdir(exist_ok=True)
                (self._directory / f"{name}.png").write_bytes(base64.b64decode(figure))
                self._print_wrapped(f"The figure that was judged: {FAILED_DIRECTORY}/{name}.png", indent=2)

    def _print_points(self, runs: Mapping[str, ExerciseRun]) -> None:
        has_hidden = any(check.hidden for run in runs.values() for check in run.checks)
        self._terminal.section("points" if has_hidden else "points on the public checks")
        earned = possible = Decimal(0)
        width = max(map(len, map(self._get_title, runs))) + 2
        for number, run in runs.items():
            score, checks, score_text = self._rubric.get_score(number), run.checks, "-".rjust(10)
            counted = [check for check in checks if score.weights.get(check.name) != 0]
            pass_count = sum(not check.failure for check in counted)
            status = (
                "not started" if is_not_started(checks) else f"{pass_count} of {len(counted)} checks pass"
            )
            if len(checks) == run.check_count:
                points = score.compute_points(checks)
                earned, possible = earned + points, possible + score.points
                score_text = _format_score(points, score.points)
            row = f"{self._get_title(number):<{width}}{score_text}   {status}"
            self._terminal.line(row, green=pass_count == len(counted))
        if possible:
            self._terminal.line(f"{'Total':<{width}}{_format_score(earned, possible)}", bold=True)
        limit = self._rubric.limits.call_seconds
        for number, run in runs.items():
            if limit / 3 < run.slowest <= limit:
                self._print_wrapped(
                    f"A call of {self._get_title(number)} took {run.slowest:.1f} s, "
                    f"near the limit of {limit:g} s. The grader's machine may be slower than yours.",
                    yellow=True,
                )

    def _get_title(self, number: str) -> str:
        return f"{number} {self._rubric.exercises[number].function}"

    def _print_wrapped(self, text: str, indent: int = 0, **markup: bool) -> None:
        for line in text.splitlines():
            for part in textwrap.wrap(line, WIDTH - indent, subsequent_indent=" " * 6):
                self._terminal.line(" " * indent + part, **markup)


def _get_file_stem(number: str) -> str:
    return f"e{number.replace('.', '_')}"


def _format_score(points: Decimal, max_points: Decimal) -> str:
    return f"{format_points(points)} / {format_points(max_points)}".rjust(10)
