"""The summary that a command prints after writing the outputs."""

from collections import Counter
from pathlib import Path

from autograder.gradebook.changes import CHANGES_FILE, Change, summarize_changes
from autograder.gradebook.gradebook import GRADES_FILE, UPLOAD_FILE, Gradebook
from autograder.reports.overview import Overview
from selfcheck.feedback.scoring import format_points
from selfcheck.text import clip, join_truncated, one_line

MAX_LINES, MAX_NAMES = 12, 6


def format_summary(
    directory: Path, origin: str, gradebook: Gradebook, overview: Overview, changes: list[Change]
) -> list[str]:
    """Return the lines of the summary. `origin` is the location of the course and its rubric."""
    statuses = Counter(grade.status for grade in gradebook.grades).most_common()
    counts = ", ".join(f"{count} {status}" for status, count in statuses) or "No students"
    averages = ", ".join(
        f"{name} {format_points(round(value, 2))}" for name, value in overview.averages.items()
    )
    scores = f" Out of {format_points(overview.rubric.total)}: {averages}." if averages else ""
    details = _format_details(directory, origin, gradebook, overview)
    return [f"{counts}.{scores}", *details, *_format_changes(directory, changes), *_format_flags(overview)]


def _format_details(directory: Path, origin: str, gradebook: Gradebook, overview: Overview) -> list[str]:
    rubric = overview.rubric
    details = {
        "Course": f"{rubric.title}, part {', '.join(map(str, rubric.parts))} ({origin})",
        "Deadline": str(gradebook.policy),
        **{
            kind.capitalize(): "; ".join(
                f"{one_line(str(path))} ({count} line{'s' * (count != 1)})" for path, count in counts.items()
            )
            for kind, counts in gradebook.sheets.line_counts.items()
        },
        "Marks": "; ".join(
            f"{one_line(str(path))} ({count} change{'s' * (count != 1)})"
            for path, count in gradebook.logged.log.line_counts.items()
        ),
        "To mark": ", ".join(f"{item} for {len(grades)}" for item, grades in overview.unmarked.items()),
        "Class page": directory / "index.html",
        "Marking": f"grade serve {directory}",
        "Grades": directory / GRADES_FILE,
        "Reports": directory / "reports",
    }
    if roster := gradebook.roster:
        accepted = roster.select_accepted(gradebook.totals)
        filled = f"{len(accepted)} of {len(roster.rows)} rows filled in under {roster.heading!r}"
        if replaced := roster.count_replaced(accepted):
            filled += f", replacing {replaced} different grade{'s' * (replaced > 1)} that the sheet held"
        filled += "" if roster.factor == 1 else ", scaled"
        details["To upload"] = f"{directory / UPLOAD_FILE} ({filled})"
    return [f"  {title:<12}{value}" for title, value in details.items() if value]


def _format_changes(directory: Path, changes: list[Change]) -> list[str]:
    path = directory / CHANGES_FILE
    lines = [f"Grades that moved: {summarize_changes(changes)} ({path})"] if changes else []
    for change in changes[:MAX_LINES]:
        lines.append(f"  {one_line(change.student):<20}  {clip(', '.join(change.descriptions), 200)}")
    return lines + [f"  and {len(changes) - MAX_LINES} more"] * (len(changes) > MAX_LINES)


def _format_flags(overview: Overview) -> list[str]:
    causes = list(overview.attention.items())
    lines = ["Needs attention:"] if causes else []
    for cause, grades in causes[:MAX_LINES]:
        names = join_truncated([one_line(grade.submission.student) for grade in grades], MAX_NAMES)
        lines.append(f"  {names}: {clip(one_line(cause), 400)}")
    if remaining := {grade.submission.student for _, grades in causes[MAX_LINES:] for grade in grades}:
        lines.append(f"  and {len(remaining)} more, on the class page")
    return lines
