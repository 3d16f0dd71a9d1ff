"""Tests of read_table."""

import gzip
import io

import pytest

from given.tables import read_table

VALID_TSV = 'who\ttext\nann\ttea, please\nbob\t"say ""hi""\nnow"\nann\tit\'s café\n'
ROWS = [["who", "text"], ["ann", "tea, please"], ["bob", 'say "hi"\nnow'], ["ann", "it's café"]]


def parse_table(content, **options):
    return read_table(io.BytesIO(content if isinstance(content, bytes) else content.encode()), 1, **options)


@pytest.mark.parametrize(
    "content",
    [
        VALID_TSV,
        "\ufeff" + VALID_TSV,
        VALID_TSV.replace("\t", ";"),
        VALID_TSV.replace("\t", "|"),
        VALID_TSV.replace("tea, please", '"tea, please"').replace("\t", ","),
    ],
)
def test_rows_include_start_line_numbers(content):
    assert parse_table(content).rows == list(zip([1, 2, 3, 5], ROWS, strict=True))


@pytest.mark.parametrize(
    ("content", "separator"),
    [
        ("Tweets, 2020; mine\n\n" + VALID_TSV, "\t"),
        (VALID_TSV + "no tab here\n", "\t"),
        (VALID_TSV + "ann\tone\ttwo\n", "\t"),
        ("Lee, Ann\ttea\nRoe, Bo\tcoffee\n", "\t"),
        ("1,5;2,5\n3,5;4,5\n", ";"),
        ("1, 2\n3, 4\n", ","),
        ("1,2\n3\n4,5\n", ","),
        ("Points, made up\n 1.5   2\n-3 40\n", " "),
        ("", " "),
    ],
)
def test_detects_separator(content, separator):
    assert parse_table(content).separator == separator


def test_numeric_mode_tolerates_unmatched_quotes_and_invalid_bytes():
    rows = parse_table(b'x,h\xf6he\r\r1,"2\r3,4\r', has_text=False).rows
    assert [(line, cells[0]) for line, cells in rows] == [(1, "x"), (3, "1"), (4, "3")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VALID_TSV + 'ann\t"unclosed\nbob\ttea\n', "line 6: a quote"),
        (VALID_TSV.encode("utf-16"), "not UTF-8"),
        (VALID_TSV.encode("latin-1"), "not UTF-8"),
        (gzip.compress(VALID_TSV.encode(), mtime=0), "not UTF-8"),
        (b"1,2\n" * 300_000, "larger than 1 MB"),
    ],
    ids=["quote", "utf-16", "latin-1", "gzip", "large"],
)
def test_unreadable_table_raises_value_error(content, message):
    with pytest.raises(ValueError, match=message):
        parse_table(content)
