"""Hints for exceptions that beginners cause in any exercise. They do not affect points."""

import re

# A pattern for Python's or NumPy's own message, and the hint.
_HINTS = {
    r"for \^|bitwise_xor": "Your code uses `^`, which is not a power in Python. Write `x ** 2`.",
    r"bytes-like object is required|return strings, not bytes|in binary mode|to bytes$": (
        'Your code mixes bytes and text. Open a file in text mode: "rt", with encoding="utf-8".'
    ),
    r"changed (size )?during iteration": (
        "Your code changes a dictionary or set while it loops over it. Loop over a copy, such as `list(d)`."
    ),
    r"'numpy.ndarray' object has no attribute '(append|extend|insert)'": (
        "Your code appends to a NumPy array, whose size is fixed. Assign the result of `np.append` or "
        "`np.vstack`, or collect the values in a list."
    ),
    r"'numpy.ndarray' object has no attribute 'index'": (
        "Your code calls `index` on a NumPy array, and only lists have it. Write `list(values).index(x)`."
    ),
    r"truth value of an array with more": (
        "Your code uses a whole array as one condition, as `if`, `and` and `max` do. Use `np.where`, "
        "`np.maximum`, `&` or `.any()`."
    ),
    r"arrays can be converted to Python scalars": (
        "Your code passes an array where one number is needed. For arrays, use `np.exp` and not `math.exp`."
    ),
    r"Expected 2D (array|input), got": (
        "Your code passes one row where a table of rows is needed. Write `[row]` or `row.reshape(1, -1)`."
    ),
    r"Cannot cast ufunc": "Your code stores floats in an array of integers. Use `.astype(float)`.",
}


def find_python_hint(message: str) -> str:
    """Return the hint for an exception with `message`, or ""."""
    return next((hint for pattern, hint in _HINTS.items() if re.search(pattern, message)), "")
