"""Runs a command as if the kernel lacked some barriers: `python without.py landlock,seccomp COMMAND ...`."""

import errno
import os
import sys

import pyseccomp

PR_SET_SECCOMP = 22

if __name__ == "__main__":
    missing, *command = sys.argv[1:]
    syscall_filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    if "landlock" in missing:
        syscall_filter.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    if "seccomp" in missing:
        syscall_filter.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "seccomp")
        syscall_filter.add_rule(
            pyseccomp.ERRNO(errno.EINVAL), "prctl", pyseccomp.Arg(0, pyseccomp.EQ, PR_SET_SECCOMP)
        )
    syscall_filter.load()
    os.execvp(command[0], command)
