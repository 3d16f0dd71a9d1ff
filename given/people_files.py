"""Given: finds the corpus, and reads tables of texts that are not in the course format."""

import gzip
import re
import zlib
from pathlib import Path

from given.tables import Row, Table, read_table

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
MAX_MEGABYTES = 200  # after decompression
MAX_TITLE_ROWS = 10
GZIP_MAGIC = b"\x1f\x8b"
NAME_HEADINGS = ("screen_name", "username", "user", "author", "speaker", "name")
TEXT_HEADINGS = ("text", "tweet", "message", "sentence")
HEADING_ADVICE = (
    f"With more than two columns, head the names {' or '.join(NAME_HEADINGS)}, "
    f"and the texts {' or '.join(TEXT_HEADINGS)}"
)

_CELL = rb'(?:"[^"]*(?:""[^"]*)*"|[^"\t\r\n]*)'
_HEADER = re.compile(rb"screen_name\ttext\r?\n")
_ROW = re.compile(rb"(?! *\t)" + _CELL + rb"\t" + _CELL + rb"\r?\n")


def find_corpus() -> Path:
    """Return the path of the only .tsv.gz file in data/. Raise ValueError if there is not exactly one."""
    paths = sorted(DATA_DIRECTORY.glob("*.tsv.gz"))
    if len(paths) != 1:
        names = " and ".join(path.name for path in paths) or "no .tsv.gz file"
        raise ValueError(f"data/ holds {names}. Say which file to analyse: python assignment4.py FILE")
    return paths[0]


def is_course_format(path: Path) -> bool:
    """Return whether `path` has exactly the format of 4.1, the only one that `read_data` must support."""
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_MEGABYTES * 10**6 + 1)
        content.decode()
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError):
        return False
    row = _HEADER.match(content)
    while row and row.end() < len(content):
        row = _ROW.match(content, row.end())
    return row is not None and len(content) <= MAX_MEGABYTES * 10**6


def read_other_format(path: Path) -> tuple[list[str], list[str]]:
    """Return the names and texts of the table at `path`. It needs known headings or exactly two columns."""
    if is_course_format(path):
        raise ValueError("this file is in the course format, which is for your `read_data` to read")
    rows, separator = _load_table(path)
    header_line, width, name_index, text_index = _detect_layout(rows)
    first_cells = {cells[0] for _, cells in rows}
    names, texts = [], []
    for line, cells in rows:
        if line <= header_line:
            continue
        if len(cells) <= max(name_index, text_index) or any(cells[width:]) or not cells[name_index].strip():
            advice = "" if header_line else f". {HEADING_ADVICE}"
            raise ValueError(f"line {line}: expected a name and a text, separated by {separator!r}{advice}")
        extra_rows = [text.split(separator) for text in cells[text_index].split("\n")[1:]]
        if "\n" in cells[name_index] or any(len(row) > 1 and row[0] in first_cells for row in extra_rows):
            raise ValueError(f"line {line}: a stray quote merges the next rows into this one")
        names.append(cells[name_index])
        texts.append(cells[text_index])
    if not names:
        raise ValueError("the corpus is empty: it has no row with a name and a text")
    return names, texts


def _load_table(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            is_gzip = file.peek().startswith(GZIP_MAGIC)
            return read_table(gzip.GzipFile(fileobj=file) if is_gzip else file, MAX_MEGABYTES)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"this gzip file is damaged ({error})") from None


def _detect_layout(rows: list[Row]) -> tuple[int, int, int, int]:
    """Return the header's line number (0 if none), the column count, and the name and text column indices."""
    for line, cells in rows[:MAX_TITLE_ROWS]:
        headings = [cell.strip().lower().replace(" ", "_") for cell in cells]
        names = [headings.index(heading) for heading in NAME_HEADINGS if heading in headings]
        texts = [headings.index(heading) for heading in TEXT_HEADINGS if heading in headings]
        if names and texts:
            return line, len(headings), names[0], texts[0]
    return 0, 2, 0, 1
