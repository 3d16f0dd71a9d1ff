"""The script behind `HistoryReader`: answers each line `[repository, paths]` with a commit's timestamp."""

import json
import resource
import signal
import sys
from contextlib import suppress

import psutil
from dulwich.repo import Repo


def find_commit_timestamp(repository: str, paths: list[str]) -> int | None:
    """Return the timestamp of the last commit that changed any of `paths`, or None if that is unknown."""
    with suppress(Exception), Repo(repository, bare=True) as repo:  # a damaged history can raise anything
        (last,) = repo.get_walker(paths=[path.encode() for path in paths], max_entries=1)
        # The oldest commit of a shallow clone seems to add every file.
        return None if last.commit.id in repo.get_shallow() else last.commit.commit_time
    return None


def serve_requests(cpu_seconds: int, memory_bytes: int) -> None:
    """Read requests until stdin closes. One that exceeds `cpu_seconds` terminates this process."""
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + memory_bytes,) * 2)
    for line in sys.stdin:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        print(find_commit_timestamp(*json.loads(line)), flush=True)


if __name__ == "__main__":
    serve_requests(*map(int, sys.argv[1:]))
