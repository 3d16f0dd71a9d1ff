"""Writes the directory in which a student's code runs."""

import errno
import hashlib
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from autograder.files.entries import MB, EntryError, File
from autograder.intake import names
from autograder.intake.contents import Contents
from autograder.intake.module_selection import Selection
from autograder.store.work import hash_directory
from selfcheck.loading.magics import list_run_paths
from selfcheck.loading.notebooks import Part, combine_parts

MAX_DATA_FILE_BYTES = 1 * MB
MAX_DATA_BYTES = 8 * MB
MAX_STAGED_FILES = 500
MAX_HASHED_BYTES = 32 * MB

_NAME_ERRNOS = {errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EILSEQ, errno.EINVAL}


def stage_files(
    directory: Path, contents: Contents, selection: Selection, course: names.CourseNames
) -> tuple[str, list[File]]:
    """Write the selected modules, their helpers and their data to `directory`. Add remarks to `selection`.

    Return their digest, and the uploaded files that the modules consist of or use.
    """
    staged = {PurePosixPath(f"{module}.py"): code.source for module, code in selection.modules.items()}
    for module in selection.extra_parts:
        graded = set(course.functions[module])
        code_files = selection.list_parts(module)
        parts = [
            Part(code.file.path.name, code.text, code.outline.implemented & graded) for code in code_files
        ]
        staged |= {PurePosixPath(name): text.encode() for name, text in combine_parts(module, parts).items()}
    used = [code.file for module in selection.modules for code in selection.list_parts(module)]
    # Without a module, the files may still be helpers or data for an earlier upload.
    files = [*(code.file for code in contents.code), *contents.other_files]
    anchors = used or sorted(files, key=lambda file: len(file.path.parts))[:1]
    support_files = _add_support_files(staged, anchors, contents, selection, course)
    for path, data in staged.items():
        _write_file(directory / path, data)
    # The instructor may grade these by hand, and must learn when they change.
    if not selection.modules:
        return hashlib.sha256(_hash_ungraded_files(contents.other_files)).hexdigest(), []
    return hash_directory(directory, _hash_ungraded_files(selection.ungradable_files)), used + support_files


def _hash_ungraded_files(files: list[File]) -> bytes:
    """Return the size and, if readable, the digest of each notebook, document and archive in `files`."""
    chunks, remaining_bytes = [], MAX_HASHED_BYTES
    for file in sorted(files, key=lambda file: (file.entry.size, file.display_path)):
        if names.get_suffix(file.path.name) in names.DOCUMENTS | names.ARCHIVES | {names.NOTEBOOK}:
            chunks.append(b"%d" % file.entry.size)
            with suppress(EntryError):
                if (remaining_bytes := remaining_bytes - file.entry.size) >= 0:
                    chunks.append(hashlib.sha256(file.entry.read()).digest())
    return b"".join(chunks)


def _add_support_files(
    staged: dict[PurePosixPath, bytes],
    modules: list[File],
    contents: Contents,
    selection: Selection,
    course: names.CourseNames,
) -> list[File]:
    versions = {code.file for code in [*selection.modules.values(), *selection.rejected]}
    imported = {word for code in contents.code for word in code.outline.imported}
    words = _split_words(b"\n".join(staged.values()).decode(errors="replace"))
    reserved = {f"{module}.py" for module in course.functions}
    run_names = {PurePosixPath(path).name for code in contents.code for path in list_run_paths(code.text)}
    runnable = [code for code in contents.code if not code.is_notebook or code.file.path.name in run_names]
    sources = {code.file: code.source for code in runnable}
    all_words = _split_words(b"\n".join(sources.values()).decode(errors="replace")) | words

    def is_data(file: File) -> bool:
        """Return whether `file` is data. Unreferenced markup is a write-up, which triggers no regrading."""
        suffix, is_named = names.get_suffix(file.path.name), _split_words(file.path.name) <= all_words
        return suffix not in names.UNSTAGED_SUFFIXES and (suffix not in names.MARKUP or is_named)

    def is_referenced(file: File) -> bool:
        return _split_words(names.get_stem(file.path.name)) <= words

    def rank(file: File) -> tuple[object, ...]:
        return (
            file not in sources,
            not file.written_by,  # running the notebook would overwrite the uploaded file
            not is_referenced(file),
            not _is_colocated(file, modules),
            -file.version,
            len(file.path.parts),
            file.display_path,
        )

    remaining_bytes, skipped = MAX_DATA_BYTES, []
    origins: dict[PurePosixPath, File] = {}
    for file in sorted([*sources, *filter(is_data, contents.other_files)], key=rank):
        path = _get_staged_path(file, modules, is_referenced(file))
        if path and file.version and names.get_stem(file.entry.name) in words and file not in sources:
            path = path.with_name(file.entry.name)  # the number in `list-1.txt` is part of the original name
        if path and file in sources and names.get_suffix(path.name) == names.NOTEBOOK:
            path = path.with_name(f"{path.name}.py")
        is_unused_version = file in versions and names.get_stem(file.path.name) not in imported
        if path is None or str(path) in reserved or is_unused_version:
            continue
        is_too_large = file not in sources and file.entry.size > min(MAX_DATA_FILE_BYTES, remaining_bytes)
        if path in origins:
            is_different = file in sources and sources[file].split() != staged[path].split()
            if is_different and path.stem in imported and _is_colocated(file, modules) and not file.version:
                used, ignored = origins[path].display_path, file.display_path
                selection.flag_ignored(f"Two helpers are named {path}: {used} was used, not {ignored}.")
        elif len(staged) >= MAX_STAGED_FILES or is_too_large:
            skipped.append(file)
        else:
            remaining_bytes -= 0 if file in sources else file.entry.size
            try:
                staged[path] = sources[file] if file in sources else file.entry.read()
                origins[path] = file
            except EntryError as error:
                selection.flag_ignored(f"{file.display_path} {error}.")
    remarks = [
        f"{file.display_path} was left out: it is past the limits on the size and number of files."
        for file in skipped
        if is_referenced(file) and not course.is_course_file(file.path)  # the grader supplies those
    ]
    selection.notes += remarks
    selection.ignored_files += remarks
    return [
        file
        for path, file in origins.items()
        if path.parts[0] not in course.directories and names.get_suffix(path.name) not in names.MARKUP
        if (words & set(path.with_suffix("").parts) if file in sources else _split_words(path.name) <= words)
    ]


def _split_words(text: str) -> set[str]:
    return set(re.findall(r"[\w-]+", text))


def _is_colocated(file: File, modules: list[File]) -> bool:
    """Return whether `file` is in or below the directory of one of `modules`, in the same zip."""
    return any(file.path.is_relative_to(module.path.parent) for module in modules if file.zips == module.zips)


def _get_staged_path(file: File, modules: list[File], is_referenced: bool) -> PurePosixPath | None:
    """Return the path of `file` from the nearest module's directory or, if `is_referenced`, an ancestor."""
    roots = {module.path.parent for module in modules}
    if is_referenced:
        roots.update(parent for module in modules for parent in module.path.parents)
    root = next((parent for parent in file.path.parents if parent in roots), None)
    if root is None:
        return None
    path = file.path.relative_to(root)
    return path.with_name(f"{names.get_stem(path.name)}.py") if names.is_python(path.name) else path


def _write_file(path: Path, data: bytes) -> None:
    """Write `data` to the new file `path`. Skip a name that is invalid or collides on this file system."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as stream:
            stream.write(data)
    except OSError as error:
        if error.errno not in _NAME_ERRNOS:
            raise
