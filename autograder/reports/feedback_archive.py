"""Writes feedback.zip in the layout of the class's platform, and lists the instructor's next steps."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

from autograder.files.tables import encode_csv
from autograder.files.writing import write_zip
from autograder.gradebook.grade import Grade
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.times import parse_time
from autograder.intake.feedback_detection import RECIPIENTS_FILE
from autograder.platforms import PLATFORMS
from autograder.platforms.base import FeedbackDeliveryError, Platform
from autograder.reports.report_state import build_report_state
from autograder.store.packs import Pack, load_pack, save_pack
from autograder.store.transaction import Transaction
from selfcheck.text import join_truncated, one_line

FEEDBACK_FILE = "feedback.zip"
MAX_NAMES = 30


def get_embargo_notice(gradebook: Gradebook) -> str:
    """Return why feedback is withheld, or "". Before the deadline, it would reveal hidden checks."""
    policy, text = gradebook.policy, one_line(gradebook.rubric.deadline)
    try:
        if policy.deadline:
            is_early, text = policy.is_submission_open(), policy.clock.format_time(policy.deadline)
        else:
            is_early = bool(text) and datetime.now(UTC) < parse_time(text, policy.options.dates).astimezone()
    except ValueError as error:
        return (
            f"No feedback is packed, since the rubric's deadline may be ahead: {error}, or give --deadline."
        )
    return f"No feedback is packed before the deadline, {text}: reports show hidden checks." * is_early


def write_feedback_archive(
    transaction: Transaction,
    gradebook: Gradebook,
    feedback_digests: dict[str, str],
    changed_since: int | None,
) -> list[str]:
    """Write feedback.zip from the reports, and return the lines that end the summary."""
    directory = transaction.root
    platform = _choose_platform(gradebook)
    states = load_pack(directory, changed_since, Pack).states if changed_since else {}
    reports: dict[str, Path] = {}
    recipients = [["file", "student", "name", "id", "email"]]
    omitted: dict[str, list[str]] = defaultdict(list)
    for grade in gradebook.grades:
        label, due = grade.submission.student, gradebook.policy.extended.get(grade.submission.student)
        state = build_report_state(grade, feedback_digests[label])
        if not grade.has_report or state == states.get(label):
            continue
        if due and gradebook.policy.is_submission_open(label):
            until = gradebook.policy.clock.format_time(due)
            omitted["Left out while their extension runs"].append(f"{label} (until {until})")
        elif grade.has_fault:
            omitted["Left out until the grader has a result"].append(label)
        else:
            try:
                for name in _list_entry_names(platform, grade, gradebook):
                    reports[name] = directory / "reports" / f"{grade.submission.slug}{Path(name).suffix}"
                    rows = gradebook.enrolment.get_assigned_rows(grade)
                    people = [row.person for row in rows] or grade.submission.people
                    contacts = [[p.name, p.student_id or p.login or p.platform_id, p.email] for p in people]
                    recipients += [[name, label, *contact] for contact in contacts or [[label, "", ""]]]
                states[label] = state
            except FeedbackDeliveryError as cause:
                omitted[f"Send from reports/ (not through {platform.title}, since {cause})"].append(label)
    listing = {} if platform.has_bulk_feedback else {RECIPIENTS_FILE: encode_csv(recipients)}
    write_zip(directory / FEEDBACK_FILE, {**reports, **listing}, transaction.write)
    pack_number = save_pack(transaction, states, len(reports))

    lines = [f"{cause}: {one_line(join_truncated(labels, MAX_NAMES))}" for cause, labels in omitted.items()]
    command = f"grade report {directory}"
    if reports and not (gradebook.policy.deadline or gradebook.rubric.deadline):
        lines.append(
            "No deadline is set. Reports show hidden checks, so return them once submissions have closed."
        )
    if changed_since:
        lines.append(
            f"{FEEDBACK_FILE} has only what changed since pack {changed_since}: {len(reports)} report(s)."
        )
    if reports and platform.has_bulk_feedback:
        lines.append(
            f"Once this feedback is uploaded, `{command} --changed-since {pack_number}` packs only changes."
        )
    if gradebook.roster:
        steps = [PLATFORMS[gradebook.roster.platform].sheet_steps]
    elif platform.has_grade_import:
        steps = [f"Download {platform.title}'s grade sheet, and run `{command} --roster SHEET`."]
    else:
        steps = ["grades.csv holds the totals. Copy them into your gradebook."]
    steps += [platform.feedback_steps] if reports else []
    if any(grade.unmarked_items for grade in gradebook.grades):
        steps.insert(0, f"Mark what is left in `grade serve {directory}`, and publish there.")
    location = f" on {platform.title}" if platform.title else ""
    lines.append(f"Next{location}, with the files in {directory}:")
    return lines + [f"  {number}. {step}" for number, step in enumerate(steps, 1)]


def _choose_platform(gradebook: Gradebook) -> Platform:
    """Return the most common platform of the submissions, since late ones may have arrived by email."""
    keys = Counter(grade.submission.platform for grade in gradebook.grades if grade.is_submitted)
    del keys["folder"]
    return PLATFORMS[max(sorted(keys), key=keys.__getitem__, default="folder")]


def _list_entry_names(platform: Platform, grade: Grade, gradebook: Gradebook) -> list[str]:
    submission = grade.submission
    has_roster = gradebook.roster and gradebook.roster.platform == platform.key
    rows = gradebook.enrolment.get_assigned_rows(grade) if has_roster else []
    if submission.platform == platform.key or (rows and platform.has_feedback_by_row):
        return platform.feedback_names(submission, rows)
    if platform.has_bulk_feedback:
        raise FeedbackDeliveryError("they are not in its download")
    return PLATFORMS["folder"].feedback_names(submission, rows)
