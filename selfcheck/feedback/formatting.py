"""Formats a cause of lost points as text, for the self-check, the reports and Gradescope."""

from textwrap import wrap

from selfcheck.feedback.causes import Cause
from selfcheck.feedback.scoring import format_points

WIDTH = 88
NOT_JUDGED = "Not judged"
MAX_BRIEF_LINES, MAX_BRIEF_LENGTH = 12, 200


def format_cause(cause: Cause, is_brief: bool = False) -> str:
    """Return the headline with its cost, the failing call and, unless `is_brief`, the checks' titles."""
    *lines, last_line = wrap(cause.headline, WIDTH - 10) or [""]
    cost = f"-{format_points(cause.cost)}" if cause.cost else ""
    lines.append(f"{last_line:<{WIDTH - 8}}{cost:>6}".rstrip())
    details = cause.failure.format_details()
    if is_brief:
        details = [
            line if len(line) <= MAX_BRIEF_LENGTH else f"{line[: MAX_BRIEF_LENGTH - 20]} ..."
            for line in details
        ]
        if len(details) > MAX_BRIEF_LINES:
            details[MAX_BRIEF_LINES - 4 : -3] = ["..."]
    for verdict, titles in ({} if is_brief else group_titles(cause)).items():
        is_counted = verdict == NOT_JUDGED and len(titles) > 1
        listed = f"{len(titles)} further checks" if is_counted else "; ".join(titles)
        details += wrap(f"{verdict}: {listed}", WIDTH - 4, subsequent_indent="  ")
    return "\n".join([*lines, *(f"  {line}".rstrip() for line in details)])


def group_titles(cause: Cause) -> dict[str, list[str]]:
    """Return the titles of the checks of `cause`, under `Failed` and `Not judged`, each title once."""
    titles: dict[str, dict[str, str]] = {"Failed": {}, NOT_JUDGED: {}}
    for check in (cause.check, *cause.other_checks):
        verdict = NOT_JUDGED if check.failure and check.failure.unjudged else "Failed"
        titles[verdict].setdefault(check.title, check.title + " (hidden)" * check.hidden)
    for title in titles["Failed"]:
        titles[NOT_JUDGED].pop(title, None)
    return {verdict: list(group.values()) for verdict, group in titles.items() if group}
