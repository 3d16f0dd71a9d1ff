"""The metadata of a submission: its submitters, its time and the files that are graded."""

import hashlib
import re
import unicodedata
from collections.abc import Collection
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

PlatformKey = Literal["folder", "blackboard", "brightspace", "canvas", "git", "gradescope", "ilias", "moodle"]


class Person(BaseModel):
    """A submitter, with the fields that the download provides."""

    name: str
    platform_id: str = ""  # their id in the platform's downloads
    student_id: str = ""
    email: str = ""
    login: str = ""

    @property
    def identifier(self) -> str:
        return self.platform_id or self.email.casefold() or self.student_id


class Submission(BaseModel):
    student: str  # unique in the class; the row's label in grades.csv
    platform: PlatformKey = "folder"
    origin: str = ""  # its name in the download
    people: list[Person] = []  # more than one for a group
    submitted_at: datetime | None = None  # in the course's time zone if it has none
    marked_late: bool = False  # the platform marks it as late, without a duration
    serial: int = 0  # a platform counter that increases with each upload: Canvas's attachment id
    shares_id: bool = False  # another upload in its download has the same submitters or id
    modules: dict[str, str] = {}  # course module -> the uploaded file that is graded as it
    notes: list[str] = []  # for the student's report
    flags: list[str] = []  # reasons for manual review; with no `modules`, nothing could be graded
    ignored_files: list[str] = []  # remarks on code and data that were left out, for both if points are lost
    writeups: list[str] = []  # file names in `<slug>.writeups`, a sibling of the staged directory
    digest: str = ""  # of the staged files
    missing_modules: list[str] = []  # the course's modules that it lacks, if it has any
    stub_modules: list[str] = []  # those of `modules` that contain only stubs
    unanswered_items: list[str] = []  # the manual items whose answer cell is still as it was handed out
    version: int = 1  # among the student's stored versions
    upload_digest: str = ""  # of the upload's own files and write-ups, without those of earlier attempts
    uploaded_at: datetime | None = None  # if `submitted_at` is that of an earlier attempt with the same work
    is_standalone: bool = False  # no version with a lower number adds files to it or replaces it
    own_upload: Submission | None = None  # the metadata from before earlier attempts were added
    inherited_files: list[str] = []  # the graded files that come from earlier attempts
    has_only_other_code: bool = False  # it has code, which defines no graded function
    absence_remarks: list[str] = []  # the flags that are untrue once an earlier attempt adds modules
    restored_from: int = 0  # the version that it is a copy of
    too_late_versions: list[int] = []  # newer versions that are past the late limit

    @property
    def identity(self) -> str:
        """A key that is stable across downloads: the submitters' ids if available, otherwise the label."""
        ids = sorted(person.identifier for person in self.people)
        # For git and ILIAS, directory names are unique, and more stable than the ids inferred from them.
        if not (ids and all(ids)) or self.shares_id or self.platform in ("git", "ilias"):
            return f"label:{self.student}"
        return f"{self.platform}:{' '.join(ids)}"

    @property
    def folded_identity(self) -> str:
        """`identity` without differences of letter case and Unicode normalization."""
        return unicodedata.normalize("NFKC", self.identity).casefold()

    @property
    def upload_time(self) -> datetime | None:
        return self.uploaded_at or self.submitted_at

    @property
    def distinct_label(self) -> str:
        """The label with an id appended, for when another submission has the same label."""
        person = self.people[0] if self.people else Person(name="")
        display_id = person.platform_id or person.student_id or person.email
        return f"{self.student} ({display_id})" if display_id else self.student

    def describe_missing_modules(self, modules: Collection[str]) -> list[str]:
        """Return a remark for each of the assigned `modules` that is missing."""
        return [f"No {module}.py was found." for module in self.missing_modules if module in modules]

    def is_older_than(self, other: Submission) -> bool:
        """Return whether this was uploaded before `other`, by upload time or else by `serial`."""
        if self.upload_time and other.upload_time:
            return self.upload_time < other.upload_time
        return 0 < self.serial < other.serial

    def is_same_upload(self, stored: Submission) -> bool:
        """Return whether `stored` came from the same files at the same time. Format 2 has only `digest`."""
        digest = self.upload_digest if stored.upload_digest else self.digest
        has_same_files = digest == (stored.upload_digest or stored.digest)
        return has_same_files and not (self.is_older_than(stored) or stored.is_older_than(self))

    @property
    def slug(self) -> str:
        """A file name for this student that is safe and distinct on every file system."""
        if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", self.student):
            return self.student
        unaccented = unicodedata.normalize("NFKD", self.student).encode("ascii", "ignore").decode()
        readable = re.sub(r"[^A-Za-z0-9]+", "-", unaccented).strip("-")[:40]
        return f"{readable or 'student'}.{hashlib.sha256(self.student.encode()).hexdigest()[:8]}"
