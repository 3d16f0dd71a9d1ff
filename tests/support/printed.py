"""Parses the two lists of 4.3 from printed text in any layout, in time linear in its length.

The entries of a list share one format. Debugging output has another format, or is separated from the list.
"""

import re
from collections import Counter, namedtuple
from itertools import accumulate, groupby, pairwise, product
from operator import attrgetter

MAX_LENGTH = 20_000  # characters that are parsed at each end of the text
TOLERANCE = 0.0101  # two decimals, rounded or truncated
DECIMAL = r"(?<!\d)(?:\d{1,20}\.\d+|(?<!\.)\.\d+|\d(?=e-\d)|\d{1,3}(?= ?%))(?:e[-+]?\d\d?)?"
NUMBERS = (DECIMAL, DECIMAL + r"|(?<![\w.])[01](?!\w|\.\d)")  # a 0 or 1 without decimals may be a score
SIGNS = (r"(?<!\w)-", "-")  # the hyphen in "bob-0.5" is a separator, or a minus sign
Token = namedtuple("Token", "value start end line label")  # label: the line's first word, unless it is a name
Entry = namedtuple("Entry", "name score start end separator label")


def parse_rankings(printed, name, scores, n):
    """Return (name, score) pairs: the two correct lists if `printed` has them, else the closest attempt.

    `scores` maps everyone except `name` to the expected score, in descending order.
    """
    if len(printed) > 2 * MAX_LENGTH:
        printed = f"{printed[:MAX_LENGTH]}\n...\n{printed[-MAX_LENGTH:]}"
    text = re.sub(r"\x1b\[[\d;]{0,40}m", "", printed).replace("\N{MINUS SIGN}", "-")
    expected, tokenizations, attempts = {name: 1, **scores}, [], []

    def count_correct(entries):
        return sum(abs(entry.score - expected[entry.name]) < TOLERANCE for entry in entries)

    def score_attempt(entries):
        correct_count, half = count_correct(entries), len(entries) / 2
        is_inline = sum("\n" not in entry.separator for entry in entries) > half
        return correct_count > max(1, half), is_inline, -abs(len(entries) - 2 * n), correct_count

    for number, sign in product(NUMBERS, SIGNS):
        if (tokens := list(tokenize(text, expected, f"(?:{sign})?(?:{number})"))) in tokenizations:
            continue
        tokenizations.append(tokens)
        for entries in generate_layouts(text, tokens, name, n):
            groups = [entries]
            for key in (attrgetter("separator"), attrgetter("separator", "label")):
                groups += [tuple(group) for _, group in groupby(sorted(entries, key=key), key)]
            attempts += [group for group in groups if len(group) > 1 and number == DECIMAL]
            runs = dict.fromkeys(run for group in groups for run in split_runs(text, group, len(scores), n))
            # Reject a format with a sorted list for everybody: that code ignores `name`.
            lists = [run[:n] for run in runs if n > 2 and len(run) in (n, 2 * n)]
            lists = [run for run in lists if all(a.score > b.score for a, b in pairwise(run))]
            counts = Counter(run[0].separator for run in lists)
            runs = [run for run in runs if run and counts[run[0].separator] < len(expected)]
            if result := find_lists([run for run in runs if count_correct(run) == len(run)], scores, n):
                return [(entry.name, entry.score) for entry in result]
    pairs = [(entry.name, entry.score) for entry in max(attempts, key=score_attempt, default=[])]
    return pairs or [(token.value, float("nan")) for token in tokenizations[0] if token.value in scores]


def find_lists(runs, scores, n):
    """Return the entries of both lists, if any: two of `runs`, or one run's halves or columns."""
    runs = sorted(runs, key=lambda run: run[0].start)
    most = [run for run in runs if is_most_similar(run, scores, n)][:1]
    least = [run for run in runs if is_least_similar(run, scores, n)][-1:]
    candidates = [pair for run in runs for pair in [(run[:n], run[n:]), (run[::2], run[1::2])]]
    for first, second in [*candidates, *product(most, least)]:
        is_correct = is_most_similar(first, scores, n) and is_least_similar(second, scores, n)
        if is_correct and first[0].start < second[0].start:
            return first + second
    return ()


def is_most_similar(entries, scores, n):
    """Return whether `entries` name the `n` people with the highest `scores`, in descending order."""
    names = [name for name, *_ in entries]
    return len(set(names)) == n and list(map(scores.get, names)) == list(scores.values())[:n]


def is_least_similar(entries, scores, n):
    """Return whether `entries` name the `n` people with the lowest `scores`, sorted in either direction."""
    ascending = dict(reversed(scores.items()))
    return is_most_similar(entries, ascending, n) or is_most_similar(entries[::-1], ascending, n)


def tokenize(text, names, number_pattern):
    """Yield a Token for each of `names`, in any case, and for each match of `number_pattern`."""
    spellings = {name.lower(): name for name in sorted(names, reverse=True)}
    pattern = rf"(?ai)(\n)|({'|'.join(map(re.escape, spellings))})(?![a-z])|([a-z]+)|({number_pattern})( ?%)?"
    line, label = 0, None
    for match in re.finditer(pattern, text):
        newline, name, word, number, percent = match.groups()
        line, label = (line + 1, None) if newline else (line, (word or "") if label is None else label)
        if name or number:
            value = spellings[name.lower()] if name else float(number) / (100 if percent else 1)
            yield Token(value, *match.span(), line, label)


def generate_layouts(text, tokens, query_name, n):
    """Yield the entries for each layout: a score follows its name, precedes it, or is in a parallel list."""

    def create_entry(names, score):  # `names` starts with the nearest; "bob and ann: 0.5" is about bob
        name = names[len(names) > 1 and names[0].value == query_name and names[0].line == names[1].line]
        left, right = sorted([name, score], key=lambda token: token.start)
        separator = normalize_format(text[left.end : right.start])
        return Entry(name.value, score.value, left.start, right.end, separator, left.label)

    blocks = [list(block) for _, block in groupby(tokens, lambda token: type(token.value))]
    after = [(names, scores) for names, scores in pairwise(blocks) if isinstance(names[0].value, str)]
    before = [(names, scores) for scores, names in pairwise(blocks) if isinstance(names[0].value, str)]
    yield tuple(create_entry(names[::-1], scores[0]) for names, scores in after)
    yield tuple(create_entry(names, scores[-1]) for names, scores in before)
    yield tuple(create_entry(names[::-1], scores[1]) for names, scores in after if len(scores) > 1)
    for size in (n, 2 * n):
        for parallel in (
            [(a[-size:], b[:size]) for a, b in after],
            [(a[:size], b[-size:]) for a, b in before],
        ):
            pairs = [pair for a, b in parallel if len(a) == len(b) == size for pair in zip(a, b, strict=True)]
            yield tuple(Entry(a.value, b.value, a.start, a.end, "\n", a.label) for a, b in pairs)


def split_runs(text, entries, other_count, n):
    """Yield `entries`, and each run of them whose gaps have the same format or number of lines."""
    gaps, runs = [text[left.end : right.start] for left, right in pairwise(entries)], [entries]
    for formats in (map(normalize_format, gaps), (gap.count("\n") for gap in gaps)):
        bounds = accumulate((len(list(equal)) for _, equal in groupby(formats)), initial=0)
        runs += [entries[start : end + 1] for start, end in pairwise(bounds)]
    yield from runs
    # Debugging output with everyone's score may adjoin the lists in the same format.
    for run, size, start in product(runs, (other_count, other_count + 1), (0, n, 2 * n)):
        if len(run) - size in (n, 2 * n) and len({entry.name for entry in run[start : start + size]}) == size:
            yield run[:start] + run[start + size :]


def normalize_format(text):
    """Return `text` without digits, padding and repeated characters, which vary between entries."""
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[\d \t]+", "", text[:500]))
