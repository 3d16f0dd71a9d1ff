"""Stages a platform's download, or one submission, as one directory per student."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from autograder.errors import UsageError, create_write_error
from autograder.files.entries import EntryError, ZipRegistry, create_disk_entry
from autograder.intake import labs, names
from autograder.intake.contents import read_contents
from autograder.intake.feedback_detection import is_feedback_archive
from autograder.intake.history import HistoryReader
from autograder.intake.layout import MAX_CLASS_INDEX_BYTES, LayoutDetector
from autograder.intake.module_selection import select_modules
from autograder.intake.names import CourseNames
from autograder.intake.plain_class import create_upload, flag_attempts
from autograder.intake.staged_upload import StagedUpload
from autograder.intake.staging import stage_files
from autograder.intake.summary_cache import get_label
from autograder.intake.writeups import store_writeups
from autograder.platforms.base import Upload
from autograder.platforms.git import find_git_directory
from autograder.store.submission import Submission
from autograder.store.work import get_writeups_directory, hash_directory
from selfcheck.rubric import Rubric
from selfcheck.text import clip

MAX_REMARKS = 12
MAX_REMARK_LENGTH = 600


def collect_uploads(
    source: Path,
    staging: Path,
    rubric: Rubric,
    *,
    ignored_directory: Path | None = None,
    is_single: bool = False,
    known: Sequence[Submission] = (),
    is_enrolled: Callable[[str], bool] = lambda name: False,
    page_digests: frozenset[str] = frozenset(),
) -> list[StagedUpload]:
    """Stage each submission in `source` as `staging / submission.slug`, and return them sorted by student.

    `ignored_directory` is skipped. With `is_single`, `source` is one submission, even if it is empty.
    `known` (the stored submissions) and `is_enrolled` (a roster lookup) disambiguate a late upload's name.
    A file whose digest is in `page_digests` is not stored as a write-up.
    """
    course = CourseNames(rubric, page_digests)
    excluded_paths = [path.resolve() for path in (ignored_directory, staging) if path]
    try:
        root = create_disk_entry(source.resolve(strict=True), excluded_paths)
    except (OSError, RuntimeError) as error:
        raise UsageError(f"{source}: {getattr(error, 'strerror', error)}") from None
    if source.resolve().is_relative_to(staging.resolve()):
        raise UsageError(f"{source} is inside {staging}, which is overwritten. Move it elsewhere.")
    if source.name not in ("", ".."):
        root = root.copy_with_name(source.name)
    with ExitStack() as exit_stack:
        layout = LayoutDetector(course, list(known), exit_stack)
        layout.labels.update(filter(is_enrolled, [get_label(root)]))
        try:
            if not is_single and is_feedback_archive(root, ZipRegistry(exit_stack, MAX_CLASS_INDEX_BYTES)):
                raise EntryError("contains the grader's own feedback, not submissions")
            uploads = (
                [create_upload(root)] if is_single else layout.find_uploads(root, source.resolve().parent)
            )
        except EntryError as error:
            raise UsageError(f"{source} {error}.") from None
        if not uploads:
            raise UsageError(f"{source} contains no submission: no student directory, zip or .py file.")
        flag_attempts(uploads, [submission.student for submission in known], course)
        _deduplicate_labels([upload.submission for upload in uploads])
        reader = exit_stack.enter_context(closing(HistoryReader()))
        staged = [_stage(upload, staging / upload.submission.slug, course, reader) for upload in uploads]
    return sorted(staged, key=lambda submission: submission.student)


def _deduplicate_labels(submissions: list[Submission]) -> None:
    identities = Counter(submission.folded_identity for submission in submissions)
    labels = Counter(submission.student for submission in submissions)
    used_labels = {label for label, count in labels.items() if count == 1}
    for submission in submissions:
        if identities[submission.folded_identity] > 1:
            submission.shares_id = True
            submission.flags.append("Another row has the same name or id, and may be the same student.")
        if labels[submission.student] > 1:
            base_label = submission.origin if submission.platform == "folder" else submission.distinct_label
            label, number = base_label, 1
            while label in used_labels:
                label = f"{base_label} ({(number := number + 1)})"
            used_labels.add(label)
            submission.student = label


def _stage(upload: Upload, directory: Path, course: CourseNames, reader: HistoryReader) -> StagedUpload:
    """Stage `upload` in `directory`, and its earlier attempts in sibling directories."""
    staged = StagedUpload(**dict(upload.submission), directory=directory)
    writeups = get_writeups_directory(directory)
    with ExitStack() as exit_stack:
        contents = read_contents(upload.files, course, exit_stack)
        selection = select_modules(contents, course)
        try:
            for stale_directory in directory, writeups:
                shutil.rmtree(stale_directory, ignore_errors=True)
            directory.mkdir(parents=True)
            staged.digest, used = stage_files(directory, contents, selection, course)
            code_files = [code.file for code in contents.code]
            notebooks = [file for file in code_files if names.get_suffix(file.path.name) == names.NOTEBOOK]
            unused = [
                file
                for file in contents.other_files
                if file not in used and not course.is_timestamp(file.path)
            ]
            store_writeups(writeups, unused + notebooks, staged, course)
        except OSError as error:  # a full disk is not the student's fault, so it must not become their grade
            raise create_write_error(directory, error) from None
        if course.notebooks and staged.platform == "folder":
            staged.submitted_at = labs.read_timestamp(contents.other_files, course) or staged.submitted_at
        staged.unanswered_items = labs.list_unanswered_items(notebooks, course)
        if staged.platform == "git" and used and (git_directory := find_git_directory(upload.entries[0])):
            paths = [file.zips[0] if file.zips else file.written_by or file.display_path for file in used]
            staged.submitted_at = reader.read_commit_time(git_directory, paths)
    staged.upload_digest = hash_directory(directory, (staged.digest + hash_directory(writeups)).encode())
    staged.modules = {}
    for module in selection.modules:
        part_paths = ", ".join(code.file.display_path for code in selection.list_parts(module))
        staged.modules[module] = clip(part_paths, MAX_REMARK_LENGTH)
    staged.ignored_files = _truncate_remarks(selection.ignored_files)
    staged.missing_modules = selection.missing_modules
    staged.stub_modules = selection.stub_modules
    staged.absence_remarks = _truncate_remarks(selection.absence_remarks)
    staged.has_only_other_code = selection.has_only_other_code
    staged.notes = _truncate_remarks(staged.notes + selection.notes)
    staged.flags = _truncate_remarks(selection.flags + staged.flags)
    staged.earlier_attempts = [
        _stage(attempt, directory.with_name(f"{directory.name}.attempt{index}"), course, reader)
        for index, attempt in enumerate(upload.earlier_attempts)
    ]
    return staged


def _truncate_remarks(remarks: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(remarks))
    overflow = [f"And {len(distinct) - MAX_REMARKS} more."] if len(distinct) > MAX_REMARKS else []
    return [clip(remark, MAX_REMARK_LENGTH) for remark in distinct[:MAX_REMARKS]] + overflow
