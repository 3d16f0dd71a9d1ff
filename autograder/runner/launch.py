"""Starts the fork servers from one new interpreter, which loads the libraries and forks each server."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import metadata
from pathlib import Path

from autograder.course import BUNDLED, PACKAGE, Course
from autograder.course.contents import list_runtime_files
from autograder.runner.client import ForkServer
from autograder.sandbox.settings import Confinement, Settings
from selfcheck.execution.runtime_patches import ENVIRONMENT
from selfcheck.loading.libraries import parse_distribution_name

# The project is on sys.path only while the worker's modules are imported.
_BOOTSTRAP_SCRIPT = """import sys
project, *libraries = sys.argv[1:-1]
sys.path[:] = [project, *libraries]
import autograder.sandbox.forkserver, selfcheck
sys.path[:], sys.argv[:-1] = libraries, [""]
autograder.sandbox.forkserver.main()"""
_ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "PLOTLY_RENDERER": "json",  # the default one opens a browser
    "MALLOC_ARENA_MAX": "1",
    **ENVIRONMENT,
}
_INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@contextmanager
def start_fork_servers(
    count: int, course: Course, confinement: Confinement, secrets: Sequence[Path]
) -> Iterator[list[ForkServer]]:
    """Yield `count` servers that load asynchronously. They exit with the block, or when all clients exit."""
    settings = _create_settings(course, confinement, secrets)
    given_paths = [path.relative_to(course.root) for path in list_runtime_files(course)]
    settings.given_directory.mkdir()
    for path in given_paths:
        (settings.given_directory / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(course.root / path, settings.given_directory / path)
    if confinement.user:
        Path(settings.root_directory).chmod(0o711)
    environment = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    environment |= dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], settings.root_directory)
    client_sockets, server_sockets = zip(*(socket.socketpair() for _ in range(count)), strict=True)
    descriptors = [control.fileno() for control in server_sockets]
    configuration = json.dumps([settings, descriptors], default=vars)
    arguments = [str(PACKAGE.parent), *_list_library_paths(settings.libraries), configuration]
    with ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile())
        process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", _BOOTSTRAP_SCRIPT, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=descriptors,
            cwd=settings.root_directory,
            env=environment | _ENVIRONMENT,
            start_new_session=True,  # it must outlive a Ctrl-C or a kill, to clean up
        )
        stack.callback(process.wait)
        for control, server_socket in zip(client_sockets, server_sockets, strict=True):
            stack.enter_context(control)
            server_socket.close()
        yield [ForkServer(control, settings, given_paths, log) for control in client_sockets]


def _create_settings(course: Course, confinement: Confinement, secrets: Sequence[Path]) -> Settings:
    rubric, limits = course.rubric, course.rubric.limits
    warm_up_files = course.private_directory.glob("warm_up.py")
    return Settings(
        root_directory=str(Path(tempfile.mkdtemp(prefix="grade-")).resolve()),
        secrets=[str(path.resolve()) for path in (course.root, BUNDLED, PACKAGE, *secrets)],
        memory_mb=limits.memory_mb,
        files_mb=limits.files_mb,
        cpu_seconds=int(2 * (limits.exercise_seconds + limits.call_seconds) * len(rubric.assigned)),
        confinement=confinement,
        libraries=rubric.libraries,
        preload=rubric.preload,
        is_lab=bool(rubric.notebooks),
        warm_up_source="".join(file.read_text(encoding="utf-8") for file in warm_up_files),
    )


def _list_library_paths(requirements: list[str]) -> list[str]:
    """Return the `sys.path` entries that belong to the Python installation or contain `requirements`."""
    names = ["numpy", "psutil", *map(parse_distribution_name, requirements)]
    roots = [str(package.locate_file("")) for name in names for package in metadata.distributions(name=name)]
    site_directories = [*site.getsitepackages(), site.getusersitepackages(), *roots]
    stdlib = Path(sysconfig.get_path("stdlib"))
    allowed = [*map(Path, site_directories), stdlib, stdlib / "lib-dynload"]
    return [entry for entry in sys.path if Path(entry) in allowed]
