"""Options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

type Decorator = Callable[[Any], Any]
PATH, POSITIVE = click.Path(path_type=Path, readable=False), click.IntRange(min=1)
DATE_ORDER = click.Choice(["day-first", "month-first"])
# These are the fields of gradebook.toml.
GRADEBOOK_OPTIONS: dict[str, tuple[str | None, Any, str]] = {
    "roster": ("FILE", PATH, "The grade sheet or roster that you downloaded; filled in as upload.csv."),
    "column": ("TITLE", str, "The sheet's column for the grades, if there are several."),
    "scale": (None, bool, "Convert totals to the sheet's maximum."),
    "deadline": ("TIME", str, "Such as '2027-01-15 23:59'."),
    "timezone": ("ZONE", str, "Of every time that has no offset, such as America/New_York."),
    "dates": (None, DATE_ORDER, "How to read 01/02/2027."),
    "late-penalty": ("COST", str, "For each day begun: 10% of the points earned, or 2pt."),
    "grace": ("MINUTES", int, "Lateness that is not counted."),
    "late-limit": ("DAYS", int, "Work later than this earns no points."),
    "extensions": ("FILE", PATH, "Columns student, deadline or days, submitted; beside DIR/extensions*.csv."),
    "overrides": ("FILE", PATH, "Columns student, exercise, points, reason; beside DIR/overrides*.csv."),
}


def combine_options(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def parse_parts(text: str) -> list[int]:
    return [POSITIVE(int(part)) for part in text.split(",")]


course_option = click.option(
    "--course",
    "course_directory",
    metavar="DIR",
    type=PATH,
    help="Default: the output directory's, else the current directory if it is one, else the bundled one.",
)
rubric_option = click.option(
    "--rubric", "rubric_file", metavar="FILE", type=PATH, help="Your copy of grading/rubric.toml."
)
course_options = combine_options(
    course_option,
    rubric_option,
    click.option("--parts", metavar="N,N", type=parse_parts, help="The parts to set. Default: the rubric's."),
)
jobs_option = click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=POSITIVE,
    default=min(os.process_cpu_count() or 1, 16),
    show_default=True,
    help="The number of workers.",
)
gradebook_options = combine_options(
    *(
        click.option(f"--{name}/--no-{name}", default=None, help=text)
        if value_type is bool
        else click.option(f"--{name}", metavar=metavar, type=value_type, help=text)
        for name, (metavar, value_type, text) in GRADEBOOK_OPTIONS.items()
    ),
    click.option(
        "--forget",
        metavar="OPTION",
        type=click.Choice(list(GRADEBOOK_OPTIONS)),
        multiple=True,
        help="Drop an option that DIR/gradebook.toml has stored. Dropping deadline drops the late policy.",
    ),
)
