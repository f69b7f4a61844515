"""Opens a sandbox that has just been seen to work."""

from codetrial.core.checks import Script
from codetrial.core.environments import PLAIN, Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits, usable_cores
from codetrial.graders.verdicts import judge
from codetrial.languages.python import programs
from codetrial.languages.views import view_at
from codetrial.sandbox.levels import open_pool
from codetrial.sandbox.pool import Pool
from codetrial.sandbox.router import Router
from codetrial.sandbox.view import View

_KNOWN_GOOD = """
def twice(number):
    import unicodedata  # Read from disk, and a native library.
    with open("proof", "w") as file:
        file.write(unicodedata.normalize("NFC", str(number)))
    with open("proof") as file:
        return 2 * int(file.read())
"""
_CHECK = Script(source="assert twice(21) == 42", takes=("twice",))


def open_sandbox(
    level: str | None = None, workers: int | None = None, view: View | None = None
) -> Router:
    """`view` is what jobs that name no environment see."""

    def plain_view(level: str) -> View:
        if view and level == "container":
            raise SandboxError("a project's own interpreter cannot be used in a container")
        return view or view_at(level, PLAIN)

    def open_another(environment: Environment) -> Pool:
        return Pool(plain.level, view_at(plain.level, environment), plain.size)

    plain = open_pool(level, plain_view, workers or usable_cores(), prove)
    return Router(plain, open_another)


def prove(pool: Pool) -> None:
    pool.warm(2)
    job = programs.script_job(_CHECK, {"solution.py": _KNOWN_GOOD}, "solution.py", Limits())
    result = judge("proof", pool.run(job), Limits())
    if result.status != "pass":
        raise SandboxError(f"a known-good program does not pass ({result.detail})")
