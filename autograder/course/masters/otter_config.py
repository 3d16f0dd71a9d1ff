"""Reads the assignment configuration of an Otter master."""

import re
from pathlib import Path
from typing import Any

from autograder.course.masters.master import Cell, Master, parse_points
from autograder.course.masters.otter_blocks import BOUNDARY, load_yaml

_APPLIED_KEYS = """name config_file files autograder_files requirements tests seed generate init_cell
check_all_cell export_cell strip_solutions_from_all_cells seed_variable points_possible points score_threshold
threshold"""
# These choose among Otter's own outputs and logs. They change neither a grade nor what students receive.
_INERT_KEYS = """run_tests overwrite_requirements channel_priority_strict suppress_no_tests_warning
save_environment ignore_modules show_stdout show_hidden filtering pagebreaks zips assignment_name lang"""


def read_config(master: Master, cells: list[Cell]) -> tuple[dict[str, Any], int]:
    """Return the assignment's settings in `cells` and their `config_file`, and the number of their cell."""
    config, number = dict[str, Any](), 1
    for cell in cells:
        if cell["cell_type"] == "raw" and (match := BOUNDARY.match(cell["source"])) and not match[1]:
            number = cell["number"]
            config |= load_yaml(cell["source"], master, number)
    if name := config.get("config_file"):
        config = load_yaml(_read_source_file(master, name, number), master, number) | config
    return config, number


def apply_config(master: Master, config: dict[str, Any], number: int) -> None:
    generate = config["generate"] if isinstance(config.get("generate"), dict) else {}
    for key, value in (config | generate).items():
        if value and key not in f"{_APPLIED_KEYS} {_INERT_KEYS}".split():
            master.add_remark(number, f"the setting `{key}` has no effect here.")
    master.settings = {
        "title": str(config.get("name") or master.path.stem),
        "files": _list_files(master, config.get("files"), number),
        "hidden_files": _list_files(
            master, [*(config.get("autograder_files") or []), *generate.get("files", [])], number
        ),
    }
    for setting, old_key in [("points_possible", "points"), ("score_threshold", "threshold")]:
        if (value := generate.get(setting, generate.get(old_key))) is not None:
            master.settings[setting] = str(float(parse_points(value, master, number)))
    requirements = config.get("requirements") or []
    if isinstance(requirements, str):
        requirements = _read_source_file(master, requirements, number).splitlines()
    master.requirements = [
        line for text in map(str, requirements) if (line := text.partition("#")[0].strip())
    ]

    seed = config.get("seed")
    seed = seed if isinstance(seed, dict) else {"autograder_value": seed}
    variable, value = seed.get("variable"), seed.get("autograder_value")
    if variable:
        for cell in master.student_cells:
            pattern = rf"(?m)^([ \t]*{re.escape(variable)}) *=(?!=).*"
            cell["source"] = re.sub(pattern, rf"\1 = {seed.get('student_value')}", cell["source"])
    variable, value = (
        variable or generate.get("seed_variable"),
        generate.get("seed") if value is None else value,
    )
    if value is not None:
        calls = "; ".join(
            f"__import__({name!r}, fromlist=['seed']).seed({value!r})" for name in ("random", "numpy.random")
        )
        master.lab.seed_code = f"{variable} = {value!r}" if variable else calls


def _read_source_file(master: Master, name: str, number: int) -> str:
    """Return the text of the file `name`. A course keeps one from outside its directory in grading/."""
    root = master.path.parent
    for file in (root / "grading" / Path(name).name, root / name):
        if file.is_file():
            master.source_files.append(file)
            return file.read_text(encoding="utf-8-sig")
    master.add_remark(number, f"{name} does not exist, so its settings have no effect.")
    return ""


def _list_files(master: Master, names: Any, number: int) -> list[str]:
    """Return the relative paths of the files that `names` denote, with directories expanded."""
    root, paths = master.path.parent, []
    for name in map(str, [names] if isinstance(names, str) else names or []):
        if Path(name).is_absolute() or ".." in Path(name).parts or not (root / name).exists():
            master.add_remark(number, f"{name} is left out: it does not exist in the notebook's directory.")
            continue
        files = [
            file.relative_to(root)
            for file in [root / name, *sorted((root / name).rglob("*"))]
            if file.is_file()
        ]
        paths += [
            file for file in files if not any(part.startswith((".", "__pycache__")) for part in file.parts)
        ]
    return [path.as_posix() for path in paths if root / path != master.path]
