"""Chooses the strongest level that works here."""

from collections.abc import Callable

from codetrial.core.errors import InputError, SandboxError
from codetrial.sandbox.pool import Pool
from codetrial.sandbox.view import View

FIXES = {
    "namespace": (
        "allow user namespaces (sysctl kernel.apparmor_restrict_unprivileged_userns=0 on Ubuntu, "
        "user.max_user_namespaces=10000 elsewhere)"
    ),
    "landlock": "use Linux 5.13 or later, with landlock in the kernel's lsm= list",
    "none": "check that the temporary folder is writable and that /proc is mounted",
}
LEVELS = tuple(FIXES)
AUTOMATIC = ("namespace", "landlock")


def open_pool(level: str | None, view: View, size: int, prove: Callable[[Pool], None]) -> Pool:
    """`prove` runs a known-good program, and raises SandboxError unless it passes."""
    if level is not None and level not in LEVELS:
        raise InputError(f"there is no sandbox level {level!r}. Choose from: {', '.join(LEVELS)}.")
    reasons = []
    for candidate in (level,) if level else AUTOMATIC:
        pool = Pool(candidate, view, size)
        try:
            prove(pool)
        except BaseException as error:
            pool.close()
            if not isinstance(error, SandboxError):
                raise
            reasons.append(f"  {candidate}: {error}\n    Fix: {FIXES[candidate]}.")
        else:
            return pool
    last_resort = "" if level else "\nFor code that you trust, `--sandbox none` runs it unisolated."
    raise SandboxError(
        "no sandbox works here, so nothing was run.\n" + "\n".join(reasons) + last_resort
    )
