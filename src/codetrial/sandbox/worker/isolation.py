"""What every level has in common; on its own, the level `none`."""

from __future__ import annotations

import os
from typing import Any, Callable

from . import linux
from .scratch import Scratch

Step = Callable[[], object]


class Isolation:
    """The steps run in this order: in the supervisor, in a fork server, in each of its forks."""

    own_process_ids = False
    """Whether a fork server is process 1, and so can end all its descendants with one call."""
    reuses_examiners = True

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.network: bool = config["network"]
        self.base = os.path.join(config["temp"], f"codetrial-{os.urandom(8).hex()}")
        os.mkdir(self.base, 0o700)
        self.scratch = Scratch(self.base)
        # Where a program finds each of these.
        self.work = self.scratch.work
        self.private = self.scratch.private
        self.packages = os.path.join(self.base, "packages")

    def prepare(self) -> None:
        self.scratch.create()
        self._link_packages()

    def enter_server(self, examiner: bool) -> int | None:
        """Returns a descriptor for the supervisor's guard, where the level has one."""
        linux.prctl(linux.SET_SUBREAPER, 1)
        return None

    def program_steps(self, processes: int) -> list[Step]:
        """Worked out in the server, and taken in each fork."""
        return []

    def end_stragglers(self) -> None:
        """For processes that start others faster than they can be found and killed."""

    def limit_disk(self, size: int) -> None:
        pass

    def disk_used(self, processes: list[int]) -> int:
        return self.scratch.size(processes)

    def remove(self) -> None:
        self.scratch.remove()

    def _link_packages(self) -> None:
        os.mkdir(self.packages)
        for path in self.config["packages"]:
            os.symlink(path, os.path.join(self.packages, os.path.basename(path)))
        self._link_interpreter(self.packages)

    def _link_interpreter(self, packages: str) -> None:
        os.mkdir(os.path.join(packages, ".bin"))
        for name in ("python", "python3"):
            os.symlink(self.config["python"], os.path.join(packages, ".bin", name))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
