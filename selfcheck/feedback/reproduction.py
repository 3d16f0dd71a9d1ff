"""Formats calls as Python source: abbreviated for a failure message, or as a runnable script."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from textwrap import indent
from typing import Any

import numpy as np

from selfcheck.execution.protocol import Outcome, Request
from selfcheck.frames import is_frame
from selfcheck.plain import Instance, Reference, Sparse, dumps
from selfcheck.show import format_argument, show

MAX_BRIEF_STEPS = 6
_IMMUTABLE_TYPES = (int, float, str, bytes, np.generic, PurePath, type(None))
_ITERATOR_TYPES = ("generator", "map", "filter", "zip")
_IMPORTS = {
    "Path(": "from pathlib import Path",
    "np.": "import numpy as np",
    "plain.loads(": "from selfcheck import plain",
    "datetime.": "import datetime",
    "sparse.": "from scipy import sparse",
}


@dataclass(frozen=True)
class Step:
    name: str
    arguments: tuple[Any, ...] | None  # None if the value is only read
    owner: Any = None
    keywords: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    handle_id: int = 0  # of the handle that stores the result, or 0

    def to_source(self, formatter: Callable[[Any], str]) -> str:
        text = ".".join(filter(None, ["" if self.owner is None else formatter(self.owner), self.name]))
        if self.arguments is not None:
            keywords = (f"{name}={formatter(value)}" for name, value in self.keywords.items())
            arguments = [*map(formatter, self.arguments), *keywords]
            if any("\n" in argument for argument in arguments):
                text += "(\n" + indent(",\n".join(arguments), "    ") + ")"
            else:
                text += f"({', '.join(arguments)})"
        return f"{show(Reference(self.handle_id))} = {text}" if self.handle_id else text


@dataclass(frozen=True)
class Reproduction:
    """A call (the last of `steps`) and the calls that preceded it."""

    steps: list[Step]
    about: str = ""
    repeated: bool = False  # the call changed its arguments, and was then made again with them
    keeps_arguments: bool = False  # the check reads the arguments after the call
    result_type: str = ""  # the name of the type that the call returned

    def add_outcome(self, request: Request, outcome: Outcome) -> "Reproduction":
        """Return a copy that knows what the call did, so that its script can print the same values."""
        keeps_arguments = request.keep_arguments
        result_type = outcome.type if request.take is None else ""  # the iterator may be endless
        return replace(
            self, repeated=outcome.repeated, keeps_arguments=keeps_arguments, result_type=result_type
        )

    def format_brief(self) -> str:
        steps = [*self.steps[:-MAX_BRIEF_STEPS][:1], *self.steps[-MAX_BRIEF_STEPS:]]
        lines = [step.to_source(format_argument) for step in steps]
        if (omitted_count := len(self.steps) - len(lines)) > 0:
            lines.insert(1, f"... {omitted_count} more calls")
        return "\n".join(filter(None, [*lines, self.about]))

    def format_script(self, module: str) -> str:
        files = {name: content for step in self.steps for name, content in step.files.items()}
        lines = [f"Path({name!r}).write_bytes({content!r})" for name, content in files.items()]
        lines += [step.to_source(_to_literal) for step in self.steps[:-1]]
        code = "\n".join([*lines, *self._format_last_call()])
        imports = [line for prefix, line in _IMPORTS.items() if prefix in code]
        return "\n".join([f"from {module} import *", *imports, "", code, ""])

    def _format_last_call(self) -> list[str]:
        """Return lines that make the last call, and print the values that the check has read."""
        step, lines, names = self.steps[-1], [], {}
        if (self.keeps_arguments or self.repeated) and step.arguments:
            for number, argument in enumerate(step.arguments, 1):
                if not isinstance(argument, _IMMUTABLE_TYPES):
                    names[number] = _Variable(f"argument_{number}")
                    lines.append(f"{names[number]} = {_to_literal(argument)}")
            step = replace(step, arguments=tuple(names.get(n, a) for n, a in enumerate(step.arguments, 1)))
        call = step.to_source(_to_literal)
        lines += [f"{call}  # this changes an argument, which the next call gets"] * self.repeated
        if step.handle_id:
            lines += [call, f"print({show(Reference(step.handle_id))})"]
        else:
            is_lazy = self.result_type in _ITERATOR_TYPES
            lines += [f"result = list({call})" if is_lazy else f"result = {call}", "print(result)"]
        return lines + [f'print("argument {n}, after the call:", {name})' for n, name in names.items()]


class _Variable(str):
    """A variable of the script, as an argument."""

    def __repr__(self) -> str:
        return str(self)


def _to_literal(value: Any) -> str:
    match value:
        case _ if is_frame(value):  # no literal keeps every dtype
            return f"plain.loads({dumps(value)!r})"
        case np.generic():
            return f"np.{type(value).__name__}({_to_literal(value.item())})"
        case float() if not np.isfinite(value):
            return f"float('{value}')"
        case np.ndarray() if value.flags.fnc:
            return f"{_to_literal(value.T)}.T"
        case np.ndarray():
            is_inferred = value.dtype in (float, int) or value.dtype.kind == "U"
            dtype = "" if is_inferred else f", {value.dtype.name!r}"
            kind = "matrix" if isinstance(value, np.matrix) else "array"
            return f"np.{kind}({_to_literal(value.tolist())}{dtype})"
        case Sparse():
            return f"sparse.{value.kind}({_to_literal(value.dense())})"
        case Instance():
            return Step(value._kind, (), keywords=value.fields).to_source(_to_literal)
        case Reference() | PurePath():
            return show(value)
        case dict():
            return "{" + ", ".join(f"{_to_literal(k)}: {_to_literal(v)}" for k, v in value.items()) + "}"
        case list():
            return f"[{', '.join(map(_to_literal, value))}]"
        case tuple():
            return f"({', '.join(map(_to_literal, value))}{',' * (len(value) == 1)})"
    return repr(value)
