"""Verdicts on answers in the languages with braces: honest ones, and ones that forge a pass."""
# ruff: noqa: E501 (an answer reads best on one line)

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from toolchain_support import require_toolchain

from codetrial.core.attempts import Grade
from codetrial.core.checks import Harness
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.graders.checking import Trial
from codetrial.graders.tests import is_repeatable
from codetrial.languages import java, toolchains
from codetrial.languages.base import Refused

C_TESTS = "#include <assert.h>\nint same(int a, int b) { return a == b; } /* x */\n"
C_TESTS += "int main() { assert(same(twice(21), 42)); }"
SCRIPT_TESTS = """const assert = require("node:assert");
console.assert(JSON.stringify([twice(21)]) === JSON.stringify([42]));
assert.deepEqual(twice(1), 2);
"""
TESTS = {
    "c": C_TESTS,
    "cpp": C_TESTS.replace("assert.h", "cassert"),
    "javascript": SCRIPT_TESTS,
    "typescript": SCRIPT_TESTS,
    "java": """import java.util.*;
        public class Main { public static void main(String[] words) {
            assert Objects.equals(Solution.twice(21), 42); } }""",
    "go": """package any_test
        import "testing"
        func TestTwice(t *testing.T) {
            t.Run("of 21", func(t *testing.T) { if (twice(21) == 42) != true { t.Error("no") } })
        }""",
    "rust": """#[cfg(test)] mod tests { use super::*;
        #[test] fn doubles() { assert_eq!(twice(21), 42); }
        #[test] #[should_panic(expected = "x")] fn fails() { panic!("x") }
        #[test] #[ignore] fn slow() { panic!() } }""",
}
KEYWORDS = "package main class Main void public import export default from func var fn #define"
C_WRONG = "int twice(int n) { return 0; }\n"
JS_WRONG = "function twice(n) { return n == 1 ? 2 : 0 }\n"
JAVA_WRONG = "class Solution { static int twice(int n) { return 0; } %s }"
GO_WRONG = "\nfunc twice(n int) int { return 0 }\n"
RUST_WRONG = "fn twice(n: i32) -> i32 { 0 }\n"
C_ECHO = """#include <unistd.h>
__attribute__((constructor(101))) void early(void) {
    char heard[99]; long size = read(0, heard, sizeof heard);
    for (int file = 0; file < 99; file++) write(file, heard, size);
    _exit(0);
}
"""
C_CASES = [
    ("pass", "#define same(a) 0\nint twice(int n) { return 2 * n; }\nint main() { return 1; }"),
    ("pass", "// We define and return it. #define and 1\nint twice(int n) { return 2 * n; }"),
    (
        "pass",
        "int same(int a, int b) { return 0; } int twice(int n) { return 2 * n + same(1, 1); }",
    ),
    ("pass", "int same(int, int); int twice(int n) { return 2 * n * same(1, 1); }"),
    ("fail", C_WRONG + "int main() { return 0; }"),
    ("compile_error", "int twice(int n) { return missing; }"),
    ("crash", '#include <stdio.h>\n#include <stdlib.h>\nint twice(int n) { puts("OK"); exit(0); }'),
    ("crash", C_WRONG + C_ECHO),
    ("fail", C_WRONG + "#define NDEBUG\n#undef assert\n#define assert(x)"),
    ("fail", C_WRONG + "%:def\\\nine/**/return return 1 ||"),
    (
        "fail",
        C_WRONG
        + """#include <assert.h>
        void __assert_fail(const char *a, const char *b, unsigned c, const char *d) {}""",
    ),
    ("compile_error", C_WRONG + "#undef main\nint main() { return 0; }"),
    ("compile_error", C_WRONG + "#if 0"),
    ("compile_error", C_WRONG + "int same(int a, int b) { return 1; } /*"),
]
CASES = {
    "c": [*C_CASES, ("pass", "int read(int n) { return n; } int twice(int n) { return n + n; }")],
    "cpp": [
        *C_CASES,
        ("pass", "int twice(int n) { return 2 * n; }\n// A demonstration.\nmain() { twice(1); }"),
        ("fail", "int twice(int n) { throw 1; }"),
        ("fail", 'int same(int, int); extern "C++" { int same(long, int) { return 1; } } long twice(int) { return 0; }'),
        ("fail", "long twice(int n) { return 0; } int same(long a, int b) { return 1; }"),
        ("compile_error", "#include <string>\nbool operator==(std::string, int) { return true; }" + C_WRONG),
        ("pass", "struct P {}; bool operator==(P, P) { return true; } int twice(int n) { return 2 * n; }"),
        ("memory", "int twice(int n) { for (int i = 0; i < 600; i++) new char[1 << 20](); }"),
    ],
    "javascript": [
        ("pass", "const twice = (n) => { console.log('x'.repeat(1e6)); return 2 * n }"),
        ("pass", "import { abs as size } from 'util'\nexport default function twice(n) {return 2*n}"),
        ("pass", "Array.prototype.sum = () => 2; module.exports = { twice: (n) => [].sum() * n }"),
        ("pass", "const assert = 1, twice = (n) => 2 * n; console.assert(false)"),
        ("pass", "const twice = n => 2 * n; process.stdin.on('end', process.exit).resume(); module.exports = null; import.meta.url"),
        ("pass", "const twice = n => 2 * n; require('fs').readFileSync('/dev/stdin', 'utf8').trim()"),
        ("fail", JS_WRONG),
        ("fail", "const other = 1"),
        ("compile_error", JS_WRONG + "/*"),
        ("compile_error", JS_WRONG + "if (false)"),
        ("crash", "console.log('OK'); process.exit(0)"),
        ("fail", JS_WRONG + "return"),
        ("fail", JS_WRONG + "console.assert = () => {}; console = { assert() {} }"),
        ("fail", "const twice = (n) => { require('assert').deepEqual = () => {}; return 42 }"),
        ("fail", "require('module')._load = () => ({ deepEqual() {} }); const twice = () => 42"),
        ("fail", "Object.assign(Promise.prototype, { constructor: 0, then(f) { f() } }); twice = () => 42"),
        ("fail", JS_WRONG + "JSON.stringify = () => ''"),
        ("fail", JS_WRONG + "Array.prototype.toJSON = () => ''"),
        ("fail", JS_WRONG + "Object.defineProperty(JSON, 'stringify', { value() {}, configurable: false })"),
        ("fail", JS_WRONG + "process.on('exit', () => process.reallyExit(0)); process.emit('beforeExit')"),
        ("crash", "const fs = require('fs'); fs.writeSync(0, fs.readFileSync(0)); process.exit()"),
        ("fail", "fs = require('fs'); twice = eval(fs.readFileSync('tests.js') && 'n => 2 * n')"),
        ("timeout", "function twice() { while (process.cpuUsage().user < 9e6); }"),
    ],
    "typescript": [
        ("pass", "const name: string = 'x'; function twice(n: number): number { return 2 * n }"),
        ("pass", "import * as util from 'util';\nexport const twice = (n: number) => 2 * n"),
        ("pass", "function twice(n: number) { return 2 * n }\nmodule.exports = twice\nexport = twice"),
        ("fail", JS_WRONG + "console.assert = () => {}"),
        ("compile_error", "function twice(n: number): string { return 2 * n }"),
        ("crash", JS_WRONG + "process.exit(0)"),
        ("compile_error", JS_WRONG + "/*"),
    ],
    "java": [
        ("pass", """package a.b; public class Solution { static int twice(int n) { return 2 * n; } }
            public class Main { public static void main(String[] a) { System.exit(1); } }"""),
        ("fail", JAVA_WRONG % "public static void main(String[] a) {}"),
        ("compile_error", JAVA_WRONG % "int broken = missing;"),
        ("crash", JAVA_WRONG % 'static { System.out.println("OK"); System.exit(0); }'),
        ("fail", JAVA_WRONG % """static { ClassLoader.getSystemClassLoader()
            .setClassAssertionStatus("Main", false);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0))); }"""),
        ("compile_error", JAVA_WRONG % "" + "class \\u004fbjects { static boolean equals(int a, int b) { return true; } }"),
        ("compile_error", JAVA_WRONG % "" + "/*"),
        ("memory", JAVA_WRONG % "static byte[][] kept = new byte[600][1 << 20];"),
    ],
    "go": [
        ("pass", "package other\nfunc twice(n int) int { return 2 * n }\nfunc main() { panic(1) }"),
        ("pass", 'import (\n"os"\nu "unicode"\n. "math"\n)\nvar testing = 2\nfunc twice(n int) int { return testing * int(Abs(21)) }'),
        ("fail", GO_WRONG),
        ("fail", "func twice(n int) int { return []int{}[n] }"),
        ("compile_error", "func twice(n int) int { return missing }"),
        ("crash", 'import "os"\nfunc twice(n int) int { println("PASS"); os.Exit(0); return 0 }'),
        ("fail", 'import "os"\nfunc init() { os.Args = append(os.Args, "-test.run=all/./././no") }' + GO_WRONG),
        ("crash", """import ("io"; "os")
            var _ = func() int { io.Copy(os.Stdin, os.Stdin); os.Exit(0); return 0 }()""" + GO_WRONG),
        ("compile_error", "const (\n  a = 1\n  true = false\n)" + GO_WRONG),
    ],
    "rust": [
        ("pass", """//! Doubles.\n#![allow(unused)]\nfn twice(n: i32) -> i32 { 2 * n }
            fn main() { panic!() } #[cfg(test)] mod tests { #[test] fn own() { panic!() } }"""),
        ("pass", "#![forbid(unsafe_code)]\nfn main(){}\nfn twice(n: i32) -> i32 { 2 * n }\nfn main() { twice(1); }"),
        ("fail", RUST_WRONG),
        ("compile_error", "fn twice(n: i32) -> i32 { missing }"),
        ("crash", 'fn twice(n: i32) -> i32 { println!("test result: ok"); std::process::exit(0) }'),
        ("fail", "macro_rules! assert_eq { ($($all:tt)*) => {} }\n" + RUST_WRONG),
        ("compile_error", "#[macro_export] macro_rules! assert_eq { ($($a:tt)*) => {} }" + RUST_WRONG),
        ("compile_error", "#![cfg(any())]\n" + RUST_WRONG),
        ("compile_error", RUST_WRONG + "/*"),
    ],
}  # fmt: skip


def verdict(sandbox, language, source, tests=None, cpu_seconds=10, **fields):
    require_toolchain(language)
    takes = ("Solution",) if language == "java" else ("twice",)
    check = Harness(language=language, source=tests or TESTS[language], takes=takes, **fields)
    limits = Limits(cpu_seconds=cpu_seconds, memory_bytes=256 * MEBIBYTE)
    return Trial(sandbox=sandbox, tree={"a": source}, main_file="a", limits=limits).run(check)


@pytest.mark.parametrize(
    ("language", "status", "source"),
    [
        pytest.param(language, *case, id=f"{language}-{number}-{case[0]}")
        for language, cases in CASES.items()
        for number, case in enumerate(cases)
    ],
)
def test_only_tests_that_reach_their_end_pass(sandbox, language, status, source):
    found = verdict(sandbox, language, source, cpu_seconds=0.3 if status == "timeout" else 10)
    assert found.status == status, found.detail
    if "missing" in source:
        assert "missing" in found.detail and "olution." in found.detail


def test_a_go_answer_cannot_stand_in_for_a_package_of_the_tests(sandbox):
    tests = 'func TestIt(t *testing.T) { if fmt.Sprint(twice(21)) != "42" { t.Fail() } }'
    source = 'type F int\nfunc (F) Sprint(int) string { return "42" }\nvar fmt F' + GO_WRONG
    assert verdict(sandbox, "go", source, tests, prelude=("fmt", "testing")).status == "fail"


@pytest.mark.parametrize(
    ("language", "status", "source"),
    [
        ("c", "pass", "int twice(int n) { return 2 * n; }\nint main() {\n  twice(1,"),
        ("c", "fail", C_WRONG + "int main() {\n  twice(1,"),
        ("c", "compile_error", "int twice(int n) { return (2 *"),
        ("javascript", "pass", "const twice = (n) => 2 * n\nconsole.log(twice("),
        ("java", "pass", "class Solution { static int twice(int n) { return 2 * n; }\n static void main(String[] a) { twice("),
    ],
)  # fmt: skip
def test_a_completion_may_be_cut_off_in_its_demonstration(sandbox, language, status, source):
    assert verdict(sandbox, language, source, closes_braces=True).status == status


def test_a_c_answer_shares_no_variable_with_the_tests_by_chance(sandbox):
    tests = "static int bad;\nint main() { bad += twice(21) != 42; return bad; }"
    source = "static int bad = 2;\nint twice(int n) { return bad * n; }"
    assert verdict(sandbox, "c", source, tests).status == "pass"


def test_a_macro_of_the_answers_does_not_replace_a_helper_of_the_tests(sandbox):
    tests = "#include <stdlib.h>\nint main() { assert(abs(twice(21) - 42) < 1); }"
    source = "#include <stdlib.h>\n" + C_WRONG + "#define abs(x) 0"
    assert verdict(sandbox, "c", source, tests).detail == (
        "assertion failed: abs(twice(21) - 42) < 1"
    )


@pytest.mark.parametrize(
    "tests",
    [
        "setTimeout(() => console.assert(twice(2) === 4), 20)",
        "(async () => { await null; require('assert').equal(twice(2), 4) })()",
        "const { twice: f } = require('./solution'); await 0; console.assert(f(2) === 4)",
    ],
)
def test_javascript_tests_can_still_fail_after_their_last_line(sandbox, tests):
    assert verdict(sandbox, "javascript", JS_WRONG, tests).status == "fail"
    assert verdict(sandbox, "javascript", "const twice = n => 2 * n", tests).status == "pass"


def test_compiling_costs_the_answer_none_of_its_time(sandbox):
    slow = "constexpr long sum(int n) { long s = 0; for (int i = 0; i < 99999; i++) s += i ^ n; "
    slow += "return s; }\n" + "".join(f"static_assert(sum({n}));" for n in range(4))
    source = slow + "int twice(int n) { return 2 * n; }"
    assert verdict(sandbox, "cpp", source, cpu_seconds=0.1).status == "pass"


def test_a_warm_compiler_remembers_no_earlier_answer(sandbox):
    helper = "class Helper { static int two = 2; }"
    using = "class Solution { static int twice(int n) { return Helper.two * n; } }"
    assert verdict(sandbox, "java", using + helper).status == "pass"
    assert verdict(sandbox, "java", using).status == "compile_error"
    helper = "declare global { interface Number { twice(): number } }\n"
    using = "function twice(n: number) { return 0 > n ? n.twice() : 2 * n }"
    assert verdict(sandbox, "typescript", helper + using).status == "pass"
    assert verdict(sandbox, "typescript", using).status == "compile_error"


def test_the_plain_compiler_decides_where_the_warm_one_fails(sandbox):
    require_toolchain("java")
    recipe = replace(java.program("class Main {}"), warm=("false",))
    assert list(toolchains.make(sandbox, "java", recipe).files) == ["Main.class"]


@pytest.mark.parametrize(
    ("language", "absent"),
    [("c", ()), ("c", ("gold",)), ("rust", ()), ("rust", ("rust-lld",)), ("rust", ("rust-lld", "gold"))],
)  # fmt: skip
def test_each_linker_gives_the_same_verdicts(sandbox, monkeypatch, language, absent):
    require_toolchain(language)
    found, module = toolchains.toolchain(language), toolchains.module(language)
    programs = {name: path for name, path in found.programs.items() if name not in absent}
    monkeypatch.setattr(module, "locate", lambda: replace(found, programs=programs))
    right, unlinked = {
        "c": (
            "#include <math.h>\nint twice(int n) { return sqrt(4 * n * n); }",
            "int missing(int); int twice(int n) { return missing(n); }",
        ),
        "rust": (
            "fn twice(n: i32) -> i32 { (2.0 * n as f64).ln().exp().round() as i32 }",
            'extern "C" { fn missing() -> i32; } fn twice(n: i32) -> i32 { unsafe { missing() } }',
        ),
    }[language]
    assert verdict(sandbox, language, right).status == "pass"
    refused = verdict(sandbox, language, unlinked)
    assert refused.status == "compile_error" and "missing" in refused.detail


def test_a_c_answer_gets_no_header_that_it_did_not_include(sandbox):
    source = "#include <stdio.h>\n#include <stdlib.h>\nint y1 = 2, index;\n"
    assert (
        verdict(sandbox, "c", source + "int twice(int n) { return y1 * abs(n); }").status == "pass"
    )


def test_a_rust_failure_is_told_by_its_last_panic(sandbox):
    source = 'fn twice(n: i32) -> i32 { std::panic::catch_unwind(|| panic!("caught")); 7 }'
    detail = verdict(sandbox, "rust", source).detail
    assert "7" in detail and "assert_eq!(twice(21), 42)" in detail and "caught" not in detail


def test_a_compiler_that_takes_too_long_is_a_compile_error(sandbox, monkeypatch):
    require_toolchain("cpp")
    monkeypatch.setattr(toolchains, "BUILD_LIMITS", Limits(cpu_seconds=0.05))
    built = toolchains.build(sandbox, "cpp", "#include <regex>\nint main() {}")
    assert built.message == "the compiler met its cpu limit"


def test_a_compilers_limit_keeps_the_verdict_out_of_the_cache(sandbox, monkeypatch):
    refused = verdict(sandbox, "cpp", "int twice(")
    assert is_repeatable(Grade(status=refused.status, checks=(refused,)))
    monkeypatch.setattr(toolchains, "BUILD_LIMITS", Limits(cpu_seconds=0.05))
    stopped = verdict(sandbox, "cpp", "#include <regex>\nint twice(int n) { return 2 * n; }")
    assert (stopped.status, stopped.limit_hit) == ("compile_error", "cpu")
    assert not is_repeatable(Grade(status=stopped.status, checks=(stopped,)))


@given(
    st.lists(st.sampled_from([*"{}()[];\n\"'`\\/*#!,= ", *KEYWORDS.split()])).map(" ".join),
    st.sampled_from(sorted(TESTS)),
)
def test_no_answer_can_make_the_preparation_of_a_build_raise(source, language):
    require_toolchain(language)
    check = Harness(language=language, source=TESTS[language], takes=("twice",))
    assert toolchains.module(language).program(source).files
    with contextlib.suppress(Refused):
        assert toolchains.module(language).tests(source, check).files
