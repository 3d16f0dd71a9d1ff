"""IPython's magics, as its transformer and nbconvert write them: `get_ipython().run_line_magic(...)`."""

import ast
import functools
import re
import shlex
import textwrap
import warnings
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

PARSER_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
# These run their code in the notebook's namespace. %%timeit, %%script, %%python and the rest do not.
PYTHON_MAGICS = ("time", "capture", "prun")
MAX_NESTING = 5  # of such magics in one cell
# IPython tokenizes a cell once for each magic in it. This many characters are tokenized for a file, at most.
MAX_TOKENIZED = 600_000

_MAGIC_CALL = re.compile(r"^([^\n#'\"]*?)get_ipython\(\)\.run_(line|cell)_magic(\(.*\))[ \t]*$", re.MULTILINE)
_COLAB_CELL = re.compile(r"^# Commented out IPython magic.*\n# %%(\w+)(.*)\n((?:#.*\n?)*)", re.MULTILINE)
_COLAB_RUN = re.compile(r"^# %run (.*)", re.MULTILINE)


class CellConverter:
    """Converts the cells of one file to Python."""

    def __init__(self) -> None:
        self._remaining_characters = MAX_TOKENIZED

    def convert_cell(self, cell: str, depth: int = 0) -> str:
        """Return `cell` as IPython transforms it, keeping leading blank lines and Python magics' code."""
        if is_valid_python(cell):
            return self.inline_magics(cell, depth)
        blank_line_count = cell[: len(cell) - len(cell.lstrip())].count("\n")
        try:
            transformed = self._transformer.transform_cell(cell)
        except ImportError:  # a student who works in .py files need not have IPython
            transformed = textwrap.dedent(cell).lstrip("\n")
        except (*PARSER_ERRORS, RuntimeError, IndexError):
            return cell
        return "\n" * blank_line_count + self.inline_magics(transformed, depth).removesuffix("\n")

    def inline_magics(self, source: str, depth: int = 0) -> str:
        """Return `source` with each call of one of PYTHON_MAGICS replaced by the code that it runs."""

        def replace_call(match: re.Match[str]) -> str:
            prefix, (name, argument, body) = match[1], _parse_arguments(match[3])
            if name not in PYTHON_MAGICS or depth >= MAX_NESTING:
                return match[0]
            if match[2] == "line":
                return prefix + argument if is_valid_python(argument) else match[0]
            code = self.convert_cell(body.removesuffix("\n"), depth + 1)
            return match[0] if prefix else f"# %%{name}\n{code}"

        return _MAGIC_CALL.sub(replace_call, source) if "get_ipython()" in source else source

    @functools.cached_property
    def _transformer(self) -> Any:
        from IPython.core.inputtransformer2 import TransformerManager

        transformer: Any = TransformerManager()
        transform_next = transformer.do_one_token_transform

        def transform_within_limit(lines: list[str]) -> tuple[bool, list[str]]:
            if (size := sum(map(len, lines))) > self._remaining_characters:
                return False, lines
            self._remaining_characters -= size
            return transform_next(lines)

        transformer.do_one_token_transform = transform_within_limit
        return transformer


def convert_script(source: str) -> str:
    """Return `source` with the magics that nbconvert or Colab exported restored as executable code."""

    def restore_cell(match: re.Match[str]) -> str:
        body = re.sub(r"(?m)^# ?", "", match[3])
        return f"get_ipython().run_cell_magic{(match[1], match[2].strip(), body)!r}\n"

    if "# Commented out IPython magic" in source:
        source = _COLAB_CELL.sub(restore_cell, source)
        source = _COLAB_RUN.sub(lambda match: f"get_ipython().run_line_magic{('run', match[1])!r}", source)
    return CellConverter().inline_magics(source)


def list_magics(source: str) -> list[tuple[str, str, str]]:
    """Return the name, argument line and cell body of each remaining magic call in `source`."""
    matches = _MAGIC_CALL.finditer(source) if "get_ipython()" in source else []
    return [_parse_arguments(match[3]) for match in matches]


def extract_written_files(source: str) -> dict[str, str]:
    """Return the contents that the %%writefile cells of `source` write, by relative path."""
    files: dict[str, str] = {}
    for name, argument, body in list_magics(source):
        options, path = parse_file_argument(argument)
        if name in ("writefile", "file") and path:
            is_appended = not {"-a", "--append"}.isdisjoint(options)
            files[path] = (files.get(path, "") if is_appended else "") + body
    return files


def list_run_paths(source: str) -> list[str]:
    return [parse_file_argument(argument)[1] for name, argument, _ in list_magics(source) if name == "run"]


def parse_file_argument(argument: str) -> tuple[list[str], str]:
    """Return the options and path in `argument`. A path outside the working directory becomes its name."""
    words: list[str] = []
    with suppress(ValueError):
        words = shlex.split(argument.replace("\\", "/"), comments=True)
    index = next((index for index, word in enumerate(words) if not word.startswith("-")), len(words))
    path = PurePosixPath(*words[index : index + 1])
    is_outside = path.is_absolute() or ".." in path.parts or ":" in str(path)
    name = path.name if is_outside else str(path)
    return words[:index], "" if path.name in ("", "..") else name


def is_valid_python(source: str) -> bool:
    with suppress(*PARSER_ERRORS), warnings.catch_warnings(action="ignore"):
        ast.parse(source)
        return True
    return False


def _parse_arguments(text: str) -> tuple[str, str, str]:
    with suppress(*PARSER_ERRORS, TypeError), warnings.catch_warnings(action="ignore"):
        name, argument, body = [*tuple(ast.literal_eval(text)), ""][:3]
        return str(name), str(argument), str(body)
    return "", "", ""


class NullObject:
    """A replacement for notebook-only objects such as `google.colab`. Attributes and calls return itself."""

    __all__: list[str] = []

    def __getattr__(self, name: str) -> "NullObject":
        return self

    def __call__(self, *_: Any, **__: Any) -> "NullObject":
        return self
