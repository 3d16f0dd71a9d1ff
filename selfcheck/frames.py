"""Encodes and compares pandas DataFrames and Series. Nothing imports pandas until there is such a value."""

import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

# The other dtypes become `object`. A decoded name is untrusted, and "U999999999" would allocate memory.
_FACTORIZED_DTYPES = re.compile(r"U?Int\d\d?|Float\d\d|boolean|str|string")
_MISSING = object()


def is_frame(value: Any) -> bool:
    """Return whether `value` is a DataFrame or a Series."""
    pandas = sys.modules.get("pandas")
    return bool(pandas) and isinstance(value, pandas.DataFrame | pandas.Series)  # type: ignore[union-attr]


def is_missing(value: Any) -> bool:
    """Return whether `value` is pandas' NA or NaT."""
    return any(value is getattr(sys.modules.get("pandas"), name, _MISSING) for name in ("NA", "NaT"))


def encode_frame(frame: Any) -> list[Any]:
    """Return `frame` as lists, strings and arrays of numbers."""
    if frame.ndim == 1:
        return [_encode_index(frame.index), frame.name, _encode_column(frame)]
    columns = [_encode_column(column) for _, column in frame.items()]
    return [_encode_index(frame.index), None, columns, _encode_index(frame.columns)]


def decode_frame(index: Any, name: Any, values: Any, labels: Any = None) -> Any:
    import pandas as pd

    if labels is None:
        return _decode_column(values).set_axis(_decode_index(*index)).rename(name)
    row_labels, columns = _decode_index(*index), list(map(_decode_column, values))
    if any(len(column) != len(row_labels) for column in columns):
        raise ValueError("a column and the index differ in length")
    frame = pd.DataFrame(dict(enumerate(columns)), index=range(len(row_labels)))
    return frame.set_axis(row_labels).set_axis(_decode_index(*labels), axis=1)


def _encode_index(index: Any) -> list[Any]:
    levels = [_encode_column(index.get_level_values(level)) for level in range(index.nlevels)]
    is_default = type(index).__name__ == "RangeIndex" and (index.start, index.step) == (0, 1)
    return [list(index.names), levels, is_default, getattr(index, "freqstr", None)]


def _decode_index(names: list[Any], levels: list[Any], is_default: bool, frequency: str | None) -> Any:
    import pandas as pd

    first, *others = map(_decode_column, levels)
    if others:
        return pd.MultiIndex.from_arrays([first, *others], names=names)
    if is_default:
        return pd.RangeIndex(len(first), name=names[0])
    index = pd.Index(first, dtype=first.dtype, tupleize_cols=False).set_names(names)
    return type(index)(index, freq=frequency) if frequency and first.dtype.kind in "mM" else index


def _encode_column(column: Any) -> list[Any]:
    """Return the kind of `column`, a Series or an Index, followed by the arguments that rebuild it."""
    dtype, values, name = column.dtype, column.array, str(column.dtype)
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return ["numbers", np.asarray(column)]
    if name == "category":
        return ["category", values.codes, _encode_column(dtype.categories), bool(dtype.ordered)]
    if name.startswith("interval"):
        return ["interval", _encode_column(values.left), _encode_column(values.right), values.closed]
    if name.startswith("period"):
        return ["period", values.asi8, name]
    if hasattr(values, "asi8"):
        return ["time", values.asi8, f"{dtype.kind}8[{values.unit}]", str(getattr(dtype, "tz", None) or "")]
    if _FACTORIZED_DTYPES.fullmatch(name):
        codes, distinct = values.factorize()
        return ["factorized", codes.astype(np.int32), distinct.tolist(), name]
    return ["objects", column.tolist()]


def _decode_column(encoded: list[Any]) -> Any:
    import pandas as pd

    match encoded:
        case ["numbers", np.ndarray(ndim=1) as numbers]:
            return pd.Series(numbers)
        case ["category", np.ndarray(ndim=1) as codes, categories, is_ordered]:
            return pd.Series(
                pd.Categorical.from_codes(codes, pd.Index(_decode_column(categories)), is_ordered)
            )
        case ["interval", left, right, closed]:
            return pd.Series(
                pd.arrays.IntervalArray.from_arrays(_decode_column(left), _decode_column(right), closed)
            )
        case ["period", np.ndarray(ndim=1) as ordinals, str(name)]:
            return pd.Series(pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype(name)))
        case ["time", np.ndarray(ndim=1) as ticks, str(name), str(zone)] if re.fullmatch(
            r"[mM]8\[\w+\]", name
        ):
            times = pd.Series(ticks.view(name))
            return (
                times.dt.tz_localize("UTC").dt.tz_convert(zone)
                if re.fullmatch(r"\w[\w/:+-]*", zone)
                else times
            )
        case ["factorized", np.ndarray(ndim=1) as codes, list(distinct), str(name)] if (
            _FACTORIZED_DTYPES.fullmatch(name)
        ):
            return pd.Series(pd.array(distinct, dtype=name).take(codes, allow_fill=True))
        case ["objects", list(objects)]:
            return pd.Series(objects, dtype=object)
    raise ValueError("malformed column")


def describe_frame_difference(
    expected: Any,
    actual: Any,
    is_close: Callable[[Any, Any], bool],
    any_row_order: bool = False,
    any_column_order: bool = False,
) -> str:
    """Return a sentence on the first difference in labels or values, or "". It ignores dtypes."""
    if not is_frame(actual) or actual.ndim != expected.ndim:
        return f"It should be a {type(expected).__name__}."
    is_series = expected.ndim == 1
    if is_series:
        expected, actual = expected.to_frame(0), actual.to_frame(0)
    names, actual_names = list(expected.columns), list(actual.columns)
    if difference := _describe_labels("column", names, actual_names, any_column_order):
        return difference
    if names != actual_names:
        actual = actual.loc[:, list(dict.fromkeys(names))] if len(set(names)) == len(names) else actual
    if len(expected) != len(actual):
        difference = _describe_labels("row", list(expected.index), list(actual.index), True)
        counts = f"It has {len(actual)} rows where {len(expected)} are expected."
        return f"{counts} {difference}".strip() if _has_labels(expected) else counts
    has_labels = _has_labels(expected) or not any_row_order
    if has_labels and (
        difference := _describe_labels("row", list(expected.index), list(actual.index), any_row_order)
    ):
        return difference
    if any_row_order:
        expected, actual = (_sort_rows(frame, expected, has_labels) for frame in (expected, actual))
    for index, name in enumerate(names):
        first, second = (_list_values(frame.iloc[:, index]) for frame in (expected, actual))
        if first != second and not is_close(first, second):
            row = next(row for row, pair in enumerate(zip(first, second, strict=True)) if not is_close(*pair))
            location = f"row {actual.index.tolist()[row]!r}" + ("" if is_series else f", column {name!r}")
            return f"In {location}, it has {second[row]!r:.80} where {first[row]!r:.80} is expected."
    return ""


def _has_labels(frame: Any) -> bool:
    """Return whether the index of `frame` is more than the rows' positions."""
    return frame.index.name is not None or list(frame.index) != list(range(len(frame)))


def _list_values(column: Any) -> list[Any]:
    """Return the values of `column`, with NaN for each kind of missing value."""
    return [np.nan if is_na else value for value, is_na in zip(column.tolist(), column.isna(), strict=True)]


def _describe_labels(kind: str, expected: list[Any], actual: list[Any], any_order: bool) -> str:
    first, second = (list(map(_get_sort_key, labels)) for labels in (expected, actual))
    for labels, keys, others, text in [
        (expected, first, set(second), "It has no {} {}."),
        (actual, second, set(first), "It should have no {} {}."),
    ]:
        for label, key in zip(labels, keys, strict=True):
            if key not in others:
                return text.format(kind, f"{label!r:.80}")
    if sorted(first) != sorted(second):
        return f"A {kind} label occurs more or less often than expected."
    if first == second or any_order:
        return ""
    index = next(index for index, pair in enumerate(zip(first, second, strict=True)) if pair[0] != pair[1])
    detail = f"{actual[index]!r:.80} is where {expected[index]!r:.80} is expected"
    return f"The {kind}s are in another order: {detail}."


def _get_sort_key(value: Any) -> tuple[int, Any]:
    """Return a key that orders values of any types. Equal numbers, and missing values, have equal keys."""
    if isinstance(value, tuple):
        return 3, tuple(map(_get_sort_key, value))
    if value is None or is_missing(value) or (isinstance(value, float) and np.isnan(value)):
        return 0, 0
    if isinstance(value, float | np.floating) and not float(value).is_integer():
        return 1, float(f"{value:.10g}")
    return (
        (1, value) if isinstance(value, int | float | np.number) else (2, f"{isinstance(value, str)} {value}")
    )


def _sort_rows(frame: Any, expected: Any, has_labels: bool) -> Any:
    """Sort `frame` by its labels and values. Floats come last, rounded, since they need not match exactly."""
    is_float = [dtype.kind == "f" for dtype in expected.dtypes]
    columns = [list(frame.index)] * has_labels
    for index in sorted(range(len(is_float)), key=is_float.__getitem__):
        values = frame.iloc[:, index].tolist()
        columns.append(
            [float(f"{v:.6g}") if is_float[index] and isinstance(v, int | float) else v for v in values]
        )
    keys = [tuple(map(_get_sort_key, row)) for row in zip(*columns, strict=True)]
    return frame.iloc[sorted(range(len(keys)), key=keys.__getitem__)] if columns else frame
