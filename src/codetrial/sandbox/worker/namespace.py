"""The level `namespace`: no network, a process tree of its own, and a root that holds little."""

from __future__ import annotations

import contextlib
import os
import re
import resource
from typing import Any

from . import linux, seccomp
from .isolation import Isolation, Step, is_within
from .scratch import BYTES_PER_FILE

_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_EXEC, _REMOUNT = 1, 2, 4, 8, 32
_BIND, _RECURSIVE, _PRIVATE = 1 << 12, 1 << 14, 1 << 18
_DETACH = 2
_DEVICES = ("null", "zero", "full", "random", "urandom")


class Namespace(Isolation):
    own_process_ids = True

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._root = os.path.join(self.base, "root")
        self._to_nobody = linux.can_become_nobody()
        self._mounted = False
        self._disk_bytes = 0
        toolchain_in_tmp = any(is_within(path, "/tmp") for path in config["readable"])
        self.work = "/scratch" if toolchain_in_tmp else "/tmp"
        self.private = "/private"
        self.packages = "/packages"
        # Before Linux 5.14 the process limit counts all of the user's processes, outside too.
        release = tuple(int(part) for part in re.findall(r"\d+", os.uname().release)[:2])
        self._other_processes = 4 if release >= (5, 14) else 8192

    def prepare(self) -> None:
        self._unshare()
        linux.call("sethostname", b"sandbox", 7)
        linux.mount("", "/", "", _RECURSIVE | _PRIVATE)
        linux.mount("tmpfs", self.base, "tmpfs", _NO_SUID, "mode=755")
        self._mounted = True
        os.mkdir(self.scratch.shared)
        linux.mount("tmpfs", self.scratch.shared, "tmpfs", _NO_SUID | _NO_DEVICES, "mode=755")
        self.scratch.create()
        if self._to_nobody:
            for folder in (self.scratch.work, self.scratch.memory, self.scratch.private):
                os.chown(folder, linux.NOBODY, linux.NOBODY)
        self._build_root()

    def enter_server(self, examiner: bool) -> None:
        linux.call("unshare", linux.NEW_MOUNTS | linux.NEW_PIDS)
        if server := os.fork():
            # Only a child can be process 1. Waiting keeps it a descendant of this process.
            os.closerange(0, 256)
            os.waitpid(server, 0)
            os._exit(0)
        flags = _READ_ONLY | _NO_SUID | _NO_DEVICES | _NO_EXEC
        # Refused where the host's /proc is partly covered, as in a container. Python needs none.
        with contextlib.suppress(PermissionError):
            linux.mount("proc", f"{self._root}/proc", "proc", flags)
        if examiner:
            linux.mount(self.scratch.private, self._root + self.private, "", _BIND)
        os.chdir(self._root)
        linux.call("syscall", seccomp.number("pivot_root"), b".", b".")
        linux.call("umount2", b".", _DETACH)
        os.chdir("/")
        linux.drop_privileges(to_nobody=self._to_nobody)
        linux.prctl(linux.SET_DUMPABLE, 0)
        granted = seccomp.WITH_NETWORK if self.network else ()
        seccomp.install(granted + seccomp.ALWAYS, listen=False)

    def program_steps(self, processes: int) -> list[Step]:
        return [linux.lowering(resource.RLIMIT_NPROC, processes + self._other_processes)]

    def limit_disk(self, size: int) -> None:
        if size != self._disk_bytes:
            options = f"size={size},nr_inodes={size // BYTES_PER_FILE + 16}"
            flags = _REMOUNT | _NO_SUID | _NO_DEVICES
            linux.mount("", self.scratch.shared, "", flags, options)
            self._disk_bytes = size

    def disk_used(self, processes: list[int]) -> int:
        usage = os.statvfs(self.scratch.shared)
        return (usage.f_blocks - usage.f_bfree) * usage.f_frsize

    def remove(self) -> None:
        if self._mounted:
            linux.call("umount2", os.fsencode(self.base), _DETACH)
        os.rmdir(self.base)

    def _unshare(self) -> None:
        flags = linux.NEW_USER | linux.NEW_MOUNTS | linux.NEW_IPC | linux.NEW_UTS
        flags |= 0 if self.network else linux.NEW_NETWORK
        if self._to_nobody:
            _unshare_as_root(flags)
            return
        user, group = os.geteuid(), os.getegid()
        linux.call("unshare", flags)
        _write("/proc/self/setgroups", "deny")
        _write("/proc/self/uid_map", f"{linux.NOBODY} {user} 1")
        _write("/proc/self/gid_map", f"{linux.NOBODY} {group} 1")

    def _build_root(self) -> None:
        root = self._root
        os.mkdir(root)
        linux.mount("tmpfs", root, "tmpfs", _NO_SUID, "mode=755")
        self._bind_toolchain()
        for path in self.config["packages"]:
            _bind(path, f"{root}{self.packages}/{os.path.basename(path)}")
        for folder in ("/proc", "/dev/shm", "/etc", self.work, self.private, self.packages):
            os.makedirs(root + folder, exist_ok=True)
        self._link_interpreter(root + self.packages)
        for name in _DEVICES:
            _bind(f"/dev/{name}", f"{root}/dev/{name}")
        for name, target in (("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")):
            os.symlink(f"/proc/self/fd{target}", f"{root}/dev/{name}")
        user = f"nobody:x:{linux.NOBODY}:{linux.NOBODY}::{self.work}:\n"
        for name, text in (("passwd", user), ("hosts", "127.0.0.1 localhost sandbox\n")):
            # One that is there already is the host's own, and not yet read-only.
            if not os.path.lexists(f"{root}/etc/{name}"):
                _write(f"{root}/etc/{name}", text)
        _make_read_only(root)
        linux.mount(self.scratch.work, root + self.work, "", _BIND)
        linux.mount(self.scratch.memory, f"{root}/dev/shm", "", _BIND)

    def _bind_toolchain(self) -> None:
        bound: list[str] = []
        for path in sorted({os.path.realpath(path) for path in self.config["readable"]}):
            if not any(is_within(path, folder) for folder in bound):
                _bind(path, self._root + path)
                bound.append(path)
        for path in self.config["readable"]:
            if not os.path.lexists(self._root + path):
                os.makedirs(os.path.dirname(self._root + path), exist_ok=True)
                os.symlink(os.path.realpath(path), self._root + path)
        for path in sorted(self.config["hidden"]):
            inside = any(is_within(path, folder) and path != folder for folder in bound)
            if inside and os.path.isdir(self._root + path):
                linux.mount("tmpfs", self._root + path, "tmpfs", _NO_SUID, "mode=755")


def _unshare_as_root(flags: int) -> None:
    """Root ignores the process limit, so a second user is mapped, which only an outsider may do."""
    supervisor = os.getpid()
    wait_end, go_end = os.pipe()
    mapper = os.fork()
    if not mapper:
        try:
            os.close(go_end)
            if os.read(wait_end, 1):
                for kind, own in (("uid", os.geteuid()), ("gid", os.getegid())):
                    lines = f"0 {own} 1\n{linux.NOBODY} {linux.NOBODY} 1\n"
                    _write(f"/proc/{supervisor}/{kind}_map", lines)
            os._exit(0)
        finally:
            os._exit(1)
    try:
        linux.call("unshare", flags)
        os.write(go_end, b".")
    finally:
        os.close(go_end)
        os.close(wait_end)
        failed = os.waitpid(mapper, 0)[1]
    if failed:
        raise PermissionError("cannot map users into a user namespace")


def _write(path: str, text: str) -> None:
    with open(path, "wb", buffering=0) as file:
        file.write(text.encode())


def _bind(source: str, target: str) -> None:
    if os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _write(target, "")
    linux.mount(source, target, "", _BIND | _RECURSIVE)


def _make_read_only(root: str) -> None:
    with open("/proc/self/mountinfo", "rb") as lines:
        points = [line.split()[4] for line in lines]
    for point in points:
        path = os.fsdecode(re.sub(rb"\\(\d{3})", lambda m: bytes([int(m[1], 8)]), point))
        if is_within(path, root) and os.path.exists(path):
            # The kernel refuses a remount that would drop a flag set outside.
            locked = os.statvfs(path).f_flag & (_NO_DEVICES | _NO_EXEC)
            linux.mount("", path, "", _REMOUNT | _BIND | _READ_ONLY | _NO_SUID | locked)
