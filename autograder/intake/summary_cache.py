"""Summarizes the contents of a download's entries, as needed to distinguish students."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass

from autograder.files.entries import Entry, create_root_file
from autograder.intake import names
from autograder.intake.contents import read_contents
from autograder.intake.module_selection import find_candidates
from autograder.platforms.base import Upload

_SUBMITTABLE_SUFFIXES = names.DOCUMENTS | names.ARCHIVES | {".zip"}


def get_label(entry: Entry) -> str:
    return names.get_stem(entry.name) if entry.kind == "file" else entry.name


def is_plain_file(entry: Entry) -> bool:
    return entry.kind == "file" and not entry.is_zip


@dataclass(frozen=True)
class UploadSummary:
    modules: set[str]
    is_started: bool  # at least one graded function is implemented
    imported: set[str]


class SummaryCache:
    """Reads and summarizes each entry once, on first access."""

    def __init__(self, course: names.CourseNames) -> None:
        self.course = course
        self._summaries: dict[Entry, UploadSummary] = {}

    def __getitem__(self, entry: Entry) -> UploadSummary:
        if entry not in self._summaries:
            with ExitStack() as exit_stack:
                code_files = read_contents([create_root_file(entry)], self.course, exit_stack).code
            modules = set(find_candidates(code_files, self.course))
            if not code_files and names.get_suffix(entry.name) in names.ARCHIVES | {names.NOTEBOOK}:
                modules.update(filter(None, [self.course.search_module(entry.name)]))
            imported = {word for code in code_files for word in code.outline.imported if is_plain_file(entry)}
            is_started = any(code.outline.implemented for code in code_files)
            self._summaries[entry] = UploadSummary(modules, is_started, imported)
        return self._summaries[entry]

    def list_modules(self, upload: Upload) -> set[str]:
        return {module for file in upload.files for module in self[file.entry].modules}

    def has_module(self, entry: Entry) -> bool:
        return bool(self[entry].modules)

    def has_duplicate_module(self, entries: Iterable[Entry]) -> bool:
        seen: set[str] = set()
        for entry in entries:
            if not seen.isdisjoint(self[entry].modules):
                return True
            seen |= self[entry].modules
        return False

    def extract_author(self, entry: Entry) -> str:
        return "" if entry.kind == "escape" else self.course.extract_author(get_label(entry))

    def is_submittable(self, entry: Entry) -> bool:
        return self.course.is_code(entry.name) or names.get_suffix(entry.name) in _SUBMITTABLE_SUFFIXES
