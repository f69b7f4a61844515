"""What to look for, and what kind of code it is."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from codetrial.core.records import Record

Group: TypeAlias = Literal["security", "quality", "policy"]


class Policy(Record, forbid_unknown_fields=True):
    """A team's own rules: the `[policy]` table of codetrial.toml."""

    banned_imports: tuple[str, ...] = ()
    """A module's submodules are banned with it."""
    banned_calls: tuple[str, ...] = ()
    """Full names, in which `*` matches anything: `os.system`, `subprocess.*`."""
    allowed_licences: tuple[str, ...] | None = None
    """SPDX names, in which `*` matches anything. None allows every licence."""
    max_complexity: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Benchmark(Record, tag="benchmark"):
    """Each file is an unrelated answer, and its comments have no say."""

    packages: tuple[str, ...] | None = None
    """The third-party modules that answers may import. None means those installed here."""
    own_modules: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    """By path: the other top-level modules of the same answer or task."""


class Project(Record, tag="project"):
    """The files belong together. Their paths are absolute, or relative to the root."""

    root: str
    interpreter: str | None = None
    """Never run: it shows where the packages are. The default is the root's `.venv` or `venv`."""


class AnalysisOptions(Record):
    groups: tuple[Group, ...] = ("security", "quality", "policy")
    policy: Policy = Policy()
    mode: Benchmark | Project = Benchmark()
    cpu_seconds: int = 15
    """What one run of an analyser may spend, besides an allowance for the size of its files."""
