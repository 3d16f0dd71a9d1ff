"""Lists and reads the files of one upload, within fixed limits."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from autograder.files.entries import MB, Entry, EntryError, File, ZipRegistry
from autograder.intake import names
from selfcheck.lab.questions import convert_lab
from selfcheck.loading.magics import convert_script, extract_written_files, is_valid_python
from selfcheck.loading.notebooks import HEADER, convert_notebook, is_notebook_json
from selfcheck.loading.outline import Outline, parse_outline

MAX_ENTRIES = 20_000  # of directories, zips and code; and as many other files
MAX_NAME_LENGTH = 255
MAX_DIRECTORY_DEPTH = 30
MAX_ZIP_DEPTH = 5
MAX_ZIPS = 30
MAX_ZIP_INDEX_BYTES = 20 * MB  # over 100,000 files
MAX_INNER_ZIP_BYTES = 512 * MB
MAX_CODE_FILE_BYTES = 2 * MB
MAX_CODE_BYTES = 16 * MB
MAX_NOTEBOOK_BYTES = 64 * MB  # of all notebooks, with their outputs
MAX_WRITTEN_FILES = 50  # by the %%writefile cells of one notebook
MAX_DATA_FILES_PER_DIRECTORY = 1_000  # above this, all data files of the directory are skipped

_VENV_ENTRIES = {"pyvenv.cfg", "bin", "lib", "lib64", "include", "scripts", "share", "etc"}


@dataclass(frozen=True, eq=False)
class Code:
    file: File
    source: bytes
    outline: Outline

    @property
    def is_notebook(self) -> bool:
        return self.source.startswith(HEADER.encode())

    @property
    def text(self) -> str:
        return self.source.decode("utf-8-sig", errors="replace")


@dataclass
class Contents:
    code: list[Code] = field(default_factory=list)
    other_files: list[File] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # always reported as flags
    warnings: list[str] = field(default_factory=list)  # flags if nothing can be graded, otherwise notes


def read_contents(uploaded: list[File], course: names.CourseNames, exit_stack: ExitStack) -> Contents:
    walker = _Walker(course, exit_stack)
    files = walker.list_files(uploaded)
    # nbgrader's `submitted/STUDENT/` has a directory for each assignment, and their filenames may repeat.
    assignments = {file.path.parts[0] for file in files if course.is_timestamp(file.path)}
    if course.title in assignments:
        files = [file for file in files if file.path.parts[0] not in assignments - {course.title}]
    contents = walker.contents
    remaining_bytes, remaining_notebook_bytes = MAX_CODE_BYTES, MAX_NOTEBOOK_BYTES
    pending = deque(sorted(files, key=lambda file: not course.search_module(file.path.name)))
    while pending:
        file = pending.popleft()
        if not course.is_code(file.path.name):
            contents.other_files.append(file)
            continue
        has_notebook_name = names.get_suffix(file.path.name) == names.NOTEBOOK
        try:
            if has_notebook_name or _has_notebook_header(file.entry):
                if file.entry.size > remaining_notebook_bytes:
                    raise EntryError(f"is past the limit of {MAX_NOTEBOOK_BYTES // MB} MB for notebooks")
                remaining_notebook_bytes -= file.entry.size
                source = _read_notebook(file.entry, course)
            else:
                source = _read_script(file.entry, remaining_bytes)
            remaining_bytes -= _check_code_size(len(source), remaining_bytes)
            contents.code.append(code := Code(file, source, parse_outline(source, course.graded_functions)))
            pending += [] if file.written_by else _list_written_files(code)
        except EntryError as error:
            contents.errors.append(f"{file.display_path} {error}.")
            contents.other_files += [file] if has_notebook_name else []
    return contents


def _has_notebook_header(entry: Entry) -> bool:
    with entry.open() as stream:
        return is_notebook_json(stream.read(100))


def _read_notebook(entry: Entry, course: names.CourseNames) -> bytes:
    """Return the module of a notebook, or the content itself if it is a script under a notebook's name."""
    content = entry.read()
    try:
        return (convert_lab if course.notebooks else convert_notebook)(content).encode()
    except ValueError as error:
        is_candidate = len(content) <= MAX_CODE_FILE_BYTES and not is_notebook_json(content)
        is_script = is_candidate and is_valid_python(content.decode(errors="replace"))
        if is_script and parse_outline(content, course.graded_functions).defined:
            return content
        raise EntryError(f"cannot be graded: {error}") from None


def _read_script(entry: Entry, remaining_bytes: int) -> bytes:
    """Return the file's bytes, converted only if it is UTF-16 or an exported notebook with magics."""
    _check_code_size(entry.size, remaining_bytes)
    source = entry.read()
    if source.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # which Python cannot run
        source = source.decode("utf-16", errors="replace").encode()
    text = re.sub(r"\r\n?", "\n", source.decode("utf-8-sig", errors="replace"))
    return source if (converted := convert_script(text)) == text else converted.encode(errors="replace")


def _list_written_files(code: Code) -> Iterator[File]:
    """Yield the files that the %%writefile cells of `code` would create in its directory."""
    for name, text in islice(extract_written_files(code.text).items(), MAX_WRITTEN_FILES):
        path, content = PurePosixPath(name), text.encode(errors="replace")
        is_excluded = not names.EXCLUDED_DIRECTORIES.isdisjoint(path.parts)
        if not is_excluded and not any(names.is_artifact(part) or "\0" in part for part in path.parts):
            entry = Entry(path.name, "file", len(content), partial(io.BytesIO, content))
            origin = code.file.display_path
            display_path, path = f"{name} (written by {origin})", code.file.path.parent / path
            yield replace(code.file, entry=entry, display_path=display_path, path=path, written_by=origin)


def _check_code_size(size: int, remaining_bytes: int) -> int:
    if size > MAX_CODE_FILE_BYTES:
        raise EntryError(f"is over the limit of {MAX_CODE_FILE_BYTES // MB} MB for code")
    if size > remaining_bytes:
        raise EntryError(f"is past the limit of {MAX_CODE_BYTES // MB} MB for all code")
    return size


class _Walker:
    """Traverses an upload breadth first, so that the shallowest files are found before a limit is reached."""

    def __init__(self, course: names.CourseNames, exit_stack: ExitStack) -> None:
        self.course = course
        self.zips = ZipRegistry(exit_stack, MAX_ZIP_INDEX_BYTES)
        self.contents = Contents()
        self.zip_count = self.inner_zip_bytes = self.entry_count = self.data_file_count = 0

    def list_files(self, uploaded: list[File]) -> list[File]:
        files: list[File] = []
        unsafe_zips: set[tuple[str, ...]] = set()
        queue = deque(uploaded)
        while queue:
            file = queue.popleft()
            if file.entry.kind == "escape":
                unsafe_zips.add(file.zips)
                location = file.zips[-1] if file.zips else "The upload"
                self.contents.errors.append(f"{location} is refused: {file.entry.name} escapes its folder.")
            elif file.entry.kind == "link":
                is_code = self.course.is_code(file.path.name)
                remarks = self.contents.errors if is_code else self.contents.warnings
                remarks.append(f"{file.display_path} is a link or special file and was not read.")
            elif not file.entry.is_container:
                files.append(file)
            elif self.entry_count <= MAX_ENTRIES:
                queue.extend(_create_child_file(file, child) for child in self._filter_children(file))
        if self.entry_count > MAX_ENTRIES:
            self.contents.errors.append(f"The search stopped after {MAX_ENTRIES:,} folders and code files.")
        return [file for file in files if not any(file.zips[: len(zips)] == zips for zips in unsafe_zips)]

    def _filter_children(self, parent: File) -> list[Entry]:
        location = parent.display_path or "The folder"
        try:
            children = self._list_children(parent)
        except EntryError as error:
            self.contents.errors.append(f"{location} {error}.")
            return []
        if escapes := [child for child in children if child.kind == "escape"]:
            return escapes
        child_names = {child.name for child in children}
        if "conda-meta" in child_names:
            return []
        excluded = names.EXCLUDED_DIRECTORIES | (_VENV_ENTRIES if "pyvenv.cfg" in child_names else set())
        code, containers, data = [], [], []
        for child in children:
            is_excluded = names.is_artifact(child.name) or child.name.lower() in excluded
            if len(child.name) > MAX_NAME_LENGTH or is_excluded:
                continue
            if child.is_container:
                containers.append(child)
            elif self.course.is_code(child.name):
                code.append(child)
            else:
                data.append(child)
        if len(data) > min(MAX_DATA_FILES_PER_DIRECTORY, MAX_ENTRIES - self.data_file_count):
            self.contents.warnings.append(f"{location} holds too many data files, so they were left out.")
            data = []
        selected = (code + containers)[: MAX_ENTRIES - self.entry_count]
        self.entry_count += len(code + containers)
        self.data_file_count += len(data)
        return selected + data

    def _list_children(self, parent: File) -> list[Entry]:
        if len(parent.path.parts) > MAX_DIRECTORY_DEPTH:
            raise EntryError(f"lies more than {MAX_DIRECTORY_DEPTH} folders deep")
        if parent.entry.is_zip:
            unpacked_bytes = parent.entry.size if parent.entry.is_zip_member else 0
            if len(parent.zips) >= MAX_ZIP_DEPTH:
                raise EntryError(f"is nested more than {MAX_ZIP_DEPTH} zips deep")
            if self.zip_count >= MAX_ZIPS:
                raise EntryError(f"is past the limit of {MAX_ZIPS} zips")
            if self.inner_zip_bytes + unpacked_bytes > MAX_INNER_ZIP_BYTES:
                raise EntryError(f"is past the limit of {MAX_INNER_ZIP_BYTES // MB} MB for zips inside zips")
            self.zip_count += 1
            self.inner_zip_bytes += unpacked_bytes
        return parent.entry.list_children(self.zips)


def _create_child_file(parent: File, child: Entry) -> File:
    display_path = f"{parent.display_path}/{child.name}" if parent.display_path else child.name
    if parent.entry.is_zip:
        path, zips = parent.path.parent / child.name, (*parent.zips, parent.display_path)
        return replace(parent, entry=child, display_path=display_path, path=path, zips=zips)
    return replace(parent, entry=child, display_path=display_path, path=parent.path / child.name)
