"""The `grade` command line: options and printing. Commands use lazy imports, so `--help` is fast."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from autograder.cli import authoring, grading
lazy from autograder.errors import GraderFault, UsageError

COMMANDS = click.Group(
    "grade",
    [*grading.COMMANDS, *authoring.COMMANDS],
    help="Hand out and grade the assignment.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def main(argv: Sequence[str] | None = None, course: Path | None = None) -> int:
    """Run the command in `argv`, and return its exit status. `course` is the default of --course."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the terminal's encoding
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    defaults = {name: {"course_directory": course} for name in COMMANDS.commands}
    try:
        return int(COMMANDS.main(arguments, "grade", standalone_mode=False, default_map=defaults) or 0)
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        print("grade: interrupted. Repeat the command to resume.", file=sys.stderr)
        return 130
    except (UsageError, OSError) as error:
        print(f"grade: {error}", file=sys.stderr)
        return 2
    except GraderFault as error:
        print(f"grade: grader fault: {error}", file=sys.stderr)
        return 1
