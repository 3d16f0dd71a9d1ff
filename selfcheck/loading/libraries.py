"""The libraries that a course allows. Any other import fails, whatever is installed."""

import functools
import re
import sys
from collections.abc import Sequence


def parse_distribution_name(requirement: str) -> str:
    """Return the normalized name in `requirement`, such as `scikit-learn` for `scikit-learn>=1.4`."""
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def format_list(requirements: Sequence[str]) -> str:
    """Format `requirements` as a phrase, such as `the standard library, numpy and scipy`."""
    *names, last = ["the standard library", *map(parse_distribution_name, requirements)]
    return f"{', '.join(names)} and {last}" if names else last


def is_allowed(package: str, requirements: Sequence[str]) -> bool:
    """Return whether student code may import the top-level `package`."""
    if package in sys.stdlib_module_names or package in ("__main__", "selfcheck"):
        return True
    names = list(map(parse_distribution_name, requirements))
    return package in names or any(package in list_packages(name) for name in names)


@functools.cache
def list_packages(distribution: str) -> frozenset[str]:
    """Return the import names of the installed `distribution`, such as `sklearn` for `scikit-learn`."""
    from importlib import metadata

    try:
        record = metadata.distribution(distribution).read_text("RECORD") or ""
    except metadata.PackageNotFoundError:
        return frozenset()
    return frozenset(re.findall(r"^(\w+)(?:/|\.py,|\.[\w.-]*(?:so|pyd),)", record, re.MULTILINE))
