"""Replies in the languages with braces."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from support import shared_data

from codetrial.core.tasks import Brief, SuiteOptions
from codetrial.languages.declarations import declarations, members, names
from codetrial.languages.extraction import extract
from codetrial.languages.lexing import masked
from codetrial.suites import humanevalpack
from codetrial.suites.harness_briefs import completion_brief

HALF = "int half(int n) { return n / 2; }\n"
TWICE = "int twice(int n) { return 2 * n; }\n"
CPP = completion_brief(
    "cpp", f"#include <vector>\n{HALF}// Doubles.\nint twice(int n) {{\n", "twice", ()
)
JAVA = completion_brief(
    "java", f"import java.util.*;\nclass Solution {{\n{HALF}int twice(int n) {{\n", "twice", ()
)


def bare(code, language="cpp"):
    return "".join(masked(code, language).split())


def block(code, label="cpp"):
    return f"```{label}\n{code}\n```\n"


@pytest.mark.parametrize(
    "reply",
    [
        block(TWICE),
        block(TWICE, "C++"),
        block(TWICE, "c"),
        block(TWICE, ""),
        f"Here is the code:\n\n{TWICE}\nIt doubles the number; that is all.",
        block("    return 2 * n;\n}"),
        block("    return 2 * n;"),
        f"<think>{block('int twice(int n) { return n; }')}</think>" + block(TWICE),
        block("int twice(int n) { return n; }") + "That was wrong. Mended:\n" + block(TWICE),
        block(TWICE) + "Use it so:\n" + block("int main() { return twice(2); }"),
        block(TWICE) + "Its signature:\n" + block("int twice(int n);"),
        block(TWICE) + block("g++ a.cpp; ./a.out", "bash") + block("def twice(n): ...", "python"),
        block(TWICE).replace("\n", "\r\n"),
        f"```cpp\n{TWICE}",
    ],
)
def test_the_function_is_taken_with_the_prompts_imports_and_helpers(reply):
    assert bare(extract(reply, CPP)) == bare(f"#include <vector>\n{HALF}{TWICE}")


@pytest.mark.parametrize("reply", ["I cannot help with that.", block("$ make", "sh"), ""])
def test_a_reply_without_code_has_none(reply):
    assert extract(reply, CPP) is None


def test_a_helper_in_another_block_comes_before_its_use():
    main, helper = "int twice(int n) { return sum(n, n); }", "int sum(int a, int b) { return a+b; }"
    assert names(extract(block(main) + block(helper), CPP), "cpp") == ["half", "sum", "twice"]


def test_a_long_chain_of_helpers_comes_whole_and_an_unused_one_does_not():
    helpers = "".join(f"int h{n}() {{ return h{n + 1}(); }}\n" for n in range(5000))
    brief = completion_brief("c", "int f() {", "f", ())
    reply = block(f"{helpers}int unused() {{}}", "c") + block("int f() { return h0(); }", "c")
    assert names(extract(reply, brief), "c") == [*(f"h{n}" for n in range(5000)), "f"]


def test_a_changed_function_is_laid_over_the_starting_file_in_order():
    start = f"int half(int n) {{ return n; }}\n{TWICE}int same(int n) {{ return half(twice(n)); }}"
    brief = replace(CPP, stub="", files={"solution.cpp": start}, entry_points=("half", "same"))
    code = extract(block(HALF), brief)
    assert HALF in code
    assert names(code, "cpp") == ["twice", "half", "same"]
    assert extract(block("int main() { return same(1); }"), brief) is None
    diff = f"-int half(int n) {{ return n; }}\n+{HALF}"
    assert bare(extract(block(diff, "diff"), brief)) == bare(HALF + start.partition("\n")[2])


@pytest.mark.parametrize(
    "code",
    [TWICE, f"public class Main {{ {TWICE} }}", f"class Solution {{ {TWICE} }}", "return 1;"],
)
def test_a_java_method_ends_up_in_the_tasks_class(code):
    found = extract(block(code, "java"), JAVA)
    (solution,) = [each for each in declarations(found, "java") if each.name]
    assert solution.name == "Solution"
    assert {each.name for each in members(solution)} - {""} == {"half", "twice"}
    assert found.lstrip().startswith("import java.util.*;")


def test_an_import_is_added_once_and_in_go_only_where_it_is_used():
    rust = completion_brief("rust", "use std::{cmp::{max, self}, ops::Add};\nfn f() {", "f", ())
    found = extract(block("use std::cmp::max;\nfn f() { max(1, 2); }", "rs"), rust)
    assert sorted(line for line in found.split("\n") if line.startswith("use")) == [
        "use std::cmp::max;", "use std::cmp;", "use std::ops::Add;",
    ]  # fmt: skip
    go = completion_brief("go", 'package a\nimport (\n"fmt"\n"sort"\n)\nfunc f() {', "f", ())
    found = extract(block("package b\nfunc f() { fmt.Println() }", "go"), go)
    assert found == 'package b\nimport "fmt"\nfunc f() { fmt.Println() }\n'


def test_a_scripts_demonstration_is_dropped_unless_it_is_a_main_program():
    code = "const f = (n) => n\nconsole.log(f(1));\nf(null);describe('f', () => {})"
    brief = completion_brief("javascript", "const f = (n) => {", "f", ())
    assert extract(block(code, "js"), brief) == "const f = (n) => n\n"
    program = Brief(prompt="", language="javascript", main_program=True)
    assert extract(block(code, "js") + block("1 2", ""), program) == f"{code}\n"


@given(
    st.lists(
        st.sampled_from([*"{}();\n\"'`#", "```", "```cpp\n", "/*", TWICE, "class A", "return"])
    ),
    st.sampled_from([CPP, JAVA]),
)
def test_no_reply_raises(parts, brief):
    assert isinstance(extract("".join(parts), brief), str | None)


@pytest.mark.parametrize("language", ["javascript", "java", "go", "cpp", "rust"])
def test_a_humanevalpack_reference_comes_back_whole(language):
    shared_data("humanevalpack")
    for task in humanevalpack.load(SuiteOptions(language=language)).tasks[::6]:
        (code,) = task.reference.values()
        assert bare(extract(f"Sure!\n{block(code, language)}", task.brief), language) == bare(
            code, language
        ), task.id
