"""Writes the lock of the previews' npm packages: `make lock`."""

import json
import tempfile
from pathlib import Path

from codetrial.arena.previews import npm
from codetrial.arena.previews.allowed import AllowList
from codetrial.arena.previews.settings import Settings

# No download addresses: they would be those of one machine's registry.
KEPT = ("name", "version", "dependencies", "optionalDependencies", "optional", "os", "cpu", "libc")


def tree_of(package):
    with tempfile.TemporaryDirectory() as folder:
        npm.install(package, Path(folder), "--package-lock-only")
        found = json.loads(Path(folder, "package-lock.json").read_bytes())["packages"]
    found[""].pop("name", None)  # It is the temporary folder's.
    return {path: {k: v for k, v in entry.items() if k in KEPT} for path, entry in found.items()}


def lines_of(package):
    entries = (f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in tree_of(package).items())
    return f'"{package}": {{\n' + ",\n".join(entries) + "\n}"


if __name__ == "__main__":
    packages = AllowList(Settings()).all_of_npm()
    npm.LOCK.write_text("{\n" + ",\n".join(map(lines_of, packages)) + "\n}\n")
