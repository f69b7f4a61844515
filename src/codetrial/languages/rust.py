"""Rust 2021. The tests are `#[test]` functions or a `main`, in a module inside the answer's."""

import functools
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from codetrial.core.checks import Harness
from codetrial.core.records import Tree
from codetrial.languages import base, c, gcc_steps
from codetrial.languages.base import Library, Recipe, Toolchain
from codetrial.languages.declarations import declarations
from codetrial.languages.lexing import block_end, masked, substitute
from codetrial.languages.runtime.files import OUT

_REGISTRY = Path("/usr/share/cargo/registry")
_CRATES = {"md5": "0.7", "rand": "0.8", "regex": "1"}
# Without those that only add speed, which need more crates and take twice as long to compile.
_FEATURES = {"regex": 'default-features = false\nfeatures = ["std", "unicode"]\n'}
_INNER_ATTRIBUTES = r"(?:\s*+#!\[[^\]]*+\])*+"

KNOWN_GOOD = (
    "fn twice(n: i32) -> i32 { 2 * n }",
    Harness(language="rust", source="fn main() { assert_eq!(twice(21), 42); }"),
)


@functools.cache
def locate() -> Toolchain:
    said = base.ask(base.which("rustc"), "--print", "sysroot", "--print", "target-libdir")
    root, libraries = said.splitlines()
    rustc, linker = base.which(f"{root}/bin/rustc"), c.locate()
    programs = {"rustc": rustc, **linker.programs}
    # rustup's toolchains have it, and it links in a third of the time.
    lld = Path(libraries).with_name("bin") / "rust-lld"
    if "gold" in programs and lld.is_file():
        programs["rust-lld"] = str(lld)
    return Toolchain(
        version=" ".join(base.ask(rustc, "--version").split()[:2]),
        programs=programs,
        readable=(rustc, f"{root}/lib", *linker.readable),
        variables={"LD_LIBRARY_PATH": f"{libraries}:{root}/lib"},
        cache=base.cache_for("rust"),
    )


def program(source: str) -> Recipe:
    return _recipe({"solution.rs": source}, ("-O",))


def tests(source: str, check: Harness) -> Recipe:
    """Their module is declared ahead of the answer, out of reach of its macros and comments."""
    proof, ours = base.unguessable(base.driver("proof.rs"))
    code = substitute(r"#\[cfg\(test\)\]", "", check.source, "rust")
    calls = " && ".join(_calls(code, "super::")) or "passes(super::main)"
    code = substitute(r"#\[(?:test|ignore|should_panic)\b[^\]]*\]", "", code, "rust")
    # A prompt may hold an empty `main`, and its completion run on into another.
    if [each.name for each in declarations(source, "rust")].count("main") > 1:
        source = substitute(r"(?m)^fn main\(\) ?\{\}", "", source, "rust")
    start = re.match(_INNER_ATTRIBUTES, masked(source, "rust")).end()  # type: ignore[union-attr]
    # Inner doc comments are attributes too, which may not follow an item.
    rest = re.sub(r"(?m)^([ \t]*/[/*])!", r"\1 ", source[start:])
    # The answer's lints would reach our code, and its own unused `main`.
    attributes = substitute(r"\b(?:deny|forbid)(?=\s*\()", "allow", source[:start], "rust")
    files = {
        "solution.rs": f'{attributes}#![no_main] #[path = "tests.rs"] mod {ours}; {rest}',
        "tests.rs": f"use super::*; {_opened(code)}\n{proof.replace('TESTS', calls)}",
    }
    return _recipe(files, externs(check.libraries))


def _inner(mask: str) -> tuple[int, int]:
    start = mask.index("{")
    return start + 1, block_end(mask, start)


def _calls(code: str, path: str) -> Iterator[str]:
    for each in declarations(code, "rust"):
        head = each.mask.partition("{")[0]
        if re.search(r"\bmod\s", head) and "{" in each.mask:
            start, end = _inner(each.mask)
            yield from _calls(each.text[start:end], f"{path}{each.name}::")
        elif "#[test]" in head and "#[ignore" not in head:
            yield f"{'!' * ('#[should_panic' in head)}passes({path}{each.name})"


def _opened(code: str, nested: bool = False) -> str:
    """With each nested function and module public, so that it can be called."""
    parts = []
    for each in declarations(code, "rust"):
        text, item = each.text, re.match(r"(?:\s|#\[[^\]]*+\])*+(pub\s+)?(fn|mod)\s", each.mask)
        if item and item[2] == "mod" and "{" in each.mask:
            start, end = _inner(each.mask)
            text = text[:start] + _opened(text[start:end], nested=True) + text[end:]
        if item and nested and not item[1]:
            text = f"{text[: item.start(2)]}pub {text[item.start(2) :]}"
        parts.append(text)
    return "".join(parts)


def _recipe(files: Tree, flags: tuple[str, ...]) -> Recipe:
    rustc = locate().programs["rustc"]
    # Linking with the shared standard library takes a fraction of the time.
    options = ("prefer-dynamic", "strip=symbols", "codegen-units=1", *_linker())
    start = (rustc, "--edition=2021", "--sysroot", str(Path(rustc).parents[1]), "-Awarnings")
    tuning = (f"-C{option}" for option in options)
    step = (*start, *tuning, *flags, "solution.rs", "-o", f"{OUT}/program")
    return Recipe(files=files, steps=(step,), command=("./program",))


def _linker() -> tuple[str, ...]:
    programs = locate().programs
    if "rust-lld" not in programs:
        return f"linker={programs['cc']}", *["link-arg=-fuse-ld=gold"] * ("gold" in programs)
    words = ("--threads=1", *gcc_steps.start_up_arguments(programs["cc"]))
    return (
        f"linker={programs['rust-lld']}",
        "linker-flavor=ld.lld",
        *(f"link-arg={w}" for w in words),
    )


def _is_packaged(crate: str) -> bool:
    return any(_REGISTRY.glob(f"{crate}-{_CRATES[crate]}.*"))


def externs(crates: tuple[str, ...]) -> tuple[str, ...]:
    flags: list[str] = []
    for crate in crates:
        folder = _built(crate)
        flags += ["--extern", f"{crate}={min(folder.glob(f'lib{crate}-*.rlib'))}"]
        flags += ["-L", f"dependency={folder}"]
    return tuple(flags)


@functools.cache
def _built(crate: str) -> Path:
    def make(folder: Path) -> None:
        work = folder / "work"
        work.mkdir()
        (work / "lib.rs").touch()
        (work / "Cargo.toml").write_text(
            '[package]\nname = "crates"\nversion = "0.0.0"\n[lib]\npath = "lib.rs"\n[workspace]\n'
            f'[profile.dev]\ndebug = false\n[dependencies.{crate}]\nversion = "{_CRATES[crate]}"\n'
            f"{_FEATURES.get(crate, '')}"
        )
        settings = ['source.crates-io.replace-with="os"', f'source.os.directory="{_REGISTRY}"']
        local = [word for setting in settings for word in ("--config", setting)]
        variables = {"RUSTC": locate().programs["rustc"], "CARGO_TARGET_DIR": str(work)}
        # A home of its own, so that a mirror in the user's settings does not take its place.
        variables |= {"CARGO_HOME": str(work)} if _is_packaged(crate) else {}
        command = [base.which("cargo"), "build", *(local if _is_packaged(crate) else ())]
        base.ask(*command, variables=variables | {"RUSTFLAGS": ""}, folder=work)
        for library in work.glob("debug/deps/*.rlib"):
            os.rename(library, folder / library.name)
        shutil.rmtree(work)

    return base.cached(locate(), (crate, _CRATES[crate]), make)


# Cargo fetches a crate that Debian has not installed.
LIBRARIES = {
    name: Library(
        present=lambda: bool(shutil.which("cargo")),
        install=f"apt-get install cargo librust-{name}-dev",
        prepare=functools.partial(_built, name),
    )
    for name in _CRATES
}
