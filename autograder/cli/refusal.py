"""Refuses to grade on a machine that cannot confine student code, and lists the alternatives."""

import os
import sys

import click

from autograder.cli.container import format_container_command
from autograder.errors import UsageError
from autograder.runner.confinement import get_confinement_errors
from autograder.sandbox.settings import UNCONFINED, Confinement

_REMEDIES = {
    "Landlock": "It needs a kernel that has it switched on, as Ubuntu 22.04, RHEL 9.6 and WSL 2 do.",
    "seccomp": "It needs the package libseccomp2 (Debian, Ubuntu) or libseccomp (Fedora, RHEL).",
}


def require_confinement(unconfined: bool, context: click.Context) -> Confinement:
    """Return the confinement for the `grade run` of `context`, or raise UsageError if there is none."""
    if unconfined and hasattr(os, "fork"):
        return UNCONFINED
    if not get_confinement_errors():
        return Confinement()
    lines = ["student code cannot be confined on this machine, so none was run."]
    for name, reason in get_confinement_errors().items():
        lines += [f"  {name}: {reason}", *[f"    {_REMEDIES[name]}"] * (sys.platform == "linux")]
    shell = "PowerShell" if sys.platform == "win32" else "your shell"
    lines += [
        "",
        f"To grade the same files in Docker, confined and with no network, paste this into {shell}:",
    ]
    lines += ["", format_container_command(context), ""]
    if sys.platform == "linux" and "Landlock" in get_confinement_errors():
        lines += ["Docker must run on another kernel than this one, as it does in a virtual machine.", ""]
    lines += [
        "Or:",
        "  - Grade on Linux with Landlock. WSL 2 or a virtual machine will do.",
        "  - Grade on Gradescope: see `grade gradescope --help`.",
    ]
    if hasattr(os, "fork"):
        lines.append(
            "  - Add --unconfined. Student code can then read, change and send anything that you can."
        )
    raise UsageError("\n".join(lines))
