"""Finds and measures the descendants of a fork server, through /proc."""

from __future__ import annotations

import os
from typing import NamedTuple

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class Process(NamedTuple):
    id: int
    parent: int
    group: int
    running: bool
    threads: int
    cpu_seconds: float
    """With that of the children that it has waited for."""
    memory_bytes: int


def _read(path: str) -> bytes:
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            return os.read(file, 4096)
        finally:
            os.close(file)
    except OSError:
        return b""


def inspect(process: int, folder: str = "/proc") -> Process | None:
    fields = _read(f"{folder}/{process}/stat").rpartition(b")")[2].split()
    if not fields:
        return None
    return Process(
        id=process,
        parent=int(fields[1]),
        group=int(fields[2]),
        running=fields[0] == b"R",
        threads=int(fields[17]),
        cpu_seconds=sum(map(int, fields[11:15])) / _TICKS_PER_SECOND,
        memory_bytes=int(fields[21]) * _PAGE_BYTES,
    )


def with_threads(process: Process) -> Process:
    """The first thread may be asleep, or even gone, while the others work."""
    if process.threads == 1:
        return process
    folder = f"/proc/{process.id}/task"
    try:
        found = [inspect(int(name), folder) for name in os.listdir(folder)]
    except OSError:
        return process
    threads = [process, *filter(None, found)]
    return process._replace(
        running=any(thread.running for thread in threads),
        memory_bytes=max(thread.memory_bytes for thread in threads),
    )


def proportional_memory(process: Process) -> int:
    """Counts a page that forks share only once. It is slow, so ask only when it matters."""
    words = _read(f"/proc/{process.id}/smaps_rollup").split()
    if b"Pss:" not in words:
        return process.memory_bytes
    return int(words[words.index(b"Pss:") + 1]) * 1024


class Family:
    def __init__(self, server: int) -> None:
        self.server = server
        # The server adopts orphans, so an outsider stays one. The inode tells a reused id apart.
        self._outsiders: set[tuple[str, int]] = set()

    def members(self) -> list[Process]:
        with os.scandir("/proc") as entries:
            listed = {(entry.name, entry.inode()) for entry in entries if entry.name.isdigit()}
        self._outsiders &= listed
        members = []
        for name, inode in listed - self._outsiders:
            process = inspect(int(name))
            related = process is not None and self._descends(process)
            if process is not None and related:
                members.append(process)
            elif related is not None:
                self._outsiders.add((name, inode))
        return members

    def count_tasks(self) -> int:
        return sum(process.threads for process in self.members())

    def includes(self, task: int) -> bool:
        process = inspect(task)
        return process is not None and bool(self._descends(process))

    def _descends(self, process: Process) -> bool | None:
        """None where an ancestor has just ended, which leaves it open."""
        while process.parent not in (self.server, 0, 1):
            parent = inspect(process.parent)
            if parent is None:
                return None
            process = parent
        return process.parent == self.server
