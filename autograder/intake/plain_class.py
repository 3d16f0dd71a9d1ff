"""Decides whether a directory without a platform's naming pattern is a class, and lists its uploads."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import filterfalse, islice

from autograder.files.entries import Entry, create_root_file
from autograder.intake.names import CourseNames
from autograder.intake.summary_cache import SummaryCache, get_label, is_plain_file
from autograder.platforms import PLATFORMS
from autograder.platforms.base import Upload

MAX_VERSIONS = 3  # up to this many files named after a module may be one student's versions
MAX_ATTEMPTS = 9  # more rows that differ only in a number are numbered students
_ADVICE = "If that is wrong, give each student a folder, and run the whole class with --replace."


def create_upload(entry: Entry) -> Upload:
    upload = PLATFORMS["folder"].create_upload(get_label(entry), entry.name)
    upload.add(entry)
    return upload


def list_anonymous_modules(entries: list[Entry], summaries: SummaryCache) -> list[Entry]:
    """Return the plain files in `entries` that contain a module and whose names have no author."""
    anonymous = [entry for entry in entries if is_plain_file(entry) and not summaries.extract_author(entry)]
    return list(filter(summaries.has_module, anonymous))


def is_class(
    name: str, entries: list[Entry], is_handout: bool, known: Collection[str], summaries: SummaryCache
) -> bool:
    """Return whether `entries`, in the directory `name`, are a class. `known` are the stored labels."""
    imported = {word for entry in entries if is_plain_file(entry) for word in summaries[entry].imported}
    authored = filter(summaries.extract_author, entries)
    candidates = [entry for entry in authored if entry.is_zip or get_label(entry) not in imported]
    files = list(filter(is_plain_file, candidates))
    containers = [entry for entry in candidates if not is_plain_file(entry)]
    if anonymous := list_anonymous_modules(entries, summaries):
        # Next to a module with the expected name, `<module>_2.py` or one directory is another version.
        is_started = any(summaries[entry].is_started for entry in anonymous)
        files = [file for file in files if not (is_started and summaries.course.search_module(file.name))]
        uploads = (entry for entry in containers if get_label(entry) != name and summaries.has_module(entry))
        has_multiple = len(list(islice(uploads, 2))) > (is_handout or is_started)
        return has_multiple or (not is_handout and summaries.has_duplicate_module(files))
    anonymous_zips = [entry for entry in entries if entry.is_zip and not summaries.extract_author(entry)]
    if summaries.has_duplicate_module(containers + files + anonymous_zips):
        return True
    module_containers = list(filter(summaries.has_module, containers))
    module_files = list(filter(summaries.has_module, files))
    labels = set(map(get_label, module_containers + module_files))
    if len(labels) < 2 and name in known and labels.isdisjoint(known):
        return False  # a known student's upload, with an arbitrarily named directory or file
    if module_containers or len(module_files) > 1:
        unrelated = [entry for entry in module_files if not summaries.course.has_module_or_part(entry.name)]
        return bool(module_containers) or (len(unrelated) > 1 and name not in known)
    if module_files:  # a class of one, unless that file is named after a module or has helpers
        has_helpers = containers or any(get_label(entry) in imported for entry in entries)
        module = summaries.course.search_module(module_files[0].name)
        return get_label(module_files[0]) in known or not (has_helpers or module)
    has_submission = bool(containers) or any(map(summaries.is_submittable, files))
    return not any(map(summaries.has_module, entries)) and has_submission


def list_uploads(name: str, entries: list[Entry], summaries: SummaryCache) -> list[Upload]:
    """Return an upload for each of `entries` that could be a student's, preferring false positives."""
    files = [entry for entry in entries if is_plain_file(entry) and summaries.is_submittable(entry)]
    code = [entry for entry in files if summaries.course.is_code(entry.name)]
    unowned = [entry for entry in code if not summaries.extract_author(entry)]
    if unowned and not any(summaries.has_module(entry) for entry in code if summaries.extract_author(entry)):
        unowned = code  # the other scripts are the module's helpers
    containers, reserved = filterfalse(is_plain_file, entries), summaries.course.directories
    included = [entry for entry in containers if entry.name not in reserved or summaries.has_module(entry)]
    uploads = list(map(create_upload, included))
    by_label = {upload.submission.student: upload for upload in uploads}
    for entry in files:
        upload = create_upload(entry)
        if owner := by_label.get(upload.submission.student):
            owner.add(entry)
        elif summaries.extract_author(entry) and entry not in unowned:
            uploads.append(by_label.setdefault(upload.submission.student, upload))
    if any(summaries[entry].is_started for entry in unowned):
        uploads.append(upload := create_upload(Entry(name, "folder")))
        upload.files, paths = list(map(create_root_file, unowned)), ", ".join(entry.name for entry in unowned)
        upload.submission.flags.append(f"Code lies among the submissions and names no student: {paths}.")
    return uploads


def flag_if_split(uploads: list[Upload], summaries: SummaryCache) -> list[Upload]:
    """Flag and return `uploads`. An unknown platform may have made a separate entry of each file."""
    entries, course = [upload.files[0].entry for upload in uploads], summaries.course
    has_module_names = all(is_plain_file(entry) and course.search_module(entry.name) for entry in entries)
    module_sets = map(summaries.list_modules, uploads)
    is_split = len(course.functions) > 1 and all(len(modules) < 2 for modules in module_sets)
    if is_split and len(set().union(*map(summaries.list_modules, uploads))) > 1:
        reason = "No row holds more than one module, so one student's work may lie in several"
    elif has_module_names and 1 < len(uploads) <= MAX_VERSIONS:
        reason = "These rows may be versions of one student's file"
    else:
        return uploads
    for upload in uploads:
        upload.submission.flags.append(f"Each entry is graded as a student. {reason}. {_ADVICE}")
    return uploads


def flag_attempts(uploads: list[Upload], known: Collection[str], course: CourseNames) -> None:
    """Flag `uploads` whose labels differ only in numbers, such as `ann try 1` and `ann try 2`."""
    submissions = [upload.submission for upload in uploads if upload.submission.platform == "folder"]
    by_label = {submission.student: submission for submission in submissions}
    labels = {*by_label, *known}
    by_words: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for label in sorted(filter(course.extract_author, labels)):
        # Digits in the first word are part of a login or an id.
        first, *rest = re.split(r"[\W_]+", label.casefold(), maxsplit=1)
        by_words[first, *re.findall(r"[^\W\d_]+", "".join(rest))].append(label)
    are_all_numbered = len(by_words) > 1 and all(re.search(r"\d", label) for label in labels)
    for words, group in by_words.items():
        # By themselves, `student-1` and `student-2` are two students.
        is_distinctive = len(words) > 1 or are_all_numbered or words[0] in map(str.casefold, group)
        if is_distinctive and 1 < len(group) <= MAX_ATTEMPTS and re.search(r"\d", "".join(group)):
            for label in by_label.keys() & group:
                by_label[label].flags.append(
                    f"{', '.join(group)} differ only in numbers, and may be one student's attempts. "
                    "If so, keep the one that counts, and run the whole class with --replace."
                )


def flag_if_merged(upload: Upload, entries: list[Entry], summaries: SummaryCache) -> Upload:
    module_files = [entry for entry in entries if is_plain_file(entry) and summaries.has_module(entry)]
    authors = set(map(summaries.extract_author, module_files))
    if len(authors) > 1 and all(authors):
        file_names = ", ".join(entry.name for entry in module_files)
        upload.submission.flags.append(f"{file_names} are graded as one student's files. {_ADVICE}")
    return upload
