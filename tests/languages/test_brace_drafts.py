"""Replies of several blocks, in the languages with braces: what is kept, and what is left out."""

import pytest

from codetrial.core.tasks import Brief
from codetrial.languages.extraction import extract
from codetrial.suites.harness_briefs import completion_brief

STUBS = {
    "cpp": "int f(int n) {\n",
    "java": "class Solution {\nint f(int n) {\n",
    "javascript": "const f = (n) => {\n",
    "go": "func f(n int) int {\n",
    "rust": "fn f(n: i32) -> i32 {\n",
}
DRAFT, FINAL = "int f(int n) { return NO; }", "int f(int n) { return YES; }"
CALLING = "int f(int n) { return g(n); }"
HELPER = "int g(int n) { return %s; }"
READING = "#include <cstdio>\nint main() { getchar(); %s; }"
PADDING = " /* a long draft */" * 20


def assert_chosen(reply, brief):
    """The reply alternates code and prose. YES marks what must be kept, and NO what must not."""
    parts = [p if n % 2 else f"```{brief.language}\n{p}\n```" for n, p in enumerate(reply)]
    code = extract("\n".join(parts), brief)
    assert "NO" not in code
    assert code.count("YES") == "".join(reply).count("YES")


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("cpp", [DRAFT, f"No. Final answer:\n\n{FINAL}"]),
        ("cpp", [DRAFT, f"No. Final answer: `{FINAL}`"]),
        ("cpp", [DRAFT, f"Corrected version:\n```c\n{FINAL}\n```"]),
        ("cpp", [DRAFT, "Only the body. Final answer:", "return YES;\n}"]),
        ("cpp", [DRAFT, "", f"__attribute__((noinline)) {FINAL}"]),
        ("cpp", [FINAL, f"The mistake in `{DRAFT}` is now fixed."]),
        ("cpp", [FINAL, "A common mistake is this:", DRAFT]),
        ("cpp", [HELPER % "NO" + CALLING, "Oops. It should be:", HELPER % "YES"]),
        ("cpp", [HELPER % "YES" + CALLING, "I fixed it. The old one was:", HELPER % "NO"]),
        ("cpp", [HELPER % "YES" + CALLING, "Actually, you can also write:", HELPER % "NO"]),
        ("java", [HELPER % "NO" + CALLING, "Wait:", HELPER % "YES"]),
        ("java", [DRAFT, "", f'@SuppressWarnings({{"a"}})\nclass Solution {{ {FINAL} }}']),
        ("javascript", ["const f = n => NO", "", "module.exports = function f(n) { YES }"]),
        ("go", ["func (a T) g() {NO}", "", "func (b *T) g() {YES}", "", "func f() { T{}.g() }"]),
    ],
)
def test_a_correction_wins_and_an_aside_does_not(language, reply):
    assert_chosen(reply, completion_brief(language, STUBS[language], "f", ()))


@pytest.mark.parametrize(
    ("language", "other", "answer"),
    [
        ("cpp", "int t = NO;", "int f(int n) { int t = n; return t; }"),
        ("cpp", "int t = NO;", "int f(int n) { int s = n, t = n; return t; }"),
        ("cpp", "vector<int> t{NO};", "int f(int n) { vector<int> t{n}; return t[0]; }"),
        ("cpp", "int t(int n) { NO }", "int f(int n) { int t = n; return t; }"),
        ("cpp", "return n; // NO\nreturn n /* NO */;", FINAL),
        ("cpp", "#define int long long // NO", FINAL),
        ("cpp", "#include <gtest/NO.h>\nTEST(A, B) {}", FINAL),
        ("cpp", "// NO.h\nint f(int);", f'#include "NO.h"\n{FINAL}'),
        ("cpp", "", f"{FINAL}\ncout << f(NO);"),
        ("java", "int n = NO;", "int f(int n) { return n; }"),
        ("java", "import org.junit.NO;\nclass SolutionTest {}", FINAL),
        ("javascript", "const n = NO;", "const f = (n) => n"),
        ("javascript", "let [a, b] = NO;", "const f = (n) => { let [a, b] = n; return a }"),
        ("javascript", "const f = require('./NO');", "const f = (n) => YES"),
        ("javascript", "import { NO } from 'chai';\nit('', () => {})", "const f = (n) => n"),
        ("go", "var t = NO", "func f(n int) int { t := n; return t }"),
        ("rust", "use num::NO;\nfn t() {}", "fn f(n: i32) -> i32 { n }"),
        ("rust", "use super::NO::*;", "fn f(n: i32) -> i32 { n }"),
        ("cpp", "const int T = YES;", "int f(int n) { return n > T ? n * T : T; }"),
        ("cpp", "namespace {\nint g(int n) { YES }\n}", CALLING),
        ("cpp", "template <class T = int> T g(T n) { YES }", CALLING),
        ("cpp", "enum { T, YES };", "int f(int n) { return T; }"),
        ("cpp", "typedef int (*T)(YES);", "int f(int n) { const T g = 0; }"),
        ("javascript", "const { abs } = YES;", "const f = (n, m = abs) => m(n)"),
        ("go", "const (\n\tT = YES\n)", "func f(n int) int { return T }"),
        ("rust", "use std::ops::YES;\nfn t() {}", "fn f(n: i32) -> i32 { n.rem(2) }"),
    ],
)
def test_another_block_lends_its_helpers_and_not_its_excerpts(language, other, answer):
    assert_chosen([answer, "And:", other], completion_brief(language, STUBS[language], "f", ()))


def test_a_nested_java_class_is_lifted_out():
    reply = f"```java\nclass Main {{ static class Solution {{ {FINAL} }} }}\n```"
    code = extract(reply, completion_brief("java", STUBS["java"], "f", ()))
    assert code.split() == f"class Main {{ }} class Solution {{ {FINAL} }}".split()


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("cpp", [READING % "NO" + PADDING, "Shorter:", READING % "YES"]),
        ("cpp", [READING % "YES" + PADDING, "It begins:", "int main() { getchar(); // ... NO\n}"]),
        ("cpp", [HELPER % "YES", "Then:", READING % "g(1)"]),
        ("cpp", [HELPER % "NO" + READING[17:] % "g(1)", "Oops:", HELPER % "YES"]),
        ("cpp", [HELPER % "YES" + READING[17:] % "NO", "Replace main:", "int main() { g(1); }"]),
        ("cpp", ["int t = NO;", "In full:", READING % "int t = YES"]),
        ("java", ["class Helper { YES }", "", "class Main { void main() { Helper.g(); } }"]),
        (
            "java",
            [f"import YES;\nclass A {{ {DRAFT} void main() {{}} }}", "Oops:", FINAL],
        ),
        (
            "javascript",
            ["console.log(YES(process.stdin))", "For example:", "console.log(NO(1234))"],
        ),
    ],
)
def test_a_main_program_is_followed_to_its_last_state(language, reply):
    assert_chosen(reply, Brief(prompt="", language=language, main_program=True))
