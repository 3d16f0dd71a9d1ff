"""Dependency analysis: separates the top-level statements that functions depend on from experiments."""

import ast
import builtins
import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import accumulate
from pathlib import Path

from selfcheck.loading.statements import read_source, split_statements

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_memoize = functools.lru_cache(maxsize=1024)  # the fork server analyzes the given modules for all its workers
ANY_NAME = "*"  # what `from module import *` and %run bind


class Role(IntEnum):
    EXPERIMENT = 0  # changes no name
    ASSIGNMENT = 1  # changes names that no function references
    SETUP = 2  # changes a name that a function uses, as in `STOP_WORDS = load()`
    DEFINITION = 3


def classify_statements(
    statements: Sequence[ast.stmt], used_names: Collection[str]
) -> list[tuple[Role, set[str]]]:
    """Return each statement's role and the names that it may change. Other modules use `used_names`."""
    definitions = {node.name: node for node in statements if isinstance(node, _DEFINITIONS)}
    helpers = definitions.keys() - set(used_names)
    imported = {name for node in statements if isinstance(node, _IMPORTS) for name in _get_bindings(node)}
    find_changed_globals = functools.cache(lambda node: set(iter_changed_names(node)) - find_locals(node))
    required = set(used_names).union(*map(_find_globals, definitions.values()))
    effects = []
    for node in reversed(statements):
        changed = set(list_bound_names(node))
        if isinstance(node, _DEFINITIONS + _IMPORTS) or ANY_NAME in changed:
            effects.append((Role.DEFINITION, changed))
            continue
        changed |= set(iter_changed_names(node)) - imported
        for helper in _find_globals(node) & helpers:  # `init()` may set a global, `fill(TABLE)` its argument
            arguments = _find_globals(node) - helpers - vars(builtins).keys()
            changed |= (find_changed_globals(definitions[helper]) | arguments) - imported
        role = Role.SETUP if changed & required else Role.ASSIGNMENT if changed else Role.EXPERIMENT
        required |= _find_globals(node) if role == Role.SETUP else set()
        effects.append((role, changed))
    return effects[::-1]


def iter_external_names(statements: Sequence[ast.stmt]) -> Iterator[str]:
    """Yield the attribute names and imported names in `statements`, which may belong to other modules."""
    for statement in statements:
        yield from _list_external_names(statement)


@_memoize
def _list_external_names(statement: ast.stmt) -> tuple[str, ...]:
    nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Attribute | ast.alias))
    return tuple(node.attr if isinstance(node, ast.Attribute) else node.name for node in nodes)


def find_reachable(
    names: Iterable[str],
    statements: Sequence[ast.stmt],
    excluded: Collection[str] = (),
    across_modules: bool = False,
) -> list[str]:
    """Return `names` and the top-level names that they use transitively, without traversing `excluded`."""
    reachable, uses = list(names), defaultdict[str, set[str]](set)
    for node in statements:
        for name in list_bound_names(node):
            uses[name] |= _find_globals(node) | set(iter_external_names([node]) if across_modules else ())
    for name in reachable:
        reachable += sorted(uses[name] - {*reachable, *excluded})
    return reachable


def list_bound_names(statement: ast.stmt) -> list[str]:
    """Return the names that the top-level `statement` binds."""
    nodes = [statement] if isinstance(statement, _DEFINITIONS) else ast.walk(statement)
    return [name for node in nodes for name in _get_bindings(node)]


def _get_bindings(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Call(func=ast.Attribute(attr="run_line_magic"), args=[ast.Constant("run"), *_]):
            return [ANY_NAME]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
    return []


def find_locals(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, _DEFINITIONS):
        return set()
    nodes = list(ast.walk(statement))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return {name for node in nodes for name in _get_bindings(node)} - declared


@_memoize
def _find_globals(statement: ast.stmt) -> frozenset[str]:
    names = frozenset(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
    return names - find_locals(statement)


def iter_changed_names(statement: ast.stmt) -> Iterator[str]:
    """Yield the names that `statement` binds, assigns an item or attribute of, or calls a method of."""
    for node in ast.walk(statement):
        yield from _get_bindings(node)
        match node:
            case ast.Call(func=ast.Attribute(value=owner)):
                pass
            case ast.Attribute(value=owner, ctx=ast.Store()) | ast.Subscript(value=owner, ctx=ast.Store()):
                pass
            case _:
                continue
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        if isinstance(owner, ast.Name):
            yield owner.id


@functools.lru_cache(maxsize=256)
def _list_imports(source: str, package: str) -> list[str]:
    """Return the dotted names that `source` imports at any depth. Relative imports start from `package`."""
    names = []
    nodes: list[ast.AST] = [statement.node for statement in split_statements(source, "")]
    for node in nodes:  # the list grows; an expression holds no import
        nodes += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = package.rsplit(".", node.level - 1)[0] if node.level else ""
            names += [".".join(filter(None, [parent, node.module, alias.name])) for alias in node.names]
    return names


def find_import_closure(
    root: Path, files: Iterable[Path], sources: Mapping[Path, str], excluded_packages: Collection[str]
) -> list[Path]:
    """Return `files` and their transitive imports under `root`, except those of `excluded_packages`.

    `sources` overrides the contents of files, by path.
    """
    paths, visited = list(files), set[str]()
    for file in paths:
        if file.suffix == ".py":
            package = ".".join(file.parent.relative_to(root).parts)
            source = sources[file] if file in sources else read_source(file)
            for name in [package, *_list_imports(source, package)]:
                if name.partition(".")[0] not in excluded_packages:
                    paths += [path for path in _iter_module_files(name, root, visited) if path not in paths]
    return sorted(paths)


def _iter_module_files(name: str, root: Path, visited: set[str]) -> Iterator[Path]:
    """Yield the files of the module `name` and its packages. Skip those in `visited`, and add the others."""
    for stem in accumulate(filter(None, name.split(".")), "{}/{}".format):
        if stem not in visited:
            visited.add(stem)
            yield from filter(Path.is_file, [root / f"{stem}/__init__.py", root / f"{stem}.py"])
