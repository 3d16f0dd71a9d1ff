"""Converts a student's code to numbered lines of HTML, which the macro `listing` displays."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.gradebook.grade import CodeLine
from autograder.gradebook.student_code import Definition, StudentCode
from autograder.reports.feedback import Section
from selfcheck.loading.blocks import split_blocks
from selfcheck.text import printable

MAX_HIGHLIGHT_LENGTH = 8_000  # characters; the lexer is slow, and worse than linear on pathological input
MAX_FILE_HIGHLIGHT_LENGTH = 30_000
CONTEXT_LINES = 2
_LOCATION = re.compile(r"(\w{1,200}\.py), line (\d{1,9})(?:, in (\w+))?")
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


@dataclass
class Listing:
    file: str
    lines: dict[int, str]  # HTML, by line number
    marked_lines: Collection[int] = ()

    def split_after(self, numbers: Collection[int]) -> list[list[int]]:
        """Return the line numbers in runs, each of which ends at one of `numbers` or at the last line."""
        runs: list[list[int]] = [[]]
        for number in self.lines:
            runs[-1].append(number)
            runs += [[]] if number in numbers else []
        return list(filter(None, runs))

    def render_lines(self, numbers: Collection[int] | None = None) -> Markup:
        """Return the lines with `numbers`, or all lines, as one element each."""
        tags = {n: "mark" if n in self.marked_lines else "b" for n in numbers or self.lines}
        return Markup("".join(f'<{tag} data-n="{n}">{self.lines[n]}\n</{tag}>' for n, tag in tags.items()))


def build_listings(
    section: Section, module: str, code: StudentCode, helpers: Collection[Definition] = ()
) -> list[Listing]:
    """Return listings of the exercise's function, `helpers` and the functions in its tracebacks."""
    error_text = "\n".join(f"{cause.failure.traceback}\n{cause.failure.problem}" for cause in section.causes)
    locations = _LOCATION.findall(error_text)
    targets = [(section.name, f"{module}.py"), *((name, file) for file, _, name in locations)]
    definitions = [*filter(None, (code.find_definition(*target) for target in targets)), *helpers]
    listings = []
    for definition in dict.fromkeys(definitions):
        error_lines = {int(line) for file, line, _ in locations if definition.file.endswith(file)}
        listings.append(build_definition_listing(definition, error_lines))
    return listings


def build_file_listing(file: str, source: str, is_highlighted: bool = False) -> Listing:
    source = source.rstrip()
    if is_highlighted and len(source) <= MAX_FILE_HIGHLIGHT_LENGTH:
        lines = [line for block in split_blocks(source) for line in _highlight_lines(block)]
    else:
        lines = str(escape(printable(source))).split("\n")
    return Listing(file, dict(enumerate(lines, 1)))


def build_excerpt(code: StudentCode, line: CodeLine) -> Listing:
    """Return `line` with the lines before it, or alone if the file no longer has it there."""
    lines = dict(enumerate(code.files.get(line.file, "").split("\n"), 1))
    if not line.is_quote_of(lines.get(line.number)):
        lines = {line.number: line.text}
    numbers = [number for number in range(line.number - CONTEXT_LINES, line.number + 1) if number in lines]
    return Listing(line.file, {n: _highlight_lines(lines[n])[0] for n in numbers}, [line.number])


def build_definition_listing(definition: Definition, marked_lines: Collection[int]) -> Listing:
    """Return a listing of `definition`, with its docstring (the handout's) cut to the first line."""
    lines = dict(enumerate(_highlight_lines(definition.text), definition.line))
    if isinstance(node := definition.node, ast.FunctionDef) and ast.get_docstring(node):
        first, last = (
            definition.line + (line or 0) - node.lineno
            for line in (node.body[0].lineno, node.body[0].end_lineno)
        )
        if last > first:
            lines = {number: line for number, line in lines.items() if not first < number <= last}
            lines[first] += '<span class="sd"> …"""</span>'
    return Listing(definition.file, lines, marked_lines)


@lru_cache(1024)
def _highlight_lines(text: str) -> list[str]:
    text = printable(text)
    html = highlight(text, _LEXER, _FORMATTER) if len(text) <= MAX_HIGHLIGHT_LENGTH else str(escape(text))
    return html.removesuffix("\n").split("\n")
