"""Runs a lesson's experiments: `python -m selfcheck.explore NAME`, or an `%%explore` cell in a notebook.

An experiment gets a copy of the student's namespace, so it cannot change an answer and is never graded.
"""

import argparse
import importlib
import io
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from selfcheck.execution.runtime_patches import patch_attributes
from selfcheck.rubric import ROOT, get_part, read_handout

EXPERIMENT = re.compile(r"^```python explore (\S+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@contextmanager
def watch_saved_figures(on_save: Callable[[Any, Any], object]) -> Iterator[None]:
    """Call `on_save(figure, destination)` after each matplotlib figure is saved to a file."""
    if not find_spec("matplotlib"):
        yield
        return
    from matplotlib.figure import Figure

    savefig = Figure.savefig

    def save_and_report(figure: Figure, fname: Any, **options: Any) -> None:
        savefig(figure, fname, **options)
        if not isinstance(fname, io.BytesIO):  # such as a frame of an animation, or the preview itself
            on_save(figure, fname)

    with patch_attributes([(Figure, "savefig", save_and_report)]):
        yield


def display_saved_figures() -> AbstractContextManager[None]:
    """Return a context in which the notebook shows each figure that is saved, in any format."""
    from IPython.display import Image, display

    def display_figure(figure: Any, _destination: Any) -> None:
        figure.savefig(preview := io.BytesIO(), format="png", dpi=90)
        display(Image(preview.getvalue()))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)  # otherwise the notebook would show it again after the cell

    return watch_saved_figures(display_figure)


def run_experiment(source: str, filename: str, namespace: dict[str, Any]) -> bool:
    """Run `source` in a copy of `namespace`. Return False if it needs an exercise that is still a stub."""
    try:
        exec(compile(source, filename, "exec"), dict(namespace))
    except NotImplementedError as error:
        print(f"{error}, and this experiment needs it.")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # a notebook would show the unfinished figure
        return False
    return True


def install_explore_magic(shell: Any) -> None:
    def explore(_line: str, cell: str) -> None:
        """Run an experiment. The checks skip this cell, and its variables stay inside it."""
        with display_saved_figures():
            run_experiment(cell, shell.compile.cache(cell), shell.user_ns)

    shell.register_magic_function(explore, "cell")


def find_experiments() -> dict[str, tuple[Path, str, str]]:
    """Return the page, the student's module and the source of each experiment, by name."""
    modules = {get_part(number): task.module for number, task in read_handout().rubric.assigned.items()}
    experiments = {}
    for part, module in modules.items():
        text = "".join(linecache.getlines(str(page := ROOT / f"part{part}.md")))
        for match in EXPERIMENT.finditer(text):
            padding = "\n" * text.count("\n", 0, match.start(2))  # tracebacks then show the page's lines
            experiments[match[1]] = page, module, padding + match[2]
    return experiments


def main() -> int:
    experiments = find_experiments()
    parser = argparse.ArgumentParser(
        prog="python -m selfcheck.explore", description="Run an experiment of a lesson with your functions."
    )
    parser.add_argument("name", choices=experiments)
    page, module, source = experiments[parser.parse_args().name]

    def print_destination(_figure: Any, destination: Any) -> None:
        print("Saved", destination if isinstance(destination, str | Path) else "the figure")

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with watch_saved_figures(print_destination):
            return int(not run_experiment(source, str(page), vars(importlib.import_module(module))))
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():  # start at the lesson's own line
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return 1


if __name__ == "__main__":
    sys.exit(main())
