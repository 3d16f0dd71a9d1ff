"""Finds a student's functions in their stored files, without running anything."""

import ast
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from autograder.store.schemas import ClassList
from autograder.store.submission import Submission
from autograder.store.work import get_work_directory
from selfcheck.loading.magics import PARSER_ERRORS
from selfcheck.loading.outline import find_definitions

MAX_FILES, MAX_CHARACTERS = 20, 200_000  # beyond these, a student's code is neither shown nor compared


@dataclass(frozen=True)
class Definition:
    file: str
    line: int
    text: str
    node: ast.stmt | None = field(compare=False)  # None if it has a syntax error


class StudentCode:
    """Python files by name, the modules first."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = files

    def find_definition(self, name: str, file: str) -> Definition | None:
        """Return the definition of `name` in `file`, or else in another file, which may export it.

        For a method, such as `Model.fit`, return its class.
        """
        by_file = self._blocks.get(name.partition(".")[0], {})
        file = file if file in by_file else next(iter(by_file), "")
        return _parse_definition(file, *by_file[file]) if by_file else None

    @cached_property
    def _blocks(self) -> dict[str, dict[str, tuple[int, str]]]:
        blocks: dict[str, dict[str, tuple[int, str]]] = {}
        for file, source in self.files.items():
            for name, line, text in find_definitions(source):
                if text:
                    blocks.setdefault(name, {})[file] = line, text  # the last one counts, as in Python
        return blocks


def read_code(output_directory: Path, class_list: ClassList, submission: Submission) -> StudentCode:
    """Return the stored code of `submission`, which is empty if it has no module or its work is not kept."""
    if not submission.modules or submission.student not in class_list.work:
        return StudentCode({})
    directory = get_work_directory(output_directory, submission)
    names = [f"{name}.py" for name in submission.modules]
    names += sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*.py"))
    files, remaining = {}, MAX_CHARACTERS
    for name in list(dict.fromkeys(names))[:MAX_FILES]:
        with suppress(OSError, SyntaxError, UnicodeError, LookupError):
            if (size := (directory / name).stat().st_size) <= remaining:
                files[name], remaining = decode_source((directory / name).read_bytes()), remaining - size
    return StudentCode(files)


def _parse_definition(file: str, line: int, text: str) -> Definition:
    with suppress(*PARSER_ERRORS), warnings.catch_warnings(action="ignore"):
        node = ast.parse(text).body[0]
        return Definition(file, line, "\n".join(text.split("\n")[: node.end_lineno]), node)
    return Definition(file, line, text.rstrip(), None)
