"""The files that a worker may access, enforced by the kernel's Landlock."""

import sys
from collections.abc import Iterator
from pathlib import Path

from landlock import FSAccess, Ruleset

from autograder.sandbox.settings import Settings

SYSTEM_PATHS = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom"),
    # joblib counts the processors from these.
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
]


def build_file_rules(settings: Settings, scratch_directory: Path) -> Ruleset:
    libraries = [Path(entry).resolve() for entry in sys.path]
    prefixes = [Path(prefix, "lib").resolve() for prefix in (sys.prefix, sys.base_prefix)]
    allowed = {*libraries, *prefixes, settings.given_directory, *(Path(p).resolve() for p in SYSTEM_PATHS)}
    secrets = {Path(secret).resolve() for secret in settings.secrets}
    for directory in allowed:  # any other installed copy of this project also contains the solutions
        secrets.update(directory.glob("autograder"), directory.glob("python3*/*-packages/autograder"))

    rules = Ruleset()
    for path in (part for root in allowed if root.exists() for part in _exclude_secrets(root, secrets)):
        access = FSAccess.READ_FILE | FSAccess.READ_DIR if path.is_dir() else FSAccess.READ_FILE
        rules.allow(path, rules=access)
    rules.allow(*filter(Path.is_dir, libraries), rules=FSAccess.READ_DIR)  # imports list these
    rules.allow("/dev/null", rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch_directory)
    return rules


def _exclude_secrets(path: Path, secrets: set[Path]) -> Iterator[Path]:
    """Yield the subtrees of `path` that contain none of `secrets`, since Landlock has no deny rules."""
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path
    elif path not in secrets:
        for entry in path.iterdir():
            if not entry.is_symlink():  # a rule on a link would allow its target
                yield from _exclude_secrets(entry, secrets)
