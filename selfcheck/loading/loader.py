"""Imports the modules in a student's directory one statement at a time, skipping and recording failures."""

import ast
import builtins
import importlib
import importlib.util
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from selfcheck.execution.errors import describe_error, is_student_file
from selfcheck.execution.protocol import Error
from selfcheck.execution.timeouts import limit_time
from selfcheck.loading import libraries, magics, notebooks
from selfcheck.loading.blocks import split_blocks
from selfcheck.loading.dependencies import (
    Role,
    classify_statements,
    find_reachable,
    iter_external_names,
    list_bound_names,
)
from selfcheck.loading.outline import is_stub
from selfcheck.loading.skipped import SkippedCode
from selfcheck.loading.statements import Statement, read_source, split_statements

MIN_SECONDS = 0.1  # a statement's timeout once the budget is spent: enough to set a constant or a seed
EXPERIMENT_BUDGET_RATIO = 1 / 4  # of the time limit of one call
MAX_RETRIES = 3
TIMEOUT_MESSAGE = "It did not finish within the time limit for code outside functions."
NOTEBOOK_PACKAGES = ("google", "IPython")
_import_module = importlib.import_module


@dataclass
class LoadRules:
    """The module to load, with its allowed libraries and time limit."""

    module: str
    functions: list[str]
    libraries: list[str]
    seconds: float
    stubs: dict[str, str]  # the handout's source, by module name
    skip: dict[str, str] = field(default_factory=dict)  # the reason for skipping, by statement key
    min_role: int = Role.EXPERIMENT
    variables: dict[str, float] = field(default_factory=dict)  # the time limit of each graded variable


@dataclass
class LoadResult:
    notes: list[str] = field(default_factory=list)  # one for each skipped statement
    slow_statements: list[str] = field(
        default_factory=list
    )  # the keys of slow statements, which a reload can skip
    slow_assignments: list[str] = field(default_factory=list)  # a reload skips these only to free memory
    refused: list[str] = field(default_factory=list)  # the names of disallowed imports


class Loader:
    """A finder and loader for `sys.meta_path`.

    `on_statement` receives each statement's key and timeout before it runs, so that a supervisor can restart
    without a statement that hung or crashed.
    """

    def __init__(self, directory: Path, rules: LoadRules, on_statement: Callable[[str, float], None]) -> None:
        self.directory, self.rules, self.on_statement = directory, rules, on_statement
        self.loaded = LoadResult()
        self.skipped = SkippedCode(self.loaded.notes, rules.functions)
        self.in_notebook = False
        self._used_names = set(rules.functions)
        self._spent_seconds: dict[Role | str, float] = defaultdict(float)  # by role or variable
        self._running_files: set[Path] = set()
        self._notebook_modules: set[str] = set()
        shell: Any = magics.NullObject()
        shell.run_line_magic, shell.run_cell_magic = self._run_line_magic, self._skip_cell_magic
        notebook_builtins = {"display": print, "get_ipython": lambda: shell}
        loader_builtins = {"__import__": self._import, "__checked__": True}
        self._builtins = vars(builtins) | notebook_builtins | loader_builtins

    def load(self) -> ModuleType | None:
        if not (spec := self.find_spec(self.rules.module)):
            return None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        self.exec_module(module)
        return module

    def find_spec(self, name: str, path: Sequence[str] | None = None, *_: Any) -> ModuleSpec | None:
        stem = Path(next(iter(path or []), self.directory), name.rpartition(".")[2])
        loader: Any = self
        for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if file.is_file() and is_student_file(file, self.directory):
                return importlib.util.spec_from_file_location(name, file, loader=loader)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def is_package(self, name: str) -> bool:
        return self.directory.joinpath(*name.split("."), "__init__.py").is_file()

    def exec_module(self, module: ModuleType) -> None:
        file = Path(str(module.__file__))
        vars(module)["__builtins__"] = self._builtins
        source = read_source(file)
        if source.startswith(notebooks.HEADER) or magics.list_magics(source):
            self._load_given_code(module, source)
        self._run_file(file, source, vars(module))

    def _load_given_code(self, module: ModuleType, source: str) -> None:
        """Run the stubs in the notebook's `module`, and alias it as each module that has no other file."""
        base_name = module.__name__.partition("__")[0]  # see `combine_parts`
        if base_name not in self.rules.stubs:
            return
        self.in_notebook = True
        for name in sorted(self.rules.stubs, key=lambda name: name == base_name):  # `base_name` comes last
            file = self.directory / f"{name}.py"
            if name == base_name or not file.exists() or read_source(file) == source:
                if base_name == module.__name__:
                    sys.modules[name] = module
                self._notebook_modules.add(name)
                stub = self.rules.stubs[name]
                for block in split_blocks(stub) if "= ..." in stub else [stub]:
                    with suppress(Exception):  # it may compute with a variable's placeholder
                        exec(compile(block, "<given>", "exec"), vars(module))

    def _run_file(self, file: Path, source: str, namespace: dict[str, Any]) -> None:
        """Run each statement. In a notebook, retry after a NameError, since a cell may have run twice."""
        statements, old_namespace = split_statements(source, str(file)), dict(namespace)
        nodes = [statement.node for statement in statements]
        effects = classify_statements(nodes, self._used_names)
        inputs = {name: set(find_reachable([name], nodes)) for name in self.rules.variables}
        self._used_names.update(iter_external_names(nodes))
        is_notebook, pending = source.startswith(notebooks.HEADER), list(range(len(statements)))
        errors: dict[int, Error] = {}
        last_bindings: dict[str, int] = {}
        self._running_files.add(file)
        for _ in range(MAX_RETRIES if is_notebook else 1):
            for index in pending:
                errors.pop(index, None)
                name = statements[index].defines
                is_redefinition = is_notebook and name in last_bindings and name in self.rules.functions
                if is_redefinition and statements[index].code and is_stub(ast.unparse(nodes[index])):
                    continue  # the handout's cell was run again, or pasted below the solution
                role, changed = effects[index]
                variables = [key for key in inputs if key in changed] or [
                    k for k in inputs if inputs[k] & changed
                ]
                budget = variables[0] if variables and role != Role.DEFINITION else role
                if error := self._run_statement(statements[index], role, budget, file, namespace):
                    errors[index] = error
                else:
                    last_bindings |= dict.fromkeys(list_bound_names(nodes[index]), index)
            pending = [
                index
                for index, error in sorted(errors.items())
                if error.error_type == "NameError" and effects[index][0] >= Role.SETUP
                if all(last_bindings.get(name, -1) < index for name in list_bound_names(nodes[index]))
            ]
        self._running_files.remove(file)
        for index, error in sorted(errors.items()):
            name = statements[index].defines
            names = {key for key in {name, *effects[index][1]} if key and last_bindings.get(key, -1) < index}
            self.skipped.add_statement(file, statements[index].line, error, names)
            if namespace.get(name) is old_namespace.get(name):
                namespace.pop(name, None)  # otherwise a broken function would resolve to its stub
        self.skipped.add_file(file, statements, last_bindings)

    def _run_statement(
        self, statement: Statement, role: Role, budget: Role | str, file: Path, namespace: dict[str, Any]
    ) -> Error | None:
        key, seconds = f"{file.name}:{statement.line}", self._get_time_limit(budget)
        if not statement.code:
            return statement.syntax_error
        if key in self.rules.skip or role < self.rules.min_role or not seconds:
            return Error("limit", self.rules.skip.get(key, TIMEOUT_MESSAGE))
        self.on_statement(key, seconds)
        module_name, error = namespace["__name__"], None
        if self.in_notebook and role >= Role.SETUP and _is_main_guard(statement.node):
            namespace["__name__"] = "__main__"  # as in Jupyter, but only for setup and definitions
        try:
            with limit_time(seconds, TIMEOUT_MESSAGE) as limit:
                exec(statement.code, namespace)
        except (KeyboardInterrupt, MemoryError):
            raise
        except BaseException as exception:
            error = describe_error(exception, self.directory)
        namespace["__name__"] = module_name
        self._spent_seconds[budget] += limit.used
        if limit.used > (MIN_SECONDS if role == Role.EXPERIMENT else seconds):
            self.loaded.slow_statements.append(key)
        elif limit.used > MIN_SECONDS and role == Role.ASSIGNMENT:
            self.loaded.slow_assignments.append(key)
        return error

    def _get_time_limit(self, budget: Role | str) -> float:
        """Return the timeout of a statement, in seconds. Each role and graded variable is a `budget`."""
        if budget == Role.DEFINITION:
            return self.rules.seconds
        seconds = self.rules.seconds * (EXPERIMENT_BUDGET_RATIO if budget == Role.EXPERIMENT else 1)
        seconds, spent = self.rules.variables.get(str(budget), seconds), self._spent_seconds[budget]
        return max(seconds - spent, MIN_SECONDS) if spent < 2 * seconds else 0

    def _run_line_magic(self, name: str, argument: str) -> None:
        """Execute `%run` of a submitted file. The handout's modules are already loaded."""
        options, path = magics.parse_file_argument(argument)
        if name != "run" or PurePosixPath(path).stem in self.rules.stubs:
            return
        names = (f"{stem}{suffix}" for stem in (path, Path(path).name) for suffix in (".py", ""))
        candidates = map(self.directory.joinpath, names)
        if not (file := next((file for file in candidates if file.suffix == ".py" and file.is_file()), None)):
            raise FileNotFoundError(f"%run needs {path}, which was not handed in")
        if file in self._running_files:
            return
        caller = sys._getframe(1).f_globals
        is_shared = "-i" in options or path.endswith(".ipynb")
        namespace = caller if is_shared else {"__builtins__": self._builtins, "__file__": str(file)}
        caller_name, namespace["__name__"] = caller["__name__"], file.stem if "-n" in options else "__main__"
        self._run_file(file, read_source(file), namespace)
        caller.update(namespace, __name__=caller_name, __file__=caller.get("__file__"))

    def _skip_cell_magic(self, name: str, _: str, body: str) -> None:
        frame = sys._getframe(1)
        names = re.findall(r"(?m)^(?:def|class) (\w+)", body) if name != "writefile" else []
        self.skipped.add_cell(Path(frame.f_code.co_filename), frame.f_lineno, name, names)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if name.partition(".")[0] in NOTEBOOK_PACKAGES:
            return magics.NullObject()
        if not level and fromlist != []:  # a library's C code imports with an empty list
            self._require_allowed(name)
        return builtins.__import__(name, globals, locals, fromlist, level)

    def import_module(self, name: str, package: str | None = None) -> ModuleType:
        """Replace `importlib.import_module`, rejecting disallowed imports by student code."""
        if sys._getframe(1).f_builtins is self._builtins and not name.startswith("."):
            self._require_allowed(name)
        return _import_module(name, package)

    def _require_allowed(self, name: str) -> None:
        package = name.partition(".")[0]
        if package in self._notebook_modules or libraries.is_allowed(package, self.rules.libraries):
            return
        if package != "tests" and ((self.directory / package).is_dir() or self.find_spec(package)):
            return
        if package not in self.loaded.refused:
            self.loaded.refused.append(package)
        message = (
            f"the course does not provide {package!r}; it has {libraries.format_list(self.rules.libraries)}. "
            f"If {package}.py is a file of your own, it may not have been uploaded."
        )
        for given_file in self.directory.glob(f"given/{package}.py"):
            message = f"{given_file.name} is in given/. Import it as given.{package}."
        raise ModuleNotFoundError(message, name=package)


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
