"""ILIAS: a directory `<last name>_<first name>_<login>_<user id>` per student, inside one per team."""

import re
import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.files.entries import Entry, File, create_root_file
from autograder.platforms.base import Listing, Platform, Upload
from autograder.platforms.sheet import Row
from autograder.store.submission import Person, Submission
from selfcheck.text import printable

LATE_VERSION = 10_000  # above any number in `name (2).py`
_MEMBER = re.compile(r"((?:[^\d_]|__)+)_((?:[^\d_]|__)+)_(.+)_(\d+)", re.DOTALL)
_TEAM = re.compile(r"\D+ \d+")
_LABELLED = re.compile(r"(\D{1,40}?) - (.+)", re.DOTALL)
_NUMBERED = re.compile(r"(.+) \((\d{1,4})\)(\.[^ ]*)?", re.DOTALL)
_LATE = re.compile(r"(?i)\blate\b|\bversp")  # the label in English and in German


class Ilias(Platform):
    key, title, sheet = "ilias", "ILIAS", None
    has_distinctive_names, has_late_marker, has_bulk_feedback = False, True, True
    feedback_steps = (
        "Under the exercise's Submissions and Grades, choose Multi-Feedback and upload feedback.zip."
    )

    def uploads(self, listing: Listing) -> list[Upload]:
        uploads = []
        for entry in listing.entries:
            members = entry.try_list_children() if is_team_name(entry.name) else [entry]
            members = [member for member in members if not member.name.startswith(".")]
            if members and all(map(_is_member, members)):
                upload = self.create_upload(entry.name, entry.name)
                upload.entries = [entry]
                upload.submission.people = [_parse_person(member.name) for member in members]
                _add_files(upload, members)
                uploads.append(upload)
        ids = {upload.submission.people[0].platform_id for upload in uploads}
        return uploads if len(ids) == len(uploads) else []  # a shared number, as in `lee_ann_hw_4`, is no id

    def feedback_names(self, submission: Submission, rows: list[Row]) -> list[str]:
        names = [(re.sub(r"\W+", "_", person.name), person.platform_id) for person in submission.people]
        return [f"feedback/{name}_{user_id}/feedback.html" for name, user_id in names]


def is_team_name(name: str) -> bool:
    return bool(_TEAM.fullmatch(name))


def drop_replaced_letters(name: str) -> str:
    """Return `name` without the letters beyond Latin-1, each of which ILIAS writes as `__`."""
    return re.sub(r"[^\x00-\xff]", "", unicodedata.normalize("NFC", name))


def _is_member(entry: Entry) -> bool:
    return bool(_MEMBER.fullmatch(entry.name)) and any(
        child.kind == "file" for child in entry.try_list_children()
    )


def _parse_person(directory_name: str) -> Person:
    *words, user_id = printable(directory_name).replace("__", "").split("_")
    words = [""] * (3 - len(words)) + words
    if len(words) > 3:  # the boundary between the names and the login is ambiguous
        return Person(name=" ".join(words), platform_id=user_id)
    return Person(name=f"{words[1]} {words[0]}".strip() or words[2], login=words[2], platform_id=user_id)


def _list_files(member: Entry) -> list[Entry]:
    """Return the entries of `member` if ILIAS has renamed any, and otherwise the directory as a whole."""
    entries = member.try_list_children()
    is_renamed = any(_LABELLED.fullmatch(entry.name) or _NUMBERED.fullmatch(entry.name) for entry in entries)
    return entries if is_renamed else [member]


def _add_files(upload: Upload, members: list[Entry]) -> None:
    """Add the files of `members`. If some are late, the others also form an earlier attempt."""
    on_time_files: list[File] = []
    for entry in (entry for member in members for entry in _list_files(member)):
        name, is_late, number = entry.name, False, 1
        # The label is in the site's language.
        if entry.kind != "folder" and (labelled := _LABELLED.fullmatch(name)):
            name, is_late = labelled[2], bool(_LATE.search(labelled[1]))
            if not is_late:
                upload.submission.flags.append(f"ILIAS may have marked {entry.name} as late.")
        if numbered := _NUMBERED.fullmatch(name):  # a second file of one name is `name (2).py`
            name, number = numbered[1] + (numbered[3] or ""), int(numbered[2])
        file = create_root_file(entry)
        if entry.kind != "folder":
            version = number - 1 + is_late * LATE_VERSION
            file = replace(file, path=PurePosixPath(name), attachment=name.lower(), version=version)
        upload.files.append(file)
        on_time_files += [] if is_late else [file]
    if len(on_time_files) < len(upload.files):
        if on_time_files:
            upload.earlier_attempts = [Upload(upload.submission.model_copy(deep=True), files=on_time_files)]
        upload.submission.marked_late = True
