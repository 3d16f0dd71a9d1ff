"""Finds the uploads in a download: by a platform's naming pattern, as a plain class, or as one submission."""

from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from autograder.files.entries import MB, Entry, EntryError, ZipRegistry, create_disk_entry
from autograder.intake import names, plain_class
from autograder.intake.contents import MAX_DIRECTORY_DEPTH, MAX_ZIP_DEPTH, MAX_ZIP_INDEX_BYTES
from autograder.intake.summary_cache import SummaryCache, get_label
from autograder.platforms import PLATFORMS
from autograder.platforms.base import Listing, Upload
from autograder.platforms.gradescope import METADATA
from autograder.store.submission import Submission

MAX_CLASS_INDEX_BYTES = 200 * MB  # over a million files
MAX_NAME_LENGTH = 600  # no platform writes longer names, on which their patterns would be slow
MAX_WRAPPED_ZIP_BYTES = 2048 * MB  # a class zip inside another zip is copied to a temporary file


def _exclude_artifacts(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind == "escape" or not names.is_artifact(entry.name)]


class LayoutDetector:
    def __init__(self, course: names.CourseNames, known: list[Submission], exit_stack: ExitStack) -> None:
        self.course, self.summaries = course, SummaryCache(course)
        self.labels = {submission.student for submission in known}
        self.context = [submission.origin for submission in known]
        self.zips = ZipRegistry(exit_stack, MAX_CLASS_INDEX_BYTES)
        self.wrapper_zip_count = 0
        self._classes: dict[Entry, list[Upload]] = {}  # cached by wrapper, or nesting would be exponential

    def find_uploads(self, source: Entry, parent: Path) -> list[Upload]:
        if uploads := self._find_partial_download(source, parent):
            return uploads
        if not source.is_container:
            if not self.summaries.is_submittable(source):
                advice = "Pass a directory, zip or .py file; pass a grade sheet with --roster"
                raise EntryError(f"is no submission. {advice}")
            return [plain_class.create_upload(source)]
        entries = source.list_children(self.zips)
        if uploads := self._find_class(get_label(source), entries):
            return uploads
        entries = _exclude_artifacts(entries)
        if any(entry.kind != "file" or self.summaries.is_submittable(entry) for entry in entries):
            return [plain_class.flag_if_merged(plain_class.create_upload(source), entries, self.summaries)]
        return []

    def _find_partial_download(self, source: Entry, parent: Path) -> list[Upload]:
        """Return the uploads of `source` if it is one entry of a platform's download in `parent`."""
        siblings = create_disk_entry(parent).try_list_children()
        metadata = [entry for entry in siblings if entry.name == METADATA]
        listing = Listing(parent.name, [source, *metadata], self.context + [entry.name for entry in siblings])
        directory = Entry(parent.name, "folder", lister=lambda: [source])  # may be a student directory
        for platform in PLATFORMS.values():
            uploads = [upload for upload in platform.uploads(listing) if source in upload.entries]
            if platform.has_distinctive_names and not uploads:
                uploads = platform.uploads(Listing(parent.parent.name, [directory], self.context))
            if uploads and (platform.has_distinctive_names or self._is_match(uploads, [], [], 0)):
                return uploads
        return []

    def _find_class(self, name: str, all_entries: list[Entry], depth: int = 0) -> list[Upload]:
        """Return the uploads in `all_entries` if the directory `name` is a class, otherwise an empty list."""
        entries, entry_names = _exclude_artifacts(all_entries), {entry.name for entry in all_entries}
        anonymous = plain_class.list_anonymous_modules(entries, self.summaries)
        if anonymous and "selfcheck" in entry_names:
            return []
        matchable = [entry for entry in entries if len(entry.name) <= MAX_NAME_LENGTH]
        listing = Listing(name, matchable, self.context)
        for platform in PLATFORMS.values():
            if uploads := platform.uploads(listing):
                matched = {entry for upload in uploads for entry in upload.entries}
                unmatched = [entry for entry in entries if entry not in matched]
                if platform.has_distinctive_names or self._is_match(uploads, unmatched, anonymous, depth):
                    return uploads + plain_class.list_uploads(name, unmatched, self.summaries)
        if wrapped_uploads := self._find_wrapped_class(name, entries, depth):
            return wrapped_uploads
        is_handout = not entry_names.isdisjoint({".git", "requirements.txt", *self.course.directories})
        if plain_class.is_class(name, entries, is_handout, self.labels, self.summaries):
            uploads = plain_class.list_uploads(name, entries, self.summaries)
            return plain_class.flag_if_split(uploads, self.summaries)
        return []

    def _is_match(self, uploads: list[Upload], rest: list[Entry], anonymous: list[Entry], depth: int) -> bool:
        """Return whether `uploads` are a platform's, and not a false positive like `run_10_200_best.py`."""
        authored = [upload for upload in uploads if self.course.extract_author(upload.submission.student)]
        if anonymous or any(entry.is_container for entry in rest):
            authored = list(islice(filter(self.summaries.list_modules, authored), 2))
        if len(authored) <= bool(anonymous):
            return False
        first = uploads[0]
        has_attachment_id = first.submission.serial > 31  # too large for a day or month
        is_certain = uploads[1:] or first.entries[1:] or first.submission.people[1:] or has_attachment_id
        return bool(is_certain) or not self._are_multiple(self._find_class_in(first.entries[0], depth))

    def _find_wrapped_class(self, name: str, entries: list[Entry], depth: int) -> list[Upload]:
        """Return the uploads in the only directory or zip of `entries`, if it wraps a class."""
        containers = [entry for entry in entries if entry.is_container]
        files = [entry for entry in entries if not entry.is_container]
        labels = set(map(get_label, containers))
        if len(labels) != 1 or any(self.summaries[entry].is_started for entry in files):
            return []
        wrapper = containers[0]  # the directory, if its zip is also present
        inner = self._find_class_in(wrapper, depth)
        has_platform = any(upload.submission.platform != "folder" for upload in inner)
        is_generic = get_label(wrapper) == name or not self.summaries.extract_author(wrapper)
        if inner and (has_platform or (is_generic and name not in self.labels) or self._are_multiple(inner)):
            return inner + plain_class.list_uploads(name, files, self.summaries)
        return []

    def _find_class_in(self, wrapper: Entry, depth: int) -> list[Upload]:
        if wrapper in self._classes:
            return self._classes[wrapper]
        self.wrapper_zip_count += wrapper.is_zip
        is_too_large = wrapper.is_zip_member and wrapper.size > MAX_WRAPPED_ZIP_BYTES
        if is_too_large or depth >= MAX_DIRECTORY_DEPTH or self.wrapper_zip_count > MAX_ZIP_DEPTH:
            return []
        try:
            # A wrapper that may be one student's zip gets the per-student index limit.
            author = self.summaries.extract_author(wrapper)
            zips = ZipRegistry(self.zips.exit_stack, MAX_ZIP_INDEX_BYTES) if author else self.zips
            uploads = self._find_class(get_label(wrapper), wrapper.list_children(zips), depth + 1)
        except EntryError:
            uploads = []
        return self._classes.setdefault(wrapper, uploads)

    def _are_multiple(self, uploads: list[Upload]) -> bool:
        return len(list(islice(filter(self.summaries.list_modules, uploads), 2))) == 2
