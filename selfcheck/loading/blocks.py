"""Finds the top-level blocks of source in linear time, without parsing it and despite syntax errors."""

import re
from bisect import bisect_left

_TOKEN = re.compile(
    r"""(?P<triple>"{3}|'{3}) | (?P<open>[(\[{]) | (?P<close>[)\]}])
    | (?P<start>\n(?=[^\s\#])(?!(?:else|elif|except|finally)\b))
    | \#[^\n]* | \\\n | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?""",
    re.VERBOSE | re.DOTALL,
)
# These lines cannot occur inside brackets or a decorator, so they terminate any unclosed bracket.
_KEYWORD_LINE = re.compile(r"\n(?:(?:async )?def|class|import|from [\w.]+ import)\b|\n@\w")


def split_blocks(source: str) -> list[str]:
    """Split `source` before each unindented line that starts a statement, outside strings and brackets."""
    quote_positions = {
        quote: [match.start() for match in re.finditer(rf"\\.|{quote}", source) if match[0] == quote]
        for quote in ('"""', "'''")
    }
    starts, open_brackets, position, is_decorated = [0], list[int](), 0, source.startswith("@")
    while token := _TOKEN.search(source, position):
        position = token.end()
        if token.lastgroup == "triple":
            position = _find_string_end(source, token.start(), quote_positions[token[0]])
        elif token.lastgroup == "open":
            open_brackets.append(len(starts))
        elif token.lastgroup == "close" and open_brackets:
            del starts[open_brackets.pop() :]
        elif token.lastgroup == "start":
            is_keyword_line = _KEYWORD_LINE.match(source, token.start())
            if is_keyword_line:
                open_brackets.clear()
            if not (is_decorated and is_keyword_line):
                starts.append(position)
            is_decorated = source[position] == "@" or (is_decorated and bool(open_brackets))
    return [source[start:end] for start, end in zip(starts, [*starts[1:], len(source)], strict=True)]


def _find_string_end(source: str, start: int, quote_positions: list[int]) -> int:
    """Return the end offset of the triple-quoted string at `start`, or `start + 3` if it is unterminated.

    A docstring counts as unterminated if the remaining quotes are unpaired and it spans another definition.
    """
    index = bisect_left(quote_positions, start + 3)
    if index == len(quote_positions):
        return start + 3
    end = quote_positions[index]
    is_unpaired = (len(quote_positions) - index) % 2 == 0
    if is_unpaired and _KEYWORD_LINE.search(source, start, end):
        is_indented = source[source.rfind("\n", 0, start) + 1] in " \t"
        if is_indented or source[start:end].rstrip().endswith(":"):
            return start + 3
    return end + 3
