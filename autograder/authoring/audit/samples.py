"""Builds sample solutions from the catalogue and the model answers, as submittable modules."""

import ast
import functools
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from autograder.course import Course
from autograder.course.contents import list_given_files, resolve_imports
from autograder.course.stubs import generate_stub
from autograder.errors import UsageError
from autograder.files.writing import write_directory
from selfcheck.loading.dependencies import list_bound_names

WRONG_KINDS = ("slip", "wrong", "empty")


@dataclass(frozen=True)
class SampleSolution:
    exercise: str
    kind: str  # right, slip, wrong, empty, model, mutant or hard-coded
    name: str
    code: str  # redefines the exercise's function; appended to `base`
    base: str
    hint: str = ""  # the key of the expected diagnosis
    hint_text: str = ""  # the hint's text, if it is in a comment above the entry instead of tests/hints.toml
    share: float | None = None  # of the points that a teaching assistant would leave it

    @property
    def source(self) -> str:
        return f"{self.base}\n\n{self.code}\n"


def list_model_samples(course: Course, kind: str = "model") -> list[SampleSolution]:
    sources = {n: course.read_model_source(exercise.module) for n, exercise in course.rubric.assigned.items()}
    return [SampleSolution(n, kind, "the model answer", "", source) for n, source in sources.items()]


def read_catalogue(course: Course, directory: Path | None = None) -> Iterator[SampleSolution]:
    get_stub = functools.cache(lambda module: generate_stub(module, course))
    for number, exercise in course.rubric.assigned.items():
        file = course.get_catalogue_file(number, directory)
        source = file.read_text(encoding="utf-8") if file.exists() else ""
        lines, nodes = source.split("\n"), ast.parse(source, file).body
        imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        kinds = (ast.Assign,) if exercise.variable else (ast.FunctionDef, ast.ClassDef)
        for node in (node for node in nodes if isinstance(node, kinds)):
            name = list_bound_names(node)[0]
            kind = name.partition("_")[0]
            if kind not in ("right", *WRONG_KINDS):
                raise UsageError(f"{file}: {name} must start with right_, slip_, wrong_ or empty_")
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
            labels = _read_labels(lines[:start])
            label, share = labels.get("hint", ""), labels.get("share")
            if share and not re.fullmatch(r"0(\.\d\d?)?", share):
                raise UsageError(f"{file}: the share of {name} must be from 0 to 0.99, not {share!r}")
            hint = (name, label) if " " in label else (label, "")
            body = "\n".join(lines[start : node.end_lineno])
            is_method = "." in exercise.function
            body = (
                f"{body}\n\n{exercise.function} = {name}"
                if is_method
                else re.sub(rf"\b{name}\b", exercise.function, body)
            )
            # A variable or a method is wrong by itself, among the other model answers.
            base = (
                course.read_model_source(exercise.module)
                if is_method or exercise.variable
                else get_stub(exercise.module)
            )
            code = "\n".join([*(line for line in imports if _is_used(line, body)), "", "", body])
            yield SampleSolution(
                number,
                kind,
                name,
                code,
                base,
                *hint,
                float(share) if share else None,
            )


def _read_labels(lines: list[str]) -> dict[str, str]:
    """Return the `# hint:` and `# share:` comments that end `lines`. An indented comment continues one."""
    comments = "\n".join(reversed(list(takewhile(lambda line: line.startswith("#"), reversed(lines)))))
    return dict(re.findall(r"(?m)^# (hint|share): *(.*\S)", re.sub(r"\n#   +", " ", comments)))


def _is_used(import_line: str, body: str) -> bool:
    words = re.findall(r"\w+", import_line.partition("import ")[2])
    return any(re.search(rf"\b{word}\b", body) for word in words)


def _read_private_modules(course: Course) -> dict[str, bytes]:
    """Return the modules that the model answers import and that the handout excludes."""
    modules = [course.root / f"{module}.py" for module in course.rubric.modules]
    private = set(resolve_imports(course, modules)) - {*modules, *list_given_files(course)}
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in private}


@contextmanager
def stage_samples(samples: Sequence[SampleSolution], course: Course) -> Iterator[dict[Path, SampleSolution]]:
    """Write each of `samples` to a temporary directory, and yield the samples by directory."""
    helpers = _read_private_modules(course)
    with tempfile.TemporaryDirectory(prefix="grade-") as temporary:
        by_directory = {Path(temporary, str(index)): sample for index, sample in enumerate(samples)}
        for directory, sample in by_directory.items():
            module = course.rubric.exercises[sample.exercise].module
            write_directory(directory, helpers | {f"{module}.py": sample.source.encode()})
        yield by_directory
