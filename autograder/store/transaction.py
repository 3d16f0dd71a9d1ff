"""Changes to an output directory that can be undone.

Every change is a rename, logged before it happens. A replaced file is renamed into the journal directory,
which is deleted on commit. If the process is killed, the next transaction undoes the logged renames.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.errors import UsageError, create_write_error

JOURNAL_DIRECTORY, LOCK_FILE = ".journal", ".lock"
type Rename = tuple[Path, Path]


class Transaction:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._journal = root / JOURNAL_DIRECTORY
        self._log = self._journal / "log"
        self._renames: list[Rename] = []
        self._path_counter = count()

    def allocate_path(self) -> Path:
        """Return an unused path, whose content is deleted when the transaction ends."""
        self._journal.mkdir(exist_ok=True)
        return self._journal / str(next(self._path_counter))

    def write(self, path: Path, content: bytes) -> None:
        if path.is_file() and path.read_bytes() == content:
            return
        try:
            (temporary_file := self.allocate_path()).write_bytes(content)
        except OSError as error:
            raise create_write_error(path, error) from None
        self.remove(path)
        self.move(temporary_file, path)

    def remove(self, path: Path) -> None:
        """Remove a file or an empty directory, if it exists."""
        if path.is_dir() and any(path.iterdir()):
            raise UsageError(f"{path} is a directory that the grader did not write. Move it elsewhere.")
        if path.exists(follow_symlinks=False):
            self.move(path, self.allocate_path())

    def move(self, source: Path, destination: Path) -> None:
        """Rename `source` to `destination`, which must not exist. Missing parents are created."""
        if destination.exists():
            raise UsageError(f"{destination} exists and would be overwritten. Move it elsewhere.")
        try:
            if not destination.parent.exists():
                (empty_directory := self.allocate_path()).mkdir()
                self.move(empty_directory, destination.parent)
            self._journal.mkdir(exist_ok=True)
            with self._log.open("a", encoding="ascii") as log:
                names = [path.relative_to(self.root).as_posix() for path in (source, destination)]
                log.write(f"{json.dumps(names)}\n")
            self._renames.append((source, destination))
            shutil.move(source, destination)
        except OSError as error:
            path = source if self._journal in destination.parents else destination
            raise create_write_error(path, error) from None

    def create_checkpoint(self) -> None:
        """Keep the changes so far if the command is interrupted. `roll_back` still undoes them."""
        self._log.unlink(missing_ok=True)

    def commit(self) -> None:
        self.create_checkpoint()
        shutil.rmtree(self._journal, ignore_errors=True)

    def roll_back(self) -> None:
        self._undo(self._renames)

    def roll_back_to_checkpoint(self) -> None:
        renames = []
        with suppress(FileNotFoundError, ValueError):  # the last line may be incomplete
            for line in self._log.read_text(encoding="ascii").splitlines():
                source, destination = (self.root / name for name in json.loads(line))
                if all(path.resolve().is_relative_to(self.root.resolve()) for path in (source, destination)):
                    renames.append((source, destination))
        self._undo(renames)

    def _undo(self, renames: list[Rename]) -> None:
        for source, destination in reversed(renames):
            if destination.exists(follow_symlinks=False) and not source.exists():
                shutil.move(destination, source)
        self.commit()


@contextmanager
def open_transaction(root: Path) -> Iterator[Transaction]:
    """Lock `root`, creating it if necessary, and yield a transaction on it.

    A UsageError or OSError undoes every change. Any other exception, such as KeyboardInterrupt, undoes the
    changes since the last checkpoint.
    """
    created_paths = [path for path in (root / LOCK_FILE, root, *root.parents) if not path.exists()]
    root.mkdir(parents=True, exist_ok=True)
    transaction = Transaction(root)
    with _lock_directory(root):
        transaction.roll_back_to_checkpoint()
        try:
            yield transaction
        except BrokenPipeError:  # a closed stdout counts as an interruption
            transaction.roll_back_to_checkpoint()
            raise
        except UsageError, OSError:
            transaction.roll_back()
            with suppress(OSError):
                for path in created_paths:
                    path.rmdir() if path.is_dir() else path.unlink()
            raise
        except BaseException:
            transaction.roll_back_to_checkpoint()
            raise
        transaction.commit()


def is_directory_locked(directory: Path) -> bool:
    """Return whether a command is working in `directory`."""
    try:
        with FileLock(directory / LOCK_FILE, timeout=0):
            return False
    except Timeout:
        return True


@contextmanager
def _lock_directory(directory: Path) -> Iterator[None]:
    """Lock `directory`, waiting for other commands. The lock is released whenever its process exits."""
    lock = FileLock(directory / LOCK_FILE)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        print(f"Waiting for another command that is working in {directory} ...", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
