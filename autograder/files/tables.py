"""Reads the instructor's CSV and .xlsx sheets, and writes CSV that spreadsheets can safely open."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit
lazy import openpyxl

from autograder.errors import UsageError
from selfcheck.text import printable

MAX_MEGABYTES = 20
MAX_TITLE_ROWS = 30
SEPARATORS = "\t;,|"  # in order of preference
NUMBER_PATTERN = re.compile(r"\d{1,9}(?:[.,]\d*)?|[.,]\d+", re.ASCII)


def normalize_text(text: str) -> str:
    """Return the words of `text` without case, accents or punctuation."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not "\u0300" <= letter <= "\u036f")
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def parse_number(text: str) -> Decimal:
    if not NUMBER_PATTERN.fullmatch(text):
        raise ValueError(f"{text!r} is not a plain number such as 2 or 1.5")
    return Decimal(text.replace(",", "."))


@dataclass
class Table:
    path: Path
    delimiter: str
    header: list[str]
    rows: dict[int, list[str]]  # by line number; each as long as the header
    other_worksheets: list[str]  # the titles of those that have content but are not read

    def find_column(self, *headings: str) -> int | None:
        """Return the index of the first of `headings` that the table has, or None."""
        normalized_header = [normalize_text(heading) for heading in self.header]
        for heading in headings:
            if normalized_header.count(heading) > 1:
                message = f"{self.path} has more than one column named {heading!r}. Remove the others."
                raise UsageError(message)
            if heading in normalized_header:
                return normalized_header.index(heading)
        return None

    def has_columns(self, *headings: str) -> bool:
        return set(headings) <= set(map(normalize_text, self.header))

    def get_cells(self, *headings: str) -> dict[int, str]:
        """Return the cells of `find_column(*headings)` by line number, empty if the column is absent."""
        index = self.find_column(*headings)
        return {line: "" if index is None else row[index].strip() for line, row in self.rows.items()}


def read_table(path: Path, headings: Collection[str]) -> Table:
    """Read a CSV or .xlsx file. The header is the leading row that contains most of `headings`."""
    if not path.is_file():
        raise UsageError(f"{path} is not a file.")
    if path.stat().st_size > MAX_MEGABYTES << 20:
        raise UsageError(f"{path} is larger than the limit of {MAX_MEGABYTES} MB.")
    if zipfile.is_zipfile(path):
        delimiter, (numbered_rows, other_worksheets) = ",", _read_xlsx(path, headings)
    else:
        (delimiter, numbered_rows), other_worksheets = _read_csv(path, headings), []
    rows = {line: row for line, row in numbered_rows if any(cell.strip() for cell in row)}
    header = rows.pop(min(rows)) if rows else []
    while header and not header[-1].strip():
        header.pop()
    for line, row in rows.items():
        if any(cell.strip() for cell in row[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: more cells than headings. Quote text that contains {delimiter!r}."
            )
        rows[line] = (row + [""] * len(header))[: len(header)]
    return Table(path, delimiter, header, rows, other_worksheets)


def _find_header_index(rows: list[list[str]], headings: Collection[str]) -> int:
    def rank(index: int) -> tuple[int, int]:
        match_count = sum(normalize_text(cell) in headings for cell in rows[index])
        # A header in another language still has more text cells than a title or a student's row.
        text_cell_count = sum(bool(re.fullmatch(r"\D+", cell.strip())) for cell in rows[index])
        return match_count, 0 if match_count > 1 else text_cell_count

    return max(range(len(rows)), key=rank, default=0)


def _read_csv(path: Path, headings: Collection[str]) -> tuple[str, Iterable[tuple[int, list[str]]]]:
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise UsageError(f"{path} is not a CSV file. In a spreadsheet, save it as 'CSV UTF-8' or as .xlsx.")
    lines = list(io.StringIO(text, newline="")) or [""]
    # Remove the separators inside quotes.
    leading_lines = lines[:MAX_TITLE_ROWS]
    masked = [re.sub(r'"[^"]*"|\'', lambda match: normalize_text(match[0]), line) for line in leading_lines]
    split_lines = [re.split(f"[{SEPARATORS}]", line) for line in masked]
    start = _find_header_index(split_lines, headings)
    # Assignment titles may contain separators, so sniff the header only up to its last known heading.
    header = split_lines[start]
    indices = [index for index, cell in enumerate(header) if normalize_text(cell) in headings]
    sample_cells = header[: max(indices[-1] + 1, 2)] if indices else header
    sample = re.sub(f"[^{SEPARATORS}]", "x", masked[start][: len(",".join(sample_cells))])
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    delimiter = sniffer.sniff(sample, SEPARATORS).delimiter if len(sample_cells) > 1 else ","
    is_padded = bool(re.search(f'[{delimiter}] +"', text))

    def iter_rows() -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=is_padded, strict=True)
        line = start + 1
        try:
            for row in reader:
                yield line, row
                line = start + reader.line_num + 1
        except csv.Error as error:
            raise UsageError(f"{path}, line {line}: {error}. Look for a stray quote.") from None

    return delimiter, iter_rows()


def _read_xlsx(path: Path, headings: Collection[str]) -> tuple[Iterable[tuple[int, list[str]]], list[str]]:
    """Return the rows of the first worksheet, with the values of formulas, and the others' titles."""
    try:
        with path.open("rb") as file:
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > 5 * MAX_MEGABYTES << 20:
                raise ValueError(f"it unpacks to over {5 * MAX_MEGABYTES} MB")
            sheet, *others = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            titles = [other.title for other in others if any(map(any, other.values))]
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = [list(map(_format_cell, row)) for row in sheet.iter_rows()]
    except Exception as error:  # openpyxl lets its parsers' errors through
        raise UsageError(
            f"{path} cannot be read as .xlsx ({error}). Save it as .xlsx or 'CSV UTF-8'."
        ) from None
    return islice(enumerate(rows, 1), _find_header_index(rows[:MAX_TITLE_ROWS], headings), None), titles


def _format_cell(cell: Any) -> str:
    if isinstance(cell.value, datetime) and "h" not in cell.number_format.lower():
        return str(cell.value).removesuffix(" 00:00:00")  # a date alone means the end of that day
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{100 * cell.value:.15g}%"  # 50% is not 0.5 points
    if isinstance(cell.value, float):
        return f"{cell.value:.15g}"
    return "" if cell.value is None else str(cell.value)


def escape_formula(cell: str) -> str:
    """Return `cell`, prefixed with an apostrophe if a spreadsheet would evaluate it as a formula."""
    cell = printable(cell.replace("\r\n", "\n"))
    is_safe = cell == "-" or (cell.startswith("-") and NUMBER_PATTERN.fullmatch(cell[1:]))
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and not is_safe else cell


def encode_csv(rows: Iterable[Iterable[str]], *, verbatim: bool = False) -> bytes:
    """Return `rows` as CSV. `verbatim` disables formula escaping, which a platform's import would keep."""
    text = io.StringIO()
    csv.writer(text).writerows(rows if verbatim else (map(escape_formula, row) for row in rows))
    return text.getvalue().encode()
