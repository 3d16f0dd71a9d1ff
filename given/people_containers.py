"""Given: converts names and vectors between container types. `template` is a result of your own functions."""

from typing import Any

import numpy as np
from scipy import sparse


def convert_strings(strings: list[str], template: Any) -> Any:
    if isinstance(template, np.ndarray):
        return np.array(strings, dtype=object if template.dtype == object else str)
    return tuple(strings) if isinstance(template, tuple) else list(strings)


def as_sparse(vectors: Any) -> sparse.csr_array:
    if isinstance(vectors, list | tuple) and sparse.issparse(vectors[0]):
        vectors = sparse.vstack([row.reshape(1, -1) for row in vectors])
    return sparse.csr_array(list(vectors) if isinstance(vectors, tuple) else vectors, dtype=float)


def as_dense(vectors: Any) -> np.ndarray:
    """Return `vectors`, which may be sparse, dense or a list of rows, as a new 2-D array of floats."""
    return as_sparse(vectors).toarray()


def convert_vectors(rows: sparse.csr_array, template: Any) -> Any:
    if sparse.issparse(template):
        return type(template)(rows)
    if isinstance(template, np.ndarray):
        return rows.toarray().view(type(template))
    if sparse.issparse(template[0]):
        return [type(template[0])(row[None]) for row in rows.toarray()]
    return list(rows.toarray()) if isinstance(template[0], np.ndarray) else rows.toarray().tolist()
