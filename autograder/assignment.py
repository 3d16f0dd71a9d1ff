"""An output directory that is open for one command, with its class, course and gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from autograder.course import Course
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.options import update_options
from autograder.gradebook.results import StoredResults
from autograder.store.course_selection import CourseRequest, select_course
from autograder.store.output_directory import require_output_directory
from autograder.store.schemas import ClassList
from autograder.store.storage import CLASS_FILE, load_class, save_class
from autograder.store.transaction import JOURNAL_DIRECTORY, Transaction, open_transaction
from autograder.store.versions import Version, VersionStore


@dataclass(frozen=True)
class Request(CourseRequest):
    """The command-line options that apply to the output directory."""

    gradebook_options: dict[str, Any] = field(default_factory=dict)  # None leaves the stored value
    forget: tuple[str, ...] = ()

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        fields = {name: options.pop(name) for name in cls.__dataclass_fields__ if name in options}
        return cls(**fields, gradebook_options=options)


@dataclass(frozen=True)
class Assignment:
    transaction: Transaction
    class_list: ClassList
    course: Course
    gradebook: Gradebook
    store: VersionStore
    previous_title: str  # the stored course's title, if this command selects a course with another title

    @property
    def output_directory(self) -> Path:
        return self.transaction.root

    def list_versions(self, student: str) -> list[Version]:
        """Return the versions of `student`, who may be in the class list or archived."""
        submissions = self.class_list.submissions + self.store.list_archived_submissions()
        return self.store.list_versions(self.gradebook.select_submissions(submissions, [student])[0].student)

    def validate_sheets(self) -> None:
        """Raise UsageError if the instructor's sheets do not fit the class list and the results."""
        self.gradebook.enrol_submissions(self.class_list.submissions)
        self.gradebook.confirm_overrides(StoredResults(self.output_directory, self.class_list))

    def save(self) -> None:
        """Validate the instructor's sheets, and store the class list."""
        self.validate_sheets()
        self.gradebook.line_history.save(self.transaction)
        save_class(self.output_directory, self.class_list, self.transaction.write)


@contextmanager
def open_assignment(
    request: Request, *, runs_course: bool = False, may_create: bool = False, is_read_only: bool = False
) -> Iterator[Assignment]:
    """Yield the assignment inside a transaction. Set `runs_course` if the course's code will run."""
    directory = request.output_directory
    if may_create:
        require_output_directory(directory)
    elif not (directory / JOURNAL_DIRECTORY).exists():  # another command may be replacing class.json
        load_class(directory)
    with open_transaction(directory) as transaction:
        is_new = may_create and not (directory / CLASS_FILE).exists()
        class_list = ClassList(submissions=[]) if is_new else load_class(directory)
        previous_root = class_list.course
        title = class_list.scoring.rubric.title if class_list.scoring else ""
        course = select_course(class_list, request, runs_course)
        previous_title = title if previous_root != class_list.course and title != course.rubric.title else ""
        options = update_options(transaction, request.gradebook_options, request.forget)
        gradebook = Gradebook(directory, options, course.rubric, class_list.is_migrated)
        gradebook.bind_lines(class_list.submissions)  # new sheet lines refer to the stored versions
        store = VersionStore(transaction, class_list, list(course.rubric.modules))
        yield Assignment(transaction, class_list, course, gradebook, store, previous_title)
        if is_read_only:
            transaction.roll_back()
