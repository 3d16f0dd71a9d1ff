"""Finds forbidden names and loops in the source of an answer, without running it."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from selfcheck.loading.dependencies import find_import_closure, find_locals, iter_changed_names
from selfcheck.loading.loader import LoadRules
from selfcheck.loading.notebooks import format_location
from selfcheck.loading.statements import read_source, split_statements

_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def find_forbidden(
    directory: Path, rules: LoadRules, answer: str, names: Collection[str], loops: bool
) -> tuple[str, str] | None:
    """Return a forbidden use and its location, in `answer` or in the student's helpers that it reaches.

    A name without a dot also matches attributes. Given code and the other exercises are not searched.
    """
    statements = list(_iter_statements(directory, rules))
    aliases: dict[str, str] = {}
    definitions: dict[str, list[tuple[Path, ast.stmt]]] = {}
    for file, statement in statements:
        aliases.update(_iter_aliases(statement))
        if isinstance(statement, _DEFINITIONS):
            definitions[statement.name] = [(file, statement)]
            for method in statement.body if isinstance(statement, ast.ClassDef) else []:
                definitions[f"{statement.name}.{getattr(method, 'name', '')}"] = [(file, method)]
        elif not isinstance(statement, ast.Import | ast.ImportFrom):
            for name in set(iter_changed_names(statement)) - aliases.keys():
                definitions.setdefault(name, []).append((file, statement))
    reached, owner = [answer], answer.partition(".")[0]
    for name in reached:
        for file, statement in definitions.get(name, []):
            local_names = find_locals(statement) - dict(_iter_aliases(statement)).keys()
            for node in ast.walk(statement):
                path = _resolve_path(node, aliases, local_names)
                attribute = getattr(node, "attr", "")
                is_own = path in definitions and path not in aliases
                used = [
                    *filter(
                        None, [attribute, "" if is_own else path, "" if is_own else path.rpartition(".")[2]]
                    )
                ]
                matches = [
                    f"`{name}`" for name in names if name in used or _resolve_name(name, aliases) in used
                ]
                if matches or (loops and isinstance(node, _LOOPS)):
                    return (matches or ["a loop"])[0], format_location(file, getattr(node, "lineno", 1))
                helpers = {
                    path,
                    f"{owner}.{attribute}",
                    *(
                        [path.rpartition(".")[2]]
                        if (directory / f"{path.partition('.')[0]}.py").exists()
                        else []
                    ),
                }
                reached += sorted(helpers & definitions.keys() - {*reached, *rules.functions})
    return None


def _iter_statements(directory: Path, rules: LoadRules) -> Iterator[tuple[Path, ast.stmt]]:
    """Yield the top-level statements of the student's helper files and module, except the handout's own."""
    module = directory / f"{rules.module}.py"
    given = {ast.dump(item.node) for stub in rules.stubs.values() for item in split_statements(stub, "")}
    files = find_import_closure(directory, filter(Path.exists, [module]), {}, ("given", "selfcheck", "tests"))
    for file in sorted(files, key=lambda file: file == module):
        for item in split_statements(read_source(file), str(file)):
            if isinstance(item.node, ast.Import | ast.ImportFrom) or ast.dump(item.node) not in given:
                yield file, item.node


def _iter_aliases(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """Yield each name that an import in `statement` binds, with the dotted path that it stands for."""
    for node in ast.walk(statement):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else []:
            if isinstance(node, ast.ImportFrom):
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"
            elif alias.asname:
                yield alias.asname, alias.name


def _resolve_path(node: ast.AST, aliases: dict[str, str], local_names: Collection[str]) -> str:
    """Return the dotted path that `node` reads, such as `numpy.sort` for `np.sort`, or ""."""
    if isinstance(node, ast.Attribute):
        base = _resolve_path(node.value, aliases, local_names)
        return base and f"{base}.{node.attr}"
    if isinstance(node, ast.Name) and node.id not in local_names:
        return aliases.get(node.id, node.id)
    return ""


def _resolve_name(name: str, aliases: dict[str, str]) -> str:
    first, dot, rest = name.partition(".")
    return aliases.get(first, first) + dot + rest if dot else name
