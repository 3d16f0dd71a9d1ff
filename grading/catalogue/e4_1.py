import codecs
import csv
import gzip
import io
import re
import zlib
from pathlib import Path

import numpy as np


def right_dict_reader(fname):
    """DictReader, with debug prints."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.DictReader(f, dialect="excel-tab"))
    print("read", len(rows), "rows")
    return [r["screen_name"] for r in rows], [r["text"] for r in rows]


def right_tuples_universal_newlines(fname):
    """Returns tuples, with every line break spelled LF and the texts stripped."""
    with gzip.open(fname, "rt", encoding="utf8") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return tuple(r[0] for r in rows), tuple(r[1].strip() for r in rows)


def right_object_arrays(fname):
    """Decompresses in memory and returns NumPy object arrays."""
    with open(fname, "rb") as f:
        content = gzip.decompress(f.read()).decode()
    table = np.array(list(csv.reader(io.StringIO(content, newline=""), delimiter="\t")), dtype=object)
    return table[1:, 0], table[1:, 1]


def right_state_machine(fname):
    """Parses the file by hand, a character at a time."""
    with gzip.open(fname, "rt", encoding="utf-8") as f:
        content = f.read()
    fields, field, quoted, previous = [], "", False, ""
    for c in content:
        if c == '"':
            if not quoted and previous == '"':
                field += c
            quoted = not quoted
        elif c in "\t\n" and not quoted:
            fields.append(field)
            field = ""
        else:
            field += c
        previous = c
    if len(fields) % 2:
        fields.append(field)
    return fields[2::2], fields[3::2]


def right_regex(fname):
    """Finds the rows with one regular expression."""

    def unquote(s):
        return s[1:-1].replace('""', '"') if s.startswith('"') else s

    with gzip.open(fname) as f:
        content = f.read().decode("utf-8")
    field = r'("(?:[^"]|"")*"|[^\t\r\n]*)'
    rows = re.findall(field + r"\t" + field + r"(?:\r?\n|\Z)", content)[1:]
    return [unquote(a) for a, _ in rows], [unquote(b) for _, b in rows]


def right_crlf_spelling(fname):
    """Spells every line break inside a text as CRLF."""
    names, texts = [], []
    with io.TextIOWrapper(gzip.GzipFile(fname), encoding="utf-8") as f:
        for i, row in enumerate(csv.reader(f, csv.excel_tab)):
            if i:
                names.append(row[0])
                texts.append(row[1].replace("\n", "\r\n"))
    return names, texts


def right_quote_parity(fname):
    """Joins byte lines until their quotes balance, then parses each record."""
    rows, pending = [], b""
    with gzip.open(fname, "rb") as f:
        for line in f:
            pending += line
            if pending.count(b'"') % 2 == 0:
                rows.append(next(csv.reader([pending.decode("utf-8")], delimiter="\t")))
                pending = b""
    return [r[0] for r in rows[1:]], [r[1] for r in rows[1:]]


def right_header_by_value(fname):
    """Knows the header by its first cell."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = [r for r in csv.reader(f, delimiter="\t") if r[0] != "screen_name"]
    return [r[0] for r in rows], [r[1] for r in rows]


def right_codecs_reader(fname):
    """Decodes with a codecs reader."""
    with gzip.open(fname) as f:
        rows = [r for r in csv.reader(codecs.getreader("utf-8")(f), delimiter="\t") if len(r) == 2][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


def right_golf_regex(fname):
    """Inflates with zlib and tokenises with one regular expression."""
    s = zlib.decompress(Path(fname).read_bytes(), 31).decode()
    m = re.findall(r'(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(?:\t|\r?\n)', s)
    f = [q.replace('""', '"') or p for q, p in m]
    return f[2::2], f[3::2]


def right_banner_and_crlf(fname):
    """Prints a banner, strips the texts, spells line breaks CRLF and returns tuples."""
    with io.TextIOWrapper(gzip.GzipFile(fname), encoding="utf-8-sig") as f:
        rows = [r for r in csv.reader(f, csv.excel_tab) if r[0] != "screen_name"]
    print("╔" + "═" * 30 + f"╗\n║{len(rows):^12}texts loaded ✔    ║\n╚" + "═" * 30 + "╝")
    return tuple(r[0] for r in rows), tuple(r[1].strip().replace("\n", "\r\n") for r in rows)


def right_table_like_r(fname):
    """Like read.delim: a table of objects, whose columns are picked by header name."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        df = np.array(list(csv.reader(f, dialect="excel-tab")), dtype=object)
    colnames = list(df[0])
    print("dim:", df.shape, "head:", df[:3], sep="\n")
    return df[1:, colnames.index("screen_name")], df[1:, colnames.index("text")]


def right_line_breaks_as_spaces(fname):
    """Spells a line break as a space."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [name for name, _ in rows], [" ".join(text.splitlines()) for _, text in rows]


def right_zip_and_strip(fname):
    """Strips both cells, and returns what zip gives."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = [[cell.strip() for cell in row] for row in csv.reader(f, delimiter="\t")][1:]
    return zip(*rows)


# hint: Your code returns the header row as the first name and text. Skip it.
# share: 0.7
def slip_header_kept(fname):
    """Forgets to leave out the header."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code loses the first text. Skip only the header; `DictReader` skips it by itself.
# share: 0.7
def slip_header_skipped_twice(fname):
    """Skips a row although DictReader has taken the header."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = [list(r.values()) for r in csv.DictReader(f, delimiter="\t")][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code loses the last row. Return every row after the header.
# share: 0.7
def slip_last_row_lost(fname):
    """Drops a last, empty row that is not there."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:-1]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code drops rows whose text is empty. Keep every row.
# share: 0.85
def slip_drops_empty_texts(fname):
    """Leaves out rows whose text is empty."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = [r for r in csv.DictReader(f, delimiter="\t") if r["text"]]
    return [r["screen_name"] for r in rows], [r["text"] for r in rows]


# hint: Your code drops a repeated row. Keep every row.
# share: 0.8
def slip_deduplicates(fname):
    """Keeps only the first of identical rows."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(dict.fromkeys(map(tuple, csv.reader(f, delimiter="\t"))))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code damages characters outside ASCII. Open the file with `encoding="utf-8"`.
# share: 0.75
def slip_latin1(fname):
    """Decodes as Latin-1."""
    with gzip.open(fname, "rt", encoding="latin-1", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: slip_latin1
# share: 0.75
def slip_ascii_only(fname):
    """Ignores what is not ASCII."""
    with gzip.open(fname, "rt", encoding="ascii", errors="ignore") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code removes backslashes. Treat them as ordinary characters, not as escapes.
# share: 0.85
def slip_escapechar(fname):
    """Treats backslashes as escapes, so they vanish."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t", escapechar="\\"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code removes the line breaks inside a text, which joins two words. Keep them; `splitlines()`
#   removes them too.
# share: 0.8
def slip_splitlines(fname):
    """Feeds csv lines without their endings, so line breaks in texts vanish."""
    with gzip.open(fname, "rt", encoding="utf-8") as f:
        rows = list(csv.reader(f.read().splitlines(), delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code cuts a text at its first line break. Return the whole text.
# share: 0.75
def slip_first_line(fname):
    """Keeps a text's first line."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [name for name, _ in rows], [text.split("\n")[0] for _, text in rows]


# hint: Your code removes quotes that the author wrote. Keep the quotes that remain after `csv` has read a
#   cell.
# share: 0.8
def slip_strips_quotes_again(fname):
    """Strips quotes from the ends of texts that csv has already unquoted."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1].strip('"') for r in rows]


# hint: slip_strips_quotes_again
# share: 0.8
def slip_quotes_removed(fname):
    """Removes all quotes."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [name for name, _ in rows], [text.replace('"', "") for _, text in rows]


# hint: Your code changes the spaces and tabs inside a text. Return the text as it was written.
# share: 0.8
def slip_white_space_collapsed(fname):
    """Turns all white space into single spaces."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [name for name, _ in rows], [" ".join(text.split()) for _, text in rows]


# hint: Your code changes capitals to lower case. Return names and texts as they were written.
# share: 0.7
def slip_lower_case_texts(fname):
    """Lowers the texts."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [name for name, _ in rows], [text.lower() for _, text in rows]


# hint: slip_lower_case_texts
# share: 0.7
def slip_lower_case_names(fname):
    """Lowers the names."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0].lower() for r in rows], [r[1] for r in rows]


# hint: Your code fails when `fname` is a `Path`. Convert it with `str(fname)` before you use it as a
#   string.
# share: 0.85
def slip_string_only(fname):
    """Uses a method of strings on the file name."""
    with (gzip.open if fname.endswith(".gz") else open)(fname, "rt", encoding="utf-8") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: keeps_state
# share: 0.75
def slip_accumulates(fname, rows=[]):
    """Collects the rows in a default list."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows += list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code returns generators, which have no length and can be read only once. Return lists.
# share: 0.8
def slip_generators(fname):
    """Returns generators, which are not sequences."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return (r[0] for r in rows), (r[1] for r in rows)


# hint: Your code always reads the course's corpus. Open the file that `fname` names.
# share: 0.6
def slip_fname_ignored(fname):
    """Always reads the course's corpus."""
    with gzip.open(min(Path("data").glob("*.tsv.gz")), "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code returns (name, text) pairs. Return two sequences: all the names, and all the texts.
# share: 0.6
def slip_pairs(fname):
    """Returns the rows."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return rows


# hint: Your code returns the texts first. Return the names first.
# share: 0.7
def slip_swapped(fname):
    """Returns the texts first."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return [r[1] for r in rows], [r[0] for r in rows]


# hint: Your code returns each name only once. Repeat the name for every text that the person wrote.
# share: 0.6
def slip_unique_names(fname):
    """Lists each name once."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return list(dict.fromkeys(r[0] for r in rows)), [r[1] for r in rows]


# hint: slip_unique_names
# share: 0.6
def slip_sorted_unique_names(fname):
    """Lists each name once, sorted."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = list(csv.reader(f, delimiter="\t"))[1:]
    return sorted({r[0] for r in rows}), [r[1] for r in rows]


# hint: Your code sorts the rows. Keep the order of the file.
# share: 0.6
def slip_sorted(fname):
    """Sorts the rows."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = sorted(list(csv.reader(f, delimiter="\t"))[1:])
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code treats quotes as ordinary characters and each line as a row. Let `csv.reader` find the
#   rows: a quoted text can hold tabs, line breaks and doubled quotes.
# share: 0.5
def slip_split_on_tab(fname):
    """Splits lines at the first tab and knows nothing of quoting."""
    with gzip.open(fname, "rt", encoding="utf-8") as f:
        rows = [line.rstrip("\n").split("\t", 1) for line in f if "\t" in line][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: slip_split_on_tab
# share: 0.5
def slip_quote_none(fname):
    """Turns quoting off."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = [r for r in csv.reader(f, delimiter="\t", quoting=csv.QUOTE_NONE) if len(r) > 1][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: slip_split_on_tab
# share: 0.5
def slip_stripped_and_split(fname):
    """Strips and splits each line."""
    with gzip.open(fname, "rt", encoding="utf-8") as f:
        rows = [line.strip().split("\t") for line in f][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: slip_split_on_tab
# share: 0.5
def slip_split_two_cells(fname):
    """Keeps the lines that have two cells."""
    with gzip.open(fname, "rt", encoding="utf-8") as f:
        rows = [r for line in f if len(r := line.strip().split("\t")) == 2][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code reads each line as a row, but a quoted text can span lines. Give the whole file to one
#   `csv.reader`.
# share: 0.75
def slip_reader_per_line(fname):
    """Gives csv one line at a time."""
    with gzip.open(fname, "rt", encoding="utf-8") as f:
        rows = [r for line in f for r in csv.reader([line], delimiter="\t") if len(r) == 2][1:]
    return [r[0] for r in rows], [r[1] for r in rows]


# hint: Your code splits the rows at commas. Pass `delimiter="\t"`.
# share: 0.5
def slip_commas(fname):
    """Leaves the delimiter at its default."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = [r for r in csv.reader(f) if r][1:]
    return [r[0] for r in rows], [r[-1] for r in rows]


# hint: Your code keeps only each person's last text, as a dict does. Return an entry for every row.
# share: 0.25
def wrong_dict_by_name(fname):
    """Collects the rows in a dict."""
    with gzip.open(fname, "rt", encoding="utf-8", newline="") as f:
        rows = dict(list(csv.reader(f, delimiter="\t"))[1:])
    return list(rows), list(rows.values())


def empty_two_lists(fname):
    """Returns two empty lists."""
    return [], []


def empty_echo(fname):
    """Returns its argument."""
    return [fname], [fname]
