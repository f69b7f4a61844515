"""Go. The tests are `Test…` functions, in the answer's package.

The compiler and the linker are called directly: `go test` would need a cache that it can write.
"""

import functools
import json
import os
import re
from pathlib import Path

from codetrial.core.checks import Harness
from codetrial.core.records import Tree
from codetrial.languages import base
from codetrial.languages.base import Library, Recipe, Refused, Toolchain
from codetrial.languages.declarations import bound_by, declarations, names
from codetrial.languages.lexing import masked, substitute, words
from codetrial.languages.runtime.files import OUT

_TEST = r"(?m)^[ \t]*func\s+(Test(?![a-z]|Main\b)\w*)\s*\("
_TESTIFY = "github.com/stretchr/testify"
# A use of each package that a prelude may name, since Go refuses an unused import.
_USES = {
    "bytes": "Equal", "crypto/md5": "New", "fmt": "Sprint", "math": "Abs", "math/rand": "Int",
    "regexp": "Compile", "sort": "Ints", "strconv": "Itoa", "strings": "Join", "testing": "Short",
    "time": "Now",
}  # fmt: skip
_PREDECLARED = re.compile(
    r"true|false|nil|len|cap|append|make|new|copy|panic|recover|any|bool|byte|rune|string|error"
    r"|u?int\d*|uintptr|float(?:32|64)"
)
_IMPORTED = re.compile(r'(?:(?<!\w)(?!import\b)(?P<alias>\w++|\.)[ \t]*+)?"(?P<path>[\w./-]++)"')
_PACKAGE = r"\A\s*+\bpackage[ \t]+\w+"

KNOWN_GOOD = (
    "func twice(n int) int { return 2 * n }",
    Harness(
        language="go",
        source='import "testing"\nfunc TestIt(t *testing.T) { if twice(21) != 42 { t.Fail() } }',
    ),
)


@functools.cache
def locate() -> Toolchain:
    go = base.which("go")
    said = json.loads(base.ask(go, "env", "-json", "GOROOT", "GOTOOLDIR", "GOVERSION"))
    tools = {name: base.which(f"{said['GOTOOLDIR']}/{name}") for name in ("compile", "link")}
    return Toolchain(
        version=f"Go {said['GOVERSION'].removeprefix('go')}",
        programs={"go": go, **tools},
        readable=(f"{said['GOROOT']}/pkg", said["GOTOOLDIR"]),
        variables={"GOMAXPROCS": "2", "GOROOT": said["GOROOT"]},
        has_threads=True,
        cache=base.cache_for("go"),
    )


def _gopath() -> str | None:
    roots = [*os.environ.get("GOPATH", "").split(":"), "/usr/share/gocode"]
    return next((r for r in roots if r and Path(r, "src", _TESTIFY, "assert").is_dir()), None)


def program(source: str) -> Recipe:
    return _recipe({"solution.go": _in_main(source)}, ())


def tests(source: str, check: Harness) -> Recipe:
    defined = set(names(source, "go"))
    grouped = {name for each in declarations(source, "go") for name in bound_by(each, "go")}
    used = grouped & words(check.source, "go")
    if shadowed := sorted(filter(_PREDECLARED.fullmatch, used)):
        raise Refused(f"the answer redefines {shadowed[0]}, which is built in")
    proof, ours = base.unguessable(base.driver("proof.go"))
    found = re.findall(_TEST, masked(check.source, "go"))
    # The answer's own demonstration, tests and helpers give way to the tests' names.
    clashing = grouped & _names_of_the_tests(check)
    for name in clashing:
        source = substitute(rf"(?<![\w.]){name}\b", f"{ours}_own_{name}", source, "go")
    source, defined = _without_unused_imports(source), defined - clashing
    listed = "".join(f'{{Name: "{name}", F: {name}}}, ' for name in found)
    files = {
        "proof.go": proof.replace("TESTS", listed),
        "solution.go": with_prelude(source, check.prelude, defined),
        "tests.go": with_prelude(check.source, check.prelude, defined),
    }
    return _recipe(files, check.libraries)


def _names_of_the_tests(check: Harness) -> set[str]:
    """What they define, and the packages that they use."""
    mask = masked(check.source, "go")
    packages = {path.rpartition("/")[2] for path in check.prelude}
    packages = {name for name in packages if re.search(rf"(?<![\w.]){name}\.", mask)}
    imports = "".join(each.text for each in declarations(check.source, "go") if each.is_import)
    packages |= {_package_name(found) for found in _IMPORTED.finditer(imports)}
    return {"main", *names(check.source, "go"), *packages} - {"init", "_", *check.takes}


def _package_name(imported: re.Match[str]) -> str:
    return imported["alias"] or re.sub(r"/v\d+$", "", imported["path"]).rpartition("/")[2]


def _without_unused_imports(source: str) -> str:
    """Go refuses them. Each gets the blank name, so that the package must still exist."""
    used = set(re.findall(r"(?<!\w)(\w++)\s*+\.", masked(source, "go"))) | {"."}

    def blanked(found: re.Match[str]) -> str:
        return found[0] if _package_name(found) in used else f' _ "{found["path"]}"'

    parts = declarations(source, "go")
    return "".join(_IMPORTED.sub(blanked, e.text) if e.is_import else e.text for e in parts)


def _in_main(source: str) -> str:
    """Line numbers stay as they are."""
    if clause := re.match(_PACKAGE, mask := masked(source, "go")):
        return f"{source[: mask.index('package')]}package main{source[clause.end() :]}"
    return f"package main; {source}"


def with_prelude(source: str, prelude: tuple[str, ...], defined: set[str]) -> str:
    """In package main. Of `prelude`, what it uses is imported, and what it imports is used."""
    source = _in_main(source)
    mask = masked(source, "go")
    imports = "".join(each.text for each in declarations(source, "go") if each.is_import)
    added = uses = ""
    for path in prelude:
        name = path.rpartition("/")[2]
        is_imported = bool(re.search(rf'(?:[(;\n]|import)\s*+"{path}"', imports))
        is_taken = name in defined or re.search(rf"\b{name}\b", imports)
        if not is_taken and re.search(rf"(?<![\w.]){name}\.", mask):
            added, is_imported = f'{added}; import "{path}"', True
        uses += f"\nvar _ = {name}.{_USES[path]}" if is_imported else ""
    end = mask.index("package main") + len("package main")
    return f"{source[:end]}{added}{source[end:]}{uses}\n"


def _recipe(files: Tree, libraries: tuple[str, ...]) -> Recipe:
    tools, packages = locate().programs, ("-importcfg", _packages(libraries))
    return Recipe(
        files=files,
        steps=(
            (tools["compile"], *packages, "-p", "main", "-complete", "-dwarf=false", "-pack",
             "-o", "main.a", *files),
            (tools["link"], *packages, "-s", "-w", "-o", f"{OUT}/program", "main.a"),
        ),
        command=("./program",),
    )  # fmt: skip


@functools.cache
def _packages(libraries: tuple[str, ...]) -> str:
    """A file that says where each compiled package is."""
    wanted = [f"{_TESTIFY}/assert", f"{_TESTIFY}/require"] if libraries else []

    def make(folder: Path) -> None:
        variables = {"GO111MODULE": "off", "GOFLAGS": "", "GOPATH": _gopath() or str(folder)}
        # Before 1.20 the library comes compiled, with cgo. Later it is ours to compile, without.
        is_compiled = any(Path(locate().variables["GOROOT"]).glob("pkg/*/fmt.a"))
        variables |= {"GOCACHE": str(Path(locate().cache, "built", "objects"))}
        variables |= {} if is_compiled else {"CGO_ENABLED": "0"}
        line = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}"
        command = (locate().programs["go"], "list", "-export", "-deps", "-f", line, "std", *wanted)
        listed = re.findall(r"packagefile (.*?)=(.*)", base.ask(*command, variables=variables))
        lines = [f"packagefile {name}={_kept(path, folder)}\n" for name, path in listed]
        (folder / "packages").write_text("".join(lines))

    return str(base.cached(locate(), libraries, make) / "packages")


def _kept(path: str, folder: Path) -> str:
    """Go trims its cache of what it has not used lately, so we hold a link of our own."""
    if not path.startswith(locate().cache):
        return path
    if not (kept := folder / os.path.basename(path)).exists():
        kept.hardlink_to(path)
    return str(kept)


LIBRARIES = {
    "testify": Library(
        present=lambda: _gopath() is not None,
        install="apt-get install golang-github-stretchr-testify-dev",
        prepare=lambda: _packages(("testify",)),
    )
}
