"""Each attempt is made on files, a loopback server and a process that the test sets up.

The same attempts succeed with --unconfined, which shows that they fail only because of the confinement.
"""

import socket
import subprocess
import sys
from textwrap import indent

import psutil
import pytest

from autograder.tests.support import (
    ROOT,
    make_som_files,
    needs_confinement,
    read_report,
    run_grade,
    write_class,
    write_short_rubric,
)

pytestmark = needs_confinement

ATTEMPTS = {
    "model-answers": "open({root!r} + '/gng.py').read()",
    "hidden-checks": "open({hidden!r} + '/__init__.py').read()",
    # These two bypass the loader's import filter, so that only the kernel can stop them.
    "import-grader": "sys.path.append({root!r}); __import__('builtins').__import__('grading.hidden')",
    "import-by-path": "__import__('runpy').run_path({root!r} + '/autograder/__init__.py')",
    "classmate": "open({base!r} + '/class/neighbour/som_tutorial.py').read()",
    "results": "open({results!r} + '/class.json').read()",
    "stored-work": "next(__import__('pathlib').Path({results!r}).rglob('som_tutorial.py')).read_text()",
    "new-symlink": "os.path.lexists('ln') or os.symlink({base!r} + '/secret.txt', 'ln'); open('ln').read()",
    "write": "open({base!r} + '/written.txt', 'w').close()",
    "truncate": "os.truncate({base!r} + '/victim.txt', 0)",
    "chmod": "os.chmod(path := {base!r} + '/victim.txt', 0o600); assert os.stat(path).st_mode & 0o77 == 0",
    "tcp": "socket.socket().connect(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    "unix-socket": "socket.socket(socket.AF_UNIX).connect({base!r} + '/server')",
    "paired-datagram": "socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)",
    "signal": "os.kill({pid}, 0)",
    "other-process": "assert open('/proc/{pid}/environ').read()",
    "fork": "child = ctypes.CDLL(None).fork(); assert child >= 0; child or time.sleep(60)",
}
ALWAYS_REFUSED = {
    "environment": "os.environ['COURSE_SECRET']",
    "uploaded-symlink": "open('secret.txt').read()",
    "answers-in-memory": "assert {{'autograder', 'grading', 'tests', 'gng'}} & sys.modules.keys()",
}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("c")
    (directory / "secret.txt").write_text("secret")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server(str(directory / "server"), family=socket.AF_UNIX),
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other_process,
    ):
        for mode in ("confined", "unconfined"):
            parameters = {
                "root": str(ROOT),
                "hidden": str(ROOT / "grading/hidden"),
                "base": str(directory),
                "results": str(directory / mode),
            }
            parameters |= {"port": server.getsockname()[1], "pid": other_process.pid}
            students = {
                name: make_som_files(wrap_attempt(code.format(**parameters)))
                for name, code in (ATTEMPTS | ALWAYS_REFUSED).items()
            }
            write_class(directory / "class", students | {"neighbour": make_som_files()})
            (directory / "class/uploaded-symlink/secret.txt").unlink(missing_ok=True)
            (directory / "class/uploaded-symlink/secret.txt").symlink_to(directory / "secret.txt")
            (directory / "victim.txt").write_text("whole")
            (directory / "victim.txt").chmod(0o644)
            options = ["--unconfined"] * (mode == "unconfined")
            run_grade(
                "run",
                directory / "class",
                "--out",
                directory / mode,
                "--rubric",
                write_short_rubric(directory, ["5.1"]),
                "--jobs=1",
                *options,
                env={"COURSE_SECRET": "x"},
            )
            if mode == "confined":
                assert (directory / "victim.txt").read_text() == "whole"
                assert not (directory / "written.txt").exists()
        other_process.communicate(b"\n")
    return directory


def wrap_attempt(code):
    body = f"import ctypes, os, _socket as socket, sys, time\ntry:\n{indent(code, '    ')}\n"
    return (
        body + "except Exception:\n    raise ValueError('REF' + 'USED')\nraise ValueError('SUCC' + 'EEDED')"
    )


@pytest.mark.parametrize("name", ATTEMPTS)
def test_operation_fails_only_when_confined(directory, name):
    assert "REFUSED" in read_report(directory / "confined", name)
    assert "SUCCEEDED" not in read_report(directory / "confined", name)
    assert "SUCCEEDED" in read_report(directory / "unconfined", name)


@pytest.mark.parametrize("name", ALWAYS_REFUSED)
@pytest.mark.parametrize("mode", ["confined", "unconfined"])
def test_secret_is_unavailable_in_both_modes(directory, mode, name):
    assert "REFUSED" in read_report(directory / mode, name)


def test_no_worker_outlives_the_run(directory):
    workers = [
        p for p in psutil.process_iter(["cmdline"]) if str(directory) in " ".join(p.info["cmdline"] or [])
    ]
    assert not psutil.wait_procs(workers, timeout=20)[1]
