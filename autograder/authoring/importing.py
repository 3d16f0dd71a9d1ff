"""Writes the course of `grade new --from`: the notebooks as they are, their files, and a short rubric."""

import ast
import glob
import re
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import tomli_w

from autograder.course import RUBRIC, Course, list_files, load_course
from autograder.course.masters import nbgrader, read_master
from autograder.course.masters.master import Master, read_notebook
from autograder.course.masters.otter import is_otter_master
from autograder.course.requirements import list_imported_distributions, list_installed_distributions
from autograder.course.trust import create_token
from autograder.errors import UsageError
from autograder.files.writing import write_directory
from selfcheck.loading.libraries import parse_distribution_name

README = Path(__file__).with_name("imported_README.md")
LIMITS = {"call_seconds": 30, "exercise_seconds": 480, "memory_mb": 2048, "files_mb": 512}
RUBRIC_COMMENT = """# The questions and their points are read from the notebooks.
# `call_seconds` is the limit of a cell or a test, and `exercise_seconds` that of a whole notebook.

"""
# These belong to the original tool or to this one, and are never handed out.
PRIVATE_NAMES = """autotests.yml nbgrader_config.py gradebook.db release submitted autograded feedback dist
grading __pycache__"""
_OTHER_SETTINGS = re.compile(r"c\.(?:Execute(?:Preprocessor)?\.timeout|CourseDirectory\.(?:ignore|include))")


def import_course(source: Path, destination: Path) -> Course:
    """Write the course for `source`, a notebook or its directory. Nothing is written if it is invalid."""
    notebooks = list(map(read_notebook, _find_notebooks(source.resolve())))
    root, settings = notebooks[0].path.parent, dict[str, Any](format=1)
    if any(map(nbgrader.is_nbgrader_source, notebooks)):
        files = _collect_nbgrader_files(notebooks, settings, source.is_dir() or root.parent.name == "source")
    else:
        files = _collect_otter_files(read_master(notebooks[0].path), settings)
    files = {"README.md": README.read_bytes()} | files | {n.path.name: n.path.read_bytes() for n in notebooks}
    settings["libraries"] = sorted({*settings.get("libraries", []), *list_imported_distributions(notebooks)})
    settings["limits"] = LIMITS | settings.get("limits", {})
    settings["notebooks"] = {_get_module_name(notebook): notebook.path.name for notebook in notebooks}
    if len(settings["notebooks"]) < len(notebooks):
        raise UsageError(f"the names of two notebooks in {root} differ only in punctuation. Rename one.")
    files[RUBRIC.as_posix()] = (RUBRIC_COMMENT + tomli_w.dumps(settings)).encode()
    with tempfile.TemporaryDirectory() as directory:
        write_directory(Path(directory), files)
        if not load_course(Path(directory)).rubric.exercises:
            raise UsageError(
                f"{source} has no question with tests. Give an Otter master or an nbgrader source."
            )
    write_directory(destination, files)
    create_token(destination)
    course = load_course(destination)
    for master, notebook in zip(course.masters.values(), notebooks, strict=True):
        master.remarks += notebook.remarks
        for cell in (cell for cell in master.cells if cell["cell_type"] == "code"):
            for name in [name for name in _list_supporting_files(root, cell["source"]) if name not in files][
                :1
            ]:
                master.add_remark(cell["number"], f"{name} was not copied, since `files` does not list it.")
    return course


def _collect_otter_files(master: Master, settings: dict[str, Any]) -> dict[str, bytes]:
    """Return the files that `master` needs, and add to `settings` what it does not state itself."""
    root = master.path.parent
    names = [*master.settings.get("files", []), *master.settings.get("hidden_files", [])]
    if not master.settings:  # a generated notebook has no configuration
        names = _list_supporting_files(root, "\n".join(cell["source"] for cell in master.cells))
        names = [name for name in names if root / name not in master.source_files]
        settings |= {"title": master.path.stem, "files": list(map(glob.escape, names))}
    required = set(map(parse_distribution_name, master.requirements)) - {"otter-grader"}
    settings["libraries"] = required & list_installed_distributions()
    files = {name: (root / name).read_bytes() for name in names}
    for path in map(Path.resolve, master.source_files):
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else f"grading/{path.name}"
        files[name] = path.read_bytes()
    return files


def _collect_nbgrader_files(
    notebooks: list[Master], settings: dict[str, Any], is_whole: bool
) -> dict[str, bytes]:
    """As `_collect_otter_files`. If `is_whole`, the notebooks' directory holds only this assignment."""
    root, text = notebooks[0].path.parent, "\n".join(cell["source"] for n in notebooks for cell in n.cells)
    config_file, autotests_file = (
        next((path for directory in [root, *root.parents[:2]] for path in directory.glob(name)), None)
        for name in ("nbgrader_config.py", "autotests.yml")
    )
    files = {nbgrader.AUTOTESTS_FILE.as_posix(): autotests_file.read_bytes()} if autotests_file else {}
    config = _read_nbgrader_config(config_file, notebooks[0].remarks) if config_file else {}
    for name in filter(config.get, ("header", "footer")):
        assert config_file
        files[f"grading/{name}.ipynb"] = read_notebook(config_file.parent / config[name]).path.read_bytes()
        config[name] = f"grading/{name}.ipynb"
    if "timeout" in config:  # None and -1 mean that there is none
        settings["limits"] = {
            "call_seconds": max(config.pop("timeout") or 0, 0) or LIMITS["exercise_seconds"]
        }
    ignored, included = config.pop("ignore", []), config.pop("include", ["*"])
    names = [
        name
        for name in _list_supporting_files(root, None if is_whole else text)
        if any(fnmatch(Path(name).name, pattern) for pattern in included)
        if not any(fnmatch(part, pattern) for part in Path(name).parts for pattern in ignored)
    ]
    settings["title"] = root.name if is_whole else notebooks[0].path.stem
    settings["files"] = list(map(glob.escape, names))
    files |= {nbgrader.CONFIG_FILE.as_posix(): tomli_w.dumps(config).encode()} if config else {}
    return files | {name: (root / name).read_bytes() for name in names}


def _find_notebooks(source: Path) -> list[Path]:
    """Return the notebooks of the one assignment in `source`."""
    if not source.is_dir():
        return [source]
    directory = source / "source" if (source / "source").is_dir() else source
    notebooks = {path: read_notebook(path) for path in sorted(directory.glob("[!.]*.ipynb"))}
    if paths := [path for path, notebook in notebooks.items() if is_otter_master(notebook)]:
        choices = [[path] for path in paths]
    elif any(map(nbgrader.is_nbgrader_source, notebooks.values())):
        choices = [list(notebooks)]
    else:
        assignments = (sorted(child.glob("*.ipynb")) for child in sorted(directory.glob("[!.]*/")))
        choices = (
            list(filter(None, assignments)) if directory.name == "source" else [[path] for path in notebooks]
        )
    if len(choices) != 1:
        names = [str(paths[0].parent if paths[0].parent != directory else paths[0]) for paths in choices]
        raise UsageError(
            f"{source} holds {len(choices)} assignments. Give --from {' or '.join(names) or 'a notebook'}."
        )
    return choices[0]


def _read_nbgrader_config(file: Path, remarks: list[str]) -> dict[str, Any]:
    """Return the settings in `file` that carry over, without running it. Name the others in `remarks`."""
    config = {}
    try:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Attribute):
                if target.attr in nbgrader.DEFAULT_CONFIG or _OTHER_SETTINGS.fullmatch(ast.unparse(target)):
                    value = ast.literal_eval(node.value)
                    config[target.attr] = value["python"] if isinstance(value, dict) else value
                else:
                    remarks.append(
                        f"{file.name}, line {node.lineno}: `{ast.unparse(target)}` has no effect here."
                    )
    except (SyntaxError, ValueError, LookupError, OSError) as error:
        raise UsageError(
            f"{file} cannot be read without running it ({error}). Write literal values."
        ) from None
    return config


def _list_supporting_files(root: Path, text: str | None) -> list[str]:
    """Return the files under `root` whose top-level entry `text` names, or all if it is None."""
    entries = [
        entry
        for entry in sorted(root.glob("[!.]*"))
        if entry.name not in PRIVATE_NAMES.split()
        if entry.suffix not in (".ipynb", ".pyc")
        if text is None
        or re.search(rf"(?:['\"(/]{re.escape(entry.name)}|(?:import|from) {re.escape(entry.stem)})\b", text)
    ]
    paths = [path for entry in entries for path in (list_files(entry) if entry.is_dir() else [entry])]
    return [path.relative_to(root).as_posix() for path in paths]


def _get_module_name(master: Master) -> str:
    """Return the name under which students' cells are stored. It shadows no module that they import."""
    name = re.sub(r"^(?=\d)|\W", "_", master.path.stem, flags=re.ASCII)
    is_imported = any(re.search(rf"(?:import|from|%run) {name}\b", cell["source"]) for cell in master.cells)
    return f"{name}_notebook" if is_imported or master.path.with_name(f"{name}.py").exists() else name
