"""Measures how the parsers of untrusted text scale: the worst CPU time ratio for ten times the input."""

import random
from collections.abc import Callable, Iterable
from pathlib import Path
from time import process_time

from given.chat import WhatsAppChat
from selfcheck.loading.notebooks import join_cells
from selfcheck.loading.outline import parse_outline
from selfcheck.loading.statements import split_statements
from tests.support.clusters import find_answer
from tests.support.printed import parse_rankings

SCORES = {"bob": 0.91, "cyd": 0.62, "dee": 0.35, "eve": 0.12, "fay": -0.4, "gus": -0.77}


def read_printed_text(text: str) -> None:
    parse_rankings(text, "ann", SCORES, 3)
    find_answer(text, ("ann", *SCORES), 3)


def report_worst_ratio(title: str, read: Callable[[str], object], units: Iterable[str], length: int) -> None:
    """Time `read` on each of `units`, repeated to `length` characters and to ten times that."""

    def measure_seconds(unit: str, character_count: int) -> float:
        text, start = unit * (character_count // len(unit)), process_time()
        read(text)
        return process_time() - start

    times = [(measure_seconds(unit, length), measure_seconds(unit, 10 * length), unit) for unit in units]
    short, long, unit = max(times, key=lambda time: time[1])
    print(f"  {title}, slowest on {unit[:20]!r}: {short:.3f} s, then {long:.3f} s, {long / short:.0f}x")


def measure_readers(directory: Path, seed: int) -> None:
    def read_chat(text: str) -> None:
        lines = ["23/04/2022, 18:40 - Mia: one", text[: len(text) // 40], f"24/04/2022, 09:00 - {text}x"]
        (directory / "chat.txt").write_text("\n".join(lines), encoding="utf-8")
        WhatsAppChat(directory / "chat.txt")

    noise = "".join(random.Random(seed).choices([*SCORES, *"017.-:,(]'%e \n", "0.91", "\x1b["], k=500))
    printed_units = [
        "1",
        "1.",
        " ",
        "\n",
        "ann ",
        "bob 0.91",
        "0.91 bob\n",
        "0: ann\n",
        "1:",
        "\x1b[1;",
        noise,
    ]
    report_worst_ratio("Printed rankings and clusters", read_printed_text, printed_units, 2_000)
    chat_units = ["a:", ":", " ", "1", "1/", "(", "\u200e", "1/1/22 1:11 ", "a added "]
    report_worst_ratio("A chat's lines", read_chat, chat_units, 100_000)
    pasted_units = [
        "Epoch 1: loss 0.5\n",
        "[[1. 2.\n",
        "/home/ann/a.csv\n",
        '"""\ndef f(\n',
        "0.25\n",
        " x\n",
    ]
    report_worst_ratio("Splitting a file", lambda text: split_statements(text, ""), pasted_units, 9_000)
    report_worst_ratio("Converting a cell", lambda text: join_cells([(1, text, 1)]), pasted_units, 9_000)
    report_worst_ratio(
        "Finding a file's functions",
        lambda text: parse_outline(f"def plot(x):\n{text}".encode(), ["plot"]),
        [" ", "a", '"', "\\", "(", ": ", "\n", "import (", "from a "],
        20_000,
    )
