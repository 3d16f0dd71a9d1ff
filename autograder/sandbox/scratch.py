"""The working directory of student code. Its contents are untrusted."""

import os
import shutil
import subprocess
from pathlib import Path

MAX_ENTRIES = 5000


def clear_directory(directory: Path) -> None:
    for entry in directory.iterdir():
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
            continue
        try:
            shutil.rmtree(entry)
        except OSError, RecursionError:  # chmod and rm handle unreadable or very deep directories
            subprocess.run(["chmod", "-R", "u+rwx", "--", entry], capture_output=True)
            subprocess.run(["rm", "-rf", "--", entry], capture_output=True, check=True)


def is_over_quota(directory: Path, max_bytes: int) -> bool:
    pending, entry_count, size = [str(directory)], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entry_count, size = entry_count + 1, size + entry.stat(follow_symlinks=False).st_size
                    if entry_count > MAX_ENTRIES or size > max_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError:  # an unreadable directory could have any size
            return True
    return False
