"""Limits that the driver was started under, and that sandboxed programs inherit."""

import sys

from codetrial.core.limits import MEBIBYTE, Limits

_LONGEST_JOB_SECONDS = 3600


def ceilings_below(memory_bytes: int | None) -> list[str]:
    """In words, each one that could stop an answer before a limit of ours does."""
    if sys.platform != "linux":
        return []
    import resource

    memory = memory_bytes or Limits().memory_bytes
    # A program's soft limits are set anew, but for its address space.
    inherited = (
        ("v", resource.getrlimit(resource.RLIMIT_AS)[0], memory),
        ("d", resource.getrlimit(resource.RLIMIT_DATA)[1], memory),
        ("f", resource.getrlimit(resource.RLIMIT_FSIZE)[1], Limits().disk_bytes),
        ("t", resource.getrlimit(resource.RLIMIT_CPU)[1], _LONGEST_JOB_SECONDS),
    )
    return [
        f"`ulimit -{flag}` is " + (f"{value} s" if flag == "t" else f"{value // MEBIBYTE} MB")
        for flag, value, ours in inherited
        if value != resource.RLIM_INFINITY and value < ours
    ]
