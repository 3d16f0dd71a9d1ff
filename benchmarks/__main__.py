"""Runs the selected sections, each in a separate temporary directory."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import authoring, chat, classes, downloads, gas, marking, notebook_lab, scaling, som, students


def _compare_chat_readers(message_count: int) -> None:
    seconds = chat.compare_readers(message_count)
    ours, theirs = seconds["ours"], seconds["whatstk"]
    print(f"  {message_count:,} messages: {ours:.2f} s, whatstk {theirs:.2f} s, {theirs / ours:.1f}x")


def _report_comparison(compare: Callable[[], list[dict[str, Any]]]) -> None:
    with threadpool_limits(1):
        for result in compare():
            times = "{ours_seconds:.2f} s, {rival} {rival_seconds:.2f} s".format(**result)
            errors = "quantization error {ours_error:.4g} against {rival_error:.4g}".format(**result)
            speedup = result["rival_seconds"] / result["ours_seconds"]
            print(f"  {result['work']}: {times}, {speedup:.1f}x; {errors}")


def _compare_gas() -> None:
    """Run the comparison under -OO: neupy parses its own docstrings on import, and fails on this Python."""
    if sys.flags.optimize == 2:
        _report_comparison(gas.compare_with_neupy)
    else:
        subprocess.run([sys.executable, "-OO", "-m", "benchmarks", "gas"], check=True)


def main() -> None:
    sections: dict[str, Callable[[Path], None]] = {
        "rivals": lambda directory: classes.compare_graders(directory, args.seed),
        "lab": lambda directory: notebook_lab.compare_on_lab(directory, args.seed, peer_size=6 * args.scale),
        "cores": lambda directory: classes.measure_cores(directory, args.seed),
        "sizes": lambda directory: classes.measure_class_size(directory, args.seed, args.scale, args.parts),
        "downloads": lambda directory: downloads.measure_platforms(directory, args.seed, args.scale),
        "packing": lambda directory: students.measure_packing(directory, args.seed, args.scale),
        "marking": lambda directory: marking.measure_app(directory, args.seed, args.scale),
        "commands": classes.measure_commands,
        "authoring": lambda directory: authoring.measure_authoring(directory, args.scale),
        "pytest": students.measure_self_check,
        "scripts": lambda directory: students.measure_scripts(directory, args.seed, args.scale),
        "chat": lambda _: _compare_chat_readers(100_000 * args.scale),
        "som": lambda _: _report_comparison(som.compare_trainers),
        "gas": lambda _: _compare_gas(),
        "scaling": lambda directory: scaling.measure_readers(directory, args.seed),
        "gaps": lambda _: gas.report_small_files(),
        "moons": lambda _: gas.report_moons(),
    }
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Needs Linux and `make bench-install`."
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections)} (default: all)"
    )
    parser.add_argument(
        "--scale",
        type=int,
        default=1,
        help="input size multiplier, for authoring, sizes, marking, downloads, packing, scripts and chat",
    )
    parser.add_argument(
        "--seed", type=int, default=2027, help="of the synthetic classes, tweets, chats and points"
    )
    parser.add_argument("--parts", default="4,5,6", help="the parts to grade, for sizes")
    args = parser.parse_args()
    if unknown := set(args.sections) - sections.keys():
        parser.error(f"there is no section {min(unknown)}")
    for name in args.sections or sections:
        if not sys.flags.optimize:  # the parent process has printed it
            print(name, flush=True)
        with tempfile.TemporaryDirectory() as directory:
            sections[name](Path(directory))


main()
