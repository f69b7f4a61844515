"""The level `landlock`, for hosts that forbid user namespaces."""

from __future__ import annotations

import contextlib
import errno
import os
import signal
import struct
from collections.abc import Iterator
from typing import Any

from . import linux, seccomp
from .isolation import Isolation, Step, is_within
from .seccomp import ALLOW, ASK, Is, Rule, refuse
from .syscalls import RECENT_AND_HARMLESS

_CREATE = RECENT_AND_HARMLESS["landlock_create_ruleset"]
_ADD_RULE = RECENT_AND_HARMLESS["landlock_add_rule"]
_RESTRICT = RECENT_AND_HARMLESS["landlock_restrict_self"]

_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE | _READ | _TRUNCATE
_MAKE_DEVICES = 1 << 6 | 1 << 11
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}
_TCP, _SOCKETS_AND_SIGNALS = 3, 3
_DAC_OVERRIDE, _DAC_READ_SEARCH = 1, 2

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_ABOUT_THE_MACHINE = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")

_UNIX_STREAM = (Is(0, 1), Is(1, 1, 0xF))
_UNIX_PACKETS = (Is(0, 1), Is(1, 5, 0xF))
_SHARED_MEMORY_FLAGS = (os.O_RDWR | os.O_NOFOLLOW, os.O_RDWR | os.O_CREAT | os.O_EXCL)

# What Landlock does not cover, or covers only on new kernels. `ASK` goes to the guard.
_GAPS = (
    Rule("clone", ASK, seccomp.ORDINARY_CLONE),
    Rule("rt_sigaction", ASK, (Is(0, signal.SIGCHLD),)),
    Rule("setpgid", ALLOW, (Is(1, 0),)),
    Rule("setpgid fork vfork kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", ASK),
    Rule("chmod fchmod fchmodat utimensat connect bind link linkat unlink unlinkat", ASK),
    Rule("socket socketpair", ALLOW, _UNIX_STREAM),
    Rule("socketpair", ALLOW, _UNIX_PACKETS),
    Rule("socket socketpair", refuse(errno.EACCES)),
    Rule("chown lchown fchown fchownat utime utimes futimesat", refuse(errno.EPERM)),
    Rule("getxattr lgetxattr listxattr llistxattr fallocate", refuse(errno.EOPNOTSUPP)),
    Rule("inotify_init inotify_init1 fanotify_init", refuse(errno.ENOSYS)),
    # A descriptor's owner is sent signals, and a lease stalls whoever else opens the file.
    *(Rule("fcntl", refuse(errno.EPERM), (Is(1, command),)) for command in (8, 15, 1024, 1026)),
    *(Rule("ioctl", refuse(errno.EPERM), (Is(1, request),)) for request in (0x8901, 0x8902)),
    *(Rule("open", ASK, (Is(1, flags, flags),)) for flags in _SHARED_MEMORY_FLAGS),
    *(Rule("openat", ASK, (Is(2, flags, flags),)) for flags in _SHARED_MEMORY_FLAGS),
)
_GAPS_BEFORE_ABI_3 = (
    Rule("truncate", refuse(errno.EACCES)),
    *(
        Rule(call, refuse(errno.EACCES), (Is(flags, os.O_TRUNC | mode, os.O_TRUNC | 3),))
        for call, flags in (("open", 1), ("openat", 2))
        for mode in (os.O_RDONLY, 3)
    ),
)


class Landlock(Isolation):
    def __init__(self, config: dict[str, Any]) -> None:
        try:
            self._abi = min(linux.call("syscall", _CREATE, None, 0, 1), config["landlock_abi"])
        except OSError as error:
            raise OSError(
                f"the kernel offers no Landlock ({os.strerror(error.errno or 0)})"
            ) from None
        super().__init__(config)
        self._handled = (1 << _RIGHTS_BY_ABI.get(self._abi, 16)) - 1
        self._ruleset = -1

    def prepare(self) -> None:
        # The supervisor gives up root too: it may only inspect processes of its own user.
        to_nobody = linux.can_become_nobody()
        if to_nobody:
            os.chown(self.base, linux.NOBODY, linux.NOBODY)
        linux.drop_privileges(to_nobody=to_nobody, keep=self._capability() if to_nobody else None)
        super().prepare()

    def enter_server(self, examiner: bool) -> int:
        super().enter_server(examiner)
        self._ruleset = self._create_ruleset()
        for path, rights in self._grants(examiner):
            self._grant(path, rights)
        linux.prctl(linux.SET_DUMPABLE, 0)
        old_kernel = _GAPS_BEFORE_ABI_3 if self._abi < 3 else ()
        granted = seccomp.WITH_NETWORK if self.network else ()
        return seccomp.install(granted + old_kernel + _GAPS + seccomp.ALWAYS, listen=True)

    def program_steps(self, processes: int) -> list[Step]:
        return [linux.prepared("syscall", _RESTRICT, self._ruleset, 0)]

    def _capability(self) -> int | None:
        """An interpreter under root's home needs one to be reached. Landlock still bounds it."""
        paths = (*self.config["readable"], *self.config["packages"], self.config["temp"])
        if all(_is_public(os.path.realpath(path)) for path in paths):
            return None
        held = linux.capabilities()
        return next((bit for bit in (_DAC_READ_SEARCH, _DAC_OVERRIDE) if held >> bit & 1), None)

    def _create_ruleset(self) -> int:
        fields = [self._handled]
        if self._abi >= 4:
            fields.append(0 if self.network else _TCP)
        if self._abi >= 6:
            fields.append(_SOCKETS_AND_SIGNALS)
        attributes = struct.pack(f"{len(fields)}Q", *fields)
        return linux.call("syscall", _CREATE, attributes, len(attributes), 0)

    def _grants(self, examiner: bool) -> Iterator[tuple[str, int]]:
        for path in {os.path.realpath(path) for path in self.config["readable"]}:
            yield from _around(path, self.config["hidden"])
        for path in (*self.config["packages"], self.packages, *_ABOUT_THE_MACHINE):
            yield path, _EXECUTE | _READ | _LIST
        for path in _DEVICES:
            yield path, _READ | _WRITE
        for path in (self.work, self.private) if examiner else (self.work,):
            yield path, ~_MAKE_DEVICES

    def _grant(self, path: str, rights: int) -> None:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            handle = os.open(path, os.O_PATH)
            rights &= self._handled if os.path.isdir(path) else self._handled & _FILE_RIGHTS
            linux.call(
                "syscall", _ADD_RULE, self._ruleset, 1, struct.pack("=Qi", rights, handle), 0
            )
            os.close(handle)


def _around(path: str, hidden: list[str]) -> Iterator[tuple[str, int]]:
    """Landlock cannot deny, so a folder that holds a hidden one is granted entry by entry."""
    inside = [folder for folder in hidden if folder != path and is_within(folder, path)]
    if not inside:
        yield path, _EXECUTE | _READ | _LIST
        return
    yield path, _LIST
    for entry in os.scandir(path):
        if entry.path not in inside and not entry.is_symlink():
            yield from _around(entry.path, inside)


def _is_public(path: str) -> bool:
    while path != "/":
        if not os.stat(path).st_mode & 0o005:
            return False
        path = os.path.dirname(path)
    return True
