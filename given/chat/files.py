"""Opens the text of a chat export: a .txt file, or an entry of a .zip file."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TextIO

from given.chat.stamps import MAX_MESSAGE_LENGTH, find_first_stamp

MAX_BYTES = 250_000_000


@contextmanager
def open_export(path: Path) -> Iterator[TextIO]:
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK" or path.suffix.lower() == ".zip"
    if is_zip:
        with zipfile.ZipFile(path) as archive, _open_entry(archive, _find_chat_entry(archive)) as text:
            yield text
    else:
        _check_size(path.stat().st_size)
        with path.open(encoding="utf-8-sig") as text:
            yield text


def _open_entry(archive: zipfile.ZipFile, name: str, errors: str = "strict") -> TextIO:
    return io.TextIOWrapper(archive.open(name), encoding="utf-8-sig", errors=errors)


def _find_chat_entry(archive: zipfile.ZipFile) -> str:
    entries = [entry for entry in archive.infolist() if entry.filename.lower().endswith(".txt")]
    _check_size(sum(entry.file_size for entry in entries))
    names = [entry.filename for entry in entries]
    prefixes = ((name, _open_entry(archive, name, "ignore").read(MAX_MESSAGE_LENGTH)) for name in names)
    chats = [name for name, prefix in prefixes if find_first_stamp(prefix)]
    if "_chat.txt" in chats:  # as iOS names it
        return "_chat.txt"

    def is_attached(name: str) -> bool:
        """Return whether another chat in `archive` mentions `name`, which makes it an attachment."""
        filename, others = PurePosixPath(name).name, (other for other in chats if other != name)
        return any(filename in line for other in others for line in _open_entry(archive, other, "ignore"))

    main_chats = [name for name in chats if not is_attached(name)]
    if len(main_chats) != 1:
        raise ValueError(f"the zip contains {len(chats)} WhatsApp chats; unpack it and pass the chat's .txt")
    return main_chats[0]


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"more than {MAX_BYTES // 10**6} MB of text, which is the limit")
