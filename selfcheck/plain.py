"""Serializes values as plain data, the only form that passes between a check and the code under test."""

import base64
import dataclasses
import datetime
import functools
import io
import json
import math
import operator
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

import numpy as np

from selfcheck import frames
from selfcheck.values import Instance as Instance
from selfcheck.values import Opaque as Opaque
from selfcheck.values import Reference as Reference
from selfcheck.values import Sparse as Sparse

MAX_ITEMS = 200_000
MAX_CELLS = 4_000_000
MAX_BYTES = 48_000_000
MAX_DEPTH = 20
_NUMBER_TYPES = {int, float, np.int32, np.int64, np.float32, np.float64}
_CONTAINER_TYPES = {list, dict}
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class TooLarge(Exception):
    """A value exceeds MAX_ITEMS, MAX_CELLS, MAX_BYTES or MAX_DEPTH."""

    def __str__(self) -> str:
        return "the result is far larger, or more deeply nested, than any right answer"


def pack(value: Any) -> bytes:
    """Serialize `value` for a call: one line of JSON, followed by the bytes of its arrays."""
    raw: list[bytes] = []
    return b"".join([_Encoder(raw).as_json(value).encode(), b"\n", *raw])


def unpack(packed: bytes, module: ModuleType | None = None, held: Mapping[int, Any] | None = None) -> Any:
    """Deserialize `packed`. With the student's `module`, `Instance` and `Sparse` become real objects."""
    stream = io.BytesIO(packed)
    return _Decoder(stream, module, held).from_json(stream.readline().decode())


def dumps(value: Any) -> str:
    """Serialize `value` for a file: JSON only, with bytes in base64."""
    return _Encoder(None).as_json(value)


def loads(text: str) -> Any:
    return unpack(text.encode())


class _Encoder:
    def __init__(self, raw: list[bytes] | None) -> None:
        self.raw, self.item_count, self.size = raw, 0, 0

    def as_json(self, value: Any) -> str:
        text = _to_json(self.encode(value, 0))
        if len(text) + sum(map(len, self.raw or ())) > MAX_BYTES:
            raise TooLarge
        return text

    def encode(self, value: Any, depth: int) -> Any:
        self.item_count += 1
        if type(value) is int and abs(value) < 2**63 and self.item_count <= MAX_ITEMS:
            return value
        if type(value) is np.ndarray and self.item_count <= MAX_ITEMS and depth < MAX_DEPTH:
            return self._encode_array(value, depth)
        if type(value) is dict and self.item_count <= MAX_ITEMS and depth < MAX_DEPTH:
            return self._encode_dict(value, depth)
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = float(value.item()) if value.dtype.kind == "f" else value.item()
        if isinstance(value, str):
            self.size += len(value)
        if self.item_count > MAX_ITEMS or self.size > MAX_BYTES or depth > MAX_DEPTH:
            raise TooLarge
        if isinstance(value, int) and value.bit_length() > 64:
            return {"opaque": "huge int"}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if type(value) is list:
            return self._encode_list(value, depth)
        if isinstance(value, Instance):
            return {"instance": self._encode_all([value._kind, value.fields], depth)}
        if isinstance(value, Decimal | Fraction):
            return float(value)
        if isinstance(value, bytes):
            return self._encode_bytes(value)
        if isinstance(value, np.ndarray):
            return self._encode_array(value, depth)
        if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
            value = _convert_scipy_matrix(value)
        if isinstance(value, Sparse):
            return {"sparse": self._encode_all([value.kind, value.shape, value.columns, value.block], depth)}
        if frames.is_frame(value):
            return {"frame": self.encode(frames.encode_frame(value), depth)}
        if frames.is_missing(value):
            return None
        if isinstance(value, datetime.date):
            return {"datetime" if isinstance(value, datetime.datetime) else "date": value.isoformat()}
        if isinstance(value, datetime.timedelta):
            return {"timedelta": [value.days, value.seconds, value.microseconds]}
        if hasattr(type(value), "__array__") and not isinstance(value, np.generic):  # such as a pandas Index
            return self._encode_array(np.asarray(value), depth)
        if isinstance(value, PurePath):
            return {"path": value.as_posix()}
        if isinstance(value, Reference):
            return {"reference": self._encode_all([value.number, value.keys], depth)}
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
            return {"instance": self._encode_all([type(value).__name__, fields], depth)}
        if isinstance(value, Mapping):
            return self._encode_dict(value, depth)
        if isinstance(value, Set) and not hasattr(value, "mapping"):  # a dict's keys keep their order
            return {"set": self._encode_all(value, depth)}
        if isinstance(value, Iterable):
            items = self._encode_all(value, depth)
            return {"tuple": items} if isinstance(value, tuple) else items
        return {"opaque": type(value).__name__}

    def _encode_dict(self, mapping: Mapping[Any, Any], depth: int) -> Any:
        return {"dict": [[self.encode(k, depth + 1), self.encode(v, depth + 1)] for k, v in mapping.items()]}

    def _encode_all(self, values: Iterable[Any], depth: int) -> Any:
        return [self.encode(value, depth + 1) for value in values]

    def _encode_list(self, values: list[Any], depth: int) -> Any:
        """Encode `values`, in bulk if it is a long list of numbers or strings. Numbers count as cells."""
        kinds = set(map(type, values)) if len(values) > 50 else {None}
        if kinds <= _NUMBER_TYPES and (row := np.array(values)).dtype.kind in "if":
            self.size += (MAX_BYTES // MAX_CELLS - row.itemsize) * len(row)
            return {"list": self._encode_array(row, depth)}
        if kinds == {str}:
            self.item_count += len(values)
            self.size += sum(map(len, values))
            if self.item_count > MAX_ITEMS or self.size > MAX_BYTES:
                raise TooLarge
            return values
        return self._encode_all(values, depth)

    def _encode_array(self, array: np.ndarray, depth: int) -> Any:
        if array.size > MAX_CELLS // 4 and array.ndim == 2 and array.dtype.kind in "biuf":
            nonzero = np.flatnonzero(array.any(axis=0))
            if len(nonzero) < array.shape[1] / 2:  # as with hashed features
                sparse = Sparse("ndarray", array.shape, nonzero, np.asarray(array)[:, nonzero])
                return self.encode(sparse, depth)
        if array.size > MAX_CELLS:
            raise TooLarge
        if array.dtype.kind not in "biuf":
            items = self.encode(array.tolist(), depth + 1)
            return {"strings": items} if array.dtype.kind == "U" and array.ndim == 1 else items
        if array.flags.fnc:  # Fortran order, which matters to ravel() and reshape()
            return {"transposed": self._encode_array(array.T, depth)}
        kind = "matrix" if isinstance(array, np.matrix) else "array"
        return {kind: [array.dtype.str, array.shape, self._encode_bytes(array.tobytes())]}

    def _encode_bytes(self, content: bytes) -> Any:
        self.size += len(content)
        if self.size > MAX_BYTES:
            raise TooLarge
        if self.raw is None:
            return {"bytes": base64.b64encode(content).decode()}
        self.raw.append(content)
        return {"raw": len(content)}


def _convert_scipy_matrix(matrix: Any) -> Sparse | np.ndarray:
    if matrix.nnz > MAX_CELLS or matrix.shape[0] > MAX_CELLS:
        raise TooLarge
    if len(matrix.shape) == 1:
        return np.asarray(matrix.toarray())
    entries = matrix.tocoo()
    columns, column_indices = np.unique(entries.col, return_inverse=True)
    if matrix.shape[0] * len(columns) > MAX_CELLS:
        raise TooLarge
    block = np.zeros((matrix.shape[0], len(columns)), dtype=matrix.dtype)
    np.add.at(block, (entries.row, column_indices), entries.data)
    return Sparse(type(matrix).__name__, matrix.shape, columns, block)


class _Decoder:
    """Decodes untrusted data: malformed input raises, and output size is bounded by input size."""

    def __init__(self, raw: io.BytesIO, module: ModuleType | None, held: Mapping[int, Any] | None) -> None:
        self.raw, self.module, self.held = raw, module, held

    def from_json(self, text: str) -> Any:
        if len(text) > MAX_ITEMS and text.count("[") + text.count("{") > 2 * MAX_ITEMS:
            raise TooLarge
        return self.decode(json.loads(text), 0)

    def decode(self, data: Any, depth: int) -> Any:
        if depth > 3 * MAX_DEPTH:
            raise TooLarge
        if isinstance(data, list):
            if _CONTAINER_TYPES.isdisjoint(map(type, data)):
                return data
            return [self.decode(item, depth + 1) for item in data]
        if not isinstance(data, dict):
            return data
        ((tag, encoded),) = data.items()
        content = self.decode(encoded, depth + 1)
        match tag:
            case "tuple":
                return tuple(content)
            case "list" if content.ndim == 1 and content.itemsize >= 4:
                row = np.full(len(content), content.dtype.type().item(), object)  # all zeros share one object
                row[content != 0] = content[content != 0]
                return row.tolist()
            case "set":
                return frozenset(content) if depth else set(content)
            case "dict":
                return dict(content)
            case "bytes":
                return base64.b64decode(content)
            case "raw":
                return self.raw.read(content)
            case "path":
                return Path(content)
            case "reference" if self.held is not None:
                return functools.reduce(operator.getitem, content[1], self.held[content[0]])
            case "strings":
                return np.array(content) if self.module else list(content)
            case "array" | "matrix":
                dtype, shape, raw = content
                if np.dtype(dtype).kind not in "biuf" or math.prod(max(n, 1) for n in shape) > MAX_CELLS:
                    raise TooLarge
                array = np.frombuffer(raw, dtype).reshape(shape).copy()
                return array.view(np.matrix) if tag == "matrix" and self.module else array
            case "frame":
                return frames.decode_frame(*content)
            case "date" | "datetime":
                return getattr(datetime, tag).fromisoformat(content)
            case "timedelta":
                return datetime.timedelta(*content)
            case "transposed":
                return content.T
            case "sparse":
                return self._to_sparse(*content)
            case "instance":
                kind, fields = content
                if self.module and hasattr(self.module, kind):
                    return getattr(self.module, kind)(**fields)
                return Instance(str(kind), **fields)
        return Opaque(str(content))

    def _to_sparse(self, kind: str, shape: tuple[int, int], columns: np.ndarray, block: np.ndarray) -> Any:
        height, width = map(int, shape)
        if block.shape != (height, *columns.shape) or block.ndim != 2:
            raise ValueError("malformed sparse matrix")
        matrix = Sparse(str(kind), (height, width), columns, block)
        if not self.module:
            return matrix
        if matrix.was_dense:
            return matrix.dense()
        from scipy import sparse

        return getattr(sparse, kind)(matrix.dense())
