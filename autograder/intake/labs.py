"""Finds a lab's notebooks in an upload, and reads what nbgrader records beside and inside them."""

import json
import re
from contextlib import suppress
from datetime import datetime

from dateutil import tz

from autograder.files.entries import EntryError, File
from autograder.intake.contents import Code
from autograder.intake.names import CourseNames


def find_lab_candidates(code_files: list[Code], course: CourseNames) -> dict[str, list[Code]]:
    """Return the files that could be each notebook: by their name, or else by their questions and answers."""
    imported = {word for code in code_files if code.is_notebook for word in code.outline.imported}
    notebooks: dict[str, list[Code]] = {}
    scripts: dict[str, list[Code]] = {}
    for code in code_files:
        labels = set(
            re.findall(r"(?:^# ---- |check_*\(['\"])([\w.-]+)(?:, cell|['\"])", code.text, re.MULTILINE)
        )
        counts = {
            module: len(labels & course.question_names[module]) + len(code.outline.defined & set(names))
            for module, names in course.functions.items()
        }
        best = max(counts, key=counts.__getitem__)
        module = course.search_module(code.file.path.name) or (best if counts[best] else None)
        if module in counts and (code.is_notebook or code.file.path.stem not in imported):
            (notebooks if code.is_notebook else scripts).setdefault(module, []).append(code)
    return scripts | notebooks


def read_timestamp(files: list[File], course: CourseNames) -> datetime | None:
    """Return the time in nbgrader's timestamp.txt, such as `2027-01-08 14:58:23 UTC`."""
    for file in files:
        if course.is_timestamp(file.path) and not file.zips and file.entry.size < 100:
            with suppress(EntryError, ValueError):
                day, time, *zone = file.entry.read().decode("utf-8-sig").split()
                moment = datetime.fromisoformat(f"{day} {time}")
                is_named = zone and re.fullmatch(r"\w[\w/+-]*", zone[0])
                return moment.replace(tzinfo=tz.gettz(zone[0])) if is_named else moment
    return None


def list_unanswered_items(notebooks: list[File], course: CourseNames) -> list[str]:
    """Return the manual items whose cell has only its placeholder, in all of `notebooks` that have it."""
    items = {name: item for name, item in course.manual.items() if item.placeholder}
    verdicts: dict[str, bool] = {}
    for file in notebooks if items else []:
        module = course.search_module(file.path.name)
        with suppress(EntryError, ValueError, LookupError, TypeError, AttributeError):
            for cell in json.loads(file.entry.read())["cells"]:
                grade_id = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
                for name, item in items.items():
                    if item.grade_id == grade_id and module in (None, item.module):
                        is_unchanged = "".join(cell["source"]).split() == item.placeholder.split()
                        verdicts[name] = verdicts.get(name, True) and is_unchanged
    return [name for name, is_unchanged in verdicts.items() if is_unchanged]
