"""The layout of a course directory, and the functions that load a course."""

import functools
import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

from autograder.course.rubric import load_rubric
from autograder.errors import UsageError
from selfcheck.rubric import Rubric
lazy from autograder.course.masters import read_masters
lazy from autograder.course.masters.master import Master

PACKAGE = Path(__file__).resolve().parents[1]
SELFCHECK = PACKAGE.parent / "selfcheck"
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
RUBRIC = Path("grading", "rubric.toml")


@dataclass(frozen=True)
class Course:
    root: Path
    rubric: Rubric

    @property
    def private_directory(self) -> Path:
        return self.root / "grading"

    @property
    def masters(self) -> dict[str, Master]:
        """The notebooks of an imported course, by module."""
        return read_masters(self.root, tuple(self.rubric.notebooks.items())) if self.rubric.notebooks else {}

    def get_checks_directory(self, hidden: bool) -> Path:
        return self.private_directory / "hidden" if hidden else self.root / "tests"

    def get_examples_directory(self, hidden: bool) -> Path:
        return (self.private_directory / "hidden" if hidden else self.root / "data") / "reference"

    def list_check_files(self, number: str, hidden: bool) -> list[Path]:
        directory, stem = self.get_checks_directory(hidden), f"test_{number.replace('.', '_')}"
        return sorted([*directory.glob(f"{stem}_*.py"), *directory.glob(f"{stem}.py")])

    def list_repeated_exercises(self) -> set[str]:
        """Return the exercises whose public checks are also their hidden ones."""
        numbers = self.rubric.assigned if self.rubric.repeat_checks else {}
        return {number for number in numbers if not self.list_check_files(number, hidden=True)}

    def get_catalogue_file(self, number: str, directory: Path | None = None) -> Path:
        return (directory or self.private_directory / "catalogue") / f"e{number.replace('.', '_')}.py"

    def read_model_source(self, module: str) -> str:
        if module in self.rubric.notebooks:
            return self.masters[module].solution_source
        if not (file := self.root / f"{module}.py").is_file():
            raise UsageError(f"{file} does not exist. Write it, or correct `module` in the rubric.")
        return file.read_text(encoding="utf-8-sig")

    def resolve_rubric_files(self, hidden: bool = False) -> list[Path]:
        """Return the rubric's `files` or `hidden_files`. A pattern must match one file, so none is stray."""
        files = []
        for pattern in self.rubric.hidden_files if hidden else self.rubric.all_files:
            matches = sorted(path for path in self.root.glob(pattern) if path.is_file())
            if len(matches) != 1:
                names = " and ".join(path.name for path in matches) or "no file"
                raise UsageError(
                    f"{pattern}, under `files` in the rubric, matches {names} in {self.root}. "
                    "It must match one file: write that file's name, or remove the other matches."
                )
            files += matches
        return files

    def select_exercises(self, numbers: Sequence[str]) -> Course:
        """Return the course with only the exercises `numbers` assigned, or all if `numbers` is empty."""
        assigned = self.rubric.assigned
        if unknown := set(numbers) - assigned.keys():
            raise UsageError(f"there is no exercise {min(unknown)}; there are {', '.join(assigned)}")
        selected = tuple(number for number in assigned if number in numbers or not numbers)
        return Course(self.root, replace(self.rubric, selected=selected))

    def make_importable(self) -> None:
        """Make imports of `tests`, `grading` and the given modules resolve to this course."""
        sys.path[:] = dict.fromkeys([str(self.root), *sys.path])
        if (package := sys.modules.get("grading")) and self.private_directory not in map(
            Path, package.__path__
        ):
            del sys.modules["grading"]  # another course's, from which `python -m grading` started


def load_course(
    directory: Path = BUNDLED, rubric: Path | None = None, parts: Sequence[int] | None = None
) -> Course:
    """Load the course in `directory`, running none of its code. `rubric` is an edited rubric file."""
    if not (directory / RUBRIC).is_file():
        raise UsageError(f"{directory} is not a course: it has no {RUBRIC}. Give --course DIR.")
    return Course(directory.resolve(), load_rubric(directory / RUBRIC, rubric, parts))


def find_default_course() -> Path:
    """Return the current directory if it has a rubric, and otherwise the bundled course."""
    return Path.cwd() if RUBRIC.is_file() else BUNDLED


@functools.cache
def load_model(root: Path, module: str) -> ModuleType:
    """Import the model solution of `module` by path, under a name that no student module can shadow."""
    spec = importlib.util.spec_from_file_location(f"model_{module}", root / f"{module}.py")
    assert spec and spec.loader
    model = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(model)
    return model


def list_files(root: Path) -> list[Path]:
    """Return the files under `root`, sorted, except caches and hidden files."""
    paths = [path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file()]
    return [root / path for path in paths if not any(p.startswith((".", "__pycache__")) for p in path.parts)]
