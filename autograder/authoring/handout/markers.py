"""Rejects handout files that contain text resembling a solution marker."""

import io
import re
import tokenize
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.course.stubs import BEGIN, END, INLINE
from autograder.errors import UsageError

_DELIMITER = r"(?:begin|start|end|stop)"
_SECRET = r"(?:solutions?|answers?|hidden[ _-]*tests?|mark[ _-]*scheme)"
_MARKER = re.compile(
    rf"(?i:{_DELIMITER}[\W_]*(?:of\W+)?(?:\w+\W+)?{_SECRET}\W*(?:no prompt)?$"  # BEGIN MODEL ANSWER
    rf"|{_SECRET}[\W_]*{_DELIMITER}s?\W*$"  # solution-start
    rf"|^\W*(?:\w+\W+)?(?<!your )solutions?\W*$)"  # <solution>
    rf"|^\W*(?:\w+\W+)?(?<!YOUR )(?:SOLUTIONS?|ANSWERS?)\b|^\W*BEGIN[ _]+[A-Z]{{3}}"  # SOLUTION NO PROMPT
)
_TEXT_SUFFIXES = (".md", ".ipynb", ".toml")
# In text, "# Solution" is a heading, so only capitals count.
_TEXT_MARKER = re.compile(r"\b(?:BEGIN|END)[ _]+(?:UNGRADED )?SOLUTION\b|# ?SOLUTION\b")


def refuse_markers(name: str, content: bytes) -> None:
    """Raise UsageError if `content`, which is to be handed out as `name`, may hold a marked solution."""
    if marker := next(_find_markers(PurePosixPath(name).suffix, content.decode(errors="replace")), None):
        raise UsageError(
            f"{name} would be handed out with `{marker[:80]}`, which looks like a solution marker. Only a "
            f"module of the rubric may hold solutions: between `{BEGIN}` and `{END}`, or in a statement that "
            f"ends with `{INLINE}`. If this marks no solution, reword it."
        )


def _find_markers(suffix: str, text: str) -> Iterator[str]:
    if suffix == ".py":
        try:
            tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
            comments = [token.string for token in tokens if token.type == tokenize.COMMENT]
        except tokenize.TokenError, SyntaxError:
            comments = re.findall(r"#.*", text)
        parts = (part.strip() for comment in comments for part in re.findall(r"#+[^#]*", comment))
        yield from filter(_MARKER.search, parts)
    if suffix in (".py", *_TEXT_SUFFIXES):  # a string literal can also contain a marker
        yield from _TEXT_MARKER.findall(text)
