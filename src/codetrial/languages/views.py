"""What the sandbox shows of this machine for an environment."""

import functools
import os

from codetrial.core.environments import Environment
from codetrial.core.records import content_hash
from codetrial.languages.python import programs
from codetrial.sandbox.view import View


def view_at(level: str, environment: Environment) -> View:
    if level != "container":
        return view_of(environment)
    from codetrial.languages.python.images import image_view

    return image_view(environment)


def view_of(environment: Environment) -> View:
    """Installs what is missing. Raises SandboxError where it cannot."""
    view = programs.view()
    if environment.python or environment.packages:
        from codetrial.languages.python.environments import python_view

        view = python_view(environment.python, environment.packages)
    if environment.language:
        from codetrial.languages.toolchains import extend_view

        view = extend_view(view, environment.language)
    return view


@functools.cache
def fingerprint(environment: Environment) -> str:
    """Changes when the environment is installed again, or its toolchain is."""
    view = view_of(environment)
    paths = (view.python, *view.packages, *view.readable)
    installed: list[object] = [(path, os.stat(path).st_mtime_ns) for path in paths]
    if environment.language:
        from codetrial.languages import toolchains

        installed.append(toolchains.toolchain(environment.language).version)
    return content_hash(installed)
