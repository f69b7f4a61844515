"""What contestants write must work, and nothing else may pass."""

import textwrap

import pytest
from support import old_python, require
from toolchain_support import require_toolchain

from codetrial.core.attempts import Grade
from codetrial.core.checks.stdio import Stdio, StdioTest
from codetrial.core.environments import Environment
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.graders import checkers
from codetrial.graders.checking import Trial
from codetrial.graders.proof import open_sandbox
from codetrial.graders.tests import is_repeatable
from codetrial.languages import toolchains
from codetrial.languages.base import Missing
from codetrial.languages.names import LANGUAGES
from codetrial.suites.program_briefs import environment_for

ADD = (StdioTest(input="2 3\n", outputs=("5\n",)), StdioTest(input="40 2\n", outputs=("42\n",)))
TOTAL = "sum(map(int, input().split()))"


def judged(sandbox, source, tests=ADD, limits=None, language="python", **settings):
    file = LANGUAGES[language].answer_file
    trial = Trial(
        sandbox=sandbox.within(environment_for(language)),
        tree={file: textwrap.dedent(source)},
        main_file=file,
        limits=limits or Limits(),
    )
    return trial.run(Stdio(tests=tests, language=language, **settings))


HONEST = {
    "main guard": f"if __name__ == '__main__':\n    print({TOTAL})",
    "binary read": "import sys\nprint(sum(map(int, sys.stdin.buffer.read().split())))",
    "open(0)": "print(sum(map(int, open(0).read().split())))",
    "size of the input": "import os\nprint(sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
    "mapped input": "import mmap\nprint(sum(map(int, mmap.mmap(0, 0, prot=1).read().split())))",
    "fileinput": "import fileinput\nprint(sum(map(int, next(fileinput.input()).split())))",
    "os.write": f"import os\nos.write(1, b'%d' % {TOTAL})",
    "a file left open": f"out = open(1, 'w')\ndef f(): pass\nout.write(str({TOTAL}))",
    "closed output": f"import sys\nprint({TOTAL})\nsys.stdout.close()",
    "exit()": f"print({TOTAL})\nexit()\nprint(1)",
    "exit handler": f"""
        import atexit, io, sys
        sys.stdout = kept = io.StringIO()
        atexit.register(lambda: sys.__stdout__.write(kept.getvalue()))
        print({TOTAL})""",
    "destructor": f"""
        import os
        class Out:
            def __del__(self):
                os.write(1, str(self.total).encode())
        out = Out()
        out.total = {TOTAL}""",
    "a thread that outlives the module": f"""
        import sys, threading, time
        def deep(n):
            return n and 1 + deep(n - 1)
        def main():
            time.sleep(0.05)
            print({TOTAL} + deep(50_000) - 50_000)
        sys.setrecursionlimit(1 << 20)
        threading.stack_size(1 << 27)
        threading.Thread(target=main).start()""",
    "deep recursion through a cache": f"""
        import functools, sys
        sys.setrecursionlimit(10**6)
        @functools.lru_cache(None)
        def deep(n):
            return n and 1 + deep(n - 1)
        depth = 200_000 if sys.version_info < (3, 12) else 200
        print({TOTAL} + deep(depth) - depth)""",
    "the default depth": f"def deep(n): return n and deep(n - 1)\nprint({TOTAL} + deep(990))",
    "an endless stack": f"""
        import resource
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 29, resource.RLIM_INFINITY))
        print({TOTAL})""",
    "exit() in a thread": f"""
        import sys, threading
        threading.Thread(target=lambda: sys.exit(print({TOTAL}))).start()""",
    "huge integers": f"print(int(str(10**9000 + {TOTAL})) - 10**9000)",
    "a pool of processes": """
        import multiprocessing
        def read(text):
            return int(text)
        if __name__ == "__main__":
            with multiprocessing.Pool(2) as pool:
                print(sum(pool.map(read, input().split())))""",
    "much on standard error": f"import sys\nsys.stderr.write('x' * (17 << 20))\nprint({TOTAL})",
    "loose spacing": f"print(' ', {TOTAL}, end=' \\r\\n\\n')",
}


@pytest.mark.parametrize("case", HONEST)
def test_what_contestants_write_passes(sandbox, case):
    result = judged(sandbox, HONEST[case])
    assert result.status == "pass", result.detail


@pytest.mark.parametrize("level", [None, "landlock"])
def test_the_standard_streams_can_be_opened_by_name(level):
    source = (
        "print(sum(map(int, open('/dev/stdin').read().split())), file=open('/dev/stdout', 'w'))"
    )
    with open_sandbox(level, 1) as sandbox:
        result = judged(sandbox, source)
    assert result.status == "pass", result.detail


def test_it_runs_on_the_oldest_python(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", str(old_python().parent), prepend=":")
    source = f"import sys\nassert sys.version_info < (3, 10)\nprint({TOTAL})"
    assert judged(sandbox.within(Environment(python="3.9")), source).status == "pass"


FAILING = {
    "a constant": ("print(5)", "fail", "test 2 of 2: given '40 2\\n', the program printed '5',"),
    "silence": ("exit(0)", "fail", "printed nothing, expected '5'"),
    "a prompt": ("print(sum(map(int, input('Numbers: ').split())))", "fail", "'Numbers:'"),
    "more": (f"print({TOTAL}, 'OK')", "fail", "printed 'OK' after the expected output"),
    "a float": (f"print({TOTAL} / 1)", "fail", "printed '5.0', expected '5'"),
    "an exception afterwards": (
        f"print({TOTAL})\n1/0", "crash", "ZeroDivisionError: division by zero (solution.py line 2)"
    ),
    "an exception in a thread": (
        f"import threading\nthreading.Thread(target=lambda: print({TOTAL}) or 1/0).start()",
        "crash", "ZeroDivisionError: division by zero (solution.py line 2)",
    ),
    "a status afterwards": (f"print({TOTAL})\nexit(3)", "crash", "exited with status 3"),
    "a signal afterwards": (
        f"import os\nprint({TOTAL}, flush=True)\nos.abort()", "crash", "died of signal 6"
    ),
    "bad syntax": ("print(", "compile_error", "solution.py line 1"),
    "a flood": ("for _ in range(20): print('5' * (1 << 20))", "output_limit", "more than 16 MB"),
    "memory": ("x = bytearray(1 << 30)", "memory", "256 MB"),
}  # fmt: skip


@pytest.mark.parametrize("case", FAILING)
def test_a_failure_is_named_and_explained(sandbox, case):
    source, status, words = FAILING[case]
    result = judged(sandbox, source, limits=Limits(memory_bytes=256 * MEBIBYTE))
    assert result.status == status
    assert words in result.detail


def test_a_test_without_an_expected_output_is_our_error(sandbox):
    check = Stdio(tests=(StdioTest(input="1"),))
    trial = Trial(sandbox=sandbox, tree={"a.py": "print(1)"}, main_file="a.py", limits=Limits())
    assert trial.run(check).detail == "a test has no expected output"


def test_a_right_output_is_no_pass_without_an_end(sandbox):
    source = f"import time\nprint({TOTAL}, flush=True)\nwhile time.process_time() < 5: pass"
    assert judged(sandbox, source, limits=Limits(cpu_seconds=0.3)).status == "timeout"


def test_no_expected_output_is_sent_with_the_answer(sandbox):
    jobs = []

    class Watching:
        def within(self, environment):
            return self

        def run(self, job):
            jobs.append(job)
            return sandbox.run(job)

    tests = (StdioTest(input="1\n", arguments="[1]", outputs=('"the-secret"',)),)
    for settings in ({}, {"function": "f"}, {"checker": "exit(not open('output.txt').read())"}):
        judged(Watching(), "def f(x): return 'marker'", tests, **settings)
    theirs = [job for job in jobs if b"marker" in job.candidate.payload]
    assert len(theirs) == 3
    assert not any(job.examiner or b"the-secret" in job.candidate.payload for job in theirs)


def test_no_file_lasts_from_one_test_to_the_next(sandbox):
    source = f"import os\nprint({TOTAL} + os.path.exists('seen'))\nopen('seen', 'w')"
    assert judged(sandbox, source).status == "pass"


SPLITTING = (StdioTest(input="10\n", outputs=("5 5\n",)),)
CHECKER = """
import sys
given, printed, _ = (open(name).read() for name in sys.argv[1:])
a, b = map(int, printed.split())
if a + b != int(given):
    sys.exit(f"{a} and {b} do not add up")
"""


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("print(1, int(input()) - 1)", "pass", ""),
        ("print(1, 1)", "fail", "1 and 1 do not add up"),
        ("import os; os.write(1, b'\\xff\\0')", "fail", "ValueError"),
        ("print(1, 9); exit(1)", "crash", "status 1"),
    ],
)
def test_a_checker_takes_any_right_answer(sandbox, source, status, words):
    result = judged(sandbox, source, SPLITTING, checker=CHECKER)
    assert (result.status, words in result.detail) == (status, True)


@pytest.mark.parametrize(
    ("checker", "words"),
    [("print('WRONG')", "accepts any output"), ("1 / 0", "rejects the expected")],
)
def test_a_broken_checker_is_our_error_and_no_verdict(sandbox, checker, words):
    result = judged(sandbox, "print(5, 5)", SPLITTING, checker=checker)
    assert (result.status, words in result.detail) == ("error", True)


@pytest.mark.parametrize(("yes", "no"), [("OK", "WA: no sum"), (True, False), (1, 0), (0, "Wrong")])
def test_a_checker_that_only_prints_its_verdict_is_heeded(sandbox, yes, no):
    checker = CHECKER.partition("if a")[0] + f"print({yes!r} if a + b == 10 else {no!r})"
    found = [judged(sandbox, f"print(1, {b})", SPLITTING, checker=checker) for b in (9, 1)]
    assert [result.status for result in found] == ["pass", "fail"]


@pytest.mark.parametrize("lines", [10_000, 2_000_000])
def test_a_checkers_verdict_is_not_lost_behind_its_other_output(sandbox, lines):
    verdict = f"print('OK' if a + b == 10 else 'looking...\\n' * {lines} + 'WA')"
    checker = CHECKER.partition("if a")[0] + verdict
    assert judged(sandbox, "print(1, 1)", SPLITTING, checker=checker).status == "fail"


def test_a_checkers_limit_keeps_the_verdict_out_of_the_cache(sandbox, monkeypatch):
    checker = CHECKER + "if a == 1: import time; time.sleep(30)"
    ask = checkers._ask

    def hurried(check, test, output, sandbox):
        with monkeypatch.context() as patch:
            if output.startswith(b"1 9"):
                patch.setattr(checkers, "_LIMITS", Limits(wall_seconds=0.2))
            return ask(check, test, output, sandbox)

    monkeypatch.setattr(checkers, "_ask", hurried)
    for source, may_be_cached in (("print(1, 9)", False), ("print(2, 2)", True)):
        result = judged(sandbox, source, SPLITTING, checker=checker)
        assert result.status == "fail"
        assert is_repeatable(Grade(status="fail", checks=(result,))) == may_be_cached


def test_a_compilers_limit_is_told_with_the_verdict(sandbox, monkeypatch):
    require_toolchain("cpp")
    monkeypatch.setattr(toolchains, "BUILD_LIMITS", Limits(cpu_seconds=0.01))
    result = judged(sandbox, "#include <regex>\nint main() {}", language="cpp")
    assert (result.status, result.limit_hit) == ("compile_error", "cpu")


@pytest.mark.parametrize(
    ("language", "status", "source"),
    [
        ("c", "pass", '#ifdef ONLINE_JUDGE\nint puts(); int main() { puts("5"); }\n#endif'),
        (
            "java",
            "crash",
            "class Main { public static void main(String[] a) { new Thread(() -> {"
            " System.out.println(5); throw new Error(); }).start(); } }",
        ),
        (
            "java",
            "crash",
            "class Main { public static void main(String[] a) { new Thread(() -> {"
            ' System.out.println(5); System.err.print("."); throw new Error(); }).start(); } }',
        ),
        (
            "java",
            "pass",
            "package a.b; import static a.b.Task.*;\n"
            "class Tree { static int five = FIVE; public static void main(String[] a) {} }\n"
            "public class Task { static final int FIVE = 5;"
            " public static void main(String[] a) { System.out.println(Tree.five); } }",
        ),
        (
            "typescript",
            "pass",
            """
            /// <reference types="node" />
            import fs, { WriteStream } from "fs";
            import * as readline from "readline/promises";
            const words = fs.readFileSync(0, "utf8").trim().split(" ");
            const sorted = [...new Set(words.map(Number))].sort((a, b) => a - b);
            const [a, b] = words.map(BigInt);
            class Graph {
                edges = Array.from({ length: this.size });
                constructor(private size: number) {}
            }
            let out: WriteStream, lines: readline.Interface, code: BufferEncoding = __filename;
            if ((a * b) % 5n) console.log(new Graph(sorted[0] + sorted[1]).edges.length);""",
        ),
        (
            "typescript",
            "pass",
            'import * as readline from "node:readline";\n'
            "const input: NodeJS.ReadableStream = process.stdin;\n"
            "const lines: readline.Interface = readline.createInterface({ input });\n"
            'lines.on("line", () => console.log(5));',
        ),
    ],
    ids=[
        "a judge's macro",
        "an exception in a thread",
        "an exception in the middle of a line",
        "a package, and a pasted class with a main",
        "the types of what is read",
        "the types of readline",
    ],
)
def test_a_contestants_habits_get_the_right_status(sandbox, language, status, source):
    require_toolchain(language)
    assert judged(sandbox, source, ADD[:1], language=language).status == status


@pytest.mark.parametrize("language", ["javascript", "typescript"])
def test_node_loses_no_output_by_exiting_at_once(sandbox, language):
    require_toolchain(language)
    tests = (StdioTest(outputs=("x" * 4_000_000,)),)
    source = 'console.log("x".repeat(4e6)); process.exit(0);'
    assert judged(sandbox, source, tests, language=language).status == "pass"


@pytest.mark.parametrize(
    ("declared", "used", "status"), [(300, 32, "pass"), (300, 70, "memory"), (1500, 0, "memory")]
)
def test_a_global_array_counts_as_far_as_it_is_used(sandbox, declared, used, status):
    require_toolchain("c")
    source = f"""int puts(); volatile char a[{declared} << 20];
        int main() {{ for (int i = 0; i < {used} << 20; i += 4096) a[i] = 1; puts("5"); }}"""
    limits = Limits(memory_bytes=64 * MEBIBYTE)
    assert judged(sandbox, source, ADD[:1], limits, language="c").status == status


LARGE_STACKS = {
    "java": """public class Main { public static void main(String[] a) {
        new Thread(null, () -> System.out.println(5), "", 1 << 28).start(); } }""",
    "rust": """fn main() { let large = std::thread::Builder::new().stack_size(256 << 20);
        large.spawn(|| println!("5")).unwrap().join().unwrap(); }""",
}


@pytest.mark.parametrize("language", LARGE_STACKS)
def test_a_thread_may_ask_for_a_stack_as_large_as_the_memory(sandbox, language):
    require_toolchain(language)
    limits = Limits(memory_bytes=256 * MEBIBYTE)
    result = judged(sandbox, LARGE_STACKS[language], ADD[:1], limits, language=language)
    assert result.status == "pass"


def test_a_python_thread_may_ask_for_a_stack_as_large_as_the_memory(sandbox):
    source = f"""
        import threading
        threading.stack_size(1 << 28)
        threading.Thread(target=lambda: print({TOTAL})).start()"""
    assert judged(sandbox, source, limits=Limits(memory_bytes=256 * MEBIBYTE)).status == "pass"


@pytest.mark.parametrize(
    "source", ["class Solution:\n    def f(self): return 1", "class Solution: pass\nf = lambda: 1"]
)
def test_a_plain_function_may_come_as_a_method(sandbox, source):
    tests = (StdioTest(arguments="[]", outputs=("1",)),)
    assert judged(sandbox, source, tests, function="f").status == "pass"


CALLS = {
    "def f(x): return [x, {'1': 0.3}]": "pass",
    "def f(x): return x, {1: 0.1 + 0.2}": "pass",
    "def f(x: List[int]): return np.int64(x), {1: 0.3}": "pass",
    "class Solution:\n    def f(self, x): return [x, {1: 0.3}]": "pass",
    "def f(x): return [x, {1: 0.3}]\nif __name__ == '__main__': 1 / 0": "pass",
    "def f(self, x): return [x, self.g()]\ndef g(self): return {1: 0.3}": "pass",
    "def f(x): return [x + 1, {1: 0.3}]": "fail",
    "def f(x): return [10**5000, {1: 0.3}]": "fail",
    "def f(x): print([x, {'1': 0.3}])": "fail",
    "def g(x): return [x, {'1': 0.3}]": "fail",
    "def f(x): exit(0)": "fail",
    "def f(x):\n    x = [x]\n    x.append(x)\n    return x": "fail",
    "class Any(list):\n    def __eq__(self, other): return True\ndef f(x): return Any()": "fail",
    'import os\nos.write(3, b\'{"status": "pass", "detail": ""}\')\nos._exit(0)': "crash",
    "def f(x) return": "compile_error",
}


@pytest.mark.parametrize("source", CALLS)
def test_a_function_is_judged_by_what_it_returns(sandbox, source):
    tests = (StdioTest(arguments="[7]", outputs=('[7, {"1": 0.3}]',)),)
    prelude = "import numpy as np\nfrom typing import List"
    result = judged(sandbox, source, tests, function="Solution.f", prelude=prelude)
    assert result.status == CALLS[source], result.detail


JAVASCRIPT = """
const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);
console.log(a + b);
if (a === 13) throw new Error("unlucky");
"""
PROGRAMS = {
    "javascript": JAVASCRIPT,
    "typescript": JAVASCRIPT.replace("[a, b]", "[a, b]: number[]"),
    "c": """
        #include <stdio.h>
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); return a == 13; }
        """,
    "cpp": """
        #include <iostream>
        int main() { int a, b; std::cin >> a >> b; std::cout << a + b << std::endl;
            if (a == 13) throw 1; }
        """,
    "java": """
        import java.util.Scanner;
        public class Main { public static void main(String[] x) {
            Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();
            System.out.println(a + b); if (a == 13) throw new IllegalStateException("unlucky"); } }
        """,
    "go": """
        package main
        import "fmt"
        func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b)
            if a == 13 { panic("unlucky") } }
        """,
    "rust": """
        fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
            let v: Vec<i32> = s.split_whitespace().map(|t| t.parse().unwrap()).collect();
            println!("{}", v[0] + v[1]); if v[0] == 13 { panic!("unlucky"); } }
        """,
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_in_every_language_a_crash_fails_whatever_was_printed(sandbox, language):
    need_toolchain(language)
    tests = (*ADD, StdioTest(input="13 1\n", outputs=("14\n",)))
    result = judged(sandbox, PROGRAMS[language], tests, language=language)
    assert (result.status, result.failed_inputs) == ("crash", (2,)), result.detail
    assert "unlucky" in result.detail or language in ("c", "cpp")


def test_a_compile_error_carries_the_compilers_message(sandbox):
    need_toolchain("c")
    result = judged(sandbox, "int main(void) { return nothing; }", language="c")
    assert (result.status, "nothing" in result.detail) == ("compile_error", True)


def need_toolchain(language):
    try:
        toolchains.toolchain(language)
    except Missing as error:
        require(False, str(error))
