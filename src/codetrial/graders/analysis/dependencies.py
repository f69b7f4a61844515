"""The checks that compare what files import with what the environment has."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

import msgspec

from codetrial.core.findings import Finding
from codetrial.graders.analysis import imports, licences, manifests
from codetrial.graders.analysis.environment import Environment, may_provide
from codetrial.graders.analysis.options import AnalysisOptions, Benchmark
from codetrial.graders.analysis.results import Import


class Dependencies:
    def __init__(self, options: AnalysisOptions, paths: Sequence[str]) -> None:
        self._options = options
        self._benchmark = options.mode if isinstance(options.mode, Benchmark) else None
        self._environment = Environment(
            None if isinstance(options.mode, Benchmark) else options.mode
        )
        self._allowed = options.policy.allowed_licences if "policy" in options.groups else None
        # Sources need not be on disk, as when they come from a commit.
        self._given = {
            part for path in paths for part in (*PurePath(path).parent.parts, PurePath(path).stem)
        }
        self._imported: set[str] = set()

    def of_file(self, path: str, text: str, imported: Sequence[Import]) -> Iterator[Finding]:
        foreign = [item for item in imported if not self._is_own(item.module, path)]
        if "quality" in self._options.groups:
            is_available = partial(self._is_available, path, text)
            yield from imports.check(foreign, is_available, self._benchmark is None)
        if self._allowed is None:
            return
        for item in foreign:
            for name in self._environment.providers.get(item.module, ()):
                self._imported.add(name)
                yield from licences.check(name, item.line, self._environment, self._allowed)

    def of_manifests(self) -> Iterator[Finding]:
        """About the shipped dependencies that no analysed file imports. Call it last."""
        if self._allowed is None:
            return
        for item in self._environment.declared:
            if not item.for_development and item.name not in self._imported:
                self._imported.add(item.name)
                for finding in licences.check(
                    item.name, item.line, self._environment, self._allowed
                ):
                    yield msgspec.structs.replace(finding, path=item.path)

    def _is_own(self, module: str, path: str) -> bool:
        if self._benchmark:
            return module in self._benchmark.own_modules.get(path, ())
        return module in self._given or self._environment.is_first_party(module, path)

    def _is_available(self, path: str, text: str, module: str) -> bool:
        if self._benchmark and self._benchmark.packages is not None:
            return module in self._benchmark.packages
        if module in self._environment.installed or self._environment.is_declared(module, path):
            return True
        # An answer's own word does not make a package real.
        inline = () if self._benchmark else manifests.declared_by_script(text)
        return any(may_provide(name, module) for name in inline)
