"""Times one command, and samples the memory of all its processes."""

import contextlib
import os
import re
import subprocess
import threading
import time
from dataclasses import dataclass

_SAMPLE_SECONDS = 0.2
_PAGE = os.sysconf("SC_PAGE_SIZE")


@dataclass
class Measurement:
    seconds: float = 0.0
    total_bytes: int = 0
    """The peak of the sum over its processes, which counts shared pages many times."""
    largest_bytes: int = 0
    """The peak of its largest process."""
    output: str = ""


def measure(
    command: list[str], environment: dict[str, str], until: str | None = None
) -> Measurement:
    """With `until`, the clock stops when the output matches it, and the command is ended."""
    found, over = Measurement(), threading.Event()
    sampler = threading.Thread(target=_sample, args=(found, over))
    with open(os.path.expanduser("~/stderr.log"), "w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": "1"} | environment,
            cwd=os.path.expanduser("~"),
        )
        sampler.start()
        assert process.stdout
        for line in process.stdout:
            found.output += line
            if until and re.search(until, found.output):
                found.seconds = time.perf_counter() - began
                break
        else:
            process.wait()
            found.seconds = time.perf_counter() - began
        over.set()
        sampler.join()
        if until:
            _end_all(process)
        elif process.returncode not in (0, 1):
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read()[-2000:]}")
    return found


def _others() -> list[int]:
    """The outer sandbox has a process tree of its own, so these are all the command's."""
    ours = (1, os.getpid())
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and int(name) not in ours]


def _end_all(process: subprocess.Popen[str]) -> None:
    # EvalPlus writes its result file just after it prints, and then idles.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(3)
    if os.getppid() != 1:
        raise RuntimeError("run the benchmark with `make bench`, inside its outer sandbox")
    for other in _others():
        with contextlib.suppress(ProcessLookupError):
            os.kill(other, 9)
    process.wait()


def _sample(found: Measurement, over: threading.Event) -> None:
    while not over.wait(_SAMPLE_SECONDS):
        sizes = [0]
        for process in _others():
            with contextlib.suppress(OSError), open(f"/proc/{process}/statm") as file:
                sizes.append(int(file.read().split()[1]) * _PAGE)
        found.total_bytes = max(found.total_bytes, sum(sizes))
        found.largest_bytes = max(found.largest_bytes, *sizes)
