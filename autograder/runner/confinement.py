"""Detects whether this machine can confine student code."""

import functools
import os
import subprocess
import sys

from autograder.errors import UsageError
from autograder.sandbox.settings import Confinement

_PROBES = {
    "Landlock": "import landlock; landlock.Ruleset().apply()",
    "seccomp": "import pyseccomp; pyseccomp.SyscallFilter(pyseccomp.ALLOW).load()",
}


@functools.cache
def get_confinement_errors() -> dict[str, str]:
    """Return the error message of each confinement mechanism that is unavailable on this machine."""
    if sys.platform != "linux":
        return dict.fromkeys(_PROBES, "it exists only on Linux")
    command = [sys.executable, "-P", "-c"]
    results = {
        name: subprocess.run([*command, code], capture_output=True, text=True, errors="replace")
        for name, code in _PROBES.items()
    }
    return {
        name: result.stderr.strip().rpartition("\n")[2].removeprefix("Note: ")
        for name, result in results.items()
        if result.returncode
    }


def detect_confinement(user: int | None = None) -> Confinement:
    """Return a confinement with the available mechanisms. Use it only for trusted code, or with `user`."""
    if not hasattr(os, "fork"):
        raise UsageError(
            "this command does not work on Windows itself. Run it in WSL 2 or the dev container."
        )
    return Confinement(
        "Landlock" not in get_confinement_errors(), "seccomp" not in get_confinement_errors(), user
    )
