"""The shell command that repeats a `grade run` in a container, on the same files."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

import click

from autograder.assignment import Request
from autograder.course import BUNDLED, PACKAGE, SELFCHECK
from autograder.errors import UsageError
from autograder.gradebook.options import load_options
from autograder.store.course_selection import select_course
from autograder.store.schemas import ClassList
from autograder.store.storage import CLASS_FILE, load_class

IMAGE = "grade-libraries"
GRADER_ROOT = PurePosixPath("/opt/grader")  # the image's working directory
DRIVES_ROOT = PurePosixPath("/mnt")  # as in WSL, so that an output directory works in both


@dataclass(frozen=True)
class ContainerRun:
    """A `grade run` in a container. Every path is absolute and in the host's format."""

    build_context: PurePath  # the directory of the Dockerfile
    libraries: list[str]
    grader_mounts: dict[PurePath, str]  # the grader's host directories, with their container paths
    input_paths: list[PurePath]
    output_directory: PurePath
    arguments: list[str]

    def format_for_posix_shell(self, user: str) -> str:
        mounts = [["--mount", _format_mount(*mount)] for mount in self._list_mounts()]
        mkdir = [["mkdir", "-p", str(self.output_directory)]]
        steps = [mkdir, self._get_build_lines(), self._get_run_lines([["--user", user], *mounts])]
        return " &&\n".join(" \\\n  ".join(map(shlex.join, lines)) for lines in steps)

    def format_for_powershell(self) -> str:
        # Windows PowerShell drops the double quotes that --mount needs around a comma, and has no &&.
        mounts = [
            ["--volume", f"{path}:{target}:{'rw' if is_writable else 'ro'}"]
            for path, target, is_writable in self._list_mounts()
        ]
        steps = [[str(self.output_directory)]], self._get_build_lines(), self._get_run_lines(mounts)
        directory, build, grade = (
            " `\n  ".join(" ".join(map(_quote_for_powershell, line)) for line in lines) for lines in steps
        )
        return f"$null = New-Item -Force -ItemType Directory {directory}\n{build}; if ($?) {{\n{grade} }}"

    def _get_build_lines(self) -> list[list[str]]:
        libraries = " ".join(requirement.replace(" ", "") for requirement in self.libraries)
        return [
            ["docker", "build", "--tag", IMAGE, str(self.build_context)],
            ["--build-arg", f"LIBRARIES={libraries or 'numpy'}"],
        ]

    def _get_run_lines(self, options: list[list[str]]) -> list[list[str]]:
        return [
            ["docker", "run", "--rm", "--init", "--pull", "never", "--network", "none"],
            *options,
            [IMAGE, *self.arguments],
        ]

    def _list_mounts(self) -> Iterator[tuple[PurePath, str, bool]]:
        """Yield (host path, container path, is_writable) for each path that no other mount contains."""
        yield from ((path, target, False) for path, target in self.grader_mounts.items())
        mounted = {*self.input_paths, self.output_directory}
        for path in sorted(mounted - {self.output_directory}):
            if mounted.isdisjoint(path.parents):
                yield path, to_container_path(path), False
        yield self.output_directory, to_container_path(self.output_directory), True


def format_container_command(context: click.Context) -> str:
    run = plan_container_run(context)
    if sys.platform == "win32":
        return run.format_for_powershell()
    return run.format_for_posix_shell(f"{os.getuid()}:{os.getgid()}")


def plan_container_run(context: click.Context) -> ContainerRun:
    """Return the run for `context`, with the files that it names and those stored in its output directory."""
    options, submissions = context.params, context.params["submissions"]
    directory = options["output_directory"].resolve()
    option_paths = [p for name, p in options.items() if isinstance(p, Path) and name != "output_directory"]
    if missing := [path for path in option_paths if not path.exists()]:
        raise UsageError(f"{missing[0]} does not exist")
    class_list = load_class(directory) if (directory / CLASS_FILE).exists() else ClassList(submissions=[])
    class_list.course = class_list.course and Path(to_host_path(class_list.course))
    class_list.rubric = class_list.rubric and Path(to_host_path(class_list.rubric))
    course = select_course(class_list, Request.from_options(**options, resets_parts=True), runs_course=True)
    sheets = [directory / to_host_path(path) for _, path in load_options(directory) if isinstance(path, Path)]
    input_paths = [*option_paths, *sheets, *filter(None, [class_list.course, class_list.rubric])]
    if submissions and (submissions / ".git").exists():
        input_paths.append(submissions.resolve().parent)  # sibling names identify the username in its name
    # Mount only these packages: an installed grader's parent directory contains the host's libraries.
    packages = [BUNDLED] if BUNDLED in PACKAGE.parents else [PACKAGE, SELFCHECK]
    return ContainerRun(
        build_context=BUNDLED,
        libraries=course.rubric.libraries,
        grader_mounts={path: _get_grader_path(path) for path in packages},
        input_paths=[path.resolve() for path in input_paths if path.exists()],
        output_directory=directory,
        arguments=["run", *_list_arguments(context, class_list.course or _get_grader_path(BUNDLED))],
    )


def _get_grader_path(path: Path) -> str:
    return str(GRADER_ROOT.joinpath(*path.relative_to(PACKAGE.parent).parts))


def to_container_path(path: PurePath) -> str:
    """Return the container path of `path`. It differs only on Windows, so that stored paths stay valid."""
    if not isinstance(path, PureWindowsPath):
        return str(path)
    drive = ["unc", *path.drive.split("\\")] if path.drive.startswith("\\") else [path.drive[0].lower()]
    return str(DRIVES_ROOT.joinpath(*drive, *path.parts[1:]))


def to_host_path(path: PurePath) -> PurePath:
    """Return the host path of a `path` that a run in the container has stored."""
    stored_path = PurePosixPath(path.as_posix())
    if not isinstance(path, PureWindowsPath) or DRIVES_ROOT not in stored_path.parents:
        return path
    drive, *rest = stored_path.relative_to(DRIVES_ROOT).parts
    return PureWindowsPath("//" + "/".join(rest)) if drive == "unc" else PureWindowsPath(f"{drive}:/", *rest)


def _list_arguments(context: click.Context, course_directory: object) -> Iterator[str]:
    """Yield the arguments of the command in `context`, with each path as the container sees it."""
    for parameter in context.command.params:
        name, flag = str(parameter.name), parameter.opts[0]
        value = course_directory if name == "course_directory" else context.params[name]
        is_default = context.get_parameter_source(name) is not click.ParameterSource.COMMANDLINE
        if is_default and name not in ("course_directory", "output_directory"):
            continue
        if isinstance(value, Path):
            value = to_container_path(value.resolve())
        if isinstance(parameter, click.Argument):
            yield str(value)
        elif isinstance(value, bool):
            yield flag if value else parameter.secondary_opts[0]
        elif isinstance(value, tuple):
            yield from (f"{flag}={item}" for item in value)
        else:
            yield f"{flag}={','.join(map(str, value)) if isinstance(value, list) else value}"


def _format_mount(path: PurePath, target: str, is_writable: bool) -> str:
    """Return the value of Docker's --mount option, which is a CSV row."""
    fields = ["type=bind", f"source={path}", f"target={target}", *([] if is_writable else ["readonly"])]
    return ",".join('"' + f.replace('"', '""') + '"' if re.search('[,"\n]', f) else f for f in fields)


def _quote_for_powershell(word: str) -> str:
    """Quote `word` for PowerShell, which also treats typographic quotes as quotes."""
    if re.fullmatch(r"[a-z-]+", word):
        return word
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
