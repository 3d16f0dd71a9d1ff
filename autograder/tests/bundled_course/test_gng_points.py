"""Tests of read_points, on synthetic points."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from given.gng_points import read_points

RNG = np.random.default_rng(0)
FRACTIONS, PIXELS = RNG.normal(size=(60, 2)).round(3), RNG.integers(100, 200, (60, 2))
ROWS = np.arange(60)


def write_table(tmp_path, table, header=""):
    np.savetxt(tmp_path / "points.csv", table, "%s", ",", header=header, comments="")
    return tmp_path / "points.csv"


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n-3,40",
        "\ufeffMy points\r\n\r\nx;y\r\n1,5;2\r\n;\r\n-3;4E1\r\n",
        "# x y\n 1.5   2\n-3 40\n",
        "x\ty\t\n1.5\t2\t\n-3\t40\t\n",
        '"","x","y"\n"1","1,5",2\n"2",-3,40\n',
        "name,x,kind,y,note\np1,1.5,a,2,ok\np2,-3,b,40,\n",
    ],
)
def test_reads_common_file_formats(text, tmp_path):
    (tmp_path / "points.csv").write_bytes(text.encode())
    assert_array_equal(read_points(tmp_path / "points.csv"), [[1.5, 2], [-3, 40]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n", "no rows of numbers"),
        ("1,2\n3\n4,5\n", "line 2, column 2"),
        ("x,y\n#DIV/0!,2\n3,4\n", "line 2, column 1"),
        ("x,y\nnan,nan\n3,4\n", "line 2, column 1"),
        ("1,234\t5\n6\t7\n", "decimals or thousands"),
        ("land,2020,2021\nPeru,3,4\n", "header or a point"),
    ],
)
def test_invalid_or_ambiguous_points_raise(text, message, tmp_path):
    (tmp_path / "points.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_points(tmp_path / "points.csv")


@pytest.mark.parametrize("points", [FRACTIONS, PIXELS], ids=["fractions", "integers"])
@pytest.mark.parametrize(
    ("extra", "kind"),
    [
        (ROWS + 1, "an id"),
        (RNG.permutation(60) + 1001, "an id"),
        (ROWS % 3 + 1, "a class"),
        (ROWS % 2 * 2 - 1, "a class"),
        (ROWS // 3, "a class"),
    ],
)
def test_id_and_class_columns_are_excluded(tmp_path, capsys, points, extra, kind):
    assert_array_equal(read_points(write_table(tmp_path, np.c_[extra, points], "w,x,y")), points)
    stdout = capsys.readouterr().out
    assert f"w, which holds {kind}" in stdout and "Columns used: x, y\n" in stdout
    assert_array_equal(read_points(write_table(tmp_path, np.c_[points, extra])), points)


@pytest.mark.parametrize(
    "table",
    [np.c_[FRACTIONS, RNG.integers(18, 70, 60)], RNG.integers(1, 6, (60, 4)), np.c_[FRACTIONS, ROWS * 0]],
    ids=["ages", "ratings", "flat"],
)
def test_integer_coordinates_are_kept(tmp_path, table):
    assert_array_equal(read_points(write_table(tmp_path, table)), table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.c_[ROWS % 3 * 10 + 10, FRACTIONS], "column 1 may be a class or a coordinate.* --columns 2,3"),
        (np.c_[RNG.permutation(9000)[:60], FRACTIONS], "column 1 may be an id or a coordinate"),
        (np.c_[ROWS + 5, FRACTIONS[:, 0]], "column 1 may be an id or a coordinate"),
    ],
)
def test_ambiguous_column_requires_columns_option(tmp_path, table, message):
    with pytest.raises(ValueError, match=message):
        read_points(write_table(tmp_path, table))
    assert_array_equal(read_points(write_table(tmp_path, table), ["1", "2"]), table[:, :2])


def test_columns_by_heading(tmp_path, capsys):
    (tmp_path / "points.csv").write_text("day,n,Size,\x1b[2J\n2027-01-01,1,5,7\n2027-01-02,2,6,9\n")
    assert_array_equal(read_points(tmp_path / "points.csv", ["size", "4"]), [[5, 7], [6, 9]])
    assert capsys.readouterr().out == "Columns used: Size, \\x1b[2J\n"
    with pytest.raises(ValueError, match="'z' is not one column.*day, n, Size"):
        read_points(tmp_path / "points.csv", ["z"])
