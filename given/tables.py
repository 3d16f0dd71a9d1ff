"""Given: reads the tables of points or texts that you pass to the scripts."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

SEPARATORS = "\t;|,"  # in order of preference; commas also occur inside numbers and sentences
SAMPLE_CHARACTERS, SAMPLE_LINES = 200_000, 200

Row = tuple[int, list[str]]  # the line on which a row starts, and its cells


class Table(NamedTuple):
    rows: list[Row]  # without the empty ones; titles and the header are rows like any other
    separator: str  # one of SEPARATORS, or a space


def read_table(file: io.BufferedIOBase, max_megabytes: int, *, has_text: bool = True) -> Table:
    """Read a UTF-8 table from `file`. Raise ValueError if it is malformed or exceeds `max_megabytes`.

    If `has_text` is false, each line is one row, and unmatched quotes and invalid bytes are tolerated.
    """
    content = file.read(max_megabytes * 10**6 + 1)
    if len(content) > max_megabytes * 10**6:
        raise ValueError(f"the table is larger than {max_megabytes} MB: take a sample of its rows")
    if b"\0" in content[:SAMPLE_CHARACTERS]:
        raise ValueError("this is not UTF-8 text: save it as CSV UTF-8")
    with io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "strict" if has_text else "replace", "") as text:
        try:
            separator = _detect_separator(text.read(SAMPLE_CHARACTERS))
            text.seek(0)
            return Table(list(_parse_rows(text, separator, has_text)), separator)
        except UnicodeDecodeError:
            raise ValueError("this is not UTF-8 text: save it as CSV UTF-8") from None


def _detect_separator(sample: str) -> str:
    # csv.Sniffer counts characters per line, so mask quoted cells and collapse spaces that align columns.
    masked = re.sub(" +", " ", re.sub('"[^"]*"|["\']', "_", sample))
    lines = [line.strip(" ") for line in masked.splitlines() if line.strip(SEPARATORS + " ")]
    lines = [line for line in lines if not line.startswith("# ")][:SAMPLE_LINES]
    sniffer = csv.Sniffer()
    sniffer.preferred = [*SEPARATORS, " "]
    with suppress(csv.Error):
        return sniffer.sniff("\n".join(lines[len(lines) // 2 :]), SEPARATORS + " ").delimiter  # skip titles
    for line in reversed(lines):  # the rows differ in length, or have one cell each
        with suppress(csv.Error):
            return sniffer.sniff(line, SEPARATORS).delimiter
    return " "


def _parse_rows(lines: Iterable[str], separator: str, has_text: bool) -> Iterator[Row]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    skip_spaces = separator != "\t" or not has_text
    start = 1
    try:
        for block in [lines] if has_text else ([line] for line in lines):
            reader = csv.reader(block, delimiter=separator, skipinitialspace=skip_spaces, strict=has_text)
            block_start = start
            for cells in reader:
                if "".join(cells).strip():
                    yield start, cells
                start = block_start + reader.line_num
    except csv.Error as error:
        raise ValueError(f"line {start}: a quote here is not closed properly ({error})") from None
