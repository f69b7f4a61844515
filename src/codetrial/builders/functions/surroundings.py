"""The packages that a built task needs, among which its project must not be."""

import functools
import json
import sys
from collections.abc import Collection, Iterable
from typing import Any

from codetrial.builders.base import Unfit
from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.sandbox.jobs import Job, Sandbox, command

_PROVIDERS = """\
import importlib.metadata, json
found = {}
for d in importlib.metadata.distributions():
    for top in {f.parts[0].partition(".")[0] for f in d.files or () if f.suffix in (".py", ".so")}:
        found.setdefault(top, []).append(d.metadata["Name"] + "==" + d.version)
print(json.dumps(found))
"""
_IMPORTABLE = """\
import importlib.util, json, sys
print(json.dumps([name for name in sys.argv[1:] if importlib.util.find_spec(name)]))
"""


class Surroundings:
    def __init__(self, sandbox: Sandbox, tests: Environment, python: str, own: Collection[str]):
        """`tests` is where the project's tests run, and `own` its top-level modules."""
        self._sandbox, self._python, self._own = sandbox, python, sorted(own)
        self._providers: dict[str, list[str]] = self._ask(tests, _PROVIDERS)
        self._without_project = functools.cache(self._find)

    def environment_for(self, imports: Iterable[str]) -> Environment:
        """Raises Unfit."""
        pins = {pin for name in imports for pin in self._providers.get(name, ())}
        return self._without_project(tuple(sorted(pins)))

    def _find(self, packages: tuple[str, ...]) -> Environment:
        # A named version of Python comes without the packages that codetrial itself lends.
        for python in dict.fromkeys([self._python, self._python or this_python()]):
            environment = Environment(python=python, packages=packages)
            try:
                if not (found := self._ask(environment, _IMPORTABLE, *self._own)):
                    return environment
            except SandboxError as error:
                raise Unfit(f"its packages cannot be installed: {error}") from None
        raise Unfit(f"an answer could import the project, which its packages bring: {found[0]}")

    def _ask(self, environment: Environment, script: str, *arguments: str) -> Any:
        program = command(["python", "-s", "-c", script, *arguments], Limits(cpu_seconds=60))
        done = self._sandbox.within(environment).run(Job(candidate=program))["candidate"]
        if done.exit_status != 0:
            raise SandboxError(f"cannot list the installed packages: {done.last_error_line}")
        return json.loads(done.stdout)


def this_python() -> str:
    return "{}.{}".format(*sys.version_info)
