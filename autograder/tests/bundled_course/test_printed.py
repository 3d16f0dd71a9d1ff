"""The parser of 4.3's printed lists must accept any layout and ignore debug output."""

import random

import pytest

from tests.support.clusters import find_answer
from tests.support.printed import parse_rankings

SCORES = {"bob": 0.91, "cyd": 0.62, "dee": 0.35, "eve": 0.12, "fay": -0.4, "gus": -0.77}
TOP, BOTTOM = ["bob", "cyd", "dee"], ["gus", "fay", "eve"]
TOKENS = [
    "ann",
    *SCORES,
    *"017.-:,(]'%e \n\N{ARABIC-INDIC DIGIT ONE}",
    "e-",
    "0.5",
    "0.91",
    "\x1b[",
    "\x1b[1m",
]
ENTRY_FORMATS = [
    "{name} {score}\n",
    "{name}{score}\n",
    "{name}-{score}\n",
    "{name:.<12}{score:.2f}\n",
    "{score:+.2f}\t{name}\n",
    "{name} ({score:.0%}), ",
    "{name} and ann: {score:.3e}\n",
    "{name}: distance 7.5, cosine {score}\n",
    "\x1b[1m{name}\x1b[0m\n  {score}\n",
]


def parse_names(text):
    return [name for name, _ in parse_rankings(text, "ann", SCORES, 3)]


def format_entries(names, entry_format="  {name}: {score}\n"):
    return "".join(entry_format.format(name=name, score=SCORES[name]) for name in names)


def make_noise(rng):
    lines = ["".join(rng.choices(TOKENS, k=rng.randrange(12))) for _ in range(rng.randrange(6))]
    return "".join(f"debug {line}\n" for line in lines)


@pytest.mark.parametrize("entry_format", ENTRY_FORMATS)
@pytest.mark.parametrize("heading", ["", "\nTop 3 for ann:\n"])
@pytest.mark.parametrize("debug_names", [[], sorted(SCORES, reverse=True)])
def test_layouts_are_parsed(entry_format, heading, debug_names):
    text = heading.join(format_entries(names, entry_format) for names in (debug_names, TOP, BOTTOM))
    pairs = parse_rankings(text, "ann", SCORES, 3)
    assert pairs == [(name, pytest.approx(SCORES[name])) for name in TOP + BOTTOM]


def test_debug_output_around_correct_answer_is_ignored():
    rng = random.Random(0)
    for _ in range(150):
        text = make_noise(rng)
        text += "".join(f"Next:\n{format_entries(names)}{make_noise(rng)}" for names in (TOP, BOTTOM))
        assert parse_names(text) == TOP + BOTTOM, text


@pytest.mark.parametrize("names", [[*TOP, "eve", *BOTTOM], [*SCORES, *BOTTOM], TOP, BOTTOM + TOP])
def test_incorrect_lists_are_returned_as_printed(names):
    assert parse_names(format_entries(names)) == names


@pytest.mark.parametrize(
    "printed",
    [
        "0: ann cyd\n1: bob",
        "Cluster 1: ['ann', 'cyd']\nCluster 2: [np.str_('bob')]",
        "clustering ann, bob, cyd\nann -> 0\nbob -> 1\ncyd -> 0\n0: ann cyd\n1: bob\ndone with bob",
        "\x1b[1m0:\x1b[0m ANN CYD\n\n1: BOB",
    ],
)
def test_clusters_are_read_in_any_layout(printed):
    assert [rows for _, rows in find_answer(printed, ("ann", "bob", "cyd"), 2)] == [[0, 2], [1]]
