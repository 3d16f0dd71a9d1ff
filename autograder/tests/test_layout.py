"""Imports are layered and acyclic, and the autograder has no course-specific code."""

import ast
import graphlib
import re

import pytest

from autograder.tests.support import MODULES, ROOT

COURSE_PACKAGES = {*MODULES, "whatsapp", "given", "tests", "grading"}
FORBIDDEN = {
    "selfcheck": {"autograder", *COURSE_PACKAGES},
    "autograder": COURSE_PACKAGES,
    "given": {*MODULES, "whatsapp", "autograder", "tests", "grading"},
    "tests": {*MODULES, "autograder", "grading"},
}


def list_sources(package):
    excluded = {ROOT / "autograder/authoring/template", ROOT / "autograder/tests"}
    return [path for path in (ROOT / package).rglob("*.py") if excluded.isdisjoint(path.parents)]


def get_module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def list_imports(path):
    """Yield each module that the file imports, also lazily or inside a function."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for alias in node.names:
                location = ROOT.joinpath(*node.module.split("."), alias.name)
                is_module = location.is_dir() or location.with_suffix(".py").exists()
                yield f"{node.module}.{alias.name}" if is_module else node.module


GRAPH = {get_module_name(path): set(list_imports(path)) for name in FORBIDDEN for path in list_sources(name)}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_package_has_no_forbidden_imports(package):
    imports = [
        (module, name) for module in GRAPH if module.split(".")[0] == package for name in GRAPH[module]
    ]
    assert [(module, name) for module, name in imports if name.split(".")[0] in FORBIDDEN[package]] == []


def test_imports_have_no_cycle():
    assert set(graphlib.TopologicalSorter(GRAPH).static_order()) >= GRAPH.keys()


def test_only_the_entry_point_imports_the_command_line():
    importers = {
        module for module in GRAPH if any(name.startswith("autograder.cli") for name in GRAPH[module])
    }
    assert {module for module in importers if not module.startswith("autograder.cli")} == {
        "autograder.__main__"
    }


@pytest.mark.parametrize("package", ["autograder", "selfcheck"])
def test_grader_contains_no_course_terms(package):
    course_terms = re.compile(
        r"(?i)k-?means|scree\b|silhouette|assignment4|som_tutorial|\bgng\b|whatsapp|unsupervised learning"
    )
    files = [*list_sources(package), *(ROOT / package).rglob("templates/*.html")]
    assert [path for path in files if course_terms.search(path.read_text("utf-8"))] == []
