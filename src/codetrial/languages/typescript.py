"""TypeScript: checked by tsc, without `strict`, and then run as JavaScript is."""

import functools
import json
import re
import shutil
from pathlib import Path

from codetrial.core.checks import Harness
from codetrial.core.records import Tree
from codetrial.languages import base, javascript
from codetrial.languages.base import Library, Missing, Recipe, Toolchain
from codetrial.languages.lexing import masked, substitute
from codetrial.languages.runtime.files import OUT

LIBRARIES: dict[str, Library] = {}
KNOWN_GOOD = (
    "const twice = (n: number): number => 2 * n",
    Harness(language="typescript", source="console.assert(twice(21) === 42)", takes=("twice",)),
)
_OPTIONS = (
    "--target", "es2022", "--lib", "esnext", "--module", "commonjs", "--strict", "false",
    "--esModuleInterop", "--skipLibCheck", "--typeRoots", "none", "--pretty", "false",
    "--useDefineForClassFields", "false", "--outDir", OUT,
)  # fmt: skip
_NODES_TYPES = re.compile(r"""(?m)^///[ \t]*<reference[ \t]+types=["']node["'][ \t]*/>""")


@functools.cache
def locate() -> Toolchain:
    node, tsc = javascript.locate(), Path(base.which("tsc")).resolve()
    # A version manager's stand-in is elsewhere, and npm puts the real one beside Node.js.
    beside = Path(node.programs["node"]).parents[1] / "lib/node_modules/typescript"
    for package in (tsc.parents[1], beside):
        if (package / "bin/tsc").is_file() and (package / "package.json").is_file():
            about = json.loads((package / "package.json").read_bytes())
            return Toolchain(
                version=f"TypeScript {about['version']}",
                programs=node.programs | {"tsc": str(package / "bin/tsc")},
                # From version 7 on, the compiler is a native program in a package of its own.
                readable=(*node.readable, str(package), str(package.with_name("@typescript"))),
                variables=node.variables,
                has_threads=True,
                reserved_bytes=node.reserved_bytes,
                cache=base.cache_for("typescript"),
            )
    raise Missing(f"{tsc} is not in a typescript package")


def program(source: str) -> Recipe:
    files = {"solution.ts": f"{source}\n;export {{}};"} | javascript.main_files()
    return _recipe(files, (*javascript.MAIN_FLAGS, "solution.js"))


def tests(source: str, check: Harness) -> Recipe:
    """Each is a module, so that their own names cannot clash."""
    # `export = name` allows no other export, and the tests see every top-level name anyway.
    source = substitute(r"\bexport\s*=(?!=)", ";void ", source, "typescript")
    mask = masked(source, "typescript")
    hidden = [name for name in check.takes if not _is_exported(name, mask)]
    imports = "./solution" in check.source
    taking = "" if imports else f'import {{ {", ".join(check.takes)} }} from "./solution"; '
    files = {
        "solution.ts": f"{source}\n;export {{ {', '.join(hidden)} }};",
        "tests.ts": taking + check.source,
        f"{OUT}/proof.js": base.driver("proof.js"),
    }
    return _recipe(files, ("proof.js",))


def _is_exported(name: str, mask: str) -> bool:
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    declared = rf"\s+(?!default\b)(?:\w+[\s*]+){{1,3}}{word}"
    return bool(re.search(rf"\bexport(?:{declared}|\s*\{{[^{{}}]*{word}(?!\s+as\b))", mask))


def _recipe(files: Tree, start: tuple[str, ...]) -> Recipe:
    node, tsc = locate().programs["node"], locate().programs["tsc"]
    # Ours stand in for them.
    files = {name: _NODES_TYPES.sub("", text) for name, text in files.items()}
    files |= {"node.d.ts": base.driver("node.d.ts")}
    sources = [name for name in files if name.endswith(".ts")]
    library = Path(tsc).parents[1] / "lib/typescript.js"
    return Recipe(
        files=files,
        steps=((node, tsc, *_OPTIONS, *sources),),
        warm=(node, _warm_compiler(), str(library)) if library.is_file() else (),
        command=(node, *start),
    )


@functools.cache
def _warm_compiler() -> str:
    script = base.DRIVERS / "warm_compiler.js"

    def make(folder: Path) -> None:
        shutil.copyfile(script, folder / "compiler.cjs")

    return str(base.cached(locate(), [script.read_bytes()], make) / "compiler.cjs")
