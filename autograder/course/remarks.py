"""Names what an imported course does not carry over from its notebooks, each with its cell."""

import re
import sys
from collections.abc import Iterator

from autograder.course import Course
from autograder.course.requirements import find_distributions, list_installed_distributions
from selfcheck.loading.libraries import parse_distribution_name
lazy from autograder.course.masters import iter_items, list_imports
lazy from autograder.course.masters.master import Master

# Magics that the grader runs, or that affect only what Jupyter displays.
_SUPPORTED_MAGICS = (
    "time capture prun run writefile file pylab cd matplotlib config load_ext reload_ext autoreload"
)
_STRAY_MARKER = re.compile(r"(?im)^\W*(?:begin|end)[ _]+(?:solution|hidden[ _]tests?|mark[ _]scheme)\b.*")


def list_remarks(course: Course) -> list[str]:
    remarks = []
    for master in course.masters.values():
        remarks += master.remarks
        remarks += [
            f"{master.path.name}, cell {number}: {text}" for number, text in _iter_remarks(master, course)
        ]
        if not master.has_solutions:
            remarks.append(
                f"{master.path.name} has no marked solutions, so its cells are handed out as they are."
            )
    for module, key, item in iter_items(course.masters) if course.masters else []:
        location = f"{course.rubric.notebooks[module]}, cell {item.cell_number}"
        remarks += [f"{location}: {item.name} is named {key} here."] * (key != item.name)
        remarks += [f"{location}: the points of {key} are rounded to hundredths."] * bool(
            item.points * 100 % 1
        )
    return list(dict.fromkeys(remarks))


def _iter_remarks(master: Master, course: Course) -> Iterator[tuple[int, str]]:
    for name, number in list_imports(master).items():
        package = name.partition(".")[0]
        if package not in sys.stdlib_module_names and package not in find_distributions():
            yield number, f"{package} is not installed. Install it, or this cell stops at its import."
    for requirement in master.requirements:
        if parse_distribution_name(requirement) not in list_installed_distributions() | {"otter-grader"}:
            yield 1, f"the requirement {requirement} is not installed. Install it, and add it to `libraries`."
    for cell in master.student_cells:
        for marker in _STRAY_MARKER.findall(cell["source"])[:1]:
            yield (
                cell["number"],
                f"`{marker.strip()}` is not a marker as written, so students receive this text.",
            )
    for cell in (cell for cell in master.solution_cells if cell["cell_type"] == "code"):
        for command, name in re.findall(r"(?m)^\s*(%%?(\w+)|![\w./]+)", cell["source"]):
            if name not in _SUPPORTED_MAGICS.split():
                yield cell["number"], f"`{command}` does nothing in the grader."
        for url in re.findall(
            r"""(?:read_\w+|urlopen|urlretrieve|get)\(\s*["'](https?://[^"']+)""", cell["source"]
        ):
            yield cell["number"], f"graded code has no network. Save {url} as a file, and list it in `files`."
