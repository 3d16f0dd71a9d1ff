"""The system calls that a worker may make, enforced by the kernel's seccomp.

It denies sockets (except socket pairs), new processes, signals, tracing, shared memory and raising limits.
"""

import errno
import fcntl
import os
import socket
import termios

import pyseccomp as seccomp

ALLOWED = """
read readv pread64 preadv preadv2 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
sendfile copy_file_range ftruncate fsync fdatasync poll ppoll select pselect6 epoll_create1 epoll_ctl
epoll_wait epoll_pwait stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
renameat2 umask brk mmap munmap mremap mprotect madvise msync futex set_robust_list set_tid_address rseq
sched_yield sched_getaffinity getcpu rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend
sigaltstack alarm setitimer getitimer pause restart_syscall nanosleep clock_nanosleep clock_gettime
clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo getpid gettid getppid
getuid geteuid getgid getegid exit exit_group flock sendto recvfrom getsockname
"""
# Landlock does not guard a file's mode or times. These succeed as no-ops, for shutil and SQLite.
IGNORED = "chmod fchmod fchmodat utimensat fchown"
REFUSED = "socket fork vfork execve execveat kill tkill tgkill"
CLONE_THREAD = 0x10000


def build_syscall_rules() -> seccomp.SyscallFilter:
    # "Not implemented" makes the C library fall back from newer calls, such as clone3, to the ones below.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, names in [
        (seccomp.ALLOW, ALLOWED),
        (seccomp.ERRNO(0), IGNORED),
        (seccomp.ERRNO(errno.EPERM), REFUSED),
    ]:
        for name in names.split():
            rules.add_rule(action, name)

    def allow_call(name: str, argument_index: int, value: int, mask: int = 2**64 - 1) -> None:
        rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(argument_index, seccomp.MASKED_EQ, mask, value))

    allow_call("clone", 0, CLONE_THREAD, mask=CLONE_THREAD)
    allow_call("prlimit64", 2, 0)  # reading a limit, not setting one
    # asyncio needs a pair. Unlike a datagram socket, a stream socket cannot send to any other address.
    allow_call("socketpair", 1, socket.SOCK_STREAM, mask=0xF)
    flag_commands = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
    lock_commands = (fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW)  # for SQLite
    for command in (*flag_commands, fcntl.F_DUPFD_CLOEXEC, *lock_commands):
        allow_call("fcntl", 1, command)
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow_call("ioctl", 1, request)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags_index in [("open", 1), ("openat", 2)]:
        allow_call(name, flags_index, 0, mask=os.O_TRUNC)
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow_call(name, flags_index, mode, mask=os.O_ACCMODE)
    return rules
