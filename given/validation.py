"""Given: validates a table of samples before training or prediction."""

import numpy as np
from numpy.typing import ArrayLike

MAX_MAGNITUDE = 1e150  # larger numbers overflow when squared


def check_table(data: ArrayLike, features: int | None = None) -> np.ndarray:
    """Return `data` as a (samples, features) float array. Raise ValueError if it is invalid.

    `features`, if given, is the required number of columns.
    """
    try:
        table = np.asarray(data, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError("the data must be a dense table of numbers, in rows of equal length") from error
    if table.size == 0:
        raise ValueError("the data is empty")
    if table.ndim != 2:
        raise ValueError(f"the data needs the shape (samples, features), but has {table.shape}")
    if features not in (None, table.shape[1]):
        raise ValueError(f"the model has {features} features, but the data has {table.shape[1]}")
    if not -MAX_MAGNITUDE < table.min() <= table.max() < MAX_MAGNITUDE:
        row, column = np.argwhere(~(np.abs(table) < MAX_MAGNITUDE))[0]
        raise ValueError(f"the data has NaN, infinity or a number beyond 1e150, first at [{row}, {column}]")
    return table
