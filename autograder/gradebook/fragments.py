"""Reduces code to fragments, which survive renaming, new comments and another layout.

A function becomes the list of its AST nodes. Its fragments are the hashes of each FRAGMENT_LENGTH
consecutive nodes in that list.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.gradebook.student_code import Definition, StudentCode
from selfcheck.rubric import Rubric

FRAGMENT_LENGTH = 10


@dataclass(frozen=True)
class TokenizedDefinition:
    definition: Definition
    tokens: list[str]
    lines: list[int]  # of each token, in the file

    @property
    def fragments(self) -> Iterator[int]:
        windows = zip(*(self.tokens[start:] for start in range(FRAGMENT_LENGTH)), strict=False)
        return map(hash, windows)

    def find_lines(self, fragments: set[int]) -> set[int]:
        """Return the numbers of the lines that take part in any of `fragments`."""
        starts = [start for start, fragment in enumerate(self.fragments) if fragment in fragments]
        windows = (self.lines[start : start + FRAGMENT_LENGTH] for start in starts)
        return {line for window in windows for line in range(min(window), max(window) + 1)}


def tokenize_exercises(code: StudentCode, rubric: Rubric) -> dict[str, list[TokenizedDefinition]]:
    """Return each exercise's function and its helpers, counting a helper once."""
    exercises = rubric.assigned
    seen = {exercise.function.partition(".")[0] for exercise in exercises.values()}
    class_attributes: set[str] = set()
    visited: set[Definition] = set()
    tokenized = {}
    for number, exercise in exercises.items():
        names, definitions, local_attributes = [exercise.function], [], set[str]()
        for name in names:
            if (definition := code.find_definition(name, f"{exercise.module}.py")) and definition.node:
                if definition in visited:  # a class with several graded methods
                    continue
                visited.add(definition)
                tokenizer = _Tokenizer(definition)
                definitions.append((definition, tokenizer))
                local_attributes |= tokenizer.defined_attributes
                if isinstance(definition.node, ast.ClassDef):
                    class_attributes |= tokenizer.defined_attributes | set(tokenizer.assigned_names)
                names += [helper for helper in dict.fromkeys(tokenizer.used_names) if helper not in seen]
                seen.update(tokenizer.used_names)
        # The student chose these attributes' names. Those of libraries are kept, as they tell code apart.
        renamed = {f".{name}": ".name" for name in local_attributes | class_attributes}
        tokenized[number] = [
            TokenizedDefinition(definition, [renamed.get(t, t) for t in tokenizer.tokens], tokenizer.lines)
            for definition, tokenizer in definitions
        ]
    return tokenized


class _Tokenizer:
    """Produces a token per node of a definition's body. Only attributes and numbers keep their value."""

    def __init__(self, definition: Definition) -> None:
        body: list[ast.AST] = getattr(definition.node, "body", [])
        self.tokens: list[str] = []
        self.lines: list[int] = []
        self.used_names: list[str] = []
        self.defined_attributes: set[str] = set()  # assigned attributes, methods and keyword arguments
        self.assigned_names = _list_assigned_names(body)
        stack, line = body[::-1], 1
        while stack:
            node = stack.pop()
            if token := self._visit_node(node, stack):
                line = getattr(node, "lineno", line)
                self.tokens.append(token)
                self.lines.append(definition.line + line - 1)

    def _visit_node(self, node: ast.AST, stack: list[ast.AST]) -> str:
        """Return the token of `node`, or "" if it has none. Push its children onto `stack`."""
        match node:
            case ast.Expr(ast.Constant()) | ast.expr_context() | ast.Pass() | ast.Import() | ast.ImportFrom():
                return ""
            case ast.Name(name):
                self.used_names.append(name)
                return "name"
            case ast.Constant(value):
                return str(hash(value)) if isinstance(value, int | float) else type(value).__name__
            case ast.arg():
                return "name"
            case ast.AnnAssign(target, _, value):
                stack += [ast.copy_location(ast.Assign([target], value), node)] if value else []
                return ""
            case ast.Attribute(_, name, ast.Store()) | ast.FunctionDef(name) | ast.keyword(str(name)):
                self.defined_attributes.add(name)
        annotation = getattr(node, "returns", None)
        stack += [child for child in ast.iter_child_nodes(node) if child is not annotation][::-1]
        return f".{node.attr}" if isinstance(node, ast.Attribute) else type(node).__name__


def _list_assigned_names(body: list[ast.AST]) -> list[str]:
    """Return the names that the statements of `body` assign or annotate. In a class, they are fields."""
    targets = [
        target
        for node in body
        for target in (node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)])
    ]
    return [target.id for target in targets if isinstance(target, ast.Name)]
