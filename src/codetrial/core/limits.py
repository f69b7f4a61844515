"""What one program may use."""

import os

from codetrial.core.records import Record

MEBIBYTE = 1 << 20


class Limits(Record):
    cpu_seconds: float = 10.0
    memory_bytes: int = 4096 * MEBIBYTE
    unused_bytes: int = 0
    """May be mapped besides, so long as no more than `memory_bytes` is ever in use."""
    processes: int = 128
    """Threads count too."""
    disk_bytes: int = 256 * MEBIBYTE
    output_bytes: int = MEBIBYTE
    wall_seconds: float | None = None
    """For code that sleeps. Time on a core, or waiting for one, is not counted: load must not
    change a verdict."""

    @property
    def backstop_seconds(self) -> float:
        return 2 * self.cpu_seconds + 2 if self.wall_seconds is None else self.wall_seconds


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
