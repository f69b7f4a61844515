"""JavaScript, on Node.js. The tests are a script, in which `console.assert` counts too."""

import functools
import re

from codetrial.core.checks import Harness
from codetrial.core.records import Tree
from codetrial.languages import base
from codetrial.languages.base import HEAP, STACK, Library, Recipe, Toolchain
from codetrial.languages.declarations import Declaration, declarations
from codetrial.languages.lexing import substitute
from codetrial.languages.runtime.files import OUT

LIBRARIES: dict[str, Library] = {}
KNOWN_GOOD = (
    "const twice = (n) => 2 * n",
    Harness(language="javascript", source="console.assert(twice(21) === 42)", takes=("twice",)),
)
MAIN_FLAGS = (f"--stack-size={STACK}000", f"--max-old-space-size={HEAP}", "-r", "./blocking.js")
"""Only for main programs: with any flag of V8's, Node.js compiles its own modules afresh."""
_QUICK_START = ("--no-rehash-snapshot",)
"""Saves a tenth of the start, unless one of those modules is then loaded."""
_META = 'Object({ url: "file:///solution.js" })'
_IMPORT = re.compile(r"import\s+(?:(?P<what>[^'\"]+?)\s*from\s*)?(?P<path>['\"][^'\"]*['\"])")
_EXPORT = re.compile(
    r"\s*(export\s*\{[^}]*\}|export\s+default\s+[\w$]+\s*;?\s*$|export(?:\s+default)?\b)"
)


@functools.cache
def _about_node() -> tuple[tuple[str, ...], str]:
    """A version manager's stand-in is a script, so Node.js is asked where it really is."""
    node = base.which("node", "nodejs")
    maps = "try { fs.readFileSync('/proc/self/maps', 'latin1') } catch { '' }"
    question = f"console.log(process.version, process.execPath); {maps}"
    try:
        return _QUICK_START, base.ask(node, *_QUICK_START, "-p", question)
    except base.Missing:
        return (), base.ask(node, "-p", question)


@functools.cache
def locate() -> Toolchain:
    first, _, maps = _about_node()[1].partition("\n")
    version, _, node = first.partition(" ")
    # Newer versions map hundreds of MB for compiled code, and never touch most of it.
    for_code = re.findall(r"(?m)^(\w+)-(\w+) rwxp", maps)
    return Toolchain(
        version=f"Node.js {version.removeprefix('v')}",
        programs={"node": node},
        readable=(*base.libraries_beside(node), "/usr/share/nodejs"),
        variables={"OPENSSL_CONF": "/dev/null"},
        has_threads=True,
        reserved_bytes=sum(int(end, 16) - int(start, 16) for start, end in for_code),
    )


def program(source: str) -> Recipe:
    is_module = any(
        each.is_import or _EXPORT.match(each.mask) for each in declarations(source, "javascript")
    )
    node, name = locate().programs["node"], "solution.mjs" if is_module else "solution.js"
    return Recipe(
        files={f"{OUT}/{name}": source} | main_files(),
        steps=((node, "--check", f"{OUT}/{name}"),),
        command=(node, *MAIN_FLAGS, name),
    )


def main_files() -> Tree:
    """What `MAIN_FLAGS` need."""
    return {f"{OUT}/blocking.js": base.driver("blocking.js")}


def tests(source: str, check: Harness) -> Recipe:
    files = {"solution.js": _as_script(source), "tests.js": _as_script(check.source)}
    flags = () if "require(" in files["tests.js"] else _about_node()[0]
    return Recipe(
        files=files | {"proof.js": base.driver("proof.js")},
        command=(locate().programs["node"], *flags, "proof.js", *check.takes),
    )


def _as_script(source: str) -> str:
    """With `require` for each import, and without exports: the tests see every top-level name."""
    if not re.search(r"\b(?:import|export)\b", source):
        return source
    source = substitute(r"\bimport\.meta\b", _META, source, "javascript")
    return "".join(map(_without_module_syntax, declarations(source, "javascript")))


def _without_module_syntax(part: Declaration) -> str:
    if export := _EXPORT.match(part.mask):
        return part.text[: export.start(1)] + part.text[export.end(1) :]
    start = len(part.mask) - len(part.mask.lstrip())
    if not part.is_import or not (found := _IMPORT.match(part.text, start)):
        return part.text
    targets = re.findall(r"\{[^}]*\}|[\w$]+(?=\s*(?:,|$))", found["what"] or "")
    patterns = [re.sub(r"\s+as\s+", ": ", target) for target in targets]
    required = "".join(f"const {pattern} = require({found['path']});" for pattern in patterns)
    return part.text[:start] + required + part.text[found.end() :]
