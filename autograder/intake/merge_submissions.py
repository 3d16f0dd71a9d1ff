"""Adds a download to the class. Each new upload becomes a version of its student's work."""

import sys
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path

from autograder.errors import UsageError
from autograder.intake.attempts import is_unrelated, merge_attempts, remove_inherited_files
from autograder.intake.names import CourseNames
from autograder.intake.staged_upload import StagedUpload
from autograder.platforms import PLATFORMS
from autograder.store.schemas import ClassList
from autograder.store.submission import Submission
from autograder.store.versions import Version, VersionStore
from autograder.store.work import get_writeups_directory, hash_directory
from selfcheck.rubric import Rubric
from selfcheck.text import join_truncated, one_line


def label_anonymous_upload(upload: Submission, class_list: ClassList, source: Path) -> None:
    """Label an `upload` with a generic name such as submission.zip. Reuse a label only for the same file."""
    digests = {upload.digest, upload.upload_digest}
    for label in chain([upload.student], (f"{upload.student} ({number})" for number in count(2))):
        sources = class_list.sources.get(label, {})
        if not sources or digests & sources.keys() or source in sources.values():
            break
    if label != upload.student or sources.keys() - digests:
        upload.flags.append(
            f"{source} names no student, and the class has had other work of that name. Check whose this is. "
            "To give it as theirs, put it in a folder with their name, and grade that folder."
        )
    upload.student = label


def label_uploads(uploads: Collection[Submission], members: list[Submission]) -> None:
    """Give each of `uploads` its student's label in `members`, or an unused one if a namesake has it."""
    labels = {member.identity: member.student for member in members}
    used_labels, incoming = set(labels.values()), {upload.student for upload in uploads}
    identities = {upload.identity for upload in uploads}
    unmatched = [member for member in members if member.identity not in identities]
    folded_labels = {member.folded_identity: member.student for member in unmatched}
    for upload in uploads:
        if upload.identity not in labels and upload.folded_identity in folded_labels:
            labels[upload.identity] = folded_labels.pop(upload.folded_identity)
        distinct_label, number = upload.distinct_label, 0
        while upload.identity not in labels and upload.student in used_labels:
            number += 1
            if (label := distinct_label if number == 1 else f"{distinct_label} ({number})") not in incoming:
                upload.student = label
        upload.student = labels.get(upload.identity, upload.student)
        used_labels.add(upload.student)


class SubmissionMerger:
    """Stores the uploads of the download at `source`."""

    def __init__(
        self,
        store: VersionStore,
        class_list: ClassList,
        rubric: Rubric,
        source: Path,
        replace: bool,
        has_only: bool,
    ) -> None:
        """`replace` and `has_only` are true if the command has --replace and --only."""
        self._store, self._class_list, self._rubric = store, class_list, rubric
        self._source = source.resolve()
        self._replace, self._has_only, self._is_new_class = replace, has_only, replace and not has_only
        self.known_submissions = [] if self._is_new_class else class_list.submissions
        self._has_added_work = False

    def assign_labels(self, uploads: list[StagedUpload]) -> list[StagedUpload]:
        """Give each of `uploads` its student's label in the class, or an unused one, and return them."""
        if not self._is_new_class:
            names = CourseNames(self._rubric)
            for upload in uploads:
                if upload.platform == "folder" and not names.extract_author(upload.student):
                    label_anonymous_upload(upload, self._class_list, self._source)
            label_uploads(uploads, self._class_list.submissions)
        return uploads

    def merge_uploads(self, uploads: list[StagedUpload]) -> bool:
        """Store `uploads`, and return whether any of them is new work."""
        self._require_same_assignment(uploads)
        if not self._has_only:
            self._require_same_platform_assignment(uploads)
        labels = {upload.student for upload in uploads}
        for member in list(self._class_list.submissions):
            if self._is_new_class and member.student not in labels:
                self._store.remove_student(member)
        for upload in uploads:
            self._merge_upload(upload)
        return self._has_added_work

    def _require_same_assignment(self, uploads: list[StagedUpload]) -> None:
        """Refuse a download in which most uploads have only code that is unrelated to the graded class."""
        if not any(member.modules for member in self._class_list.submissions):
            return
        unrelated, is_known = [], False
        for upload in uploads:
            attempts = self._store.list_attempts(upload.student)
            history = [version for version in attempts if version.submission.modules]
            is_repeated = any(upload.is_same_upload(version.submission) for version in attempts)
            has_work = any(old.modules and not old.has_only_other_code for old in upload.earlier_attempts)
            if not (is_repeated or has_work) and is_unrelated(upload, history[-1] if history else None):
                unrelated.append(upload.student)
                is_known |= bool(history)
        if 2 * len(unrelated) > len(uploads) and (is_known or len(unrelated) > 1):
            files = ", ".join(f"{module}.py" for module in self._rubric.modules)
            raise UsageError(
                f"{self._source} seems to belong to another assignment: the code of "
                f"{one_line(join_truncated(unrelated, 3))} has no function of {files}. Give it another --out."
            )

    def _require_same_platform_assignment(self, uploads: list[StagedUpload]) -> None:
        """Refuse a download whose names say that it is for another of the platform's assignments."""
        members = {member.student: member for member in self._class_list.submissions}
        for upload in uploads:
            if member := members.get(upload.student):
                new, old = (PLATFORMS[item.platform].find_assignment(item) for item in (upload, member))
                if new and old and new != old:
                    raise UsageError(
                        f"{self._source} belongs to another assignment: {new!r}, not {old!r}. Give it "
                        "another --out. To add it to this class anyway, name each student with --only."
                    )

    def _merge_upload(self, upload: StagedUpload) -> None:
        """Store the attempts of `upload`. With --replace, no stored version adds files to them."""
        attempts, history = [*upload.earlier_attempts, upload], self._store.list_attempts(upload.student)
        is_repeated = all(
            any(attempt.is_same_upload(version.submission) for attempt in attempts)
            and not version.submission.restored_from
            for version in history
        )
        is_reset = not history or (self._replace and not is_repeated)
        attempts[0].is_standalone = is_reset and bool(self._store.list_versions(upload.student))
        for attempt in attempts:
            attempt.student = upload.student
            if is_reset or self._is_new(attempt) or (attempt is upload and self._is_current(attempt)):
                self._add_attempt(attempt)
            elif attempt is upload:
                self._report_ignored(upload)

    def _is_new(self, attempt: StagedUpload) -> bool:
        versions = self._store.list_versions(attempt.student)
        return not any(attempt.is_same_upload(version.submission) for version in versions)

    def _is_current(self, attempt: StagedUpload) -> bool:
        """Return whether the stored `attempt` is the latest, or was restored at the path of the latest."""
        latest = self._store.list_attempts(attempt.student)[-1].submission
        sources = self._class_list.sources.get(attempt.student, {})
        is_reverted = sources.get(latest.upload_digest or latest.digest) == self._source
        return not latest.restored_from and (
            attempt.is_same_upload(latest) or (is_reverted and not attempt.is_older_than(latest))
        )

    def _add_attempt(self, attempt: StagedUpload) -> None:
        history = [] if attempt.is_standalone else self._store.list_attempts(attempt.student)
        latest = history[-1] if history else None
        sources = self._class_list.sources.setdefault(attempt.student, {})
        if latest and attempt.upload_digest not in sources and self._is_superseded(attempt, latest, sources):
            self._report_ignored(attempt)
            return
        sources[attempt.upload_digest] = self._source
        if self._store_attempt(attempt):
            self._has_added_work = True
            self._merge_into_newer(attempt)

    def _store_attempt(self, attempt: StagedUpload) -> bool:
        """Merge `attempt` with its predecessor and store it. Return whether that created a version."""
        history = [] if attempt.is_standalone else self._store.list_attempts(attempt.student)
        history = [version for version in history if not attempt.is_older_than(version.submission)]
        stored = history.pop() if history and attempt.is_same_upload(history[-1].submission) else None
        if base := next((version for version in reversed(history) if version.is_intact), None):
            merge_attempts(attempt, base, self._rubric)
        if history and (lost := sorted(history[-1].submission.modules.keys() - attempt.modules.keys())):
            attempt.flags.append(
                f"Version {history[-1].submission.version} also had {', '.join(lost)}, but its files are not "
                "stored as they were handed in. To count both, give them in one upload."
            )
        if stored:
            attempt.is_standalone = stored.submission.is_standalone
            if not attempt.upload_time:  # keep a time that an earlier grade sheet supplied
                attempt.submitted_at = stored.submission.submitted_at
                attempt.uploaded_at = stored.submission.uploaded_at
            if _has_same_files(attempt.directory, stored.directory):
                self._store.update(stored, attempt)
                return False
        self._store.add(attempt.directory, attempt)
        return True

    def _is_superseded(self, attempt: StagedUpload, latest: Version, sources: dict[str, Path]) -> bool:
        """Return whether a later download replaced `attempt` in format 2, which stored only its digest."""
        submission = latest.submission
        is_ordered = attempt.is_older_than(submission) or submission.is_older_than(attempt)
        is_other_source = sources.get(submission.upload_digest or submission.digest) != self._source
        return attempt.digest in sources.keys() - {submission.digest} and is_other_source and not is_ordered

    def _merge_into_newer(self, older: StagedUpload) -> None:
        """Merge each attempt that is newer than `older` again, as if all had come in order."""
        for version in self._store.list_attempts(older.student):
            submission = version.submission
            if older.is_older_than(submission) and version.is_intact and not submission.is_standalone:
                self._store_attempt(remove_inherited_files(submission, self._store.copy_files(version)))

    def _report_ignored(self, upload: StagedUpload) -> None:
        advice = "To make it count, use `grade restore`, or add --replace --only with that name."
        message = f"{one_line(upload.student)}: this upload is stored, but another version counts. {advice}"
        print(message, file=sys.stderr)


def _has_same_files(first: Path, second: Path) -> bool:
    pairs = [(first, second), (get_writeups_directory(first), get_writeups_directory(second))]
    return second.exists() and all(hash_directory(left) == hash_directory(right) for left, right in pairs)
