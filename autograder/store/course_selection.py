"""Decides which course and rubric an output directory is graded by."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course import BUNDLED, RUBRIC, Course, find_default_course, load_course
from autograder.course.releases import read_releases, replace_retired_weights
from autograder.course.trust import require_trusted, trust_course
from autograder.errors import UsageError
from autograder.store import stored_scoring
from autograder.store.output_directory import make_relocatable
from autograder.store.schemas import ClassList


@dataclass(frozen=True)
class CourseRequest:
    """The values of --out, --course, --rubric and --parts."""

    output_directory: Path
    course_directory: Path | None = None
    rubric_file: Path | None = None
    parts: list[int] | None = None
    resets_parts: bool = False  # a new rubric replaces the stored --parts


def select_course(class_list: ClassList, request: CourseRequest, runs_course: bool) -> Course:
    """Return the course for `request` with its stored scoring, and record both in `class_list`."""
    output_directory = request.output_directory
    previous_file = _get_rubric_file(class_list, output_directory)
    if request.parts or (request.rubric_file and request.resets_parts):
        class_list.parts = request.parts
    if request.rubric_file:
        class_list.rubric = make_relocatable(request.rubric_file, output_directory)
    directory = request.course_directory or class_list.course
    directory = (directory or (BUNDLED if class_list.submissions else find_default_course())).resolve()
    class_list.course = None if directory == BUNDLED else directory
    rubric_file, scoring = _get_rubric_file(class_list, output_directory), class_list.scoring
    is_missing = not (rubric_file.is_file() and (directory / RUBRIC).is_file())
    if scoring and is_missing and rubric_file == previous_file and not runs_course:
        return Course(directory, scoring.rubric)

    custom_rubric = class_list.rubric and output_directory / class_list.rubric
    course = load_course(directory, custom_rubric, class_list.parts)
    # An output directory in the current one may have come with a student's upload, and name any course.
    is_trusted = class_list.submissions and not output_directory.resolve().is_relative_to(
        Path.cwd().resolve()
    )
    if request.course_directory:
        trust_course(directory)
    elif runs_course and not is_trusted:
        require_trusted(directory)
    _require_same_assignment(class_list, course, output_directory)
    releases = read_releases(rubric_file)
    if class_list.is_migrated:
        scoring = stored_scoring.migrate_scoring(course.rubric, releases)
    elif not scoring or rubric_file != previous_file:
        scoring = stored_scoring.create_scoring(course.rubric, releases)
    stored_scoring.apply_rubric_edits(scoring, course.rubric, releases)
    class_list.scoring = scoring
    return replace_retired_weights(Course(course.root, scoring.rubric))


def _require_same_assignment(class_list: ClassList, course: Course, output_directory: Path) -> None:
    """Raise UsageError if `course` assigns none of the functions that `class_list` was graded on."""
    graded = {module for submission in class_list.submissions for module in submission.modules}
    modules, stored = course.rubric.modules, class_list.scoring.rubric.modules if class_list.scoring else {}
    if graded and not any(set(modules[m]) & set(stored.get(m, modules[m])) for m in graded & modules.keys()):
        files = ", ".join(f"{module}.py" for module in sorted(graded))
        raise UsageError(
            f"{output_directory} contains another assignment, on {files}: "
            "this course, rubric and parts assign none of its functions. Pass a different --out."
        )


def _get_rubric_file(class_list: ClassList, output_directory: Path) -> Path:
    default_rubric = (class_list.course or BUNDLED) / RUBRIC
    return (output_directory / class_list.rubric if class_list.rubric else default_rubric).resolve()
