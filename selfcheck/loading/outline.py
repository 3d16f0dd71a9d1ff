"""Lists the definitions and imports of a Python file.

It uses regular expressions, not a parser: they tolerate syntax errors and take linear time on any input."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from selfcheck.loading.blocks import split_blocks
from selfcheck.loading.magics import list_run_paths
from selfcheck.loading.notebooks import HEADER, split_cells

_DEFINITION = re.compile(r"(?:@(?s:.*?)\n)?(def|class)[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]*)?=")
_PART_IMPORT = re.compile(r"^from \w+__[0-9a-f]{8} import (.*)", re.MULTILINE)  # see `combine_parts`
_IMPORT = re.compile(
    r"^[ \t]*(?:lazy )?(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*|[^\n#;]*)", re.MULTILINE
)
_STRING_OR_COMMENT = re.compile(
    r"""#[^\n]*|("{3}|'{3}).*?(?:\1|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""", re.DOTALL
)
_PLACEHOLDER = re.compile(r"\w+[ \t]*(?::[^=\n]*)?=[ \t]*\.\.\.[ \t]*(?:#.*)?$", re.MULTILINE)
_BODY = re.compile(r":[ \t]*\n(.*)", re.DOTALL)
_NO_OP_TOKENS = {'"', ".", "pass", "return", "None"}


@dataclass(frozen=True)
class Outline:
    defined: frozenset[str]  # graded names that have a definition here
    implemented: frozenset[str]  # the subset whose last definition is not a stub
    imported: frozenset[str]  # every word of its import statements and of the paths after %run


def parse_outline(source: bytes, graded: Collection[str]) -> Outline:
    text = re.sub(r"\r\n?", "\n", source.decode("utf-8-sig", errors="replace"))
    definitions: dict[str, bool] = {}  # whether each name is implemented
    for name, _, definition in find_definitions(text):
        if name in graded:
            # In a notebook, a stub does not override an implementation.
            is_kept = definitions.get(name, False) and text.startswith(HEADER)
            definitions[name] = is_kept or not (definition and is_stub(definition))
    implemented = [name for name, is_implemented in definitions.items() if is_implemented]
    implemented += [name for csv in _PART_IMPORT.findall(text) for name in csv.split(", ") if name in graded]
    imports = [*map(" ".join, _IMPORT.findall(text)), *list_run_paths(text)]
    imported = (word for statement in imports for word in re.findall(r"\w+", statement))
    return Outline(frozenset([*definitions, *implemented]), frozenset(implemented), frozenset(imported))


def find_definitions(source: str) -> Iterator[tuple[str, int, str]]:
    """Yield each top-level name, its line number and its source ("" for a variable that has a value)."""
    for line, cell in split_cells(source):
        for block in split_blocks(cell):
            if match := _DEFINITION.match(block):
                start = match.start(1) if match[1] else 0 if _PLACEHOLDER.match(block) else len(block)
                yield match[2] or match[3], line + block.count("\n", 0, start), block[start:]
            line += block.count("\n")


def is_stub(definition: str) -> bool:
    """Return whether `definition`, the source of a function, class or variable, is unimplemented."""
    if _PLACEHOLDER.match(definition):
        return True
    code = _STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else '""', definition)
    if definition.startswith("class"):
        methods = [text for text in re.split(r"\n[ \t]+def ", code)[1:] if not text.startswith("__")]
        return all(map(_is_stub_function, methods or [code]))
    return _is_stub_function(code)


def _is_stub_function(function: str) -> bool:
    """Return whether `function` does nothing or unconditionally raises NotImplementedError."""
    body = _BODY.search(function)
    lines = list(filter(str.strip, (body[1] if body else " " + function.rpartition(":")[2]).split("\n")))
    indents = [len(line) - len(line.lstrip()) for line in lines]
    tokens: set[str] = set()
    for line, indent in zip(lines, indents, strict=True):
        words = re.findall(r"\w+|\S", line)
        if indent == indents[0] and words[:2] == ["raise", "NotImplementedError"]:
            return True
        if not indent:
            break
        if words[0] == "return" and words[1:] not in ([], ["None"]):
            return False
        tokens.update(words)
    return tokens <= _NO_OP_TOKENS
