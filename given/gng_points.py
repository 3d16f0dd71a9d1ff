"""Given: points for the gas, from a file or from the two synthetic examples."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from given.tables import Row, read_table
from given.validation import check_table
from selfcheck.text import clip, one_line

MAX_MEGABYTES = 50
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
INDEX_HEADINGS = ("", "index", "id")  # headings of the index column that pandas, R and databases write first
COORDINATE, ID, CLASS = "a coordinate", "an id", "a class"
MIN_ROWS = 5  # with fewer rows, every column counts as a coordinate
MAX_CLASSES = 12  # a column with more distinct values may be a count, unless the rows are grouped by it


def moons(noise: float = 0.06) -> tuple[np.ndarray, np.ndarray]:
    """Return the points of two interleaved half circles, and the label of each point."""
    from sklearn.datasets import make_moons

    return make_moons(10_000, noise=noise, random_state=0)


def make_squares() -> tuple[np.ndarray, np.ndarray]:
    """Return the points of three uniform squares (the last two overlap), and the label of each point."""
    rng = np.random.default_rng(0)
    bounds, sizes = [(-3.2, -0.7), (0.7, 3.2), (-0.5, 1.2)], [475, 375, 50]
    parts = [rng.uniform(low, high, (size, 2)) for (low, high), size in zip(bounds, sizes, strict=True)]
    return np.vstack(parts), np.repeat(range(3), sizes)


def read_points(path: str | Path, columns: Sequence[str] = ()) -> np.ndarray:
    """Read one point per row of `path`, and print which columns were used. Skip titles and the header.

    `columns` lists headings or 1-based column numbers. By default, text, id and class columns are excluded.
    """
    try:
        headings, rows = _read_rows(path)
        if columns:
            indices = [_find_column(column, headings) for column in columns]
            points = _parse_numbers(rows, indices)
        else:
            indices, points = _select_coordinates(headings, rows)
        if not any(headings) and _is_possible_header([rows[0][1][column] for column in indices]):
            raise ValueError(f"line {rows[0][0]} may be a header or a point: begin with a header of words")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    print("Columns used:", clip(", ".join(_get_name(column, headings) for column in indices), 300))
    return points


def _read_rows(path: str | Path) -> tuple[list[str], list[Row]]:
    """Return the column headings (empty strings if there is no header) and the data rows."""
    with Path(path).open("rb") as file:
        rows, separator = read_table(file, MAX_MEGABYTES, has_text=False)
    for _, cells in rows:
        cells[:] = [cell.strip().replace("\N{MINUS SIGN}", "-") for cell in cells]
    rows = [(line, cells) for line, cells in rows if not separator.join(cells[:2]).startswith("# ")]
    start = next((i for i, (_, cells) in enumerate(rows) if _is_data_row(cells, len(rows[-1][1]))), None)
    if start is None:
        raise ValueError("found no rows of numbers")
    previous_row, rows = rows[start - 1][1] if start else [], rows[start:]
    width = max(len(cells) for _, cells in rows)
    is_header = not any(rows[0][1][len(previous_row) :])  # a title is shorter than the rows
    return ((previous_row if is_header else []) + [""] * width)[:width], rows


def _is_data_row(cells: list[str], width: int) -> bool:
    """Return whether `cells` is a data row. A row with an invalid cell counts, so that it is reported."""
    non_empty = [cell for cell in cells if cell]
    numeric = [bool(NUMBER.fullmatch(cell)) or cell.lower() in ("nan", "na", "inf") for cell in non_empty]
    return any(numeric) and (all(numeric) or len(cells) == width)


def _is_possible_header(cells: list[str]) -> bool:
    """Return whether `cells` are consecutive integers from 0 or from a year, which may be headings."""
    if len(cells) < 2 or not all(map(str.isdigit, cells)):
        return False
    first = int(cells[0])
    consecutive = list(range(first, first + len(cells)))
    return (first == 0 or 1800 < first < 2200) and list(map(int, cells)) == consecutive


def _get_name(column: int, headings: list[str]) -> str:
    return clip(one_line(headings[column]), 40) or f"column {column + 1}"


def _find_column(name: str, headings: list[str]) -> int:
    matches = [column for column, heading in enumerate(headings) if heading.lower() == name.strip().lower()]
    if len(matches) == 1:
        return matches[0]
    if name.strip().isdecimal() and 1 <= int(name) <= len(headings):
        return int(name) - 1
    known = clip(", ".join(filter(None, headings)), 300) or "none"
    raise ValueError(f"{name!r} is not one column: use a number up to {len(headings)} or a heading ({known})")


def _select_coordinates(headings: list[str], rows: list[Row]) -> tuple[list[int], np.ndarray]:
    """Return the indices and the values of the coordinate columns. Print why each other one is excluded."""
    non_empty = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    numeric = {i for _, cells in rows for i, cell in enumerate(cells) if cell and not cell[0].isalpha()}
    excluded = dict.fromkeys(non_empty - numeric, "words")
    if any(headings) and headings[0].lower() in INDEX_HEADINGS and 0 in numeric and len(numeric) > 1:
        excluded[0] = ID
    columns = sorted(non_empty - excluded.keys())
    if not columns:
        raise ValueError("found no column of numbers")
    points = _parse_numbers(rows, columns)
    candidates = classify_columns(points) if len(columns) > 1 else [(COORDINATE,)]
    column_kinds = dict(zip(columns, candidates, strict=True))
    for column, kinds in column_kinds.items():
        if len(kinds) > 1:
            others = [str(i + 1) for i in columns if i != column and COORDINATE in column_kinds[i]]
            raise ValueError(
                f"{_get_name(column, headings)} may be {' or '.join(kinds)}. Name the columns to use,"
                f" by heading or by number, as in --columns {','.join(others) or '1,2'}"
            )
        if kinds != (COORDINATE,):
            excluded[column] = kinds[0]
    for column, kind in sorted(excluded.items()):
        print(f"Left out: {_get_name(column, headings)}, which holds {kind}. --columns chooses otherwise.")
    mask = [column not in excluded for column in columns]
    return [column for column in columns if column not in excluded], points[:, mask]


def _parse_numbers(rows: list[Row], columns: list[int]) -> np.ndarray:
    values = []
    for line, cells in rows:
        for column in columns:
            cell = cells[column] if column < len(cells) else ""
            if not NUMBER.fullmatch(cell):
                actual = ascii(cell[:30]) if cell else "nothing"
                raise ValueError(
                    f"line {line}, column {column + 1}: expected a number, found {actual}."
                    " Correct it, or choose other columns with --columns"
                )
            values.append(cell)
    commas = [value for value in values if "," in value]
    if commas and (any("." in value for value in values) or all(map(MAYBE_THOUSANDS.fullmatch, commas))):
        raise ValueError(f"the comma in {commas[0][:30]} may mark decimals or thousands: use only points")
    return check_table(np.reshape([float(value.replace(",", ".")) for value in values], (len(rows), -1)))


def classify_columns(points: np.ndarray) -> list[tuple[str, ...]]:
    """Return the possible kinds of each column of `points`: one, or two if the column is ambiguous."""
    unique_counts = [len(np.unique(column)) for column in points.T]
    has_fractions = bool((points % 1).any())
    column_kinds = [
        _classify_column(column, has_fractions, is_coarse=has_fractions or max(unique_counts) >= 2 * count)
        for column, count in zip(points.T, unique_counts, strict=True)
    ]
    if sum(COORDINATE in kinds for kinds in column_kinds) < 2:  # then 1, 2, 3 may be the second axis
        return [kinds if COORDINATE in kinds else (*kinds, COORDINATE) for kinds in column_kinds]
    return column_kinds


def _classify_column(column: np.ndarray, has_fractions: bool, is_coarse: bool) -> tuple[str, ...]:
    """Return the possible kinds of `column`. `is_coarse` means that other columns have far more values."""
    values, differences = np.unique(column), np.diff(column)
    if len(column) < MIN_ROWS or len(values) == 1 or (values % 1).any():
        return (COORDINATE,)
    is_consecutive = values[-1] - values[0] == len(values) - 1
    if len(values) == len(column):
        is_increasing = (differences > 0).all()
        if is_consecutive or (is_increasing and has_fractions):
            return (ID,)
        is_ambiguous = len(column) >= 2 * MIN_ROWS and (is_increasing or has_fractions)
        return (ID, COORDINATE) if is_ambiguous else (COORDINATE,)
    if not is_coarse or len(values) > len(column) / 2:
        return (COORDINATE,)
    has_codes = (is_consecutive and values[0] in (-1, 0, 1)) or values.tolist() == [-1, 1]
    has_few_values = len(values) <= MAX_CLASSES
    is_grouped = np.count_nonzero(differences) == len(values) - 1
    if has_codes and (has_few_values or is_grouped):
        return (CLASS,)
    return (CLASS, COORDINATE) if has_codes or has_few_values or is_grouped else (COORDINATE,)
