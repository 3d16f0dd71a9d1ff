"""4.1 read_data: a gzipped, tab-separated file -> (names, texts)"""

from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.support.corpus import (
    call_on_file,
    diagnose_ignored_fname,
    expect_rows,
    format_rows,
    list_part_types,
    load_corpus,
    normalize_texts,
    plain_rows,
    read_rows,
)

SIMPLE_ROWS = [("ann", "tea"), ("bob", "jam"), ("cyd", "cake")]
QUOTED_ROWS = [("ann", '"Tea" or "jam"'), ("bob", "tea\tjam"), ("cyd", 'it\'s "", \\o/')]
MULTILINE_ROWS = [("ann", "tea\njam"), ("bob", "Dear all,\n\n#tea\tis ready\r\nBob"), ("cyd", "cake")]
SPELLING_ROWS = [("Zoë_B", "Café…  &amp; TEA 🍵"), ("ann", ""), ("007", "42"), ("007", "42"), ("bob", "text")]


def test_values(student):
    """a worked example"""
    call = call_on_file(student, "screen_name\ttext\nbob\tgreen tea\nann\tjam, please\nbob\tcake\n")
    names, texts = ["bob", "ann", "bob"], ["green tea", "jam, please", "cake"]
    if read_rows(call) != list(zip(names, texts, strict=True)):
        call.fail((names, texts), hint="Return the name and the text of each row after the header, in order.")


@settings(max_examples=8)
@given(rows=plain_rows)
def test_reads_file(student, rows):
    """the result holds texts from the file"""
    call = call_on_file(student, format_rows(rows))
    if not any(text.split()[0] in str(call.value) for _, text in rows):
        call.fail(
            "the file's names and texts", hint="Your result has none of the file's texts. Read `fname`."
        )


@pytest.mark.depends_on("reads_file")
@settings(max_examples=8)
@given(rows=plain_rows)
def test_order(student, rows):
    """there is one name and one text per row, in file order"""
    call = call_on_file(student, format_rows(rows))
    expect_rows(call, rows, "Your rows differ from the file's. Return every row, in order.")


@pytest.mark.depends_on("reads_file")
def test_header(student):
    """the header is not a person"""
    call = call_on_file(student, format_rows(SIMPLE_ROWS))
    if "screen_name" in str(call.value):
        call.fail("no header", hint="Your result holds the header. It is not a person, so skip it.")


@pytest.mark.depends_on("reads_file")
def test_sequences(student):
    """the names and the texts are sequences"""
    for type_name in list_part_types(student, format_rows(SIMPLE_ROWS)):
        assert type_name not in ("generator", "map"), "Your code returns an iterator. Convert it with `list`."


@pytest.mark.depends_on("reads_file")
@pytest.mark.parametrize("rows", [QUOTED_ROWS, MULTILINE_ROWS], ids=["quotes and tabs", "line breaks"])
def test_quoting(student, rows):
    """texts keep their quotes, tabs and line breaks"""
    hint = "Your rows differ from the file's. A quoted text can hold tabs, line breaks and doubled quotes."
    expect_rows(call_on_file(student, format_rows(rows)), rows, hint)


@pytest.mark.depends_on("reads_file")
def test_spelling(student):
    """capitals, accents, numbers, and empty or repeated texts stay as they were written"""
    hint = "Your code changes or drops a row. Read the file as UTF-8, and return every row as it is."
    expect_rows(call_on_file(student, format_rows(SPELLING_ROWS)), SPELLING_ROWS, hint)


@pytest.mark.depends_on("reads_file")
def test_path_and_crlf(student):
    """fname may be a Path, and rows may end in CRLF"""
    call = call_on_file(student, format_rows(SIMPLE_ROWS, "\r\n"), Path)
    expect_rows(call, SIMPLE_ROWS, "Your rows differ from the file's. Here the rows end in CRLF.")


@pytest.mark.depends_on("reads_file")
def test_corpus(student):
    """the start of the corpus is read"""
    rows = load_corpus(300)
    hint = "Your rows differ from those of the corpus. Return every row as it is."
    expect_rows(call_on_file(student, format_rows(rows)), rows, hint)


# The inputs on which a known mistake is recognised.
PROBES = [
    ([("bob", "green tea"), ("ann", "jam, please"), ("bob", "cake"), ("cyd", "tea")], str),
    (SIMPLE_ROWS, Path),
    (QUOTED_ROWS, str),
    (MULTILINE_ROWS, str),
    (SPELLING_ROWS, str),
]
diagnose = diagnose_ignored_fname


def observe(student, probe):
    rows, path_type = probe.args
    call = call_on_file(student, format_rows(rows), path_type)
    is_generator = rows == SIMPLE_ROWS and "generator" in list_part_types(student, format_rows(rows))
    return normalize_texts(call.value), is_generator
