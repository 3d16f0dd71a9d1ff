"""Gradescope's export: directories `submission_<id>`, and a metadata file that lists their submitters."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from typing import Any

import yaml
from dateutil import parser

from autograder.errors import UsageError
from autograder.files.entries import Entry, EntryError
from autograder.platforms.base import Listing, Platform, Upload, select_latest_attempts
from autograder.store.submission import Person, Submission

METADATA = "submission_metadata.yml"


class Gradescope(Platform):
    key, title, sheet = "gradescope", "Gradescope", None
    has_complete_downloads = True

    def uploads(self, listing: Listing) -> list[Upload]:
        entries = {entry.name: entry for entry in listing.entries}
        if METADATA not in entries or not any(re.fullmatch(r"submission_\d+", name) for name in entries):
            return []
        try:
            records = _read_records(entries[METADATA])
            attempts = [_create_upload(name, record, entries.get(name)) for name, record in records]
        except (yaml.YAMLError, EntryError, AttributeError, TypeError, ValueError, RecursionError) as error:
            cause = error if isinstance(error, yaml.YAMLError | EntryError) else "its structure is invalid"
            raise UsageError(f"{METADATA} cannot be used: {cause}. Export the submissions again.") from None
        identified = [upload for upload in attempts if not upload.submission.identity.startswith("label:")]
        uploads = select_latest_attempts(identified)
        counts = Counter(person.identifier for upload in uploads for person in upload.submission.people)
        for submission in (upload.submission for upload in uploads):
            duplicates = [person.name for person in submission.people if counts[person.identifier] > 1]
            submission.flags += [f"{name} is in another submission too." for name in duplicates]
        return uploads + [upload for upload in attempts if upload.submission.identity.startswith("label:")]


class _RecordLoader(yaml.CBaseLoader, yaml.composer.Composer):
    """Loads every scalar as a string, ignoring Ruby tags, and can load one record at a time."""


def _read_records(metadata: Entry) -> Iterator[tuple[str, Any]]:
    """Yield (directory name, record) pairs. `metadata` is streamed, since grading output makes it large."""
    with metadata.open() as stream:
        loader: Any = _RecordLoader(stream)
        loader.anchors = {}
        while loader.check_event(yaml.StreamStartEvent, yaml.DocumentStartEvent):
            loader.get_event()
        if not isinstance(loader.get_event(), yaml.MappingStartEvent):
            raise TypeError
        while not loader.check_event(yaml.MappingEndEvent):
            name, record = (loader.construct_document(loader.compose_node(None, None)) for _ in range(2))
            yield name, _normalize_keys(record)


def _normalize_keys(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.lstrip(":"): value for key, value in mapping.items()}


def _create_upload(directory_name: str, record: dict[str, Any], entry: Entry | None) -> Upload:
    people = [
        Person(name=fields.get("name", ""), student_id=fields.get("sid", ""), email=fields.get("email", ""))
        for fields in map(_normalize_keys, record.get("submitters") or [])
    ]
    label = " & ".join(person.name or person.email for person in people) or directory_name
    submission = Submission(student=label, platform="gradescope", people=people, origin=directory_name)
    with suppress(ValueError, OverflowError):
        created = parser.parse(record.get("created_at", ""))
        submission.submitted_at = created.astimezone(UTC) if created.tzinfo else None
    if not people:
        submission.flags.append(f"{METADATA} names no submitter for {directory_name}.")
    if not entry:
        submission.flags.append(f"{METADATA} lists {directory_name}, but the export has no such folder.")
    upload = Upload(submission)
    if entry:
        upload.add(entry)
    return upload
