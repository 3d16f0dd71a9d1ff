"""Merges an upload with the same student's earlier one, so that a partial upload keeps the other files."""

import shutil
from pathlib import Path

from autograder.intake.staged_upload import StagedUpload
from autograder.platforms import PLATFORMS
from autograder.store.submission import Submission
from autograder.store.versions import Version
from autograder.store.work import extract_words, get_writeups_directory, hash_directory, list_files
from selfcheck.loading import libraries
from selfcheck.loading.notebooks import Part, combine_parts
from selfcheck.loading.outline import parse_outline
from selfcheck.loading.statements import read_source
from selfcheck.rubric import Rubric


def merge_attempts(upload: StagedUpload, earlier: Version, rubric: Rubric) -> None:
    """Copy into `upload.directory` what it lacks of `earlier`, and update the metadata of `upload`."""
    previous = earlier.submission
    upload.own_upload = Submission(**upload.model_dump(include=set(Submission.model_fields)))
    modules = [
        module
        for module in previous.modules
        if module not in upload.modules
        or (module in upload.stub_modules and module not in previous.stub_modules)
    ]
    is_complete = PLATFORMS[upload.platform].has_complete_downloads and upload.modules and not modules
    if not is_complete:
        upload.writeups += _copy_missing_writeups(earlier, upload)
        has_added_functions = not rubric.notebooks and _add_missing_functions(
            earlier, upload, modules, rubric
        )
        upload.inherited_files = _copy_missing_files(earlier, upload, modules, rubric)
        if upload.inherited_files or has_added_functions:
            upload.digest = hash_directory(upload.directory)
    if modules:
        _describe_merge(upload, earlier, modules, rubric)
    if previous.modules and hash_directory(upload.directory) == hash_directory(earlier.directory):
        upload.digest = previous.digest
        _copy_earlier_time(upload, earlier, rubric)


def remove_inherited_files(submission: Submission, directory: Path) -> StagedUpload:
    """Undo `merge_attempts` in `directory`, which is a copy of the files of `submission`."""
    upload = StagedUpload(**(submission.own_upload or submission).model_dump(), directory=directory)
    for name in submission.inherited_files:
        (directory / name).unlink()
    for name in set(submission.writeups) - set(upload.writeups):
        (get_writeups_directory(directory) / name).unlink(missing_ok=True)
    upload.modules = {
        name: file for name, file in upload.modules.items() if (directory / f"{name}.py").exists()
    }
    upload.uploaded_at, upload.submitted_at = None, submission.upload_time
    return upload


def is_unrelated(upload: StagedUpload, earlier: Version | None) -> bool:
    """Return whether `upload` has code, but no graded function and no helper that `earlier` references."""
    words = _collect_words(earlier.directory) if earlier and upload.has_only_other_code else set()
    helpers = [path for path in list_files(upload.directory) if path.stem not in upload.modules]
    return upload.has_only_other_code and not any(_is_referenced(path, words) for path in helpers)


def _add_missing_functions(
    earlier: Version, upload: StagedUpload, replaced: list[str], rubric: Rubric
) -> bool:
    """Add to `upload` the functions that only a differently named file of `earlier` implements."""
    previous, has_added = earlier.submission, False
    for module in (upload.modules.keys() & previous.modules.keys() & rubric.modules.keys()) - set(replaced):
        sources = [read_source(attempt.directory / f"{module}.py") for attempt in (upload, earlier)]
        new, old = (parse_outline(source.encode(), rubric.modules[module]) for source in sources)
        functions = old.implemented - new.implemented - (new.imported - new.defined)
        if functions and upload.modules[module] != previous.modules[module]:
            new_part = Part(upload.modules[module], sources[0], new.implemented)
            parts = [new_part, Part("earlier", sources[1], functions)]
            for name, source in combine_parts(module, parts).items():
                (upload.directory / name).write_text(source, encoding="utf-8")
            upload.notes.append(f"The earlier upload was graded for {', '.join(sorted(functions))}.")
            has_added = True
    return has_added


def _copy_missing_files(
    earlier: Version, upload: StagedUpload, modules: list[str], rubric: Rubric
) -> list[str]:
    """Copy `modules` with all helpers and data or, without `modules`, the files that `upload` references."""
    copied = [Path(f"{module}.py") for module in modules]
    candidates = [path for path in list_files(earlier.directory) if not (upload.directory / path).exists()]
    for path in copied:
        shutil.copyfile(earlier.directory / path, upload.directory / path)
    while upload.modules or modules:
        words = _collect_words(upload.directory)
        batch = [
            path
            for path in candidates
            if not (upload.directory / path).exists()
            and not any((upload.directory / parent).is_file() for parent in path.parents)
            and (modules or _is_referenced(path, words))
            # A file that shadowed a library was excluded deliberately.
            and (modules or not libraries.is_allowed(path.stem, rubric.libraries))
        ]
        if not batch:
            break
        for path in batch:
            (upload.directory / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(earlier.directory / path, upload.directory / path)
        copied += batch
    return [path.as_posix() for path in copied]


def _copy_missing_writeups(earlier: Version, upload: StagedUpload) -> list[str]:
    source, destination = map(get_writeups_directory, (earlier.directory, upload.directory))
    existing = set(map(str.casefold, upload.writeups))
    missing = [name for name in earlier.submission.writeups if name.casefold() not in existing]
    names = [name for name in missing if (source / name).is_file()]
    for name in names:
        destination.mkdir(exist_ok=True)
        shutil.copyfile(source / name, destination / name)
    return names


def _describe_merge(upload: StagedUpload, earlier: Version, modules: list[str], rubric: Rubric) -> None:
    """Replace the remarks on missing modules with one that says where `modules` come from."""
    previous = earlier.submission
    files = ", ".join(rubric.notebooks.get(module, f"{module}.py") for module in modules)
    remark = f"The newest upload holds no work on {files}, so the earlier upload's was graded."
    is_unexpected = (
        PLATFORMS[upload.platform].has_complete_downloads
        or not upload.modules.keys().isdisjoint(modules)
        or is_unrelated(upload, earlier)
    )
    upload.stub_modules = [
        module
        for module in upload.modules | previous.modules
        if module in (previous if module in modules else upload).stub_modules
    ]
    upload.unanswered_items = [item for item in upload.unanswered_items if item in previous.unanswered_items]
    upload.modules |= {module: previous.modules[module] for module in modules}
    upload.missing_modules = [module for module in rubric.modules if module not in upload.modules]
    upload.notes.append(remark)
    flags = [flag for flag in upload.flags + previous.flags if flag not in upload.absence_remarks]
    upload.flags = list(dict.fromkeys([*flags, *[remark] * is_unexpected]))


def _copy_earlier_time(upload: StagedUpload, earlier: Version, rubric: Rubric) -> None:
    """Give `upload` the submission time of `earlier`, unless a manually graded write-up changed."""
    previous = earlier.submission
    digests = {hash_directory(get_writeups_directory(attempt.directory)) for attempt in (upload, earlier)}
    has_earlier_time = previous.is_older_than(upload) or (upload.marked_late and upload.serial == 0)
    if has_earlier_time and (not rubric.manual or len(digests) == 1):
        upload.uploaded_at = upload.upload_time
        upload.submitted_at, upload.marked_late = previous.submitted_at, previous.marked_late


def _collect_words(directory: Path) -> set[str]:
    sources = (directory / path for path in list_files(directory) if path.suffix == ".py")
    return {word for file in sources for word in extract_words(file.read_text("utf-8", "replace"))}


def _is_referenced(path: Path, words: set[str]) -> bool:
    """Return whether `words` contains the stem of `path`, or the name of its package."""
    name = path.parts[0].removesuffix(".py") if path.suffix == ".py" else path.stem
    return extract_words(name) <= words
