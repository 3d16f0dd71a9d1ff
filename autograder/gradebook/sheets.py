"""Finds and reads the instructor's sheets of overrides and extensions, and lists what it does not read."""

from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Literal

from autograder.errors import UsageError
from autograder.files.tables import normalize_text, read_table
from autograder.gradebook.options import Options
from autograder.store.output_directory import list_instructor_paths

type Kind = Literal["overrides", "extensions"]
type Line[Entry] = tuple[str, str, Entry]  # its file and line number, the student, and its content

KINDS: tuple[Kind, ...] = ("overrides", "extensions")
STUDENT_HEADINGS = ("student", "student id", "email", "name", "student name", "id")
# Formats that `read_table` cannot read are listed too, so that they are refused and not ignored.
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
OTHER_SHEET_SUFFIXES = (".txt", ".numbers", ".xlsm", "")


class SheetReader:
    def __init__(self, directory: Path, options: Options) -> None:
        self.line_counts: dict[Kind, dict[Path, int]] = {kind: {} for kind in KINDS}
        self.unread: list[str] = []  # files, worksheets and columns
        paths = list_instructor_paths(directory)
        self._files = {kind: _find_files(kind, options.get_path(directory, kind), paths) for kind in KINDS}
        roster = options.get_path(directory, "roster")
        used = {path.resolve() for path in chain([roster], *self._files.values()) if path}
        for path in (path for path in paths if path.resolve() not in used):
            self._report_unused(path)

    def read_lines[Entry](
        self,
        kind: Kind,
        headings: Mapping[str, Sequence[str]],
        required: Collection[str],
        parse: Callable[[dict[str, str], dict[str, str]], Entry],
    ) -> list[Line[Entry]]:
        """Parse each row of the files of `kind`.

        `headings` has the accepted spellings of each column. `parse` gets the cells of the columns that the
        file has, by name, and then those of its other columns, by heading. A bad row raises ValueError.
        """
        headings, lines = {"student": STUDENT_HEADINGS, **headings}, []
        for path in self._files[kind]:
            table = read_table(path, {heading for spellings in headings.values() for heading in spellings})
            indices = {name: table.find_column(*spellings) for name, spellings in headings.items()}
            columns = {name: index for name, index in indices.items() if index is not None}
            if table.header and (missing := [name for name in required if name not in columns]):
                raise UsageError(
                    f"{path} has no column {missing[0]!r}. Its header must name {', '.join(required)}."
                )
            other_columns = {
                heading.strip() or f"number {index + 1}": index
                for index, heading in enumerate(table.header)
                if index not in columns.values() and normalize_text(heading) not in STUDENT_HEADINGS
                if any(row[index].strip() for row in table.rows.values())
            }
            self.line_counts[kind][path] = len(table.rows)
            self.unread += [f"the column {heading!r} of {path.name}" for heading in other_columns]
            self.unread += [f"the worksheet {title!r} of {path.name}" for title in table.other_worksheets]
            for line, row in table.rows.items():
                cells = {name: row[index].strip() for name, index in columns.items()}
                other_cells = {name: row[index].strip() for name, index in other_columns.items()}
                try:
                    lines.append((f"{path}, line {line}", cells["student"], parse(cells, other_cells)))
                except ValueError as error:
                    raise UsageError(f"{path}, line {line}: {error}.") from None
        return lines

    def _report_unused(self, path: Path) -> None:
        """Refuse a sheet whose name resembles those that are read, and note any other sheet."""
        words = normalize_text(path.name).split()
        kinds = [kind for word in words for kind in get_close_matches(word, KINDS, 1, 0.8)]
        is_sheet = path.is_file() and path.suffix.lower() in SHEET_SUFFIXES + OTHER_SHEET_SUFFIXES
        if is_sheet and kinds:
            raise UsageError(
                f"{path} would not be read. To have it count, save it as {kinds[0]}.csv or "
                f"{kinds[0]}-NAME.csv. Otherwise move it out of {path.parent}."
            )
        if is_sheet or kinds:
            self.unread.append(path.name)


def _find_files(kind: Kind, named_file: Path | None, paths: list[Path]) -> list[Path]:
    files = [p for p in paths if p.name.lower().startswith(kind) and p.suffix.lower() in SHEET_SUFFIXES]
    return [named_file, *(path for path in files if not path.samefile(named_file))] if named_file else files
