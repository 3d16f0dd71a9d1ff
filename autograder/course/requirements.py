"""Finds the distributions that a course needs."""

import functools
import sys
from collections.abc import Iterable
from importlib import metadata

from autograder.course import Course
from selfcheck.loading.libraries import parse_distribution_name
lazy from autograder.course.masters import list_imports
lazy from autograder.course.masters.master import Master

find_distributions = functools.cache(metadata.packages_distributions)


def list_requirements(course: Course) -> list[str]:
    """Return the rubric's `libraries`, and the other installed distributions that its notebooks import."""
    listed = set(map(parse_distribution_name, course.rubric.libraries))
    imported = list_imported_distributions(course.masters.values())
    return course.rubric.libraries + [name for name in imported if name not in listed]


def list_imported_distributions(masters: Iterable[Master]) -> list[str]:
    packages = {name.partition(".")[0] for master in masters for name in list_imports(master)}
    matches = (find_distributions().get(package, []) for package in packages - sys.stdlib_module_names)
    return sorted({parse_distribution_name(names[0]) for names in matches if len(set(names)) == 1})


def list_installed_distributions() -> set[str]:
    return {parse_distribution_name(name) for names in find_distributions().values() for name in names}
