"""Rows of (name, text): from the course's corpus, generated, and written to a file for 4.1."""

import csv
import functools
import gzip
import io
import re
import zlib
from itertools import islice

from hypothesis import strategies as st

from selfcheck.compare import items
from selfcheck.show import show
from tests.support import ROOT

HEADER = ("screen_name", "text")
WORDS = ["peace", "trade", "union", "people", "freedom", "budget", "nation", "treaty"]

plain_texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
plain_names = st.sampled_from(["cyd", "ann", "bob"])
plain_rows = st.lists(st.tuples(plain_names, plain_texts), min_size=3, max_size=6, unique=True)


@functools.cache
def load_corpus(line_count):
    """Return rows from the corpus's first `line_count` lines. It ignores quoting, unlike 4.1."""
    with gzip.open(min(ROOT.glob("data/*.tsv.gz"))) as file:
        lines = [line.decode().replace('"', "") for line in islice(file, 1, line_count + 1)]
    rows = [tuple(cell.strip() for cell in line.split("\t")) for line in lines]
    return [row for row in rows if len(row) == 2 and row[0] and "".join(row).isprintable()]


def format_rows(rows, row_ending="\n"):
    """Return the content of a file with the header and `rows`."""
    content = io.StringIO()
    csv.writer(content, delimiter="\t", lineterminator=row_ending).writerows([HEADER, *rows])
    return content.getvalue()


def call_on_file(student, content, path_type=str, **options):
    """Call read_data on a gzipped file that holds `content`."""
    filename = f"corpus{zlib.crc32(content.encode()) % 10**6}.tsv.gz"
    files = {filename: gzip.compress(content.encode(), compresslevel=1, mtime=0)}
    return student(path_type(filename), files=files, about=f"which holds {show(content)}", **options)


def list_part_types(student, content):
    """Return the type names of the names and the texts. In `call.value`, a generator has become a list."""
    call = call_on_file(student, content, hold=True)
    return [call.handle[index].read().type for index in (0, 1)] if call.type in ("tuple", "list") else []


def normalize_texts(value):
    """Remove what is free from the strings in `value`: the spelling of line breaks, and outer white space."""
    if isinstance(value, str):
        return re.sub(r"\r*\n|\r", " ", value).strip()
    return value if (parts := items(value)) is None else [normalize_texts(part) for part in parts]


def read_rows(call):
    """Return the result of read_data as rows of (name, normalized text)."""
    names, texts = map(items, call.parts("names", "texts"))
    if names is None or texts is None or not all(isinstance(cell, str) for cell in names + texts):
        call.fail("two sequences of strings", hint="Return the names and the texts as sequences of `str`.")
    if len(names) != len(texts):
        hint = f"Your code returns {len(names)} names and {len(texts)} texts. Return one of each per row."
        call.fail("as many names as texts", hint=hint)
    return list(zip(names, normalize_texts(texts), strict=True))


def expect_rows(call, rows, hint):
    """Fail unless `call` returned `rows`. A header is ignored, since test_header checks that."""
    actual = [row for row in read_rows(call) if row != HEADER]
    expected = [(name, normalize_texts(text)) for name, text in rows]
    for index, (name, text) in enumerate(rows):
        if actual[index : index + 1] != [expected[index]]:
            description = (
                f"row {index}: {show(actual[index])}" if index < len(actual) else f"{len(actual)} rows"
            )
            call.fail(f"row {index}: {show((name, text))}", description, hint=hint)
    if len(actual) > len(rows):
        call.fail(f"{len(rows)} rows", f"{len(actual)} rows", hint=hint)


def diagnose_ignored_fname(student, examples):
    """Recognise code that always reads the course's corpus. No probe can, since that may be replaced."""
    result = call_on_file(student, format_rows([("not_in_corpus", "tea")]), hold=True).handle
    return "slip_fname_ignored" if str(result[0][0].read().value) == load_corpus(300)[0][0] else None
