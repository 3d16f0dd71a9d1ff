"""Formats values concisely for failure messages."""

import re
from pathlib import PurePath
from typing import Any

import numpy as np

from selfcheck.frames import is_frame
from selfcheck.plain import Instance, Opaque, Reference, Sparse
from selfcheck.text import clip

MAX_ITEMS = 12
MAX_TEXT_LENGTH = 200


def show(value: Any) -> str:
    return clip(_format(value))


def format_argument(value: Any) -> str:
    """Format `value` as an expression that can be pasted into Python."""
    is_array = isinstance(value, np.ndarray) and show(value).startswith("[")
    return format_block(value, "np.array(") + ")" if is_array else show(value)


def format_block(value: Any, prefix: str = "") -> str:
    """Return `prefix` and `value`. A small matrix gets a line for each row, with aligned columns."""
    if is_frame(value):
        table = value.to_string(
            max_rows=MAX_ITEMS, **({"max_cols": 8, "max_colwidth": 30} if value.ndim > 1 else {})
        )
        return f"{prefix}\n{clip(table)}" if prefix else clip(table)
    rows = value.tolist() if isinstance(value, np.ndarray) and value.size <= 100 else value
    is_nested = isinstance(rows, list) and 1 < len(rows) <= MAX_ITEMS and set(map(type, rows)) == {list}
    if not is_nested or len(set(map(len, rows))) > 1 or not 1 < len(rows[0]) <= MAX_ITEMS:
        return prefix + show(value)
    cells = [[clip(_format(item), 60) for item in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [", ".join(map(str.rjust, row, widths)) for row in cells]
    return f"{prefix}[[" + f"],\n{' ' * len(prefix)} [".join(lines) + "]]"


def _format(value: Any) -> str:
    match value:
        case _ if is_frame(value):
            content = (
                dict(
                    zip(
                        value.columns[:MAX_ITEMS],
                        value.iloc[:, :MAX_ITEMS].T.to_numpy(object).tolist(),
                        strict=True,
                    )
                )
                if value.ndim > 1
                else value.tolist()
            )
            return f"pd.{type(value).__name__}({_format(content)}, index={_format(value.index.tolist())})"
        case float() | np.floating():
            return repr(float(f"{value:.6g}") + 0.0)
        case np.generic():
            return repr(value.item())
        case str() | bytes():
            return clip(repr(value), MAX_TEXT_LENGTH)
        case np.ndarray():
            if value.size > 100:
                return f"<{' x '.join(map(str, value.shape))} array>"
            return _format(value.tolist())
        case Sparse(was_dense=True):
            return f"<array {value.shape}>"
        case Sparse():
            return _format(value.block) if value.block.shape == value.shape else f"<sparse {value.shape}>"
        case Instance():
            fields = [f"{name}={_join_lines(format_argument(item))}" for name, item in value.fields.items()]
            return f"{value._kind}({', '.join(fields)})"
        case PurePath():
            return f"Path({value.as_posix()!r})"
        case Reference():
            return f"held{value.number}" + "".join(f"[{key!r}]" for key in value.keys)
        case Opaque():
            return f"<{value.kind[:MAX_TEXT_LENGTH]}>"
        case dict():
            entries = [f"{_format(key)}: {_format(value[key])}" for key in list(value)[:MAX_ITEMS]]
            return _join_items("{}", entries, value)
        case set() | frozenset():
            return _join_items("{}", sorted(map(_format, value))[:MAX_ITEMS], value) if value else "set()"
        case list() | tuple():
            brackets = "[]" if isinstance(value, list) else "()"
            return _join_items(brackets, [_format(item) for item in value[:MAX_ITEMS]], value)
    return repr(value)


def _join_lines(text: str) -> str:
    return re.sub(r"(?<=\[) +", "", " ".join(text.split())) if "\n" in text else text


def _join_items(brackets: str, texts: list[str], container: Any) -> str:
    rest = [f"... {len(container) - len(texts):,} more"] if len(container) > len(texts) else []
    return brackets[0] + ", ".join(texts + rest) + brackets[1]
