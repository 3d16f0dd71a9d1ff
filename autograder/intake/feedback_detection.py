"""Recognizes a feedback.zip that is given as a download, under any name and also unpacked."""

import re

from autograder.files.entries import Entry, ZipRegistry
from autograder.intake import names

RECIPIENTS_FILE = "recipients.csv"
MAX_DEPTH = 4  # ILIAS's layout has three levels, and unpacking may add one
_REPORT_PATTERN = re.compile(r"(?:.*_)?feedback\.(?:txt|html)", re.DOTALL)


def is_feedback_archive(source: Entry, zips: ZipRegistry) -> bool:
    """Return whether `source` contains only reports, named for a platform or listed in recipients.csv."""
    file_names, entries = [], source.list_children(zips) if source.is_container else []
    for _ in range(MAX_DEPTH):
        visible = [entry for entry in entries if not names.is_artifact(entry.name)]
        file_names += [entry.name for entry in visible if entry.kind != "folder"]
        if not all(name.endswith((".txt", ".html", RECIPIENTS_FILE)) for name in file_names):
            return False
        entries = [child for entry in visible for child in entry.try_list_children()]
    is_feedback = RECIPIENTS_FILE in file_names or all(map(_REPORT_PATTERN.fullmatch, file_names))
    return bool(file_names) and not entries and is_feedback
