"""Tracks which files of an output directory the grader wrote, so that it overwrites no others."""

from collections.abc import Iterable
from pathlib import Path

from autograder.errors import UsageError
from autograder.store.storage import CLASS_FILE
from autograder.store.transaction import JOURNAL_DIRECTORY, Transaction

MANIFEST = ".published"  # the files that the grader wrote, apart from REQUIRED_OUTPUTS
REQUIRED_OUTPUTS = ("grades.csv", "index.html", "records", "reports")
OPTIONAL_OUTPUTS = ("upload.csv", "feedback.zip", "changes.csv", "work", "versions")


def require_output_directory(directory: Path) -> None:
    """Raise UsageError if `directory` is a file, or contains files that the grader would overwrite."""
    if file := next((path for path in (directory, *directory.parents) if path.is_file()), None):
        raise UsageError(f"{file} is a file. --out takes a directory, in which grades.csv is written.")
    if not any((directory / name).exists() for name in (CLASS_FILE, MANIFEST, JOURNAL_DIRECTORY)):
        require_absent(directory, [*REQUIRED_OUTPUTS, "upload.csv", "feedback.zip"])


def update_manifest(transaction: Transaction, names: set[str]) -> None:
    """Record `names`, the files about to be written, and remove the previous manifest's other files."""
    directory = transaction.root
    if (manifest := directory / MANIFEST).exists():
        previous_names = set(manifest.read_text(encoding="utf-8", errors="replace").split("\n"))
        require_absent(directory, sorted(names - previous_names))
        for path in [*directory.glob("*"), *directory.glob("reports/*")]:
            if (name := path.relative_to(directory).as_posix()) in previous_names and name not in names:
                transaction.remove(path)
    transaction.write(manifest, "\n".join(sorted(names)).encode())


def require_absent(directory: Path, names: Iterable[str]) -> None:
    for path in (directory / name for name in names):
        if any(path.iterdir()) if path.is_dir() else path.exists():
            raise UsageError(
                f"{path} was not written by the grader, which would overwrite it. "
                "Move it elsewhere, or pass a different --out to `grade run`."
            )


def reject_grader_output(directory: Path, source: Path) -> None:
    """Raise UsageError if the grader wrote `source`. A student's directory in work/ is accepted."""
    output_paths = [directory, *(directory / name for name in REQUIRED_OUTPUTS + OPTIONAL_OUTPUTS)]
    is_output = source.resolve() in map(Path.resolve, output_paths)
    if is_output or source.resolve().is_relative_to((directory / "reports").resolve()):
        raise UsageError(f"{source} is the grader's own output, not a download. Give the students' uploads.")


def list_instructor_paths(directory: Path) -> list[Path]:
    """Return the paths that the instructor added to `directory`, except hidden and spreadsheet lock files."""
    paths = (path for path in directory.iterdir() if path.name not in REQUIRED_OUTPUTS + OPTIONAL_OUTPUTS)
    return sorted(path for path in paths if not path.name.startswith((".", "~$")))


def make_relocatable(path: Path, output_directory: Path) -> Path:
    """Return `path` relative to `output_directory` if it is inside, so that the directory can be moved."""
    path, output_directory = path.resolve(), output_directory.resolve()
    return path.relative_to(output_directory) if path.is_relative_to(output_directory) else path
