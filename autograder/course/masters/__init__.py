"""Reads the master notebooks of an imported course, and derives its rubric from them. It runs no code."""

import functools
import glob
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from autograder.course.masters import nbgrader, otter
from autograder.course.masters.master import Item, Master, read_notebook
from autograder.errors import UsageError
from selfcheck.lab.environment import REPLACED_PACKAGES
from selfcheck.lab.questions import Question

_RESERVED_IDS = ("student", "total", "status", "days_late", "late_penalty", "attention")  # in grades.csv
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +([\w.]+) +)?import +\(?\s*([\w., *]+)")


def read_master(path: Path) -> Master:
    """Return the notebook at `path`, parsed in its format. One without questions has no `items`."""
    master = read_notebook(path)
    try:
        language = master.metadata.get("kernelspec", {}).get("language", "python")
        if not language.lower().startswith("python"):
            raise UsageError(f"{path.name} is a notebook in {language}. Only Python can be graded.")
        if otter.is_otter_master(master):
            otter.parse_otter_master(master)
        elif not nbgrader.is_nbgrader_source(master) and otter.has_otter_tests(master):
            otter.parse_released_notebook(master)
        else:
            nbgrader.parse_nbgrader(master)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise UsageError(
            f"{path.name} has an invalid setting or names an unreadable file: {error}"
        ) from error
    return master


@functools.cache
def read_masters(root: Path, notebooks: tuple[tuple[str, str], ...]) -> dict[str, Master]:
    """Return the masters of `notebooks`, pairs of a module and a filename, with their labs' questions."""
    masters = {module: read_master(root / name) for module, name in notebooks}
    for module, key, item in iter_items(masters):
        if item.cases:
            masters[module].lab.questions[key] = Question(item.name, item.cases)
    return masters


def iter_items(masters: dict[str, Master]) -> Iterator[tuple[str, str, Item]]:
    """Yield each question with its module and its id: its name, after the module's if that is ambiguous."""
    items = [(module, item) for module, master in masters.items() for item in master.items]
    counts = Counter([*_RESERVED_IDS, *(item.name.casefold() for _, item in items)])
    for module, item in items:
        name = re.sub(r"^\W|[^\w.-]", "_", item.name)
        yield module, name if counts[item.name.casefold()] == 1 else f"{module}.{name}", item


def derive_settings(masters: dict[str, Master]) -> dict[str, Any]:
    """Return the settings of the rubric that `masters` determine."""
    settings: dict[str, Any] = {"exercises": {}, "manual": {}, "hidden_share": 0, "preload": []}
    for master in masters.values():
        settings |= master.settings
        settings["preload"] += list_imports(master)
    for name in ("files", "hidden_files"):
        settings[name] = list(map(glob.escape, settings.get(name, [])))
    # An answer's name is part of the handout, so it must be one that students see anyway.
    words = {
        name: set(re.findall(r"\w+", " ".join(c["source"] for c in m.student_cells)))
        for name, m in masters.items()
    }
    for module, key, item in iter_items(masters):
        points = (Decimal(item.points.numerator) / item.points.denominator).quantize(Decimal("0.01"))
        entry: dict[str, Any] = {"points": Decimal(f"{points.normalize():f}")}
        if item.cases:
            case_points = {case.name: str(n) for case, n in zip(item.cases, item.case_points, strict=True)}
            entry |= {
                "module": module,
                "function": item.answer_name * (item.answer_name in words[module]),
                "case_points": case_points,
            }
            settings["exercises"][key] = entry | {"all_or_nothing": item.is_all_or_nothing}
        else:
            cell = {"module": module, "grade_id": item.name, "placeholder": item.placeholder}
            settings["manual"][key] = (
                entry | {"description": item.prompt} | (cell if item.placeholder else {})
            )
    return settings


def list_imports(master: Master) -> dict[str, int]:
    """Return what `master` and its local modules import from libraries, each with the number of its cell."""
    imports: dict[str, int] = {}
    sources = [(cell["source"], cell["number"]) for cell in master.cells if cell["cell_type"] == "code"]
    local_names = {"", *REPLACED_PACKAGES}
    for source, number in sources:  # the list grows with the local modules
        for package, aliases in _IMPORT.findall(source):
            # `from scipy import stats` gives scipy.stats. Preloading ignores a name that is no module.
            for name in (
                f"{package}.{alias}".strip(".*") for alias in re.findall(r"(?:^|,)\s*([\w.*]+)", aliases)
            ):
                top_level = name.partition(".")[0] * (not package.startswith("."))
                root = master.path.parent
                if top_level not in local_names and (
                    files := [*root.glob(f"{top_level}.py"), *root.glob(f"{top_level}/*.py")]
                ):
                    local_names.add(top_level)
                    sources += [(file.read_text("utf-8", "replace"), number) for file in files]
                elif top_level not in local_names:
                    imports.setdefault(name, number)
    return imports
