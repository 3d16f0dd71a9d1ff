"""Writes a mapping from paths to contents as a directory or a zip."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from autograder.errors import UsageError, create_write_error

type Writer = Callable[[Path, bytes], None]


def require_unused_path(path: Path) -> None:
    if path.is_file() or (path.is_dir() and any(entry.name != ".git" for entry in path.iterdir())):
        raise UsageError(f"{path} already exists and may contain someone's work. Choose a new name.")


def write_directory(directory: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


def write_atomically(path: Path, content: bytes) -> None:
    """Write `content` to a temporary file and rename it to `path`, so that no reader sees a partial file."""
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path.write_bytes(content)
        temporary_path.replace(path)
    except OSError as error:
        with suppress(OSError):
            temporary_path.unlink()
        raise create_write_error(path, error) from None


def write_zip(path: Path, files: Mapping[str, bytes | Path], write: Writer = write_atomically) -> None:
    """Write `files` to `path` as a reproducible zip. Files that start with #! are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, file in files.items():
            entry, content = zipfile.ZipInfo(name), file.read_bytes() if isinstance(file, Path) else file
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    write(path, buffer.getvalue())
