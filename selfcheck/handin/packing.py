"""Finds the files of a submission, and checks them as the grader will receive them."""

import ast
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from selfcheck.drawing import FIGURE_SUFFIXES
from selfcheck.loading.dependencies import find_import_closure, find_reachable, list_bound_names
from selfcheck.loading.magics import extract_written_files, list_run_paths
from selfcheck.loading.notebooks import Part, combine_parts, convert_notebook
from selfcheck.loading.outline import parse_outline
from selfcheck.loading.statements import find_conflicts, read_source, split_statements
from selfcheck.rubric import Handout, hash_file

MAX_DATA_BYTES = 2**20  # the grader leaves out larger files
WRITEUP_SUFFIXES = (".md", ".pdf", ".txt", ".docx", ".doc", ".odt", ".rtf", ".tex", ".rst", ".html")
MAX_PATHS = 1000
_EXCLUDED_DIRECTORIES = ("selfcheck", "tests")


class Workspace:
    """A handout directory that contains a student's files."""

    def __init__(self, root: Path, handout: Handout) -> None:
        self.root, self._handout, self.functions = root, handout, handout.rubric.modules

    def find_sources(self) -> dict[str, list[Path]]:
        """Return the files that implement each module. Raise ValueError if they conflict."""
        if labs := self._handout.rubric.notebooks:
            if missing := [name for name in labs.values() if not (self.root / name).exists()]:
                raise ValueError(f"{missing[0]} is missing. Save your work under that name.")
            return {module: [self.root / name] for module, name in labs.items()}
        notebooks = sorted(self.root.glob("*.ipynb"))
        files: dict[str, list[Path]] = {}
        for module, functions in self.functions.items():
            scripts = [file for file in [self.root / f"{module}.py"] if file.exists()]
            candidates = scripts + notebooks
            started = [
                file for file in candidates if parse_outline(read_code(file).encode(), functions).implemented
            ]
            if conflicts := find_conflicts(map(read_code, started), functions):
                names = " and ".join(file.name for file in started)
                raise ValueError(
                    f"{names} hold different versions of {conflicts[0]}. Keep just one of these."
                )
            if started or scripts:
                files[module] = started or scripts
        return files

    def build_modules(self, sources: Mapping[str, Sequence[Path]]) -> dict[str, bytes]:
        """Return the files that the grader builds from `sources`, and those their cells write or run."""
        files: dict[str, str] = {}
        for module, paths in sources.items():
            texts = {path.name: read_code(path) for path in paths}
            for text in texts.values():
                files = extract_written_files(text) | files
                notebooks = (name for name in list_run_paths(text) if name.endswith(".ipynb"))
                files |= {f"{name}.py": read_code(self.root / name) for name in notebooks}
            functions = self.functions.get(module, [])
            parts = [
                Part(name, text, parse_outline(text.encode(), functions).implemented)
                for name, text in texts.items()
            ]
            files |= combine_parts(module, parts)
        return {name: text.encode(errors="replace") for name, text in files.items()}

    def find_writeups(self) -> list[Path]:
        """Return the student's documents in the root directory, excluding matplotlib figures."""
        original_digests = self._handout.given | self._handout.pages
        files = [file for file in sorted(self.root.iterdir()) if file.suffix.lower() in WRITEUP_SUFFIXES]
        return [
            file
            for file in filter(Path.is_file, files)
            if hash_file(file) != original_digests.get(file.name) and not self.is_private(file)
            if b"(Matplotlib pdf backend" not in file.read_bytes() and not file.name.startswith((".", "~$"))
        ]

    def find_dependencies(self, sources: Mapping[Path, str]) -> list[Path]:
        """Return the helper modules and data files that `sources` use, except unchanged given files."""
        given = {self.root / name: checksum for name, checksum in self._handout.given.items()}
        modules = {file.with_suffix(".py"): source for file, source in sources.items()}
        run_paths = [self.root / path for source in sources.values() for path in list_run_paths(source)]
        run_files = [file for path in run_paths for file in (path, path.with_suffix(".py")) if file.is_file()]
        entry_files = dict.fromkeys([*modules, *run_files])
        code_files = find_import_closure(self.root, entry_files, modules, _EXCLUDED_DIRECTORIES)
        graded = {*modules, *(self.root / f"{module}.py" for module in self.functions)}
        helpers = [file for file in code_files if file not in graded and hash_file(file) != given.get(file)]
        student_code = [*sources.values(), *(read_code(file) for file in helpers if file not in given)]
        nodes = [statement.node for source in student_code for statement in split_statements(source, "")]
        function_names = [name for names in self.functions.values() for name in names]
        used = find_reachable(function_names, nodes, across_modules=True)
        used_nodes = [node for node in nodes if set(list_bound_names(node)) & set(used)]
        used_nodes = nodes if self._handout.rubric.notebooks else used_nodes  # all of a lab's cells are run
        basenames = {name for node in used_nodes for name in _iter_basenames(node)}
        mentioned = (file for file in iter_data_files(self.root) if file.name in basenames)
        data_files = [file for file in mentioned if file.suffix not in FIGURE_SUFFIXES]
        changed = [file for file in data_files if hash_file(file) != given.get(file)]
        return helpers + [file for file in changed if not self.is_private(file)]

    def is_private(self, file: Path) -> bool:
        """Return whether `file` matches the rubric's `never_hand_in`, or is a zip, which might."""
        pattern = self._handout.rubric.never_hand_in
        start = file.read_bytes()[:4000].decode(errors="replace")
        return file.suffix.lower() == ".zip" or bool(pattern and re.search(pattern, start, re.MULTILINE))

    def read_files(self, files: Sequence[Path]) -> dict[str, bytes]:
        return {file.relative_to(self.root).as_posix(): file.read_bytes() for file in files}

    @contextmanager
    def start_pytest(self, files: Mapping[str, bytes], *options: str) -> Iterator["subprocess.Popen[str]"]:
        """Start pytest in a subprocess, on a temporary directory with `files` and the given files."""
        given = self.read_files([file for name in self._handout.given if (file := self.root / name).exists()])
        with tempfile.TemporaryDirectory() as directory:
            for name, content in {**given, **files}.items():
                Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
                Path(directory, name).write_bytes(content)
            command = [sys.executable, "-X", "utf8", "-m", "pytest", "tests", f"--code={directory}", *options]
            command.append("--color=no")  # a notebook's kernel sets FORCE_COLOR
            with subprocess.Popen(
                command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
            ) as process:
                yield process


def has_notebook_answers(root: Path, handout: Handout) -> bool:
    """Return whether a notebook in the directory `root` implements an exercise of `handout`."""
    functions = [name for names in handout.rubric.modules.values() for name in names]
    edited = (file for file in root.glob("*.ipynb") if hash_file(file) != handout.pages.get(file.name))
    return any(parse_outline(read_code(file).encode(), functions).implemented for file in edited)


def iter_data_files(root: Path) -> Iterator[Path]:
    """Yield the possible data files of at most MAX_DATA_BYTES under `root`, breadth first."""
    paths = sorted(root.iterdir())
    for path in islice(paths, MAX_PATHS):
        if path.name.startswith((".", "__")) or path.name in _EXCLUDED_DIRECTORIES or path.suffix == ".py":
            continue
        if path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            paths += sorted(path.iterdir())
        elif path.is_file() and path.stat().st_size <= MAX_DATA_BYTES:
            yield path


def read_code(file: Path) -> str:
    if file.suffix == ".ipynb":
        with suppress(ValueError, OSError):
            return convert_notebook(file.read_bytes())
        return ""
    return read_source(file)


def _iter_basenames(statement: ast.stmt) -> Iterator[str]:
    """Yield the last path component of each string literal in `statement`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield re.split(r"[/\\]", node.value)[-1]
