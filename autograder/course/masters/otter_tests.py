"""Reads Otter's test cases, from a master's cells or from test files, without running them."""

import ast
import doctest
import re
import textwrap
from fractions import Fraction
from typing import Any

from autograder.course.masters.master import Cell, Item, Master, parse_points
from autograder.course.masters.otter_blocks import load_yaml
from autograder.errors import UsageError
from selfcheck.lab.questions import Case, Example

_CONFIG = re.compile(
    r"(?is)\s*[^\n]*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)^[^\n]*#\s*END\s*TEST\s*CONFIG[^\n]*", re.M
)
_MESSAGE_KEYS = ("failure_message", "success_message")
type CaseSpec = dict[str, Any]  # the keys of a test config, with the case's `kind` and `examples`


def read_test_cell(cell: Cell, master: Master, is_doctest: bool) -> CaseSpec:
    source, number = cell["source"].strip("\n"), cell["number"]
    first_line = source.partition("\n")[0]
    spec = {"hidden": bool(re.match(r"(?i)\s*#.*\bhidden\b", first_line))}
    if match := _CONFIG.match(source):
        spec, source = spec | load_yaml(match[1], master, number), source[match.end() :]
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        master.raise_error(number, f"the test is not valid Python ({error.msg}). Write it without magics.")
    if not is_doctest:
        if not (statements and isinstance(statements[0], ast.FunctionDef)) or statements[2:]:
            master.raise_error(
                number, "with `ok_format: false`, write one function and at most one call of it."
            )
        return spec | {"kind": "function", "examples": [Example(ast.unparse(statements[0]))]}
    source = "\n".join(map(ast.unparse, statements))
    outputs = cell.get("outputs", [])
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in outputs
        if output.get("name") == "stdout" or output.get("output_type") == "execute_result"
    ]
    expected = "".join(map("".join, texts))
    if not (outputs or cell.get("execution_count")):
        expected = master.request_value(cell | {"source": source}) or ""
    return spec | {"kind": "doctest", "examples": [Example(source, expected)], "cell_number": number}


def read_test_file(test: str | dict[str, Any], location: str) -> tuple[dict[str, Any], list[CaseSpec]]:
    """Return the question's settings and the cases in `test`: a file's source, or an OK-format dict."""
    try:
        if isinstance(test, dict):
            return test, _read_suite(test)
        settings, preamble, specs = dict[str, Any](), [], []
        for node in ast.parse(test).body:
            match node:
                case ast.Assign([ast.Name("test")], value):
                    return read_test_file(ast.literal_eval(value), location)
                case ast.Assign([ast.Name("name" | "points" | "all_or_nothing" as key)], value):
                    settings[key] = ast.literal_eval(value)
                case ast.FunctionDef(decorator_list=[ast.Call() as call]) if "test_case" in ast.unparse(
                    call.func
                ):
                    spec = dict(
                        zip(("name", "points", "hidden"), map(ast.literal_eval, call.args), strict=False)
                    )
                    spec |= {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
                    node.decorator_list = []
                    specs.append(spec | {"kind": "function", "source": ast.unparse(node)})
                case _ if not re.match(r"(?:from|import) otter\b", ast.unparse(node)):
                    preamble.append(ast.unparse(node))
        return settings, [s | {"examples": [Example("\n".join([*preamble, s["source"]]))]} for s in specs]
    except (SyntaxError, ValueError, LookupError, TypeError) as error:
        raise UsageError(f"{location} is not a test file with literal settings: {error}") from None


def _read_suite(test: dict[str, Any]) -> list[CaseSpec]:
    if len(suites := test["suites"]) != 1 or any(
        suites[0].get(key, "").strip() for key in ("setup", "teardown")
    ):
        raise ValueError("write one suite, without setup or teardown")
    specs = []
    for case in suites[0]["cases"]:
        examples = []
        for example in doctest.DocTestParser().get_examples(textwrap.dedent(case["code"])):
            flags = sum(flag for flag, is_set in example.options.items() if is_set)
            if not flags & doctest.SKIP:
                examples.append(Example(example.source, example.want, example.exc_msg or "", flags))
        specs.append({"hidden": True} | case | {"kind": "doctest", "examples": examples})
    return specs


def create_item(config: dict[str, Any], specs: list[CaseSpec], master: Master, cell_number: int) -> Item:
    """Return the question with the settings `config`, and divide its points among the cases `specs`."""
    total: Any = config.get("points")
    values = [spec.get("points") for spec in specs]
    if isinstance(total, dict):
        total = float(parse_points(total.get("each", 1), master, cell_number) * len(specs))
    elif isinstance(total, list):
        if len(total) != len(specs):
            master.raise_error(cell_number, f"write {len(specs)} points in the list, one for each test.")
        values, total = list(total), None
    points = [None if value is None else parse_points(value, master, cell_number) for value in values]
    explicit = sum(filter(None, points), Fraction(0))
    remainder = (
        Fraction(not explicit) if total is None else parse_points(total, master, cell_number) - explicit
    )
    if remainder < 0:
        master.raise_error(
            cell_number, f"its tests have {float(explicit):g} points. Give it at least as many."
        )
    item = Item(str(config["name"]), cell_number, is_all_or_nothing=bool(config.get("all_or_nothing")))
    item.case_points = [remainder / points.count(None) if value is None else value for value in points]
    item.points = sum(item.case_points, Fraction(0)) if specs or total is None else remainder
    for index, spec in enumerate(specs, 1):
        case = Case(f"test_{index}", spec["kind"], spec["examples"], bool(spec.get("hidden")))
        case.failure_message, case.success_message = (str(spec.get(key) or "") for key in _MESSAGE_KEYS)
        case.cell_number = spec.get("cell_number", 0)
        item.cases.append(case)
    return item
