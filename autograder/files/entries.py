"""A read-only view of directories and zips. Nothing is extracted by name and no link is followed."""

import io
import re
import shutil
import stat
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Literal

MB = 2**20

Kind = Literal["file", "folder", "link", "escape"]  # a "link" is also a pipe or a device


class EntryError(Exception):
    """A file, directory or zip cannot be used. The message is worded to follow its name."""


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EntryError(f"cannot be read ({error.strerror or error})") from None
    except zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, RuntimeError:
        raise EntryError("is corrupt, or not what its name says") from None


@dataclass
class ZipRegistry:
    """Keeps zips open, and bounds the total size of their indexes, which zipfile holds in memory."""

    exit_stack: ExitStack
    index_limit: int
    index_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    kind: Kind
    size: int = 0
    opener: Callable[[], IO[bytes]] = io.BytesIO
    lister: Callable[[], list[Entry]] = list
    is_zip_member: bool = False

    @property
    def is_zip(self) -> bool:
        return self.kind == "file" and self.name.lower().endswith(".zip")

    @property
    def is_container(self) -> bool:
        return self.kind == "folder" or self.is_zip

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _translate_errors(), self.opener() as stream:
            yield stream

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size + 1)

    def list_children(self, zips: ZipRegistry | None = None) -> list[Entry]:
        """Return a directory's entries, sorted by name. With `zips` to keep it open, also list a zip."""
        with _translate_errors():
            entries = self._unzip(zips) if zips and self.is_zip else self.lister()
        return sorted(entries, key=lambda entry: (entry.name, entry.kind))

    def try_list_children(self) -> list[Entry]:
        """Return a directory's entries, or an empty list if it cannot be read."""
        with suppress(EntryError):
            return self.list_children()
        return []

    def copy_with_name(self, name: str) -> Entry:
        return replace(self, name=name)

    def _unzip(self, zips: ZipRegistry) -> list[Entry]:
        stream = zips.exit_stack.enter_context(self.opener())
        if self.is_zip_member:  # seeking backwards in a compressed member would unpack it again each time
            compressed, stream = stream, zips.exit_stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(compressed, stream)
            stream.flush()
        metered = zips.exit_stack.enter_context(_MeteredFile(stream.fileno(), closefd=False))
        metered.zips = zips
        archive = zips.exit_stack.enter_context(zipfile.ZipFile(metered))
        metered.zips = None
        return _list_zip_level(archive, [(_get_member_path(member), member) for member in archive.infolist()])


@dataclass(frozen=True, eq=False)
class File:
    """An entry and its location in an upload."""

    entry: Entry
    display_path: str  # its path in the upload, through any zips
    path: PurePosixPath  # its path if each zip were extracted into its parent directory
    zips: tuple[str, ...] = ()  # the enclosing zips, outermost first
    attachment: str = ""  # the uploaded file that it came with, where a platform keeps several versions
    version: int = 0  # higher is newer
    written_by: str = ""  # the `display_path` of the notebook whose %%writefile cell this is


def create_root_file(entry: Entry) -> File:
    """Return the File for `entry`, which is an uploaded file or the root directory of an upload."""
    name = "" if entry.kind == "folder" else entry.name
    return File(entry, name, PurePosixPath(name))


class _MeteredFile(io.FileIO):
    """Counts the index bytes that zipfile reads on opening, and raises above `zips.index_limit`."""

    zips: ZipRegistry | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.zips and size and size > 0:
            if self.zips.index_bytes + size > self.zips.index_limit:
                raise EntryError(f"lists too many files (over {self.zips.index_limit // MB} MB of names)")
            self.zips.index_bytes += size
        return super().read(size)


def create_disk_entry(path: Path, excluded: Collection[Path] = ()) -> Entry:
    """Return the entry for `path`. Its listings omit the `excluded` directories."""
    try:
        status = path.lstat()
    except OSError:
        return Entry(path.name, "file", opener=lambda: path.open("rb"))  # reading it raises the error
    if stat.S_ISDIR(status.st_mode):
        return Entry(path.name, "folder", lister=partial(_list_disk_directory, path, excluded))
    if stat.S_ISREG(status.st_mode):
        return Entry(path.name, "file", status.st_size, lambda: path.open("rb"))
    return Entry(path.name, "link")


def _list_disk_directory(directory: Path, excluded: Collection[Path]) -> list[Entry]:
    excluded = [path for path in excluded if directory in path.parents]
    entries = []
    for path in directory.iterdir():
        entry = create_disk_entry(path, excluded)
        is_ancestor = any(path in other.parents for other in excluded)
        if path not in excluded and (not is_ancestor or entry.lister()):
            entries.append(entry)
    return entries


def _get_member_path(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS and Info-ZIP write UTF-8 without setting the bit that says so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return re.sub(r"(?<=/)(?:\.?/)+|^\./(?:\.?/)*", "", name.replace("\\", "/"))


def _list_zip_level(archive: zipfile.ZipFile, members: list[tuple[str, zipfile.ZipInfo]]) -> list[Entry]:
    """Return one directory level of `members`. Subdirectories are listed lazily."""
    directories: dict[str, list[tuple[str, zipfile.ZipInfo]]] = {}
    files: dict[str, Entry] = {}
    for path, member in members:
        name, slash, rest = path.partition("/")
        if not name and not rest:
            continue
        if name in ("", "..") or (slash and re.fullmatch("[A-Za-z]:", name)):
            files["/"] = Entry(path[:200], "escape")
        elif slash:
            directories.setdefault(name, []).append((rest, member))
        elif stat.S_IFMT(member.external_attr >> 16) in (stat.S_IFLNK, stat.S_IFCHR, stat.S_IFBLK):
            files[name] = Entry(name, "link")
        else:
            size, opener = max(member.file_size, member.compress_size), partial(_open_member, archive, member)
            files[name] = Entry(name, "file", size, opener, is_zip_member=True)
    listers = {name: partial(_list_zip_level, archive, children) for name, children in directories.items()}
    return list(files.values()) + [Entry(name, "folder", lister=lister) for name, lister in listers.items()]


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise EntryError("is encrypted")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks bzip2 and LZMA without a bound on memory.
        raise EntryError("is compressed by an unusual method (only Deflate is read)")
    return archive.open(member)
