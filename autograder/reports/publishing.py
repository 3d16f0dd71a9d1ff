"""Writes every output of a directory from its records, without running student or course code."""

from dataclasses import dataclass

from autograder.course import RUBRIC, Course
from autograder.gradebook.changes import CHANGES_FILE, find_changes, read_changes, serialize_changes
from autograder.gradebook.gradebook import GRADES_FILE, UPLOAD_FILE, Gradebook
from autograder.gradebook.results import StoredResults
from autograder.gradebook.student_code import read_code
from autograder.reports.feedback import build_report
from autograder.reports.feedback_archive import FEEDBACK_FILE, get_embargo_notice, write_feedback_archive
from autograder.reports.overview import Overview
from autograder.reports.pages import render_class_page, render_student_page
from autograder.reports.summary import format_summary
from autograder.reports.text import render_text_report
from autograder.store.output_directory import update_manifest
from autograder.store.schemas import ClassList
from autograder.store.transaction import Transaction
from selfcheck.text import join_truncated, one_line


@dataclass(frozen=True)
class Publication:
    summary: str
    exit_status: int  # 1 if a grader fault left any result missing


def write_outputs(
    transaction: Transaction,
    class_list: ClassList,
    course: Course,
    gradebook: Gradebook,
    notices: list[str],
    changed_since: int | None = None,
) -> Publication:
    """Write the reports, the sheets, the class page and the feedback.

    If `changed_since` is a pack's number, feedback.zip has only the reports that differ from that pack's.
    """
    directory, rubric = transaction.root, course.rubric
    stored_results, embargo = StoredResults(directory, class_list), get_embargo_notice(gradebook)
    files = [GRADES_FILE, *[UPLOAD_FILE] * bool(gradebook.roster), *[FEEDBACK_FILE] * (not embargo)]
    slugs = [grade.submission.slug for grade in gradebook.grades if grade.has_report]
    reports = {f"reports/{slug}.{suffix}" for slug in slugs for suffix in ("txt", "html")}
    update_manifest(transaction, reports | {CHANGES_FILE, *files} - {GRADES_FILE})

    overview = Overview(rubric)
    for grade in gradebook.grades:  # one at a time, since a record with its figures is large
        submission = grade.submission
        student_rubric, results = stored_results.load_results(submission)
        report = build_report(grade, results, student_rubric)
        overview.add_report(grade, report)
        if grade.has_report:
            text = render_text_report(report)
            transaction.write(directory / "reports" / f"{submission.slug}.txt", text.encode())
            code = read_code(directory, class_list, submission)
            page = render_student_page(report, grade, code, student_rubric)
            transaction.write(directory / "reports" / f"{submission.slug}.html", page)

    changes = find_changes(directory / GRADES_FILE, gradebook.grades, [*rubric.assigned, *rubric.manual])
    overview.changes = changes or read_changes(directory / CHANGES_FILE)
    if changes:
        transaction.write(directory / CHANGES_FILE, serialize_changes(changes))
    for name, content in gradebook.serialize_files(rubric).items():
        transaction.write(directory / name, content)
    notices = notices + (gradebook.roster.list_notices(gradebook.totals) if gradebook.roster else [])
    rubric_file = directory / class_list.rubric if class_list.rubric else course.root / RUBRIC
    if not rubric_file.is_file():
        notices.append(f"{rubric_file} is missing, so the points and weights are the stored ones.")
    if gradebook.sheets.unread:
        notices.append(f"Not read: {one_line(join_truncated(gradebook.sheets.unread, 12))}.")
    deadline = [f"Deadline: {gradebook.policy}."] if gradebook.policy.deadline else []
    if embargo:
        notices.append(embargo)
        next_steps = [
            f"Keep reports/ from students until the deadline, and run `grade report {directory}` after it."
        ]
    else:
        next_steps = write_feedback_archive(transaction, gradebook, overview.feedback_digests, changed_since)
    transaction.write(
        directory / "index.html", render_class_page(overview, deadline + notices, files, directory)
    )

    origin = str(class_list.course or "bundled") + (f"; {rubric_file}" if class_list.rubric else "")
    lines = [*format_summary(directory, origin, gradebook, overview, changes), *notices, *next_steps]
    return Publication("\n".join(lines), int(any(grade.has_fault for grade in gradebook.grades)))
