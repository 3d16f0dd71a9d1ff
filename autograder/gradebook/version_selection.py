"""Selects the version of each student's work to grade, according to the late policy."""

from collections.abc import Sequence

from autograder.gradebook.gradebook import Gradebook
from autograder.store.submission import Submission
from autograder.store.versions import VersionStore


def activate_effective_versions(gradebook: Gradebook, store: VersionStore, members: list[Submission]) -> None:
    """Activate each member's latest version that is within the late limit, or else the latest."""
    assign_sheet_times(gradebook, store, [m for m in members if not (m.too_late_versions or m.restored_from)])
    gradebook.enrol_submissions(members, validate=False)
    for member in members:
        attempts = store.list_attempts(member.student)
        index = gradebook.choose_attempt([version.submission for version in attempts])
        attempts[index].submission.too_late_versions = [v.submission.version for v in attempts[index + 1 :]]
        store.activate(attempts[index])


def assign_sheet_times(gradebook: Gradebook, store: VersionStore, submissions: Sequence[Submission]) -> None:
    """Give each of `submissions` the time in its platform's sheet, unless that is of another upload."""
    for submission, time in gradebook.find_sheet_times([s for s in submissions if not s.upload_time]):
        versions = [version.submission for version in store.list_versions(submission.student)]
        if all(v.upload_time != time for v in versions if v.upload_digest != submission.upload_digest):
            submission.submitted_at = time
