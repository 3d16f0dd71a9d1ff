"""A made-up submission."""

import numpy as np


def normalize(counts):
    counts = np.asarray(counts, dtype=float)
    spread = counts.std(axis=0)
    return (counts - counts.mean(axis=0)) / np.where(spread > 0, spread, 1)
