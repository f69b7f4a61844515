"""Java. The tests are a class with a `main`, run with assertions on."""

import functools
import os
import re
from pathlib import Path

from codetrial.core.checks import Harness
from codetrial.core.records import Tree
from codetrial.languages import base
from codetrial.languages.base import HEAP, STACK, Library, Recipe, Refused, Toolchain
from codetrial.languages.declarations import declarations, members
from codetrial.languages.lexing import masked, substitute, words
from codetrial.languages.runtime.files import OUT

MAIN = r"\bvoid\s+main\s*\("
_PUBLIC = r"[^{]*?\b(public)\b"
_JAVATUPLES = ("/usr/share/java/javatuples.jar", "/usr/share/java/javatuples/javatuples.jar")
_JVM = (
    "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=2", "-Xshare:auto",
    "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Djava.io.tmpdir=.",
)  # fmt: skip
# The optimising compiler costs more than it gives back to javac, even over hundreds of builds.
_COMPILER_JVM = (*_JVM, "-XX:TieredStopAtLevel=1", "-Xms64m", "-Xmx2g", "-Xss16m")
# Plain string concatenation starts 30 ms sooner than the default, which is linked at run time.
_OPTIONS = ("-proc:none", "-nowarn", "-encoding", "UTF-8", "-XDstringConcat=inline", "-d", OUT)

KNOWN_GOOD = (
    "class Solution { static int twice(int n) { return 2 * n; } }",
    Harness(
        language="java",
        source="class Main { static void main(String[] a) { assert Solution.twice(2) == 4; } }",
        takes=("Solution",),
    ),
)


@functools.cache
def locate() -> Toolchain:
    javac = base.which("javac")
    home = Path(javac).resolve().parents[1]
    if not (home / "release").is_file():
        said = base.ask(javac, "-J-XshowSettings:properties", "-J-version")
        home = Path(said.partition("java.home = ")[2].partition("\n")[0])
    programs = {name: base.which(str(home / "bin" / name)) for name in ("java", "javac")}
    jars = [*os.environ.get("CLASSPATH", "").split(":"), *_JAVATUPLES]
    for jar in reversed(jars):
        if re.fullmatch(r"javatuples.*\.jar", os.path.basename(jar)) and os.path.isfile(jar):
            programs["javatuples"] = os.path.realpath(jar)
    version = re.search(r'JAVA_VERSION="(.*)"', (home / "release").read_text(errors="replace"))
    # Debian links the settings from /etc. Those for remote management can hold passwords.
    links = [p for part in ("conf", "lib") for p in (home / part).rglob("*") if p.is_symlink()]
    settings = [str(link.resolve()) for link in links if "management" not in link.parts]
    return Toolchain(
        version=f"Java {version[1] if version else ''}",
        programs=programs,
        readable=(str(home), *programs.values(), *settings, *_conda_libraries(home)),
        # The launcher finds these through /proc, which a container may not lend us.
        variables={"LD_LIBRARY_PATH": f"{home}/lib/server:{home}/lib:{home.parent}/lib"},
        cache=base.cache_for("java"),
    )


def _conda_libraries(home: Path) -> list[str]:
    return [str(home.parent)] if (home.parent.parent / "conda-meta").is_dir() else []


def program(source: str) -> Recipe:
    code, start = _in_any_file(source), _main_class(source)
    # A static import names the program's own classes by their package.
    if package := re.match(r"\s*package\s+([\w.]+)\s*;", masked(source, "java")):
        code, start = f"package {package[1]};{code}", f"{package[1]}.{start}"
    return _recipe({"Solution.java": code}, (), ("-DONLINE_JUDGE=true", start))


def tests(source: str, check: Harness) -> Recipe:
    # Java reads these escapes first of all, so they could hide a name from us.
    plain = re.sub(r"\\u+00([2-7][0-9a-fA-F])", lambda code: chr(int(code[1], 16)), source)
    defined = {each.name for each in declarations(plain, "java")} - set(check.takes)
    used = {w for w in words(check.source, "java") if w[0].isupper() or w in ("java", "org")}
    own = {each.name for each in declarations(check.source, "java")}
    if shadowed := defined & used - own:
        raise Refused(f"the answer defines {min(shadowed)}, which the tests take from the library")
    # A demonstration often has the name of the tests' class.
    for name in sorted(defined & own - {""}):
        source = substitute(rf"\b{re.escape(name)}\b", f"{name}OfTheAnswer", source, "java")
    files = {"Solution.java": _in_any_file(source), "Tests.java": _in_any_file(check.source)}
    jars = tuple(locate().programs[name] for name in check.libraries)
    return _recipe(files, jars, ("-ea", "codetrial.Proof", _main_class(check.source)))


def _recipe(files: Tree, jars: tuple[str, ...], start: tuple[str, ...]) -> Recipe:
    java, javac, ours = locate().programs["java"], locate().programs["javac"], _our_classes()
    options = (*(f"-J{flag}" for flag in _COMPILER_JVM), *_OPTIONS)
    memory = (f"-Xmx{HEAP}m", "-Xms16m", f"-Xss{STACK}m")
    return Recipe(
        files=files,
        steps=((javac, *options, "-cp", ":".join(jars) or os.devnull + ".d", *files),),
        warm=(java, *_COMPILER_JVM, "-cp", ours, "codetrial.WarmCompiler"),
        # The answer's classes come last, so that none can stand in for a library's or ours.
        command=(java, *_JVM, *memory, "-cp", ":".join([ours, *jars, "."]), *start),
    )


@functools.cache
def _our_classes() -> str:
    sources = sorted(base.DRIVERS.glob("*.java"))

    def make(folder: Path) -> None:
        base.ask(locate().programs["javac"], "-d", str(folder), *map(str, sources))

    return str(base.cached(locate(), [path.read_bytes() for path in sources], make))


def _in_any_file(source: str) -> str:
    """Without the package and the `public` that tie a class to a file's name."""
    parts = []
    for each in declarations(source, "java"):
        tie = re.match(rf"\s*(package\s[^;]*;)|{_PUBLIC}", each.mask)
        start, end = tie.span(tie.lastindex or 0) if tie else (0, 0)
        parts.append(each.text[:start] + each.text[end:])
    return "".join(parts)


def _main_class(source: str) -> str:
    starters = [each for each in declarations(source, "java") if re.search(MAIN, each.mask)]
    if not starters:
        return "Main"
    # A library class that is pasted in may bring a `main` of its own. Judges start the public one.
    chosen = max(starters, key=lambda c: (bool(re.match(_PUBLIC, c.mask)), c.name == "Main"))
    inner = [each for each in members(chosen) if re.search(MAIN, each.mask)]
    nested = inner and all(each.is_type for each in inner)
    return f"{chosen.name}${inner[0].name}" if nested else chosen.name


LIBRARIES = {
    "javatuples": Library(
        present=lambda: "javatuples" in locate().programs,
        install="apt-get install libjavatuples-java, or name its jar in CLASSPATH",
    )
}
