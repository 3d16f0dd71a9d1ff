"""Replacements for what a lab's cells expect of Jupyter, Otter-Grader and nose."""

import builtins
import os
import re
import runpy
import sys
import unittest
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from selfcheck.execution.runtime_patches import Patch, do_nothing
from selfcheck.loading.magics import NullObject, parse_file_argument

REPLACED_PACKAGES = ("otter", "nose")


def install_environment(namespace: dict[str, Any], request_check: Callable[..., None]) -> None:
    """Install REPLACED_PACKAGES, and Jupyter's builtins and warning filters, in this process."""

    def run_line_magic(name: str, argument: str) -> None:
        path = parse_file_argument(argument)[1]
        if name == "run" and path.endswith(".ipynb"):
            exec(Path(f"{path}.py").read_text(encoding="utf-8"), namespace)
        elif name == "run":
            names = runpy.run_path(path.removesuffix(".py") + ".py", namespace, "__main__")
            namespace.update({key: value for key, value in names.items() if not key.startswith("__")})
        elif name == "pylab":
            exec("from pylab import *; import numpy, matplotlib, pylab", namespace)
        elif name == "cd":
            os.chdir(argument.strip("'\" "))

    def run_cell_magic(name: str, argument: str, body: str) -> None:
        options, path = parse_file_argument(argument)
        if name in ("writefile", "file"):
            with Path(path).open("a" if {"-a", "--append"} & set(options) else "w", encoding="utf-8") as file:
                file.write(body)

    shell: Any = NullObject()
    shell.run_line_magic, shell.run_cell_magic = run_line_magic, run_cell_magic
    grader: Any = NullObject()
    grader.check = request_check
    otter: Any = ModuleType("otter")
    otter.Notebook = lambda *_, **__: grader
    nose: Any = ModuleType("nose")
    nose.tools = _create_nose_tools()
    sys.modules.update({"otter": otter, "nose": nose, "nose.tools": nose.tools})
    warnings.resetwarnings()
    for category in (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning):
        warnings.simplefilter("ignore", category)
    warnings.filterwarnings("default", category=DeprecationWarning, module="__main__")
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    vars(builtins).update(display=do_nothing, get_ipython=lambda: shell, __check__=request_check)


def _create_nose_tools() -> ModuleType:
    """Return `nose.tools`, whose assertions are unittest's in snake case. nose itself needs Python 3.11."""
    case, tools = unittest.TestCase(), ModuleType("nose.tools")
    functions = {
        re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name): getattr(case, name)
        for name in dir(case)
        if name.startswith("assert")
    }
    functions |= {f"{name}s": function for name, function in functions.items() if name.endswith("equal")}
    functions |= {f"{name}p": function for name, function in functions.items() if name.endswith("regex")}

    def raises(*errors: type[BaseException]) -> Callable[[Any], Any]:
        return lambda test: lambda *args, **kwargs: case.assertRaises(errors, test, *args, **kwargs)

    vars(tools).update(functions, ok_=case.assertTrue, eq_=case.assertEqual, raises=raises)
    return tools


def list_display_patches() -> list[Patch]:
    """Return the patches that keep rich output out of stdout, and make `show` close figures as in Jupyter."""
    replacements = [("IPython.display", "display", do_nothing), ("matplotlib.pyplot", "show", close_figures)]
    return [(sys.modules[module], *rest) for module, *rest in replacements if module in sys.modules]  # type: ignore[misc]


def close_figures(*_: Any, **__: Any) -> None:
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
        pyplot.close("all")


def is_output_suppressed(source: str) -> bool:
    """Return whether a semicolon ends the last statement in `source`."""
    return bool(re.search(r";\s*(?:#[^\n]*\s*)*\Z", source[-2000:]))


def format_result(value: Any) -> str:
    """Return the text that Jupyter displays for a number, a string or a class."""
    if isinstance(value, type):
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    return repr(value)
