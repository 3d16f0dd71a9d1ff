"""Proxies for values that cannot pass directly between a check and the code under test."""

import dataclasses
from types import SimpleNamespace
from typing import Any

import numpy as np


class Instance(SimpleNamespace):
    """Represents a dataclass instance of the student's module: `Instance("Graph", edges=...)`."""

    def __init__(self, kind: str = "", /, **fields: Any) -> None:
        super().__init__(**fields, _kind=kind)

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kind"}


@dataclasses.dataclass(frozen=True)
class Sparse:
    """A sparse matrix. Unlike SciPy's, it cannot crash a check with its indices or its claimed size."""

    kind: str  # a class in scipy.sparse, or "ndarray" for a large dense array that is mostly empty
    shape: tuple[int, int]
    columns: np.ndarray  # the indices of the non-empty columns
    block: np.ndarray  # those columns, dense

    @classmethod
    def of(cls, kind: str, dense: np.ndarray) -> "Sparse":
        return cls(kind, (len(dense), dense.shape[1]), np.arange(dense.shape[1]), dense)

    @property
    def was_dense(self) -> bool:
        return self.kind == "ndarray"

    def dense(self) -> np.ndarray:
        array = np.zeros(self.shape, self.block.dtype)
        array[:, self.columns] = self.block
        return array


@dataclasses.dataclass(frozen=True)
class Reference:
    """Refers to a value stored in the student's process, or to its item at `keys`."""

    number: int
    keys: tuple[Any, ...] = ()


@dataclasses.dataclass(frozen=True)
class Opaque:
    """A value that cannot be serialized as plain data."""

    kind: str
