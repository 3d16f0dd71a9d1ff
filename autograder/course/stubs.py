"""Finds the marked solutions in a module, and removes them."""

import ast
import functools
import io
import tokenize
from collections import Counter

from autograder.course import Course
from autograder.errors import UsageError
from selfcheck.loading.dependencies import find_reachable, list_bound_names

Definition = ast.FunctionDef | ast.ClassDef
BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"
INLINE = "# SOLUTION"  # at the end of a line, for one statement
UNGRADED = "# BEGIN UNGRADED SOLUTION"  # also removed; it does more than any check requires
_MARKER_PREFIXES = ("BEGINSOLUTION", "BEGINUNGRADED", "ENDSOLUTION")


def find_solution_spans(source: str, module: str) -> list[range]:
    """Return the line numbers of each marked solution in `source`, including its markers."""
    spans, start = [], 0
    for number, line in enumerate(source.split("\n"), 1):
        marker = line.strip()
        if marker in ([END] if start else [BEGIN, UNGRADED]):
            if start:
                spans.append(range(start, number + 1))
            start = 0 if start else number
        elif marker.upper().replace(" ", "").lstrip("#").startswith(_MARKER_PREFIXES):
            raise UsageError(f"{module}.py, line {number}: write `{END if start else BEGIN}` here, exactly")
    if start:
        raise UsageError(f"{module}.py, line {start}: this solution is not closed. Write `{END}` after it.")
    return spans


def generate_stub(module: str, course: Course) -> str:
    """Return `module` with NotImplementedError for each solution, and without marked imports and helpers.

    A solution that is not in the rubric remains as given code, with the imports and helpers that it uses.
    """
    if module in course.rubric.notebooks:
        return course.masters[module].student_source
    exercises = course.rubric.exercises
    graded = {exercise.function: n for n, exercise in exercises.items() if exercise.module == module}
    variables = tuple(
        entry.variable for entry in exercises.values() if entry.module == module and entry.variable
    )
    return _build_stub(course.read_model_source(module), module, tuple(graded.items()), variables)


@functools.cache
def _build_stub(
    source: str, module: str, graded: tuple[tuple[str, str], ...], variables: tuple[str, ...]
) -> str:
    lines, body, numbers = source.split("\n"), ast.parse(source, f"{module}.py").body, dict(graded)
    spans = {span: _find_owner(span, body) for span in find_solution_spans(source, module)}
    methods = {span: _find_method(span, body) for span in spans}
    if unmarked := numbers.keys() - {*spans.values(), *methods.values(), *variables}:
        raise UsageError(
            f"{module}.py has no {min(unmarked)} with a marked solution. Write `{BEGIN}` and `{END}` around "
            "its body, so that the handout omits it, or correct `function` in the rubric."
        )
    # A marked function that an exercise calls is part of that exercise.
    stubbed = find_reachable([name.partition(".")[0] for name in numbers], body)
    given = find_reachable(
        [owner for owner in spans.values() if owner and owner not in stubbed], body, excluded=numbers
    )
    for span, owner in reversed(spans.items()):
        replacement = lines[span.start : span.stop - 2]
        if not owner:
            kept = [node for node in body if node.lineno in span and set(list_bound_names(node)) & set(given)]
            replacement = [
                line
                for node in kept
                for line in [*_get_lines(node, lines), *[""] * 2 * isinstance(node, Definition)]
            ]
            bound_names = {name for node in body if node.lineno in span for name in list_bound_names(node)}
            replacement += [f"{name} = ..." for name in variables if name in bound_names]
        elif owner in stubbed:
            indent = lines[span.start - 1].partition("#")[0]
            owner = methods[span] if methods[span] in numbers else owner
            label = f"{numbers.get(owner, '')} {owner}".strip()
            replacement = [f'{indent}raise NotImplementedError("{label} is not written yet")']
        lines[span.start - 1 : span.stop - 1] = [line.removesuffix("  # ungraded") for line in replacement]
    stub = _remove_inline_solutions("\n".join(lines))
    for name in variables:
        assignments = [ast.unparse(node) for node in ast.parse(stub).body if name in list_bound_names(node)]
        if not (assignments and all(text.endswith("= ...") for text in assignments)):
            raise UsageError(
                f"{module}.py has no marked solution for the variable {name}. Write `{INLINE}` after each "
                f"assignment to it, or `{BEGIN}` and `{END}` around them."
            )
    return stub


def _remove_inline_solutions(source: str) -> str:
    """Replace each simple statement that has an INLINE comment, or just its value, with `...`."""
    if INLINE not in source:
        return source
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    marked = {
        token.start[0]
        for token in tokens
        if token.type == tokenize.COMMENT and token.string.strip() == INLINE
    }
    lines = source.split("\n")
    statements = [
        n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.stmt) and not hasattr(n, "body")
    ]
    statement_counts = Counter(node.lineno for node in statements)
    for node in sorted(statements, key=lambda node: -node.lineno):
        indent = lines[node.lineno - 1][: node.col_offset]
        # If the statement shares its line, the marker remains and is refused later.
        is_only_statement = not indent.strip() and statement_counts[node.lineno] == 1
        line_numbers = set(range(node.lineno, (node.end_lineno or 0) + 1))
        if is_only_statement and not isinstance(node, ast.Match) and marked & line_numbers:
            stub = "..."
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return):
                node.value = ast.Constant(...)
                stub = ast.unparse(node)
            lines[node.lineno - 1 : node.end_lineno] = [indent + stub]
    return "\n".join(lines)


def _find_owner(span: range, body: list[ast.stmt]) -> str:
    """Return the name of the function or class in `body` that contains `span`, or an empty string."""
    definitions = (node for node in body if isinstance(node, Definition))
    return next((node.name for node in definitions if node.lineno < span.start <= (node.end_lineno or 0)), "")


def _find_method(span: range, body: list[ast.stmt]) -> str:
    """Return `Class.method` for the method in `body` that contains `span`, or an empty string."""
    methods = ((node.name, _find_owner(span, node.body)) for node in body if isinstance(node, ast.ClassDef))
    return next((f"{owner}.{method}" for owner, method in methods if method), "")


def _get_lines(node: ast.stmt, lines: list[str]) -> list[str]:
    start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return lines[start - 1 : node.end_lineno]
