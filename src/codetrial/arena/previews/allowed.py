"""The allow list. Only its own entries are ever installed, never a name from a reply."""

import re
import tomllib
from collections.abc import Iterable
from importlib import resources
from typing import NamedTuple

from codetrial.arena.previews.programs import EnvironmentName
from codetrial.arena.previews.settings import Settings
from codetrial.languages.python.environments import name_of

SERVERS: dict[EnvironmentName, str] = {
    "Streamlit": "streamlit==1.69.0",
    "Gradio": "gradio==6.34.0",
    "PyGame": "pygame-ce==2.5.8",
}
_SERVER_NAMES = {
    name: pin for kind, pin in SERVERS.items() for name in (kind.lower(), pin.partition("==")[0])
}
_COMMON = ("pandas", "scipy", "sympy", "matplotlib", "seaborn", "plotly", "networkx", "pillow")
_ALWAYS_THERE = {"numpy", "pytest", "hypothesis", "pygments"}
_BROUGHT_BY = {
    "streamlit": {"pandas", "altair", "pillow", "requests"},
    "gradio": {"pandas", "pillow", "pydantic"},
    "matplotlib": {"pillow"},
}
_USED_WITH = {"plotly": "pandas", "networkx": "matplotlib"}
"""These work alone, but their usual calls need the other."""


class Package(NamedTuple):
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"


ESBUILD = Package("esbuild", "0.28.2")
PARSER = Package("@babel/parser", "7.29.21")
SUCRASE = Package("sucrase", "3.35.1")
TAILWIND = Package("tailwindcss", "3.4.19")
MERMAID = Package("mermaid", "13.0.0")
VUE = Package("vue", "3.5.48")
_FRAMEWORKS = (Package("react", "18.3.1"), Package("react-dom", "18.3.1"), VUE, MERMAID)


class AllowList:
    def __init__(self, settings: Settings) -> None:
        text = resources.files(__package__).joinpath("allowed.toml").read_text(encoding="utf-8")
        built_in = tomllib.loads(text) if settings.default_packages else {"python": [], "npm": []}
        self._python: dict[str, str] = {}
        entries = [
            entry.rpartition(": ") for entry in (*built_in["python"], *settings.python_packages)
        ]
        chosen = {name_of(requirement): requirement for _, _, requirement in entries}
        for module, _, requirement in entries:
            self._python[name_of(module or requirement)] = chosen[name_of(requirement)]
        self._python |= chosen
        own = [Package(*entry.rsplit("@", 1)) for entry in settings.npm_packages]
        others = [Package(*entry.rsplit("@", 1)) for entry in built_in["npm"]]
        self._npm = [*own, *_FRAMEWORKS, *others]

    def python(
        self, names: Iterable[str], environment: EnvironmentName
    ) -> tuple[tuple[str, ...], list[str]]:
        """The requirements to install, and the names that are refused."""
        servers = {SERVERS[environment]} if environment in SERVERS else set()
        wanted, refused = set(), []
        for name in names:
            key = name_of(name)
            if key in _SERVER_NAMES:
                servers.add(_SERVER_NAMES[key])
            elif key in self._python:
                wanted |= {
                    self._python[each]
                    for each in (key, _USED_WITH.get(key, key))
                    if each in self._python
                }
            elif key not in _ALWAYS_THERE:
                refused.append(name)
        wanted -= _ALWAYS_THERE.union(
            *(_BROUGHT_BY.get(name_of(each), ()) for each in servers | wanted)
        )
        if len(wanted) > 1:
            # Each different set is an install of its own, so replies are rounded up to a few.
            common = {self._python[name] for name in _COMMON if name in self._python}
            wanted = common if wanted <= common else set(self._python.values())
        return tuple(sorted(servers | wanted)), refused

    def npm(self, name: str, version: str = "") -> Package | None:
        """The allowed version that is nearest to the one asked for."""
        allowed = [package for package in self._npm if package.name == name]
        if not re.search(r"\d", version):
            return next(iter(allowed), None)
        return min(
            allowed, key=lambda each: abs(_rank(each.version) - _rank(version)), default=None
        )

    def all_of_npm(self) -> list[Package]:
        """With the tools that build previews."""
        return sorted({*self._npm, ESBUILD, PARSER, SUCRASE, TAILWIND})

    def holds(self, package: Package) -> bool:
        return package in self._npm


def _rank(version: str) -> int:
    major, minor, *_ = [*map(int, re.findall(r"\d{1,6}", version)), 0]
    return 10_000 * major + minor
