"""The commands that work on a course."""

import zipfile
from pathlib import Path
from typing import Any

import click

from autograder.cli.options import PATH, POSITIVE, course_option, course_options, jobs_option
lazy from autograder.authoring import course_validation
lazy from autograder.authoring.audit.labs import audit_labs
lazy from autograder.authoring.audit.targets import audit_course
lazy from autograder.authoring.gradescope.bundle import build_bundle_files
lazy from autograder.authoring.handout import build_handout_files
lazy from autograder.authoring.handout.labs import build_lab_handout
lazy from autograder.authoring.importing import import_course
lazy from autograder.authoring.new_course import copy_bundled_course, write_starter_course
lazy from autograder.authoring.reference.examples import rebuild_examples
lazy from autograder.course import Course
lazy from autograder.course.remarks import list_remarks
lazy from autograder.course.trust import load_trusted_course
lazy from autograder.errors import UsageError
lazy from autograder.files.writing import require_unused_path, write_directory, write_zip
lazy from selfcheck.feedback.scoring import format_points
lazy from selfcheck.text import printable

DEFAULT_CONTAINER_MB, GRADER_MB = 768, 448  # on Gradescope; GRADER_MB covers the checks and the libraries
exercises_argument = click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)


@click.command("new")
@click.argument("destination", metavar="DIR", type=PATH)
@click.option("--bundled", is_flag=True, help="Copy the bundled course, to adapt it.")
@click.option(
    "--from", "source", metavar="PATH", type=PATH, help="Import an Otter master or an nbgrader source."
)
@jobs_option
def create_course(destination: Path, bundled: bool, source: Path | None, jobs: int) -> None:
    """Write a course into a new directory: a small one, a copy of the bundled one, or an imported one."""
    require_unused_path(destination)
    if source and bundled:
        raise UsageError("give either --bundled or --from")
    if source:
        course = import_course(source, destination)
        rubric = course.rubric
        counts = f"{len(rubric.exercises)} question(s) with tests, {len(rubric.manual)} marked by hand"
        print(f"Imported into {destination}: {counts}, {format_points(rubric.total)} points.")
        _print_remarks(course)
        course_validation.validate_course(course, jobs)
        print(f"Edit {', '.join(rubric.notebooks.values())} there. Its README.md says how to go on.")
    elif bundled:
        copy_bundled_course(destination)
        print(
            f"Copied the course to {destination}, with its answers. Its settings are in grading/rubric.toml."
        )
    else:
        write_starter_course(destination, jobs)
        print(f"Wrote a course of two exercises to {destination}. Its README.md says what to edit.")


@click.command("handout")
@click.argument("destination", metavar="DIR", type=PATH)
@jobs_option
@course_options
def write_handout(destination: Path, jobs: int, **options: Any) -> None:
    """Write the students' copy, as a new directory or a new .zip."""
    course = load_trusted_course(**options)
    require_unused_path(destination)
    course_validation.validate_course(course, jobs)
    write = write_zip if destination.suffix.lower() == ".zip" else write_directory
    write(destination, (build_lab_handout if course.rubric.notebooks else build_handout_files)(course))
    rubric = course.rubric
    _print_remarks(course)
    points = format_points(rubric.total)
    print(f"Wrote {destination}: {len(rubric.assigned)} exercises, {points} points. See its README.md.")


@click.command("gradescope")
@click.argument("destination", metavar="FILE.zip", type=PATH)
@jobs_option
@course_options
def write_autograder(destination: Path, jobs: int, **options: Any) -> None:
    """Build the Gradescope autograder. It holds the answers, so keep it from students."""
    course = load_trusted_course(**options)
    if destination.suffix.lower() != ".zip":
        raise UsageError(f"{destination} must end in .zip")
    is_autograder = zipfile.is_zipfile(destination) and zipfile.Path(destination, "run_autograder").exists()
    if destination.exists() and not is_autograder:
        raise UsageError(f"{destination} exists and is not an autograder. Choose a new name.")
    course_validation.validate_course(course, jobs)
    write_zip(destination, build_bundle_files(course))
    points = format_points(course.rubric.checked_total)
    print(f"Wrote {destination}. Upload it under Configure Autograder, and set the points to {points}.")
    if (megabytes := course.rubric.limits.memory_mb + GRADER_MB) > DEFAULT_CONTAINER_MB:
        print(f"The rubric's memory_mb needs a container of at least {megabytes} MB: choose one in Settings.")


@click.command("audit")
@exercises_argument
@click.option(
    "--seeds", metavar="N", type=POSITIVE, default=1, help="Try each solution under N grader seeds."
)
@click.option("--catalogue", metavar="DIR", type=PATH, help="Grade only this directory of solutions.")
@click.option("--verbose", "-v", is_flag=True, help="List every solution that misses a target.")
@jobs_option
@course_options
def run_audit(
    exercises: tuple[str], seeds: int, catalogue: Path | None, verbose: bool, jobs: int, **options: Any
) -> int:
    """Measure the checks against known right and wrong solutions. Exits with 1 if a target is missed."""
    course = load_trusted_course(**options).select_exercises(exercises)
    course_validation.refresh_mistakes(course, jobs)
    is_lab = course.rubric.notebooks
    table, results = audit_labs(course) if is_lab else audit_course(course, catalogue, seeds, jobs, verbose)
    print(*table, "", *(f"{'ok' if is_met else 'MISSED':<8}{text}" for is_met, text in results), sep="\n")
    return int(not all(is_met for is_met, _ in results))


@click.command("reference")
@exercises_argument
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if any file is stale.")
@jobs_option
@course_option
def update_reference(exercises: tuple[str], check: bool, jobs: int, course_directory: Path | None) -> int:
    """Regenerate the stored reference outputs."""
    course = load_trusted_course(course_directory).select_exercises(exercises)
    stale_files = rebuild_examples(course, write=not check)
    stale_files.update(
        course_validation.find_stale_mistakes(course)
        if check
        else course_validation.refresh_mistakes(course, jobs)
    )
    label = "Stale" if check else "Rewrote"
    print(f"{label}: {', '.join(sorted(stale_files))}" if stale_files else "All are up to date.")
    return int(check and bool(stale_files))


def _print_remarks(course: Course) -> None:
    for remark in list_remarks(course):
        print(printable(f"  {remark}"), flush=True)


COMMANDS = [create_course, write_handout, write_autograder, run_audit, update_reference]
