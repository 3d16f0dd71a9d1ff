"""Summarizes what a report says, and explains how it differs from an earlier one."""

import hashlib

from autograder.gradebook.changes import format_cell
from autograder.gradebook.grade import TOTAL, Grade
from autograder.reports.feedback import Report, describe_status, list_remarks, list_total_remarks
from autograder.store.packs import ReportState


def hash_feedback(report: Report) -> str:
    """Return a digest of the parts of `report` that come from the upload and the checks."""
    causes = [
        (section.item, cause.headline, format_cell(cause.cost), cause.failure.format_details())
        for section in report.sections
        for cause in section.causes
    ]
    return hashlib.sha256(ascii((report.files, causes)).encode()).hexdigest()[:16]


def build_report_state(grade: Grade, feedback_digest: str) -> ReportState:
    remarks = {item: list_remarks(grade, item) for item in dict.fromkeys(mark.item for mark in grade.marks)}
    remarks[TOTAL] = list_total_remarks(grade)
    return ReportState.model_construct(
        work=grade.submission.digest[:16],
        feedback=feedback_digest,
        status=describe_status(grade),
        earned=grade.earned,
        points=grade.points | ({} if grade.total is None else {TOTAL: grade.total}),
        remarks={item: texts for item, texts in remarks.items() if texts},
    )


def explain_difference(before: ReportState, after: ReportState) -> list[tuple[str, str]]:
    """Return the reasons why `after` differs from `before`, each with its item or ""."""
    reasons = [("", "Another upload counts.")] * (before.work != after.work)
    for item in dict.fromkeys([*after.points, *before.points, *after.remarks, *before.remarks]):
        old_remarks, new_remarks = before.remarks.get(item, []), after.remarks.get(item, [])
        texts = []
        if (old := before.earned.get(item)) != (new := after.earned.get(item)):
            texts.append(
                f"The checks gave {format_cell(old) or 'nothing'}, and now {format_cell(new) or 'nothing'}."
            )
        if old_remarks != new_remarks:
            texts += [f"New: {remark}" for remark in new_remarks if remark not in old_remarks]
            texts += [f"Removed: {remark}" for remark in old_remarks if remark not in new_remarks]
        if (
            not texts
            and item != TOTAL
            and (old := before.points.get(item)) != (new := after.points.get(item))
        ):
            texts.append(f"Marked {format_cell(new)}." if new is not None else "No longer marked.")
        reasons += [(item, text) for text in texts]
    return reasons or [
        ("", after.status if after.status not in ("", before.status) else "The feedback has changed.")
    ]
