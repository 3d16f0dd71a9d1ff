"""The stages of a run: ingest -> select versions -> grade -> score -> publish."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.assignment import Assignment, Request, open_assignment
from autograder.authoring import course_validation
from autograder.authoring.handout.pages import hash_pages
from autograder.errors import UsageError
from autograder.gradebook.scoring import ClassScores
from autograder.gradebook.version_selection import activate_effective_versions, assign_sheet_times
from autograder.intake import collect_uploads
from autograder.intake.merge_submissions import SubmissionMerger
from autograder.reports.publishing import Publication, write_outputs
from autograder.runner.scheduler import Scheduler
from autograder.sandbox.settings import Confinement
from autograder.store.output_directory import reject_grader_output


@dataclass(frozen=True)
class RunOptions:
    """The options of `grade run` that are not stored."""

    source: Path | None
    confinement: Confinement
    process_count: int
    only: list[str] = field(default_factory=list)
    replace: bool = False
    is_forced: bool = False


def grade_class(request: Request, options: RunOptions) -> Publication:
    if options.replace and not options.source:
        raise UsageError("--replace requires SUBMISSIONS, which replaces the stored class")
    if options.source and not options.source.exists():
        raise UsageError(f"{options.source} does not exist")
    if options.source and options.source.resolve() == request.output_directory.resolve():
        raise UsageError("--out must not be the SUBMISSIONS directory itself")
    with open_assignment(request, runs_course=True, may_create=options.source is not None) as assignment:
        if options.source:
            ingest_download(assignment, options.source, options.only, options.replace)
        select_versions(assignment)
        grade_submissions(assignment, options)
        return score_and_publish(assignment)


def report_class(request: Request, changed_since: int | None = None) -> Publication:
    with open_assignment(request) as assignment:
        select_versions(assignment)
        return score_and_publish(assignment, changed_since)


def restore_version(request: Request, student: str, number: int) -> Publication:
    with open_assignment(request) as assignment:
        assignment.store.restore(assignment.list_versions(student), number)
        select_versions(assignment)
        return score_and_publish(assignment)


def ingest_download(assignment: Assignment, source: Path, only: list[str], replace: bool) -> None:
    """Add the uploads in `source` to the class list. A non-empty `only` selects the students to add."""
    directory, rubric, gradebook = assignment.output_directory, assignment.course.rubric, assignment.gradebook
    reject_grader_output(directory, source)
    merger = SubmissionMerger(assignment.store, assignment.class_list, rubric, source, replace, bool(only))
    staging, known = assignment.transaction.allocate_path(), merger.known_submissions
    uploads = collect_uploads(
        source,
        staging,
        rubric,
        ignored_directory=directory,
        known=known,
        is_enrolled=gradebook.is_enrolled,
        page_digests=hash_pages(assignment.course),
    )
    uploads = gradebook.select_submissions(merger.assign_labels(uploads), only)
    assign_sheet_times(gradebook, assignment.store, uploads)
    if merger.merge_uploads(uploads) and assignment.previous_title:
        raise UsageError(
            f"{directory} holds {assignment.previous_title!r}, not {rubric.title!r}. Give another --out. "
            "To change this class's course, first run `grade report` with that --course."
        )


def select_versions(assignment: Assignment) -> None:
    activate_effective_versions(assignment.gradebook, assignment.store, assignment.class_list.submissions)
    assignment.save()


def grade_submissions(assignment: Assignment, options: RunOptions) -> None:
    """Grade the stale exercises. If `options.source` is set, keep the results of earlier releases."""
    course, class_list = assignment.course, assignment.class_list
    if course_validation.find_stale_mistakes(course):  # they are part of the checks' digests
        course_validation.validate_course(course, options.process_count)
    scheduler = Scheduler(assignment.transaction, class_list, course, options.process_count)
    students = assignment.gradebook.select_submissions(class_list.submissions, options.only)
    if scheduler.plan_jobs(students, options.is_forced, keep_old_releases=options.source is not None):
        course_validation.validate_course(course, options.process_count)
        scheduler.grade(options.confinement, secrets=[options.source] if options.source else [])
    assignment.save()


def score_and_publish(assignment: Assignment, changed_since: int | None = None) -> Publication:
    class_list, course, gradebook = assignment.class_list, assignment.course, assignment.gradebook
    notices = ClassScores(assignment.output_directory, class_list, course, gradebook).notices
    return write_outputs(assignment.transaction, class_list, course, gradebook, notices, changed_since)
