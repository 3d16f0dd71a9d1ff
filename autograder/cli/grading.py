"""The commands that work on an output directory."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from autograder.cli.options import (
    PATH,
    POSITIVE,
    course_option,
    course_options,
    gradebook_options,
    jobs_option,
    rubric_option,
)
lazy from autograder import pipeline
lazy from autograder.assignment import Request, open_assignment
lazy from autograder.authoring.audit import demo
lazy from autograder.cli.refusal import require_confinement
lazy from autograder.course.trust import load_trusted_course
lazy from autograder.errors import UsageError
lazy from autograder.runner.confinement import detect_confinement
lazy from autograder.runner.debugging import debug_submission
lazy from autograder.store.storage import CLASS_FILE
lazy from autograder.store.work import get_work_directory
lazy from autograder.web.server import create_server
lazy from selfcheck.text import one_line

directory_argument = click.argument("output_directory", metavar="DIR", type=PATH)


def create_out_option(default: str) -> Any:
    help_text = f"Where results go. Default: {default}."
    return click.option(
        "--out", "output_directory", metavar="DIR", type=PATH, default=default, help=help_text
    )


@click.command("run")
@click.argument("submissions", type=PATH, required=False)
@create_out_option("results")
@click.option("--replace", is_flag=True, help="Make SUBMISSIONS the whole class, instead of adding to it.")
@click.option("--only", metavar="STUDENT", multiple=True, help="Grade this student alone. May be repeated.")
@click.option("--again", is_flag=True, help="Ignore the stored results.")
@click.option(
    "--unconfined", is_flag=True, help="Let student code read, change and send anything that you can."
)
@jobs_option
@course_options
@gradebook_options
def run_class(
    submissions: Path | None,
    replace: bool,
    only: tuple[str],
    again: bool,
    unconfined: bool,
    jobs: int,
    **options: Any,
) -> int:
    """Grade a class, or one submission.

    SUBMISSIONS is a platform's download, a directory or zip with an entry per student, or one submission.
    Without it, the stored work is graded where the checks have changed.
    """
    confinement = require_confinement(unconfined, click.get_current_context())
    request = Request.from_options(**options, resets_parts=True)
    run_options = pipeline.RunOptions(submissions, confinement, jobs, list(only), replace, again)
    return print_publication(pipeline.grade_class(request, run_options))


@click.command("report")
@directory_argument
@course_option
@rubric_option
@gradebook_options
@click.option(
    "--changed-since",
    metavar="PACK",
    type=POSITIVE,
    help="Pack only the reports that differ from that pack's.",
)
def report_class(changed_since: int | None, **options: Any) -> int:
    """Apply points, deadline, overrides and roster to stored results. Runs no student code."""
    return print_publication(pipeline.report_class(Request.from_options(**options), changed_since))


@click.command("serve")
@directory_argument
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), default=0, help="Default: any free one.")
def serve_class(output_directory: Path, port: int) -> None:
    """Mark in the browser. Listens on 127.0.0.1, and runs no student code."""
    print(f"Reading {output_directory} ...", file=sys.stderr, flush=True)
    server, address = create_server(output_directory, port)
    print(f"Mark at {address}\nWhoever has this address can change marks. Stop with Ctrl+C.", flush=True)
    gc.set_threshold(50_000, 50, 100)  # a full collection of a large class delays a request by 0.2 s
    server.run()


@click.command("restore")
@directory_argument
@click.argument("student")
@click.argument("number", metavar="[VERSION]", type=POSITIVE, required=False)
def restore_version(output_directory: Path, student: str, number: int | None) -> int:
    """List the versions of a student's work, or make an earlier one count."""
    request = Request(output_directory)
    if number:
        publication = pipeline.restore_version(request, student, number)
        print(f"Restored version {number} of {one_line(student)}.")
        return print_publication(publication)
    with open_assignment(request, is_read_only=True) as assignment:
        for version in assignment.list_versions(student):
            submission = version.submission
            files = dict.fromkeys([*submission.modules.values(), *submission.writeups])
            details = [
                f"{time:%Y-%m-%d %H:%M}" if (time := submission.upload_time) else "",
                ", ".join(files) or "nothing usable",
                f"restored from {submission.restored_from}" if submission.restored_from else "",
                "counts" if submission in assignment.class_list.submissions else "",
            ]
            description = one_line("; ".join(filter(None, details)))
            print(f"{submission.version:>3}  {description}\n     {version.directory}")
    return 0


@click.command("debug", context_settings={"ignore_unknown_options": True})
@directory_argument
@click.argument("student")
@click.argument("pytest_options", nargs=-1, type=click.UNPROCESSED)
@click.option("--unconfined", is_flag=True, help="Required: the student's code runs as you.")
@course_option
def debug_student(student: str, pytest_options: tuple[str], unconfined: bool, **options: Any) -> int:
    """Run the public and hidden checks on one student's stored work, with options such as -k 4.3 or --pdb."""
    with open_assignment(Request.from_options(**options), runs_course=True, is_read_only=True) as assignment:
        (submission,) = assignment.gradebook.select_submissions(assignment.class_list.submissions, [student])
    if not submission.modules:
        raise UsageError(f"the upload of {submission.student!r} holds nothing that can be graded.")
    if not (directory := get_work_directory(assignment.output_directory, submission)).is_dir():
        raise UsageError(
            f"{directory} is missing. `grade run` with the student's upload stores their work there."
        )
    if not unconfined:
        raise UsageError(
            "this runs the student's code in this process, where it can read, change and send anything that "
            f"you can. Read it first, in {directory}. Then add --unconfined."
        )
    return debug_submission(assignment.course, directory, list(pytest_options))


@click.command("demo")
@create_out_option("demo-results")
@course_option
@jobs_option
def run_demo(output_directory: Path, course_directory: Path | None, jobs: int) -> int:
    """Grade a bundled, made-up class."""
    course, download = load_trusted_course(course_directory), output_directory / demo.DOWNLOAD_FILE
    if (output_directory / CLASS_FILE).exists() and not download.exists():
        raise UsageError(f"{output_directory} holds the results of a real class. Choose another --out.")
    confinement = detect_confinement()  # the code is the course's own, so any level will do
    request = demo.prepare_demo(course, output_directory)
    print(f"Grading the made-up class in {download}", flush=True)
    run_options = pipeline.RunOptions(download.resolve(), confinement, jobs)
    return print_publication(pipeline.grade_class(request, run_options))


def print_publication(publication: pipeline.Publication) -> int:
    print(publication.summary)
    return publication.exit_status


COMMANDS = [run_demo, run_class, serve_class, report_class, restore_version, debug_student]
