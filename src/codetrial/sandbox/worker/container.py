"""The level `container`, from inside. The engine has shut the host out already.

What is left is to keep programs from us and from each other, with no help from the kernel but
users and groups. A candidate and its examiner are one user, since they share files. Their groups
differ, which closes the examiner's memory and its private folder to the candidate.
"""

from __future__ import annotations

import contextlib
import errno
import os
import resource
import signal
from typing import Any

from . import linux, seccomp
from .isolation import Isolation, Step
from .scratch import Scratch
from .seccomp import ALLOW, Is, Rule, refuse

_OPEN_TO_ALL = ("/dev/mqueue", "/run", "/run/lock", "/var/tmp")
_NO_NETWORK = (Rule("socket", ALLOW, (Is(0, 1),)), Rule("socket", refuse(errno.EACCES)))


class _Scratch(Scratch):
    private_mode = 0o730

    def __init__(self, base: str) -> None:
        super().__init__(base)
        self.work, self.memory = "/tmp", "/dev/shm"


class Container(Isolation):
    # One user may signal another's process, so an examiner must not outlast its candidate.
    reuses_examiners = False

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.scratch = _Scratch(self.base)
        self.work = self.scratch.work
        self._user = self._group = config["user"]

    def prepare(self) -> None:
        # An engine may pass on the user's proxy settings, with their passwords.
        os.environ.clear()
        linux.call("clearenv")
        os.environ.update(self.config["environment"])
        super().prepare()
        os.chmod(self.base, 0o755)
        os.chown(self.private, 0, self._user + 1)
        for folder in (self.scratch.work, self.scratch.memory):
            os.chown(folder, self._user, self._user)
        for folder in _OPEN_TO_ALL:
            with contextlib.suppress(OSError):
                os.chmod(folder, 0o755)

    def enter_server(self, examiner: bool) -> None:
        super().enter_server(examiner)
        self._group += examiner
        seccomp.install((() if self.network else _NO_NETWORK) + seccomp.ALWAYS, listen=False)

    def program_steps(self, processes: int) -> list[Step]:
        return [
            linux.lowering(resource.RLIMIT_NPROC, processes + 4),
            self._become_the_user,
            linux.prepared("prctl", linux.SET_DUMPABLE, 1, 0, 0, 0),
        ]

    def end_stragglers(self) -> None:
        if not (helper := os.fork()):
            try:
                self._become_the_user()
                os.kill(-1, signal.SIGKILL)
            finally:
                os._exit(0)
        os.waitpid(helper, 0)

    def remove(self) -> None:
        """It all goes with the container."""

    def _become_the_user(self) -> None:
        os.setgroups([])
        os.setresgid(self._group, self._group, self._group)
        os.setresuid(self._user, self._user, self._user)
        linux.drop_privileges(to_nobody=False)
