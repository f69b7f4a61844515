"""Decides the system calls that Landlock cannot, in the supervisor.

A program can change a path in its memory after we have read it. So a call that takes a path is
never checked and then let through: we make the call ourselves, or leave it to Landlock.
"""

from __future__ import annotations

import contextlib
import errno
import fcntl
import os
import socket
import stat
import struct
from collections.abc import Callable, Iterator

from . import linux, seccomp
from .isolation import is_within
from .processes import Family
from .scratch import Scratch

_RECEIVE, _ANSWER, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_LET_THROUGH = None
_HERE, _NO_FOLLOW = -100, 0x100
_RESTART = 0x10000000
_SHARED_MEMORY = "/dev/shm/"


class Guard:
    def __init__(self, listener: int, family: Family, scratch: Scratch) -> None:
        self.listener = listener
        self.processes_allowed = 0
        self._family = family
        self._scratch = scratch
        self._request = self._caller = 0
        handlers: dict[str, Callable[..., int | None]] = {
            "clone fork vfork": self._start,
            "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo": self._signal,
            "rt_sigaction": self._restart_after_signal,
            "setpgid": self._join_group,
            "chmod": lambda path, mode, *_: self._chmod(_HERE, path, mode),
            "fchmod": lambda file, mode, *_: self._chmod(file, 0, mode),
            "fchmodat": self._chmod,
            "utimensat": self._set_times,
            "connect": self._connect,
            "bind": self._bind,
            "open": lambda path, flags, *_: self._open(_HERE, path, flags),
            "openat": self._open,
            "link": lambda old, new, *_: self._link(_HERE, old, _HERE, new),
            "linkat": self._link,
            "unlink": lambda path, *_: self._unlink(_HERE, path),
            "unlinkat": self._unlink,
        }
        self._handlers = {
            seccomp.number(name): handler
            for names, handler in handlers.items()
            for name in names.split()
        }

    def answer(self) -> None:
        notice = bytearray(80)
        try:
            fcntl.ioctl(self.listener, _RECEIVE, notice)
        except OSError:
            return
        self._request, self._caller, _, call, _, _, *arguments = struct.unpack("QIIiIQ6q", notice)
        result, code = _LET_THROUGH, 0
        try:
            if self._caller != self._family.server:
                result = self._handlers[call](*arguments)
        except (OSError, ValueError, OverflowError) as error:
            result, code = 0, getattr(error, "errno", None) or errno.EINVAL
        reply = struct.pack("QqiI", self._request, result or 0, -code, result is _LET_THROUGH)
        with contextlib.suppress(FileNotFoundError):
            fcntl.ioctl(self.listener, _ANSWER, reply)

    def _start(self, *_: int) -> None:
        if self._family.count_tasks() >= self.processes_allowed:
            raise _error(errno.EAGAIN)

    def _signal(self, target: int, *_: int) -> None:
        target = _int32(target)
        # A program starts a process group of its own, and can join none of ours.
        if target > 0:
            allowed = self._family.includes(target)
        else:
            allowed = target == 0 or self._has_group(-target)
        if not allowed:
            raise _error(errno.ESRCH)

    def _restart_after_signal(self, number: int, action: int, *_: int) -> None:
        """A child's exit must not fail a fork that is waiting for us, as in a shell's pipeline."""
        with contextlib.suppress(OSError, struct.error):
            (flags,) = struct.unpack("Q", self._memory(action + 8, 8))
            with open(f"/proc/{self._caller}/mem", "wb", buffering=0) as memory:
                os.pwrite(memory.fileno(), struct.pack("Q", flags | _RESTART), action + 8)

    def _join_group(self, process: int, group: int, *_: int) -> None:
        group = _int32(group)
        if not (self._family.includes(group) or self._has_group(group)):
            raise _error(errno.EPERM)

    def _has_group(self, group: int) -> bool:
        return any(member.group == group for member in self._family.members())

    def _chmod(self, folder: int, path: int, mode: int, *_: int) -> int:
        with self._own_file(folder, self._text(path) if path else "") as file:
            os.chmod(file, mode & 0o1777)
        return 0

    def _set_times(self, folder: int, path: int, times: int, flags: int, *_: int) -> int:
        name = self._text(path) if path else ""
        with self._own_file(folder, name, follow=not flags & _NO_FOLLOW) as file:
            given = self._memory(times, 32).ljust(32, b"\0") if times else None
            linux.call("utimensat", _HERE, file.encode(), given, 0)
        return 0

    def _bind(self, file: int, address: int, size: int, *_: int) -> None:
        # Landlock decides about paths. Abstract names are the host's to give.
        if not self._socket_path(address, size):
            raise _error(errno.EACCES)

    def _connect(self, file: int, address: int, size: int, *_: int) -> int:
        path = self._socket_path(address, size)
        if not path:
            raise _error(errno.EACCES)
        with open(f"/proc/{self._caller}/fdinfo/{_int32(file)}") as info:
            flags = int(info.read().split()[3], 8)
        with self._own_file(_HERE, path) as target, socket.socket(socket.AF_UNIX) as connection:
            connection.setblocking(False)
            connection.connect(target)
            connection.setblocking(not flags & os.O_NONBLOCK)
            self._hand_over(connection.fileno(), flags, replacing=_int32(file))
        return 0

    def _open(self, folder: int, path: int, flags: int, *_: int) -> int | None:
        moved = self._in_shared_memory(path)
        if moved is None:
            return _LET_THROUGH
        file = os.open(moved, flags & (os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TRUNC), 0o600)
        try:
            return self._hand_over(file, flags)
        finally:
            os.close(file)

    def _link(self, folder: int, old: int, new_folder: int, new: int, *_: int) -> int | None:
        source, target = self._in_shared_memory(old), self._in_shared_memory(new)
        if source is None or target is None:
            return _LET_THROUGH
        os.link(source, target)
        return 0

    def _unlink(self, folder: int, path: int, *_: int) -> int | None:
        moved = self._in_shared_memory(path)
        if moved is None:
            return _LET_THROUGH
        os.unlink(moved)
        return 0

    def _in_shared_memory(self, address: int) -> str | None:
        """Semaphores live in /dev/shm, which is the host's. They are moved to the scratch space."""
        path = self._text(address)
        name = path[len(_SHARED_MEMORY) :]
        if path.startswith(_SHARED_MEMORY) and "/" not in name:
            return os.path.join(self._scratch.memory, name)
        return None

    @contextlib.contextmanager
    def _own_file(self, folder: int, path: str, *, follow: bool = True) -> Iterator[str]:
        """A name that stays fixed on the file, which must be in the scratch space."""
        start = "cwd" if _int32(folder) == _HERE else f"fd/{_int32(folder)}"
        origin = f"/proc/{self._caller}/{start}"
        flags = os.O_PATH if follow or not path else os.O_PATH | os.O_NOFOLLOW
        handle = os.open(os.path.join(origin, path) if path else origin, flags)
        try:
            name = f"/proc/self/fd/{handle}"
            ours = is_within(os.readlink(name), self._scratch.work)
            if not ours or stat.S_ISCHR(os.fstat(handle).st_mode):
                raise _error(errno.EACCES)
            yield name
        finally:
            os.close(handle)

    def _hand_over(self, file: int, flags: int, replacing: int | None = None) -> int:
        fields = (replacing is not None, file, replacing or 0, flags & os.O_CLOEXEC)
        request = bytearray(struct.pack("QIIII", self._request, *fields))
        return int(fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, request))

    def _socket_path(self, address: int, size: int) -> str:
        return os.fsdecode(self._memory(address, min(_int32(size), 110))[2:].partition(b"\0")[0])

    def _text(self, address: int) -> str:
        return os.fsdecode(self._memory(address, 4096).partition(b"\0")[0])

    def _memory(self, address: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self._caller}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address)
        finally:
            os.close(memory)


def _int32(register: int) -> int:
    return (register + (1 << 31)) % (1 << 32) - (1 << 31)


def _error(code: int) -> OSError:
    return OSError(code, os.strerror(code))
