"""What C and C++ have in common: the compiler's driver, and the preprocessor."""

import itertools
import os
import re
import shutil
from pathlib import Path

from codetrial.core.checks import Harness
from codetrial.languages import base, gcc_steps
from codetrial.languages.base import Recipe, Refused, Step, Toolchain
from codetrial.languages.declarations import Declaration, declarations
from codetrial.languages.lexing import block_end, masked, substitute, words
from codetrial.languages.runtime.files import OUT

_EVERYTHING = "bits/stdc++.h"
_LARGE_IN_C = ("math.h", "stdio.h", "stdlib.h", "string.h")
_PROGRAM = f"{OUT}/program"
_STANDARDS = {"c": "-std=gnu17", "cpp": "-std=gnu++17"}
_KINDS = {"c": "c", "cpp": "c++"}
_GAP = r"(?:\s|/\*(?:[^*]|\*(?!/)){0,999}+\*/)"
# In comments and strings too, since one too many does no harm and a disguised one would.
_DEFINE = re.compile(rf"(?:#|%:){_GAP}*+define{_GAP}++(\w+)(?=(.{{0,80}}))")
_NO_MACRO = r"\d|(?:defined|(?:and|or|xor|not)(?:_eq)?|bitand|bitor|compl)$"
_NUMBER = re.compile(r"[ \t][ \t(+-]*\d[\w.+-]*[ \t)]*(?://.*)?")
_OUR_ASSERT = '#include "asserting.h"'
_UNQUALIFIED = r"(?<![\w.])(?<!->)(?<!::)%s\b"
_FUNCTION = re.compile(r"[^{=]*\)[^{=;]*\{")
_WITH_A_BODY = r"\s*\([^(){};]*+\)[^(){};]*+\{"
_VARIABLE = re.compile(r"(?!\s*+(?:(?:extern|typedef|using)\b|#))[^(){=;]*+[=;]")
_MAIN = r"\bint\s+main\s*\(\s*(?:void\s*)?([^)]*)\)"


def locate(language: str, *names: str) -> Toolchain:
    compiler = _behind_any_cache(base.which(*names))
    said = base.ask(compiler, "-fsyntax-only", "-v", "-x", _KINDS[language], os.devnull)
    headers = re.findall(r"(?m)^ (/\S+)$", said.partition("#include <...>")[2])
    version = re.search(r"(gcc|clang) version (\S+)", said)
    prefix = Path(os.path.realpath(compiler)).parents[1]
    own = [prefix / name for name in ("bin", "lib", "lib64", "libexec")]
    own += prefix.glob("*-linux-gnu")
    programs = {"cc": compiler}
    is_system_gcc = str(prefix) == "/usr" and version and version[1] == "gcc"
    # It links a small program in half the time. With it, we run gcc's steps ourselves.
    if is_system_gcc and (gold := shutil.which("ld.gold", path="/usr/bin")):
        programs["gold"] = gold
    return Toolchain(
        version=f"{version[1]} {version[2]}" if version else os.path.basename(compiler),
        programs=programs,
        readable=(compiler, *map(str, own), *map(os.path.normpath, headers)),
        cache=base.cache_for(language),
    )


def _behind_any_cache(compiler: str) -> str:
    """ccache and its like stand in for a compiler on PATH, and need files that are not ours."""
    if Path(compiler).resolve().name not in ("ccache", "sccache", "distcc"):
        return compiler
    return base.which(f"/usr/bin/{os.path.basename(compiler)}")


def has_header(toolchain: Toolchain, header: str) -> bool:
    return any(Path(folder, header).is_file() for folder in toolchain.readable)


def program(toolchain: Toolchain, language: str, source: str) -> Recipe:
    name = f"solution.{language}"
    # As on the judges: contest programs read a local file without it.
    options, headers = ("-O2", "-DONLINE_JUDGE"), _leading_headers(source, language)
    steps = _steps(toolchain, language, name, source, options, headers)
    return Recipe(files={name: source}, steps=steps, command=("./program",))


def tests(toolchain: Toolchain, source: str, check: Harness) -> Recipe:
    """Each is a file of its own, so that no comment or #if of the answer's reaches the tests."""
    language = check.language
    proof, ours = base.unguessable(base.driver("proof.c"))
    _refuse_new_equality(source, check)
    source = _with_main_typed(source, language)
    own_tests, arguments = _with_main_renamed(check, ours)
    for name in _shared_helpers(source, check):
        own_tests = substitute(_UNQUALIFIED % name, f"{ours}_own_{name}", own_tests, language)
    lines = [
        proof,
        f"#define main {ours}_of_the_answer",
        f'#include "solution.{language}"',
        *(f"#undef {name}" for name in ("main", *_macros(source, check))),
        _OUR_ASSERT,
        f'#include "tests.{language}"',
        f"int main(int count, char **words) {{ {ours}_end({ours}_tests({arguments})); }}\n",
    ]
    files = {
        f"main.{language}": "\n".join(lines),
        f"solution.{language}": source + "\n\n",
        f"tests.{language}": own_tests,
        "asserting.h": "#undef assert\n#define assert(...) ((__VA_ARGS__) ? (void)0 : "
        f'{ours}_fail("assertion failed: ", #__VA_ARGS__))\n',
    }
    headers = check.prelude or _leading_headers(source, language)
    text = source + check.source
    steps = _steps(toolchain, language, f"main.{language}", text, ("-O0",), headers)
    return Recipe(files=files, steps=steps, command=("./program",))


def _with_main_typed(source: str, language: str) -> str:
    """Contestants leave out its `int`, which C++ forgives under no other name."""
    if not re.search(r"\bmain\s*\(", source):
        return source
    return "".join(
        f"{each.text[: start.end()]}int {each.text[start.end() :]}"
        if (start := re.match(r"\s*+(?=main\s*\()", each.mask))
        else each.text
        for each in declarations(source, language)
    )


def _shared_helpers(source: str, check: Harness) -> list[str]:
    """The tests' functions and variables that the answer could clash with, or overload.

    One that it only declares is there for it to use.
    """
    language, mask = check.language, masked(source, check.language)
    ours, theirs = declarations(check.source, language), declarations(source, language)
    functions = {each.name for each in ours if _FUNCTION.match(each.mask)}
    declared = {each.name for each in theirs if each.is_prototype}
    shared = {
        name
        for name in functions & words(source, language)
        if name not in declared or re.search(rf"\b{name}{_WITH_A_BODY}", mask)
    }
    shared |= _variables(ours) & _variables(theirs)
    return sorted(shared - {"main", *check.takes})


def _variables(parts: list[Declaration]) -> set[str]:
    return {
        each.name
        for each in parts
        if each.name.isidentifier() and _VARIABLE.match(each.mask) and not each.is_type
    }


def _refuse_new_equality(source: str, check: Harness) -> None:
    """An `==` for the library's types would be chosen over the library's own."""
    if check.language != "cpp" or "operator" not in source:
        return
    mask = masked(source, "cpp")
    types = set(re.findall(r"\b(?:struct|class|union|enum)\s+(\w+)\s*(?:final\s*)?[:{]", mask))
    for each in declarations(source, "cpp"):
        found = re.search(r"\boperator\s*([=!]=)\s*\((.*)", each.mask.partition("{")[0], re.S)
        if found and found[1] in check.source and not types & words(found[2], "cpp"):
            raise Refused(f"the answer redefines {found[1]} for types that are not its own")


def _with_main_renamed(check: Harness, ours: str) -> tuple[str, str]:
    code = "\n".join(map(_asserting_our_way, check.source.split("\n"), itertools.count(2)))
    mask = masked(code, check.language)
    if not (main := re.search(_MAIN + r"\s*(?=\{)", mask)):
        return code, ""
    end, name = block_end(mask, main.end()), mask.index("main", main.start())
    code = f"{code[:name]}{ours}_tests{code[name + 4 : end]};return 0;{code[end:]}\n"
    return code, "count, words" if main[1] else ""


def _asserting_our_way(line: str, following: int) -> str:
    """Any header may bring the library's `assert`, which calls what an answer could define."""
    if re.match(r'\s*#\s*include\s*"solution\.\w+"', line):
        return ""
    if re.match(r"\s*#\s*include\b", line):
        return f"{line}\n{_OUR_ASSERT}\n#line {following}"
    return line


def _macros(source: str, check: Harness) -> list[str]:
    """Those that end with the answer: all but named numbers, and those that the task asks for."""
    spliced = re.sub(r"\\[ \t\f\v]*(?:\r\n?|\n)", "", source)
    found = {
        name
        for name, body in _DEFINE.findall(spliced)
        if name == "NDEBUG" or not (re.fullmatch(r"[A-Z]\w*_\w+", name) and _NUMBER.fullmatch(body))
    }
    usable = {name for name in found if not re.match(_NO_MACRO, name)}
    return sorted(usable - set(check.takes))


def _leading_headers(source: str, language: str) -> tuple[str, ...]:
    """Those that are worth precompiling, where nothing before them could change them."""
    start = re.match(r"(?:\s|#[ \t]*include[ \t]*<[\w./+]+>)*+", masked(source, language))
    large = (_EVERYTHING,) if language == "cpp" else _LARGE_IN_C
    found = tuple(name for name in large if start and f"<{name}>" in start[0])
    # Loading a precompiled header takes as long as reading one of C's.
    return found if language == "cpp" or len(found) > 1 else ()


def _steps(
    toolchain: Toolchain,
    language: str,
    file: str,
    text: str,
    options: Step,
    headers: tuple[str, ...],
) -> tuple[Step, ...]:
    flags = (toolchain.programs["cc"], _STANDARDS[language], *options, "-w", "-pthread")
    before = ("-include", _precompiled(toolchain, language, flags, headers)) if headers else ()
    libraries = ("-lm", "-lcrypto") if "<openssl/" in text else ("-lm",)
    linking = ("-s", "-o", _PROGRAM, *libraries)
    gold = toolchain.programs.get("gold")
    direct = gold and gcc_steps.steps(flags, file, before, gold, linking)
    return direct or ((*flags, *before, "-pipe", file, *linking),)


def _precompiled(
    toolchain: Toolchain, language: str, flags: tuple[str, ...], headers: tuple[str, ...]
) -> str:
    text = "".join(
        f"using namespace {name[:-2]};\n" if name.endswith("::") else f"#include <{name}>\n"
        for name in headers
    )

    def make(folder: Path) -> None:
        (folder / "prelude.h").write_text(text)
        kind = f"{_KINDS[language]}-header"
        base.ask(*flags, "-x", kind, "prelude.h", "-o", "prelude.h.gch", folder=folder)

    return str(base.cached(toolchain, (flags, text), make) / "prelude.h")
