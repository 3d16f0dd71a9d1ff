"""Generates mutants of the marked solutions. Nearly every mutant should lose points."""

import ast
import copy
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from autograder.authoring.audit.samples import SampleSolution
from autograder.course import Course
from autograder.course.stubs import BEGIN, Definition, find_solution_spans
from selfcheck.loading.dependencies import find_reachable, list_bound_names

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
}
_OPPOSITES = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("mean", "sum"), ("any", "all")]
_OPPOSITE_NAMES = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}


def generate_mutants(course: Course) -> Iterator[SampleSolution]:
    """Yield each exercise's mutants. A shared helper is mutated only for the first exercise that uses it."""
    seen: set[tuple[str, str]] = set()
    for number, exercise in course.rubric.assigned.items():
        source = course.read_model_source(exercise.module)
        lines, spans = source.split("\n"), find_solution_spans(source, exercise.module)
        marked = {line for span in spans if lines[span.start - 1].strip() == BEGIN for line in span}
        marked -= {line for line in marked if lines[line - 1].endswith("# ungraded")}
        tree, owner = ast.parse(source), exercise.top_level_name
        others = {
            other.function for other in course.rubric.assigned.values() if other.module == exercise.module
        }
        marked -= _find_method_lines(tree, others - {exercise.function})
        definitions: list[ast.stmt] = [*_find_reachable(owner, tree)]
        if exercise.variable:  # its last statement is run again, mutated, after the module
            definitions = [node for node in tree.body if owner in list_bound_names(node)][-1:]
            definitions = [node for node in definitions if isinstance(node, ast.Assign | ast.AnnAssign)]
        for definition in definitions:
            seen.add((exercise.module, ast.unparse(definition)))
            for mutated in _mutate_definition(definition, marked):
                if (exercise.module, code := ast.unparse(mutated)) not in seen:
                    seen.add((exercise.module, code))
                    yield SampleSolution(
                        number, "mutant", _describe_mutant(definition, code, owner), code, source
                    )


def _find_reachable(name: str, module: ast.Module) -> list[Definition]:
    """Return the definition of `name`, and those of the helpers that it calls."""
    defined = {node.name: node for node in module.body if isinstance(node, Definition)}
    return [defined[key] for key in find_reachable([name], module.body) if key in defined]


def _find_method_lines(module: ast.Module, names: set[str]) -> set[int]:
    """Return the line numbers of the methods in `names`, each written as `Class.method`."""
    classes = (node for node in module.body if isinstance(node, ast.ClassDef))
    methods = [
        node
        for owner in classes
        for node in owner.body
        if f"{owner.name}.{getattr(node, 'name', '')}" in names
    ]
    return {line for node in methods for line in range(node.lineno, (node.end_lineno or 0) + 1)}


def _mutate_definition(definition: ast.stmt, marked: set[int]) -> Iterator[ast.AST]:
    if not isinstance(definition, Definition):
        for index, node in enumerate(ast.walk(definition)):
            yield from (_replace_node(definition, index, variant) for variant in _mutate_node(node))
        return
    methods = definition.body if isinstance(definition, ast.ClassDef) else [definition]
    owners = {node: f for f in methods if isinstance(f, ast.FunctionDef) for node in ast.walk(f)}
    for index, node in enumerate(ast.walk(definition)):
        if getattr(node, "lineno", 0) in marked and (function := owners.get(node)):
            variants = [*_mutate_node(node), *_omit_parts(node, function), *_swap_variables(node, function)]
            yield from (_replace_node(definition, index, variant) for variant in variants)


def _mutate_node(node: ast.AST) -> Iterator[ast.AST]:
    def copy_with(**fields: Any) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (copy_with(op=other()) for other in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op]):
            yield from (copy_with(ops=[other()]) for other in _OPERATORS.get(type(op), []))
        case ast.Constant(value=bool(value)):
            yield copy_with(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (copy_with(value=value + step) for step in (1, -1))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Name(id=name) if name in _OPPOSITE_NAMES:
            yield copy_with(id=_OPPOSITE_NAMES[name])
        case ast.Attribute(attr=name) if name in _OPPOSITE_NAMES:
            yield copy_with(attr=_OPPOSITE_NAMES[name])
        case ast.Tuple(elts=[first, second, *rest]):
            yield copy_with(elts=[second, first, *rest])
        case ast.If(test=test) | ast.IfExp(test=test):
            yield copy_with(test=ast.UnaryOp(ast.Not(), test))
        case ast.Call(args=[first, second, *rest]):
            yield copy_with(args=[second, first, *rest])


def _omit_parts(node: ast.AST, function: ast.FunctionDef) -> Iterator[ast.AST]:
    """Yield variants of `node` that omit a statement, operand, method call, keyword or parameter."""
    parameters = [arg.arg for arg in function.args.args]
    defaults = dict(zip(reversed(parameters), reversed(function.args.defaults), strict=False))
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.Name(id=name, ctx=ast.Load()) if name in defaults:
            yield defaults[name]
        case ast.Call(func=callee, args=args, keywords=keywords):
            for omitted in keywords:
                yield ast.Call(callee, args, [keyword for keyword in keywords if keyword is not omitted])
            if isinstance(callee, ast.Attribute) and not args:
                yield callee.value
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Delete | ast.Return) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    ):
        yield ast.Pass()


def _swap_variables(node: ast.AST, function: ast.FunctionDef) -> Iterator[ast.AST]:
    """Yield the variables adjacent to `node` in the signature or in an unpacking, such as yi for xi."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        tuples = (child for child in ast.walk(function) if isinstance(child, ast.Tuple))
        unpackings = [list(map(ast.unparse, t.elts)) for t in tuples if isinstance(t.ctx, ast.Store)]
        for names in [[arg.arg for arg in function.args.args], *unpackings]:
            for pair in pairwise(names):
                yield from (ast.Name(other) for other in pair if node.id in pair and other != node.id)


def _replace_node(function: ast.stmt, index: int, changed: ast.AST) -> ast.AST:
    tree = copy.deepcopy(function)
    target = list(ast.walk(tree))[index]

    class NodeReplacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return changed if node is target else self.generic_visit(node)

    return NodeReplacer().visit(tree)


def _describe_mutant(function: ast.stmt, code: str, variable: str) -> str:
    """Return the mutant's name in survivors.toml: the function name and the changed line."""
    pairs = zip(ast.unparse(function).split("\n"), code.split("\n"), strict=False)
    old, new = next((old.strip(), new.strip()) for old, new in pairs if old != new)
    return f"{getattr(function, 'name', variable)}: {f'without {old}' if new == 'pass' else new}"
