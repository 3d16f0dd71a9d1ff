"""`selfcheck.check` in a notebook: checks the executed cells as the grader would load them."""

import re
import sys
from pathlib import Path
from typing import Any

from selfcheck.feedback.summary import FAILED_DIRECTORY
from selfcheck.handin.packing import Workspace, read_code
from selfcheck.loading.notebooks import Part, combine_parts, join_cells
from selfcheck.loading.outline import parse_outline
from selfcheck.rubric import ROOT, read_handout


def check_notebook(exercise: str, namespace: dict[str, Any]) -> None:
    handout = read_handout()
    rubric = handout.rubric
    if exercise not in ("", *rubric.exercises, *(f"part{part}" for part in rubric.parts)):
        raise ValueError(f"there is no exercise {exercise}; there are {', '.join(rubric.exercises)}")
    if "get_ipython" in namespace:
        history = namespace["get_ipython"]().history_manager.input_hist_raw
        source = join_cells((number, cell, number) for number, cell in enumerate(history))
    elif "__file__" in namespace:
        source = read_code(Path(namespace["__file__"]))
    else:
        raise ValueError("call this from a notebook or a script, or run `pytest`")
    workspace = Workspace(ROOT, handout)
    files = workspace.read_files(workspace.find_dependencies({ROOT / "notebook.ipynb": source}))
    for module, functions in workspace.functions.items():  # the .py file may define the other exercises
        parts = [Part("notebook", source, parse_outline(source.encode(), functions).implemented)]
        if (file := ROOT / f"{module}.py").exists():
            code = read_code(file)
            parts.append(Part(file.name, code, parse_outline(code.encode(), functions).implemented))
        files |= {name: text.encode() for name, text in combine_parts(module, parts).items()}
    with workspace.start_pytest(files, "--cells", *(["-k", exercise] if exercise else [])) as process:
        stdout = process.communicate()[0]
    # Remove pytest's progress dots and final count, which the table of points makes redundant.
    print(re.sub(r"(?m)^(?:[.F]+ *(?:\[ *\d+%\])?|\d+ (?:passed|failed).*)\n", "", stdout), end="")
    if display := sys.modules.get("IPython.display"):
        for figure in sorted(ROOT.glob(f"{FAILED_DIRECTORY}/*.png")):
            if f"{FAILED_DIRECTORY}/{figure.name}" in stdout:
                display.display(display.Image(figure))
