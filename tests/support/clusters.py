"""Runs 4.6, and reads the clusters from its output, whatever the layout and the debugging prints."""

import functools
import re
from contextlib import suppress

import numpy as np

from selfcheck.failure import CheckFailed

MAX_STARTS = 10
MARKUP = re.compile(r"\x1b\[[\d;]*m|np\.\w+\(")  # colour codes, and NumPy's np.str_('ann')


class Clustering:
    """What `call` printed. `clusters` holds the row indices of the people on each line that has names."""

    def __init__(self, call, names, k):
        lines = find_answer(call.printed, tuple(names), k)
        self.call, self.is_numbered = call, is_numbered(lines)
        self.clusters = [rows for _, rows in lines]
        self.listed = sorted(names[row] for rows in self.clusters for row in rows)

    def expect(self, condition, expected, hint):
        if not condition:
            self.call.fail(expected, self.call.printed or "nothing printed", hint=hint)


def run_kmeans(student, names, vectors, *k):
    """Return the student's Clustering. An unlucky start can lose a cluster or crash, so that is retried."""
    cluster_count = k[0] if k else 5
    order, signs = np.arange(len(names)), 1
    for start in range(MAX_STARTS):
        with suppress(CheckFailed):
            call = student([names[row] for row in order], vectors[order] * signs, *k, twice=True)
            if len((result := Clustering(call, names, cluster_count)).clusters) >= cluster_count:
                return result
        # Shuffling and mirroring change no distance, but they give even seeded code a new start.
        rng = np.random.default_rng(start)
        order, signs = rng.permutation(len(names)), rng.choice([-1, 1], vectors.shape[1])
    return Clustering(student(names, vectors, *k, twice=True), names, cluster_count)


@functools.lru_cache(maxsize=64)
def find_answer(printed, names, k):
    """Return the consecutive lines that name everyone once. Failing that, return all lines with names."""
    text = MARKUP.sub("", printed)
    unwrapped = re.sub(rf"(?i)(?:(?<=.{{30}})|(?<=,))\n[ \t']*(?=(?:{'|'.join(names)})\b)", " ", text)
    candidates = []
    for lines in (parse_lines(version, names) for version in dict.fromkeys([unwrapped, text])):
        for start in range(len(lines)):
            rows, end = [], start
            while end < len(lines) and len(rows) < len(names):
                rows, end = rows + lines[end][1], end + 1
            if len(rows) == len(set(rows)) == len(names) and end - start >= min(k, 2):
                candidates.append(lines[start:end])
    fallback = [line for line in lines if line[0]] or lines
    return max(candidates[::-1], key=lambda run: (is_numbered(run), -abs(len(run) - k)), default=fallback)


def parse_lines(text, names):
    """Return (numbers before the first name, row indices) for each of the last 1,000 lines with names."""
    row_by_name, lines = {name.lower(): row for row, name in enumerate(names)}, []
    for line in text.lower().splitlines():
        words = re.findall(r"[a-z]+|\d+", line)
        if rows := [row_by_name[word] for word in words if word in row_by_name]:
            prefix = words[: words.index(names[rows[0]].lower())]
            lines.append((tuple(filter(str.isdigit, prefix)), rows))
    return lines[-1000:]


def is_numbered(lines):
    return len({numbers for numbers, _ in lines if numbers}) == len(lines)
