"""Every version of a student's work. The active one is in work/, and the others are in versions/."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from autograder.errors import UsageError
from autograder.store.output_directory import require_absent
from autograder.store.schemas import ClassList
from autograder.store.storage import get_record_path, load_stored_file
from autograder.store.submission import Submission
from autograder.store.transaction import Transaction
from autograder.store.work import (
    WORK,
    get_work_directory,
    get_writeups_directory,
    hash_directory,
    hash_modules,
)

VERSIONS = "versions"
_METADATA_FILE, _RECORD_FILE = "version.json", "record.json"
_RECOVERY_HINT = "Restore it, or move it elsewhere."


class _Metadata(BaseModel):
    format: Literal[3] = 3
    submission: Submission
    module_digests: dict[str, str] | None


@dataclass(frozen=True)
class Version:
    submission: Submission
    module_digests: dict[str, str] | None  # None in format 1, which stored no work
    directory: Path  # of the graded files

    @property
    def is_intact(self) -> bool:
        """Whether `directory` contains the submitted files, unmodified."""
        expected = self.module_digests
        return expected is not None and hash_modules(self.directory, expected) == expected


class VersionStore:
    """Changes `class_list` and the output directory together. It deletes no work."""

    def __init__(self, transaction: Transaction, class_list: ClassList, modules: list[str]) -> None:
        self._transaction, self._root = transaction, transaction.root
        self._class_list, self._modules = class_list, modules
        self._active = {submission.student: submission for submission in class_list.submissions}

    def list_versions(self, student: str) -> list[Version]:
        """Return all versions of `student`, by number."""
        versions = [
            Version(metadata.submission, metadata.module_digests, metadata_file.with_name(WORK))
            for metadata_file in self._get_directory(student).glob(f"*/{_METADATA_FILE}")
            if (metadata := load_stored_file(metadata_file, _Metadata, _RECOVERY_HINT))
        ]
        if active := self._active.get(student):
            digests = self._class_list.work.get(student)
            versions.append(Version(active, digests, get_work_directory(self._root, active)))
        return sorted(versions, key=lambda version: version.submission.version)

    def list_attempts(self, student: str) -> list[Version]:
        """Return the last version of each upload since the last standalone one, in order of upload."""
        attempts: list[Version] = []
        for version in self.list_versions(student) if student in self._active else []:
            submission = version.submission
            if submission.is_standalone:
                attempts.clear()
            attempts = [other for other in attempts if not submission.is_same_upload(other.submission)]
            indices = (i for i, other in enumerate(attempts) if submission.is_older_than(other.submission))
            attempts.insert(next(indices, len(attempts)), version)
        return attempts

    def list_archived_submissions(self) -> list[Submission]:
        """Return the last version of each student who was removed from the class."""
        students = (
            metadata.submission.student
            for metadata_file in sorted(self._root.glob(f"{VERSIONS}/*/*/{_METADATA_FILE}"))
            if (metadata := load_stored_file(metadata_file, _Metadata, _RECOVERY_HINT))
        )
        removed = [student for student in dict.fromkeys(students) if student not in self._active]
        return [self.list_versions(student)[-1].submission for student in removed]

    def add(self, staged_directory: Path, submission: Submission) -> None:
        """Move `staged_directory` into the store, as the active version of `submission.student`."""
        self._reserve_directory(WORK)
        self._archive_active(submission.student)
        submission.version = self._get_next_number(submission.student)
        digests = hash_modules(staged_directory, self._modules)
        self._make_active(Version(submission, digests, staged_directory))

    def update(self, version: Version, submission: Submission) -> None:
        """Replace the metadata of `version`, keeping its files, and make it the active version."""
        self.activate(version)
        submission.version = version.submission.version
        self._set_active(submission, hash_modules(get_work_directory(self._root, submission), self._modules))

    def activate(self, version: Version) -> None:
        if version.directory != get_work_directory(self._root, version.submission):
            self._archive_active(version.submission.student)
            self._make_active(version)
            self._copy_record(version.directory.with_name(_RECORD_FILE), version.submission)
            for name in (_RECORD_FILE, _METADATA_FILE):
                self._transaction.remove(version.directory.with_name(name))
            if not any(version.directory.parent.iterdir()):
                self._transaction.remove(version.directory.parent)

    def restore(self, versions: list[Version], number: int) -> None:
        """Add a copy of version `number` among a student's `versions` as a new, standalone version."""
        by_number = {version.submission.version: version for version in versions}
        if not (version := by_number.get(number)):
            student, numbers = versions[0].submission.student, ", ".join(map(str, by_number))
            raise UsageError(f"{student!r} has no version {number}. There are: {numbers}.")
        submission = version.submission
        if not version.is_intact and version.module_digests is not None:
            raise UsageError(f"{version.directory} was edited. To grade it as it is, give it to `grade run`.")
        copy = self.copy_files(version)
        changes = {"is_standalone": True, "restored_from": submission.version, "too_late_versions": []}
        self.add(copy, restored := submission.model_copy(update=changes))
        self._set_active(restored, version.module_digests)
        self._copy_record(version.directory.with_name(_RECORD_FILE), restored)

    def copy_files(self, version: Version) -> Path:
        """Return a temporary copy of the graded files of `version`, with a sibling for write-ups."""
        (copy := self._transaction.allocate_path()).mkdir()
        for source, destination in _list_directory_pairs(version.directory, copy):
            shutil.copytree(source, destination, dirs_exist_ok=True)
        return copy

    def remove_student(self, submission: Submission) -> None:
        """Remove `submission` from the class, and archive its work and results."""
        self._archive_active(submission.student)
        self._transaction.remove(get_record_path(self._root, submission))
        self._class_list.sources.pop(submission.student, None)

    def _archive_active(self, student: str) -> None:
        """Move the active version to versions/. Copy its record, which stays valid for unchanged modules."""
        submission = self._active.pop(student, None) or self._describe_unlisted_work(student)
        if not submission:
            return
        self._reserve_directory(VERSIONS)
        directory = self._get_directory(student) / str(submission.version)
        metadata = _Metadata(submission=submission, module_digests=self._class_list.work.pop(student, None))
        for source, destination in _list_directory_pairs(
            get_work_directory(self._root, submission), directory / WORK
        ):
            self._transaction.move(source, destination)
        if (record := get_record_path(self._root, submission)).exists():
            self._transaction.write(directory / _RECORD_FILE, record.read_bytes())
        self._transaction.write(directory / _METADATA_FILE, metadata.model_dump_json(indent=1).encode())
        self._update_class_list()

    def _describe_unlisted_work(self, student: str) -> Submission | None:
        """Return a submission for work that class.json does not list, as after that file was deleted."""
        directory = get_work_directory(self._root, Submission(student=student))
        if not _list_directory_pairs(directory, directory):
            return None
        self._class_list.work[student] = hash_modules(directory, self._modules)
        return Submission(
            student=student,
            version=self._get_next_number(student),
            modules={name: f"{name}.py" for name in self._modules if (directory / f"{name}.py").exists()},
            writeups=sorted(path.name for path in get_writeups_directory(directory).glob("*")),
            digest=hash_directory(directory),
        )

    def _make_active(self, version: Version) -> None:
        work_directory = get_work_directory(self._root, version.submission)
        for source, destination in _list_directory_pairs(version.directory, work_directory):
            self._transaction.move(source, destination)
        self._set_active(version.submission, version.module_digests)

    def _set_active(self, submission: Submission, digests: dict[str, str] | None) -> None:
        self._active[submission.student] = submission
        self._class_list.work.pop(submission.student, None)
        if digests is not None:
            self._class_list.work[submission.student] = digests
        self._update_class_list()

    def _update_class_list(self) -> None:
        self._class_list.submissions = [self._active[student] for student in sorted(self._active)]

    def _copy_record(self, record_file: Path, submission: Submission) -> None:
        if record_file.exists():
            self._transaction.write(get_record_path(self._root, submission), record_file.read_bytes())

    def _get_next_number(self, student: str) -> int:
        names = (path.name for path in self._get_directory(student).glob("*"))
        return 1 + max(map(int, filter(str.isdecimal, names)), default=0)

    def _get_directory(self, student: str) -> Path:
        return self._root / VERSIONS / Submission(student=student).slug

    def _reserve_directory(self, name: str) -> None:
        """Mark directory `name` as the grader's with a .gitignore, which also keeps its files out of git."""
        if not (marker := self._root / name / ".gitignore").exists():
            require_absent(self._root, [name])
            self._transaction.write(marker, b"*\n")


def _list_directory_pairs(source: Path, destination: Path) -> list[tuple[Path, Path]]:
    """Return (source, destination) for the graded files and for the write-ups, where the source exists."""
    pairs = [(source, destination), (get_writeups_directory(source), get_writeups_directory(destination))]
    return [pair for pair in pairs if pair[0].exists()]
