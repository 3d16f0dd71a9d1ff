"""Splits a student's file into top-level statements, so that a failing one affects only its dependents."""

import __future__

import ast
import copy
import functools
import linecache
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

from selfcheck.execution.protocol import Error
from selfcheck.loading.blocks import split_blocks
from selfcheck.loading.magics import PARSER_ERRORS, convert_script
from selfcheck.loading.notebooks import split_cells
from selfcheck.loading.outline import is_stub

_DEFINED_NAME = re.compile(r"(?m)^(?:async )?(?:def|class)\s+(\w+)|\A\s*(?:(?:def|class)\s+(\w+)|(\w+) *=)")


@dataclass(eq=False)
class Statement:
    line: int
    code: CodeType | None
    node: ast.stmt
    defines: str = ""  # the function or class; if it has a syntax error, also the variable
    syntax_error: Error | None = None


def read_source(file: Path) -> str:
    """Return the code of `file`. Bytes that are not UTF-8 are nearly always in comments, and are replaced."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if (source := convert_script(text)) != text:  # tracebacks must show the converted lines
        linecache.cache[str(file)] = (len(source), None, source.splitlines(keepends=True), str(file))
    return source


@functools.lru_cache(maxsize=64)  # the fork server compiles the given modules for all its workers
def split_statements(source: str, filename: str) -> list[Statement]:
    statements: list[Statement] = []
    with warnings.catch_warnings(action="ignore"):
        for first_line, cell in split_cells(source):
            try:
                statements += _compile_statements(cell, filename, first_line)
            except PARSER_ERRORS:
                statements += _compile_blocks(cell, filename, first_line)
    return statements


def find_conflicts(sources: Iterable[str], names: Collection[str]) -> list[str]:
    """Return the `names` whose last non-stub definition differs between `sources`, ignoring comments."""
    versions = defaultdict(set)
    for source in sources:
        statements = [statement for statement in split_statements(source, "") if statement.defines in names]
        with suppress(RecursionError):
            texts = [(item.defines, ast.unparse(item.node)) for item in statements if item.code]
            for name, text in {name: text for name, text in texts if not is_stub(text)}.items():
                versions[name].add(text)
    return sorted(name for name, definitions in versions.items() if len(definitions) > 1)


def _compile_statements(source: str, filename: str, first_line: int) -> list[Statement]:
    """Compile each top-level statement. Raise one of PARSER_ERRORS if `source` does not parse."""
    statements = []
    for node in ast.increment_lineno(ast.parse(source), first_line - 1).body:
        for part in _split_import(node) if isinstance(node, ast.Import) else [node]:
            statement = Statement(node.lineno, None, part, getattr(node, "name", ""))
            try:
                # Annotations are not evaluated: a missing import must not fail the definition.
                flags = __future__.annotations.compiler_flag
                statement.code = compile(ast.Module([part], []), filename, "exec", flags, dont_inherit=True)
            except PARSER_ERRORS as error:  # such as `return` outside a function
                statement.line = getattr(error, "lineno", None) or node.lineno
                statement.syntax_error = _describe_syntax_error(error)
            statements.append(statement)
    return statements


def _split_import(node: ast.Import) -> Iterator[ast.stmt]:
    """Yield an import for each name, so that `import numpy, missing` still imports numpy."""
    for alias in node.names:
        part = copy.copy(node)
        part.names = [alias]
        yield part


def _compile_blocks(source: str, filename: str, first_line: int) -> list[Statement]:
    """Compile each top-level block separately. An unparsable one becomes a Statement with `syntax_error`."""
    statements: list[Statement] = []
    pending_blocks = split_blocks(source)[::-1]
    while pending_blocks:
        block = pending_blocks.pop()
        try:
            statements += _compile_statements(block, filename, first_line)
        except PARSER_ERRORS as error:
            lines = block.removesuffix("\n").split("\n")
            index = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
            if isinstance(error, IndentationError) and _is_block_start(lines, index):
                pending_blocks += ["\n".join([*lines[index:], ""]), "\n".join([*lines[:index], ""])]
                continue
            name = _find_defined_name(block, statements[-1].node if statements else None)
            syntax_error = _describe_syntax_error(error)
            statements.append(Statement(first_line + index, None, ast.Pass(), name, syntax_error))
        first_line += block.count("\n")
    return statements


def _is_block_start(lines: list[str], index: int) -> bool:
    """Return whether the misindented line at `index` is a definition, or follows the end of a function."""
    previous_lines = [line for line in lines[:index] if line.strip()]
    is_after_return = previous_lines and re.match(r"\s+return\b", previous_lines[-1])
    return bool(previous_lines and (is_after_return or re.match(r"\s+(?:def|class) ", lines[index])))


def _find_defined_name(block: str, previous_node: ast.stmt | None) -> str:
    """Return the name that a broken block defines, or that of an unfinished definition that it continues."""
    if match := _DEFINED_NAME.search(block):
        return str(match[match.lastindex or 0])
    last_node = previous_node
    while isinstance(last_node, ast.FunctionDef | ast.ClassDef):
        last_node = last_node.body[-1]
    is_continuation = re.search(r"(?m)^[ \t]+\S", block) and not isinstance(last_node, ast.Return)
    return getattr(previous_node, "name", "") if is_continuation else ""


def _describe_syntax_error(error: Exception) -> Error:
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", getattr(error, "msg", str(error)))
    return Error("exception", message, bases=[type(error).__name__])
