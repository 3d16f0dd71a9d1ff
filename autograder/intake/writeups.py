"""Stores the documents of an upload for manual grading, apart from the student's code."""

import html
import re
from pathlib import Path

from autograder.files.entries import MB, EntryError, File
from autograder.intake import names
from autograder.store.submission import Submission
from selfcheck.rubric import hash_content

MAX_FILE_BYTES = 20 * MB
MAX_BYTES = 40 * MB
MAX_FILES = 20

SUFFIXES = names.DOCUMENTS | names.MARKUP | {names.NOTEBOOK}
# A student's page opens in the marker's browser, so it may run no script and fetch nothing.
_IFRAME_TEMPLATE = """<!doctype html><meta charset="utf-8"><title>Write-up</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<iframe sandbox style="position:fixed; inset:0; width:100%; height:100%; border:0" srcdoc="{}"></iframe>"""


def store_writeups(directory: Path, files: list[File], upload: Submission, course: names.CourseNames) -> None:
    """Copy the write-ups in `files` to `directory`, newest and shallowest first, up to the limits."""
    remaining_bytes = MAX_BYTES
    stored_names: set[str] = set()
    for file in sorted(files, key=lambda file: (-file.version, len(file.path.parts), file.display_path)):
        file_name, suffix = file.path.name, names.get_suffix(file.path.name)
        is_text = suffix == ".txt" and not course.is_code(file_name) and file_name != "requirements.txt"
        if not (suffix in SUFFIXES or is_text) or course.directories.intersection(file.path.parts[:-1]):
            continue
        if len(stored_names) >= MAX_FILES or file.entry.size > min(MAX_FILE_BYTES, remaining_bytes):
            if not is_text:
                upload.notes.append(f"{file.display_path} was not kept: it is past the limits on write-ups.")
            continue
        try:
            content = file.entry.read()
        except EntryError as error:
            upload.flags.append(f"{file.display_path} {error}.")
            continue
        if hash_content(content) in course.page_digests:
            continue
        if suffix in (".html", ".htm"):
            content = _IFRAME_TEMPLATE.format(html.escape(content.decode(errors="replace"))).encode()
        stem = re.sub(r"[^\w -]", "_", names.get_stem(file_name))[:50]
        if (name := f"{stem}{suffix}").casefold() in stored_names:
            name = f"{stem} ({len(stored_names)}){suffix}"
        directory.mkdir(exist_ok=True)
        (directory / name).write_bytes(content)
        stored_names.add(name.casefold())
        upload.writeups.append(name)
        remaining_bytes -= file.entry.size
