import statistics

import numpy as np
from scipy import stats
from sklearn.preprocessing import MinMaxScaler


def right_loops(counts):
    """Plain Python numbers, column by column, with a debug print."""
    result = np.zeros(counts.shape)
    for j, col in enumerate(counts.T.tolist()):
        span, mean = max(col) - min(col), statistics.fmean(col)
        print("column", j, "range", span)
        if span > 0:
            for i, value in enumerate(col):
                result[i, j] = (value - mean) / span
    return result


def right_infinite_range(counts):
    """Divides constant columns by infinity, which may give negative zeros."""
    a = counts.astype(float)
    span = np.ptp(a, axis=0)
    return (a - a.mean(axis=0)) / np.where(span == 0, np.inf, span)


def right_scale_then_centre(counts):
    """Min-max scales the varying columns first, then centres them."""
    a = np.array(counts, dtype=float, order="F")
    a -= a.min(axis=0)
    varying = a.any(axis=0)
    a[:, varying] /= a[:, varying].max(axis=0)
    return a - a.mean(axis=0)


def right_along_axis(counts):
    """Uses apply_along_axis and SciPy's interquartile range from 0 to 100."""

    def scale_column(col):
        if len(set(col)) == 1:
            return np.zeros(len(col))
        return (col - np.average(col)) / stats.iqr(col, rng=(0, 100))

    return np.apply_along_axis(scale_column, 0, counts.astype(float))


def right_matlab_repmat(counts):
    """MATLAB habits: tiles the column statistics, divides by zero quietly, then blanks flat columns."""
    X = np.array(counts, dtype=np.double, order="F")
    [m, n] = X.shape
    MU = np.tile(np.mean(X, 0), (m, 1))
    R = np.tile(np.max(X, 0) - np.min(X, 0), (m, 1))
    with np.errstate(all="ignore"):
        Y = np.divide(X - MU, R)
    Y[R == 0] = 0
    return Y


def right_range_of_one(counts):
    """Divides a constant column by 1."""
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return centred / np.where(span == 0, 1, span)


def right_single_precision_list(counts):
    """Returns lists of float32 values."""
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return (centred / np.where(span == 0, np.inf, span)).astype(np.float32).tolist()


def right_scaler_then_centre(counts):
    """Centres what MinMaxScaler gives."""
    scaled = MinMaxScaler().fit_transform(counts - counts[0])
    return scaled - scaled.mean(axis=0)


def right_epsilon(counts):
    """Adds a negligible amount to each range."""
    return (counts - counts.mean(axis=0)) / (counts.max(axis=0) - counts.min(axis=0) + 1e-9)


# hint: Your code divides by 1 when a column's range is between 0 and 1. Treat only a range of 0 as special.
# share: 0.85
def slip_range_at_least_one(counts):
    a = counts.astype(float)
    return (a - a.mean(axis=0)) / np.maximum(np.ptp(a, axis=0), 1)


# hint: changes_arguments
# share: 0.8
def slip_changes_float_input(counts):
    a = np.asarray(counts, dtype=float)
    span = np.ptp(a, axis=0)
    a -= a.mean(axis=0)
    a /= np.where(span == 0, np.inf, span)
    return a


# hint: Your code loses the fractions when the counts are integers. Store the result in a float array.
# share: 0.6
def slip_integer_output(counts):
    result = np.zeros_like(counts)
    for j, col in enumerate(counts.T):
        if col.max() != col.min():
            result[:, j] = (col - col.mean()) / (col.max() - col.min())
    return result


# hint: Your code centres each column on the middle of its range. Subtract the column's mean.
# share: 0.6
def slip_midrange(counts):
    low, high = counts.min(axis=0), counts.max(axis=0)
    return (counts - (low + high) / 2) / np.where(high == low, 1, high - low)


# hint: Your code divides by the column's largest value. Divide by the largest minus the smallest.
# share: 0.6
def slip_range_is_maximum(counts):
    maximum = counts.max(axis=0)
    return (counts - counts.mean(axis=0)) / np.where(maximum == 0, 1, maximum)


# hint: Your code scales each column to run from 0 to 1. Subtract the column's mean, not its smallest value.
# share: 0.5
def slip_min_max(counts):
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    # Step 1: center the data
    centered = StandardScaler(with_std=False).fit_transform(counts)
    # Step 2: scale the data
    scaler = MinMaxScaler()
    return scaler.fit_transform(centered)


# hint: Your code normalizes each row. Normalize each column, with `axis=0`.
# share: 0.5
def slip_rows(counts):
    span = np.ptp(counts, axis=1, keepdims=True)
    return (counts - counts.mean(axis=1, keepdims=True)) / np.where(span == 0, 1, span)


# hint: Your code subtracts each column's median. Subtract its mean.
# share: 0.6
def slip_median(counts):
    centred, span = counts - np.median(counts, axis=0), np.ptp(counts, axis=0)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code divides by the range, but does not centre. Subtract each column's mean first.
# share: 0.5
def slip_not_centred(counts):
    span = np.ptp(counts, axis=0)
    return counts / np.where(span == 0, np.inf, span)


# hint: Your code subtracts the mean of the whole table. Take each column's mean, with `axis=0`.
# share: 0.6
def slip_mean_of_table(counts):
    centred, span = counts - counts.mean(), np.ptp(counts, axis=0)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code divides each column's sum by the number of columns. For the mean, divide by the number of
#   rows.
# share: 0.6
def slip_mean_over_columns(counts):
    centred, span = counts - counts.sum(axis=0) / counts.shape[1], np.ptp(counts, axis=0)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code divides by the range of the whole table. Take each column's range, with `axis=0`.
# share: 0.6
def slip_range_of_table(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code uses one mean and one range for the whole table. Take both for each column, with `axis=0`.
# share: 0.4
def wrong_no_axes(counts):
    centred, span = counts - counts.mean(), np.ptp(counts)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code divides by the standard deviation. Divide by the range: largest minus smallest.
# share: 0.5
def slip_deviation(counts):
    centred, span = counts - counts.mean(axis=0), counts.std(axis=0)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code divides by the largest distance from the mean. Divide by the range: largest minus
#   smallest.
# share: 0.6
def slip_largest_centred(counts):
    centred, span = counts - counts.mean(axis=0), np.abs(counts - counts.mean(axis=0)).max(axis=0)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code centres the columns, but does not scale them. Divide each by its range.
# share: 0.5
def slip_not_divided(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return centred * (span > 0)


# hint: Your code adds 1 to every range. Divide by the range itself, and treat a range of 0 separately.
# share: 0.6
def slip_range_plus_one(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return centred / (span + 1)


# hint: Your code gives every value the wrong sign. Use value minus mean, and largest minus smallest.
# share: 0.6
def slip_sign(counts):
    centred, span = counts - counts.mean(axis=0), counts.min(axis=0) - counts.max(axis=0)
    return centred / np.where(span == 0, np.inf, span)


# hint: Your code divides only the mean by the range. Put parentheses around value minus mean.
# share: 0.5
def slip_brackets(counts):
    span = np.ptp(counts, axis=0)
    return np.where(span == 0, 0, counts - counts.mean(axis=0) / span)


# hint: Your code divides a column of equal values by its range of 0, which gives NaN. Make that column
#   zeros.
# share: 0.8
def slip_no_guard(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return centred / span


# hint: Your code leaves a column of equal values as it was. Make it zeros.
# share: 0.8
def slip_constant_kept(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return np.where(span == 0, counts, centred / span)


# hint: Your code returns only zeros if one column has equal values. Make only that column zeros.
# share: 0.75
def slip_one_constant_zeroes_all(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return centred / span if span.all() else np.zeros(counts.shape)


# hint: Your code removes columns of equal values. Keep them, as zeros.
# share: 0.75
def slip_constant_dropped(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return centred[:, span > 0] / span[span > 0]


# hint: Your code stops at the first column of equal values. Go on with the columns after it.
# share: 0.75
def slip_break_at_constant(counts):
    result = np.zeros(counts.shape)
    for j, col in enumerate(counts.T):
        if np.ptp(col) == 0:
            break
        result[:, j] = (col - col.mean()) / np.ptp(col)
    return result


# hint: Your code converts the values to integers, which loses their fractions. Convert them to floats.
# share: 0.85
def slip_cast_to_integers(counts):
    whole = counts.astype(int)
    span = np.ptp(whole, axis=0)
    return (whole - whole.mean(axis=0)) / np.where(span == 0, np.inf, span)


# hint: Your code returns the columns as rows. Return a row for each sample, as in `counts`.
# share: 0.6
def slip_transposed(counts):
    centred, span = counts - counts.mean(axis=0), np.ptp(counts, axis=0)
    return (centred / np.where(span == 0, np.inf, span)).T


# hint: Your code computes the mean and the range again after it has changed part of the column. Compute
#   both once, first.
# share: 0.5
def slip_statistics_of_half_done_column(counts):
    result = counts.astype(float)
    for col in result.T:
        for i in range(len(col)):
            col[i] = (col[i] - col.mean()) / (np.ptp(col) or np.inf)
    return result


# share: 0.9
def slip_nan_to_num(counts):
    """Relies on 0/0: a constant column such as 0.1, whose mean rounds, becomes huge."""
    a = counts.astype(float)
    with np.errstate(all="ignore"):
        return np.nan_to_num((a - a.mean(axis=0)) / np.ptp(a, axis=0))


def empty_echo(counts):
    return counts


def empty_zeros(counts):
    """Zeros of the right shape."""
    return np.zeros(counts.shape)
