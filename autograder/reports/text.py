"""A student's report as plain text."""

from decimal import Decimal
from textwrap import indent

from autograder.reports.feedback import Report
from selfcheck.feedback.causes import group_failures, is_not_started
from selfcheck.feedback.formatting import WIDTH, format_cause
from selfcheck.feedback.scoring import CheckResult, ExerciseScore, format_points
from selfcheck.text import one_line, printable


def format_exercise_feedback(checks: list[CheckResult], exercise_score: ExerciseScore) -> str:
    """Return the feedback on `checks` as text, or "" if no points were lost."""
    if is_not_started(checks):
        return "not started"
    return printable("\n".join(map(format_cause, group_failures(checks, exercise_score))))


def render_text_report(report: Report) -> str:
    header = [_format_heading(one_line(report.student), report.total, report.possible)]
    header += report.blockers
    header += [f"Graded: {', '.join(report.files)}"] if report.files else []
    blocks = ["\n".join(header + report.remarks + report.notes)]
    for section in report.sections:
        title = _format_heading(f"{section.item} {section.name}".strip(), section.points, section.possible)
        cause_texts = ["not started"] if section.is_unstarted else map(format_cause, section.causes)
        body = [*section.remarks, *cause_texts]
        blocks.append("\n".join([title, *(indent(text, "  ") for text in body)]))
    return printable("\n\n".join(blocks)) + "\n"


def _format_heading(title: str, points: Decimal | None, possible: Decimal) -> str:
    score = "no grade yet" if points is None else f"{format_points(points)} / {format_points(possible)}"
    return f"{title:<{max(WIDTH - len(score) - 2, 0)}}  {score}"
