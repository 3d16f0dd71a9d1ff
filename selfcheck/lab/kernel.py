"""Runs a lab's cells and test code in one namespace, as Jupyter does. It knows no expected output."""

import ast
import builtins
import importlib
import inspect
import json
import linecache
import os
import random
import reprlib
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from selfcheck.execution.errors import describe_error, is_denied_operation
from selfcheck.execution.protocol import Outcome, Request
from selfcheck.execution.runtime_patches import RUNTIME_PATCHES, limit_threads, patch_attributes
from selfcheck.execution.streams import DisabledStdin, OutputCapture
from selfcheck.execution.timeouts import limit_time
from selfcheck.lab import environment
from selfcheck.loading.loader import LoadResult

_REPR = reprlib.Repr(maxlist=12, maxtuple=12, maxset=12, maxdict=12, maxstring=200, maxother=600)


class Kernel:
    """`file` is the module with the notebook's cells, which tracebacks refer to."""

    def __init__(self, file: Path, namespace: dict[str, Any] | None = None) -> None:
        self._file, self._module = file, ModuleType("__main__")
        self._namespace = self._case_namespace = vars(self._module) if namespace is None else namespace
        self._stdout, self._stderr = OutputCapture(), OutputCapture()
        self._statements: Iterator[None] = iter(())  # the rest of the current cell
        self._outcome, self._test_count = Outcome(), 0
        self._operand: tuple[int, Any] = (0, None)  # the line and left operand of the latest comparison

    def load(self, on_statement: Callable[[str, float], None] | None = None) -> LoadResult:
        """Turn this process into the notebook's."""
        os.chdir(self._file.parent)
        sys.modules["__main__"], sys.argv = self._module, [self._file.name]
        random.seed(0)
        np.random.seed(0)
        environment.install_environment(self._namespace, self._request_check)
        self._namespace.update(__builtins__=builtins, In=[""], Out={})
        return LoadResult()

    def call(self, request: Request) -> Outcome:
        """Call the method `request.function` with a source, its first line number and a timeout."""
        source, line, seconds = json.loads(request.arguments)
        outcome = self._outcome = Outcome()
        patches = [(sys, "stdin", DisabledStdin()), *RUNTIME_PATCHES, *environment.list_display_patches()]
        with (
            redirect_stdout(self._stdout.stream),
            redirect_stderr(self._stderr.stream),
            patch_attributes(patches),
            limit_threads(),
        ):
            try:
                with limit_time(seconds):
                    getattr(self, request.function)(source, line)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self._record_error(error)
        # A warning names its file, whose directory differs in each run.
        outcome.stderr = self._stderr.drain().replace(f"{self._file.parent}{os.sep}", "")[:2000]
        printed = self._stdout.drain()
        outcome.printed = printed if request.function.endswith("example") else outcome.printed
        return outcome

    def run_cell(self, source: str, line: int) -> None:
        """Run a cell until its end or a `grader.check`. `line` is 0 if `source` is not from the file."""
        self._statements = self._iter_statements(source, line)
        self.resume_cell(source, line)

    def resume_cell(self, source: str, line: int) -> None:
        next(self._statements, None)

    def run_first_example(self, source: str, line: int) -> None:
        self._case_namespace = dict(self._namespace)
        self.run_example(source, line)

    def run_example(self, source: str, line: int) -> None:
        """Run `source` as doctest does: each expression statement prints its value."""
        filename, statements = self._parse_test(source)
        with patch_attributes([(sys, "displayhook", sys.__displayhook__)]):
            for statement in statements:
                exec(compile(ast.Interactive([statement]), filename, "single"), self._case_namespace)

    def run_function(self, source: str, line: int) -> None:
        """Call the function that ends `source` with the notebook's variables of its parameters' names."""
        filename, statements = self._parse_test(source)
        namespace: dict[str, Any] = {}
        exec(compile(ast.Module(statements, []), filename, "exec"), namespace)
        function, values = namespace[statements[-1].name], self._namespace | {"env": self._namespace}
        function(**{name: values.get(name) for name in inspect.signature(function).parameters})

    def _iter_statements(self, source: str, line: int) -> Iterator[None]:
        """Run `source`, and yield after each statement that requests a check."""
        environment.close_figures()
        self._namespace.pop("__warningregistry__", None)  # a warning is shown once in each cell
        self._namespace.get("In", []).append(source)
        filename, statements = self._parse_cell(source, line) if line else self._parse_test(source)
        for statement in statements:
            self._outcome.test_line = 0 if line else statement.lineno
            is_displayed = statement is statements[-1] and isinstance(statement, ast.Expr)
            tree: Any = ast.Expression(statement.value) if is_displayed else ast.Module([statement], [])
            code = compile(tree, filename, "eval" if is_displayed else "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            value = eval(code, self._namespace)
            if code.co_flags & inspect.CO_COROUTINE:
                value = importlib.import_module("asyncio").run(value)  # importing it costs each grader 30 ms
            if self._outcome.checks:
                yield
            elif value is not None and not environment.is_output_suppressed(source):
                self._namespace["_"] = value
                self._outcome.printed = "" if line else environment.format_result(value)

    def _parse_cell(self, source: str, line: int) -> tuple[str, list[Any]]:
        return str(self._file), ast.increment_lineno(ast.parse(source, "<cell>"), line - 1).body

    def _parse_test(self, source: str) -> tuple[str, list[Any]]:
        """Return a new filename for `source`, and its statements, whose asserts record their left operand."""
        self._test_count += 1
        filename, tree = f"<test {self._test_count}>", ast.parse(source)
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        vars(builtins)["__record__"] = self._record_operand
        self._operand = (0, None)
        for node in ast.walk(tree) if "assert " in source else []:
            if isinstance(node, ast.Assert) and isinstance(test := node.test, ast.Compare):
                function = ast.Name("__record__", ast.Load())
                test.left = ast.Call(function, [ast.Constant(node.lineno), test.left], [])
        return filename, ast.fix_missing_locations(tree).body

    def _record_operand(self, line: int, value: Any) -> Any:
        self._operand = (line, value)
        return value

    def _request_check(self, name: Any = None, *_: Any, question: Any = None, **__: Any) -> None:
        self._outcome.checks.append(str(name or question))

    def _record_error(self, error: BaseException) -> None:
        outcome = self._outcome
        outcome.error = describe_error(error, self._file.parent)
        if is_denied_operation(error):
            outcome.blockers = [outcome.error.summary]
        if isinstance(error, SyntaxError) and error.filename == "<cell>":
            outcome.error.message = f"{error.msg}: {(error.text or '').strip()[:200]}"
        frames = list(traceback.walk_tb(error.__traceback__))
        lines = [line for frame, line in frames if frame.f_code.co_filename == f"<test {self._test_count}>"]
        outcome.test_line = outcome.test_line or (lines[-1] if lines else 0)
        if type(error) is AssertionError and lines[-1:] == [self._operand[0]]:
            with suppress(Exception), warnings.catch_warnings(action="ignore"), limit_time(1):
                outcome.printed = _REPR.repr(self._operand[1])
