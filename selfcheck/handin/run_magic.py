"""`%run MODULE.py` in a student's notebook: runs the module's script with the notebook's functions."""

import ast
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from selfcheck.explore import display_saved_figures
from selfcheck.loading.outline import parse_outline
from selfcheck.loading.statements import read_source
from selfcheck.rubric import ROOT, read_handout


def install_run_magic(shell: Any) -> None:
    """Wrap the `%run` of the IPython `shell`. Outside a handout, nothing changes."""
    with suppress(ValueError):
        functions = read_handout().rubric.modules
        run_file = shell.find_line_magic("run")

        def run(line: str) -> Any:
            words = shlex.split(line, comments=True, posix=sys.platform != "win32")
            options = [word for word in words if word in ("-i", "-n")]
            file = Path(next((word for word in words if word not in options), "")).resolve()
            cell_functions = _find_cell_functions(shell, functions.get(file.stem, []))
            if file.parent == ROOT and file.stem in functions and ("-i" in options or cell_functions):
                arguments = words[len(options) :]
                return _run_in_notebook(shell, file.with_suffix(".py"), arguments, options, cell_functions)
            return run_file(line)

        run.__doc__ = run_file.__doc__
        shell.register_magic_function(run, "line", "run")


def _find_cell_functions(shell: Any, names: list[str]) -> set[str]:
    """Return those of `names` that a cell of the notebook has defined."""
    history = "\n".join(cell.strip() for cell in shell.history_manager.input_hist_raw)
    return set(parse_outline(history.encode(), names).defined & shell.user_ns.keys())


def _run_in_notebook(
    shell: Any, file: Path, arguments: list[str], options: list[str], cell_functions: set[str]
) -> None:
    """Run `file` in the notebook's namespace without redefining `cell_functions`, and show new figures.

    From then on, importing the module returns the notebook's module, as it does in the grader.
    """
    tree = ast.parse(read_source(file), file)
    tree.body = [node for node in tree.body if getattr(node, "name", "") not in cell_functions]
    namespace, argv = shell.user_ns, sys.argv
    sys.modules[file.stem] = shell.user_module
    namespace["__name__"], namespace["__file__"] = file.stem if "-n" in options else "__main__", str(file)
    sys.argv = arguments
    try:
        with display_saved_figures():
            exec(compile(tree, file, "exec"), namespace)
    except SystemExit as exit_request:
        if isinstance(exit_request.code, str):
            print(exit_request.code, file=sys.stderr)
    finally:
        namespace["__name__"], sys.argv = "__main__", argv
