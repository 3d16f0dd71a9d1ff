"""DataFrames and Series cross the boundary unchanged, and are compared by label."""

import datetime

import numpy as np
import pandas as pd
import pytest

from selfcheck import plain
from selfcheck.compare import close
from selfcheck.feedback.reproduction import Step, _to_literal
from selfcheck.frames import decode_frame, describe_frame_difference

DAYS = pd.date_range("2027-01-01", periods=3)
COLUMNS = pd.DataFrame(
    {
        "small": np.array([1, 2, 3], "int8"),
        "float": [0.5, np.nan, 2],
        "text": ["a", None, "a"],
        "nullable": pd.array([1, None, 3], "Int64"),
        "flag": pd.array([True, None, False], "boolean"),
        "mixed": [1, "a", (2, 3)],
        "date": [datetime.date(2027, 1, 1)] * 3,
        "time": [*DAYS[:2], pd.NaT],
        "zoned": DAYS.tz_localize("Europe/Oslo"),
        "duration": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
        "bin": pd.cut([1, 5, 9], 2),
        "grade": pd.Categorical(["b", "a", None], ["b", "a"], ordered=True),
    }
)
FRAMES = [
    COLUMNS,
    COLUMNS.iloc[:0],
    COLUMNS[[]],
    COLUMNS.set_index(DAYS),
    COLUMNS.set_index(["text", "bin"]),
    COLUMNS[["small", "small"]].iloc[::-1],
    COLUMNS.groupby("text").agg({"small": ["min", "max"]}),
    pd.DataFrame({"word": [f"w{n % 9}" for n in range(300_000)]}),
    COLUMNS["mixed"],
    pd.Series([1.5], name=("a", 1)),
]
RAIN = pd.DataFrame({"low": [1.0, 2.0], "high": [3.0, 4.0]}, index=["x", "y"])


@pytest.mark.parametrize("frame", FRAMES, ids=range(len(FRAMES)))
def test_round_trip(frame):
    assert_equal = pd.testing.assert_frame_equal if frame.ndim == 2 else pd.testing.assert_series_equal
    assert_equal(copy := plain.unpack(plain.pack([frame]))[0], frame)
    assert_equal(plain.loads(plain.dumps(frame)), frame)
    assert close(frame[:9], copy[:9])
    assert_equal(
        eval(Step("", None, frame[:3]).to_source(_to_literal), {"pd": pd, "np": np, "plain": plain}),
        frame[:3],
    )


@pytest.mark.parametrize(
    ("actual", "any_order", "expected"),
    [
        (RAIN.astype(int) + 1e-9, False, ""),
        (RAIN.iloc[::-1, ::-1], True, ""),
        (RAIN.iloc[::-1], False, "The rows are in another order: 'y' is where 'x' is expected."),
        (
            RAIN.set_axis(["high", "low"], axis=1),
            False,
            "The columns are in another order: 'high' is where 'low' is expected.",
        ),
        (
            RAIN.set_axis(["high", "low"], axis=1),
            True,
            "In row 'x', column 'low', it has 3.0 where 1.0 is expected.",
        ),
        (RAIN.set_axis(["y", "x"]), True, "In row 'x', column 'low', it has 2.0 where 1.0 is expected."),
        (RAIN.reset_index(drop=True), True, "It has no row 'x'."),
        (RAIN.assign(more=1), True, "It should have no column 'more'."),
        (RAIN[:1], True, "It has 1 rows where 2 are expected. It has no row 'y'."),
        (RAIN.to_numpy(), True, "It should be a DataFrame."),
    ],
)
def test_difference(actual, any_order, expected):
    assert describe_frame_difference(RAIN, actual, close, any_order, any_order) == expected


def test_positions_are_no_labels_if_the_order_is_free():
    expected, actual = RAIN.reset_index(), RAIN.iloc[::-1].reset_index()
    assert not close(expected, actual) and not describe_frame_difference(expected, actual, close, True)
    assert close([1, 2], RAIN["low"]) and close(["x", "y"], expected["index"])


@pytest.mark.parametrize(
    "column",
    [["factorized", np.zeros(1, int), ["a"], "U999999999"], ["numbers", [1]], ["numbers", np.zeros(2)]],
)
def test_malformed_column_is_refused(column):
    index = [[None], [["numbers", np.zeros(1)]], True, None]
    with pytest.raises(ValueError, match="column"):
        decode_frame(index, None, [column], index)
