"""Calls student functions and records the outcome: in-process for the self-check, in a worker for grading."""

import importlib
import os
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from itertools import islice
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from selfcheck import plain
from selfcheck.drawing import FIGURE_SUFFIXES
from selfcheck.execution.errors import describe_error, is_denied_operation
from selfcheck.execution.protocol import Error, Outcome, Request
from selfcheck.execution.runtime_patches import RUNTIME_PATCHES, denials, limit_threads, patch_attributes
from selfcheck.execution.streams import DisabledStdin, OutputCapture
from selfcheck.figures import Recorder
from selfcheck.loading.loader import Loader, LoadResult, LoadRules


class Executor:
    """Loads a module from `code_directory`, and calls its functions in the working directory `scratch`."""

    def __init__(self, code_directory: Path, scratch: Path, rules: LoadRules) -> None:
        self.code_directory, self.scratch, self.module_name = code_directory, scratch, rules.module
        self.last_error: BaseException | None = None
        self.module: ModuleType | None = None
        self._loader = Loader(code_directory, rules, lambda *_: None)
        self._capture, self._recorder = OutputCapture(), Recorder()
        self._stdout = self._capture.stream
        self._handles: dict[int, Any] = {}

    @property
    def in_notebook(self) -> bool:
        return self._loader.in_notebook

    def load(self, on_statement: Callable[[str, float], None]) -> LoadResult:
        def start_statement(key: str, seconds: float) -> None:
            self._capture.drain()  # the output limit applies to each statement separately
            on_statement(key, seconds)

        self._loader.on_statement = start_statement
        with self._patch_runtime(seed=0):
            self.module = self._loader.load()
            self._stdout = sys.stdout  # type: ignore[assignment]
        self._loader.on_statement = lambda *_: None
        return self._loader.loaded

    def call(self, request: Request) -> Outcome:
        outcome = Outcome()
        name = request.function.partition(".")[0]
        if request.owner or name in (vars(self.module) if self.module else {}):
            self._record_call(request, outcome)
        else:
            outcome.error = Error("missing", self._describe_missing(name))
        outcome.blockers += self._loader.skipped.find_blockers(name, outcome.error)
        return outcome

    def _record_call(self, request: Request, outcome: Outcome) -> None:
        old_names, self._recorder.draws_preview = self._delete_figures(), request.preview
        for name, content in request.files.items():
            (self.scratch / name).write_bytes(content)
        with self._patch_runtime(request.seed):
            try:
                self._invoke(request, outcome)
            except (KeyboardInterrupt, MemoryError):
                raise
            except BaseException as error:
                self.last_error, outcome.error = error, describe_error(error, self.code_directory)
                if is_denied_operation(error) and not denials:
                    denials.append(outcome.error.summary)
                undefined_name = error.name if isinstance(error, NameError) else None
                if undefined_name and (cause := self._loader.skipped.find_cause(undefined_name)):
                    outcome.error.message += f"\n{cause}"
            outcome.blockers = [f"The grader's rules refused an operation: {text}" for text in denials[:1]]
            outcome.printed, outcome.drawings = self._capture.drain(), self._recorder.drawings
            if request.preview and outcome.drawings:
                outcome.preview = self._recorder.render_preview()
        outcome.files = self._collect_files(old_names, input_files=request.files)
        outcome.refused = self._loader.loaded.refused

    def _invoke(self, request: Request, outcome: Outcome) -> None:
        def decode(value: bytes) -> Any:
            return plain.unpack(value, self.module, self._handles)

        def call_target() -> None:
            result = target if request.read else target(*arguments, **keywords)
            if result is ... and request.read:  # the handout's placeholder
                raise NotImplementedError
            outcome.type = type(result).__name__
            if request.take is not None and isinstance(result, Iterator):
                result = list(islice(result, request.take))
            if request.draw:
                self._recorder.record_unsaved(result)
            if request.hold:
                self._handles[request.hold] = result
            else:
                outcome.value = plain.pack(result)

        owner = decode(request.owner) if request.owner else self.module
        target: Any = attrgetter(request.function)(owner) if request.function else owner
        self._recorder.records_unsaved = request.draw
        if not (request.owner or request.read or callable(target)):
            outcome.error = Error("missing", self._describe_missing(request.function))
            return
        arguments = decode(request.arguments)
        keywords = decode(request.keywords) if request.keywords else {}
        original = request.twice and plain.pack([arguments, keywords])
        call_target()
        if request.twice and plain.pack([arguments, keywords]) != original:
            outcome.repeated = True
            self._capture.drain()
            self._recorder.reset()
            call_target()
        if request.keep_arguments:
            outcome.arguments = plain.pack(arguments)
        sys.stdout.flush()

    def _describe_missing(self, function: str) -> str:
        if not self.module:
            return f"There is no {self.module_name}.py."
        kind = "variable" if function in self._loader.rules.variables else "function"
        lines = [f"{self.module_name}.py has no {kind} named {function}.", *self._loader.loaded.notes[:3]]
        return self._loader.skipped.find_cause(function) or "\n".join(lines)

    def _delete_figures(self) -> set[str]:
        """Delete figures in `scratch`, so that saving one again counts as new. Return the remaining names."""
        names = set(os.listdir(self.scratch))  # noqa: PTH208
        for name in [name for name in names if name.endswith(FIGURE_SUFFIXES)]:
            with suppress(OSError):
                (self.scratch / name).unlink()
                names.remove(name)
        return names

    def _collect_files(self, old_names: set[str], input_files: Mapping[str, bytes]) -> dict[str, str]:
        """Delete new files to isolate later calls. Return their hex headers, omitting unchanged inputs."""
        files = {}
        for name in sorted(set(os.listdir(self.scratch)) - old_names):  # noqa: PTH208
            file = self.scratch / name
            with suppress(OSError):
                if file.is_file():
                    with file.open("rb") as stream:
                        header = stream.read(8)
                    if name.isprintable() and (name not in input_files or header != input_files[name][:8]):
                        files[name] = header.hex()
                    file.unlink()
        return files

    @contextmanager
    def _patch_runtime(self, seed: int) -> Iterator[None]:
        random.seed(seed)
        np.random.seed(seed)
        self._capture.drain()
        denials.clear()
        patches = [
            (sys, "stdin", DisabledStdin()),
            (sys, "argv", [f"{self.module_name}.py"]),
            (sys, "meta_path", [self._loader, *sys.meta_path]),
            (importlib, "import_module", self._loader.import_module),
        ]
        with (
            chdir(self.scratch),
            redirect_stdout(self._stdout),
            patch_attributes([*patches, *RUNTIME_PATCHES]),
            limit_threads(),
            self._recorder.record_figures(),
        ):
            self._recorder.reset()
            yield
