"""The worker's entry point, run as a script.

Our code is read into memory first, because its folder is hidden once isolation begins. In a
container, no folder is named, and the code comes on standard input.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType


def _bytecode(path: str) -> bytes:
    """Left packed, since a worker uses few of the modules and each costs time to unpack."""
    folder, file = os.path.split(path)
    source = os.stat(path)
    stamp = b"".join(
        (int(n) % 2**32).to_bytes(4, "little") for n in (source.st_mtime, source.st_size)
    )
    try:
        with open(
            f"{folder}/__pycache__/{file[:-3]}.{sys.implementation.cache_tag}.pyc", "rb"
        ) as cache:
            data = cache.read()
    except OSError:
        data = b""
    if data[8:16] == stamp:
        return data[16:]
    return marshal.dumps(SourceFileLoader("module", path).get_code("module"))


class MemoryImporter:
    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}
        self._packages: set[str] = set()

    def add_package(self, package: str, folder: str) -> None:
        for file in os.listdir(folder):
            stem, suffix = os.path.splitext(file)
            if suffix == ".py":
                self._add(f"{package}.{stem}", _bytecode(os.path.join(folder, file)))
            elif not suffix and not stem.startswith((".", "__")):
                self.add_package(f"{package}.{stem}", os.path.join(folder, file))

    def add_sources(self, package: str, sources: dict[str, bytes]) -> None:
        for file, source in sources.items():
            code = compile(source, f"/{package}/{file}", "exec", dont_inherit=True)
            self._add(f"{package}.{file[:-3].replace('/', '.')}", marshal.dumps(code))

    def _add(self, name: str, code: bytes) -> None:
        if name.endswith(".__init__"):
            name = name.rpartition(".")[0]
            self._packages.add(name)
        self._code[name] = code

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._code:
            return None
        return ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(self._code[module.__name__]), vars(module))


def _read(size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(0, size - len(data)) or sys.exit(1)
    return data


def main() -> None:
    # Loading makes many objects and little garbage. The supervisor turns it on again.
    gc.disable()
    del sys.path[0]
    importer = MemoryImporter()
    for argument in sys.argv[1:]:
        name, _, folder = argument.partition("=")
        importer.add_package(f"_codetrial_{name}", folder)
    if not sys.argv[1:]:
        for name, sources in marshal.loads(_read(int.from_bytes(_read(8), "little"))).items():
            importer.add_sources(f"_codetrial_{name}", sources)
    sys.meta_path.insert(0, importer)
    sys.argv[:] = [""]
    __import__("_codetrial_worker.supervisor", fromlist=["main"]).main()


if __name__ == "__main__":
    main()
