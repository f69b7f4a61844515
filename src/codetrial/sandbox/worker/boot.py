"""The worker's entry point, run as a script.

Our code is read into memory first, because its folder is hidden once isolation begins.
"""

from __future__ import annotations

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

    def add_package(self, package: str, folder: str) -> None:
        for file in os.listdir(folder):
            stem, suffix = os.path.splitext(file)
            if suffix == ".py":
                name = package if stem == "__init__" else f"{package}.{stem}"
                self._code[name] = _bytecode(os.path.join(folder, file))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._code:
            return None
        return ModuleSpec(name, self, is_package="." not in name)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(self._code[module.__name__]), vars(module))


def main() -> None:
    del sys.path[0]
    importer = MemoryImporter()
    for argument in sys.argv[1:]:
        name, _, folder = argument.partition("=")
        importer.add_package(f"_codetrial_{name}", folder)
    sys.meta_path.insert(0, importer)
    sys.argv[:] = [""]
    __import__("_codetrial_worker.supervisor", fromlist=["main"]).main()


if __name__ == "__main__":
    main()
