"""The base class of platforms. Its defaults describe a plain download with one directory per student."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from autograder.files.entries import Entry, File, create_root_file
from autograder.platforms.sheet import Row, Sheet
from autograder.store.submission import Person, PlatformKey, Submission
from selfcheck.text import printable


@dataclass
class Listing:
    """One directory of a download."""

    name: str
    entries: list[Entry]
    context_names: list[str]  # of the stored submissions, and of the siblings of a single upload


@dataclass
class Upload:
    """The files and metadata that one student or group submitted."""

    submission: Submission
    entries: list[Entry] = field(default_factory=list)  # the listing's entries that belong to this upload
    files: list[File] = field(default_factory=list)
    earlier_attempts: list[Upload] = field(default_factory=list)  # oldest first

    def add(self, entry: Entry, name: str = "") -> None:
        """Add `entry` to the upload. `name` is its original file name, if the platform renamed it."""
        self.entries.append(entry)
        self.files.append(create_root_file(entry.copy_with_name(name) if name else entry))


class FeedbackDeliveryError(Exception):
    """The platform cannot deliver feedback to a student. The message is a clause that follows "since"."""


class Platform:
    key: PlatformKey = "folder"
    title = ""
    sheet: type[Sheet] | None = Sheet
    has_distinctive_names = True  # a student's file name cannot match the platform's pattern by chance
    has_late_marker = False  # an upload without a late marker was on time
    has_complete_downloads = False  # a download has all current files, not only the last upload
    has_grade_import = False  # if False, upload.csv is for a spreadsheet, so formulas are escaped
    has_bulk_feedback = False  # it imports a zip of reports; if False, the zip lists the recipients
    has_feedback_by_row = False  # a sheet row is sufficient to address feedback to a student
    sheet_steps = "upload.csv holds the totals. Copy them into your gradebook."
    feedback_steps = "Send each student their page from feedback.zip. Its recipients.csv says who gets which."

    def uploads(self, listing: Listing) -> list[Upload]:
        """Return the uploads in `listing` whose names match this platform's pattern."""
        return []

    def feedback_names(self, submission: Submission, rows: list[Row]) -> list[str]:
        """Return the .html or .txt paths in feedback.zip for `submission`, whose sheet rows are `rows`."""
        return [f"{submission.slug}.html"]

    def find_assignment(self, submission: Submission) -> str:
        """Return the name or number of the assignment, if the download's names have it."""
        return ""

    def find_mismatch(self, submission: Submission) -> str:
        """Return why no row of this platform's sheet can store the grade of `submission`, or ""."""
        return ""

    def create_upload(self, name: str, origin: str, platform_id: str = "") -> Upload:
        people = [Person(name=printable(name) or platform_id, platform_id=printable(platform_id))]
        label = people[0].name
        return Upload(Submission(student=label, platform=self.key, people=people, origin=printable(origin)))


def find_common_prefix(names: Collection[str], separator: str) -> str:
    """Return the prefix that ends in `separator` and that all `names` have, if there are several."""
    if len(set(names)) < 2:
        return ""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    return "".join(parts[0] + separator for parts in takewhile(lambda parts: len(set(parts)) == 1, columns))


def select_latest_attempts(attempts: Iterable[Upload]) -> list[Upload]:
    """Return each submitter's latest attempt with the earlier ones attached, or all if a time is missing."""
    by_submitter: dict[str, list[Upload]] = defaultdict(list)
    for attempt in attempts:
        by_submitter[attempt.submission.identity].append(attempt)
    uploads = []
    for group in by_submitter.values():
        if len(group) == 1 or not all(attempt.submission.submitted_at for attempt in group):
            uploads += group
            continue
        *earlier, latest = sorted(group, key=lambda attempt: attempt.submission.submitted_at or datetime.min)
        latest.entries += [entry for attempt in earlier for entry in attempt.entries]
        latest.earlier_attempts = earlier
        latest.submission.notes.append(f"This is the newest of {len(group)} submissions.")
        uploads.append(latest)
    return uploads
