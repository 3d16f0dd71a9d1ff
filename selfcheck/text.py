"""Escapes and truncates untrusted text for display."""

import re
from collections.abc import Sequence

# Control characters, lone surrogates, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return `text` with terminal control characters and surrogates escaped, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def clip(text: str, length: int = 1200) -> str:
    """Return `text` escaped and cut to about `length` in the middle, as a traceback ends with its error."""
    if len(text) > length:
        head, tail = text[: length * 2 // 3], text[len(text) - length // 3 :]
        text = f"{head} ... ({len(text) - len(head) - len(tail):,} more characters) ... {tail}"
    return printable(text)


def join_truncated(items: Sequence[str], limit: int, separator: str = "; ") -> str:
    """Join the first `limit` of `items` and count the rest, as in `ann; bo and 3 more`."""
    suffix = f" and {len(items) - limit} more" if len(items) > limit else ""
    return separator.join(items[:limit]) + suffix
