"""The stored work: the graded files, in one directory per student."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path

from autograder.store.schemas import ClassList
from autograder.store.submission import Submission

WORK, WRITEUPS = "work", ".writeups"


def get_work_directory(root: Path, submission: Submission) -> Path:
    return root / WORK / submission.slug


def locate_writeups(root: Path, submission: Submission) -> Path:
    return get_writeups_directory(get_work_directory(root, submission))


def get_writeups_directory(work_directory: Path) -> Path:
    return work_directory.with_name(work_directory.name + WRITEUPS)


def list_files(directory: Path) -> list[Path]:
    """Return the sorted relative paths of the files in `directory`, which need not exist."""
    paths = [path.relative_to(directory) for path in sorted(directory.rglob("*")) if path.is_file()]
    return [path for path in paths if not _is_generated(path)]


def hash_directory(directory: Path, suffix: bytes = b"") -> str:
    """Return a digest of the names and contents of the files in `directory`, followed by `suffix`."""
    return _hash_files({path: (directory / path).read_bytes() for path in list_files(directory)}, suffix)


def _hash_files(files: dict[Path, bytes], suffix: bytes = b"") -> str:
    digest = hashlib.sha256()
    for path, data in files.items():
        digest.update(ascii((path.as_posix(), len(data))).encode() + data)
    digest.update(suffix)
    return digest.hexdigest()


def is_work_intact(
    root: Path, class_list: ClassList, submission: Submission, modules: Collection[str]
) -> bool:
    """Return whether the work directory of `submission` contains `modules`, unmodified."""
    stored = class_list.work.get(submission.student, {})
    actual = hash_modules(get_work_directory(root, submission), stored)
    return all(module in stored and actual[module] == stored[module] for module in modules)


def hash_modules(directory: Path, modules: Collection[str]) -> dict[str, str]:
    """Return a digest per module of the files in `directory`, except code that only other `modules` reach.

    Data files count for every module, since code can open a file without naming it.
    """
    files = {path: (directory / path).read_bytes() for path in list_files(directory)}
    sources = {path: data for path, data in files.items() if path.suffix == ".py"}
    dependencies = {module: _find_dependencies(module, sources) for module in modules}
    digests = {}
    for module, paths in dependencies.items():
        excluded = set().union(*dependencies.values()) - paths
        digests[module] = _hash_files({path: data for path, data in files.items() if path not in excluded})
    return digests


def _find_dependencies(module: str, sources: dict[Path, bytes]) -> set[Path]:
    """Return the files that `module` reaches. Any mention counts, to cover `importlib` and syntax errors."""
    reachable = [path for path in sources if path == Path(f"{module}.py")]
    unvisited = {p: extract_words(p.with_suffix("").as_posix()) for p in sources if p not in reachable}
    for path in reachable:
        words = extract_words(sources[path].decode(errors="replace"))
        for other in [other for other, names in unvisited.items() if not names.isdisjoint(words)]:
            reachable.append(other)
            del unvisited[other]
    return set(reachable)


def extract_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _is_generated(path: Path) -> bool:
    """Return whether `path` is Finder metadata or cached bytecode."""
    return path.name == ".DS_Store" or "__pycache__" in path.parts
