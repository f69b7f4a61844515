"""These tests read the extracted source; they never run it."""

import ast
import textwrap
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shared_data

from codetrial.core.rows import read_rows
from codetrial.core.tasks import Brief
from codetrial.languages.python.extraction import extract

PLAIN = Brief(prompt="", entry_points=("f",))
SCRIPT = Brief(prompt="")
SIGNATURE = 'def f(a: List[int]):\n    """Add up."""\n'
GIVEN = "from typing import List\n\n\ndef given(x):\n    return x\n\n\n"
STUBBED = Brief(prompt="", entry_points=("f",), stub=GIVEN + SIGNATURE)

BODY = "    total = 0\n    for x in a:\n        total += x\n    return total\n"
GOOD = "def f(a):\n" + BODY
BAD = "def f(a):\n    return 0\n"
CALLER = "def f(a):\n    return step(a)\n"
STEP = "def step(a):\n    return a\n"
LOOKUP = "def f(a):\n    return TABLE[a]\n"


def block(code, lead="Next:"):
    return f"{lead}\n```python\n{code}```\n"


def same(found, expected):
    assert found is not None
    assert ast.unparse(ast.parse(found)) == ast.unparse(ast.parse(expected))


FINAL_ANSWERS = {
    "pseudocode": block(GOOD)
    + block("def f(a):\n    add up each x\n    give it\n", "In pseudocode:"),
    "naive": block(GOOD) + block(BAD, "A naive version that forgets the sum would look like this:"),
    "crlf": block(GOOD).replace("\n", "\r\n"),
    "unfenced": f"Sure (see below:\n\n{GOOD}\nIt's linear. f([1]) = 1\nExample: x = 5",
    "prose that parses": f"Steps:\nreturn it\nSo:\n{GOOD}\nO(n)\nTime = O(n)\n",
    "quoted local with the answer's name": block(GOOD) + block("f = 0\n"),
    "ruled": f"Code:\n-----\n{textwrap.indent(GOOD, '  ')}-----\nNotes:\n1. Fine.",
    "fence opened by the prompt": f"{GOOD}```\nThat adds them up.",
    "mislabelled": f"```javascript\n{GOOD}```",
    "session": "```pycon\n"
    + textwrap.indent(GOOD, "... ").replace("...", ">>>", 1)
    + ">>> f([])\n0",
    "session after the code": block(GOOD + "\n>>> f([1])\n1\n"),
    "correction": block(BAD) + block(GOOD),
    "unfenced correction": block(BAD) + "Oops:\n\n" + GOOD,
    "correction in the block": block(BAD + GOOD),
    "broken draft": block("def f(a):\n    return (\n") + block(GOOD),
    "draft's helper": block("import os\n" + STEP + CALLER) + block(GOOD),
    "counterexample": block(GOOD) + block(BAD, "A common mistake is:"),
    "quoted lines": block(GOOD) + block("total = 0\n") + block("for x in a:\n    total += x\n"),
    "quoted signature": block(GOOD) + block("def f(a):\n"),
    "quoted opening": block(GOOD) + block("def f(a):\n    total = 0\n"),
    "outline": block(GOOD) + block("def f(a):\n    ...\n    return total\n"),
    "prints": block(GOOD + "data = [1]\nout = f(data)\nprint(out)\nassert f([]) == 0\n"),
    "input": block(GOOD + "n = int(input())\na = [n] * n\nprint(f(a))\n"),
    "bare call": block(GOOD + "f([1])  # 1\n"),
    "result takes the name": block(GOOD + "f = f([1])\nprint(f)\n"),
    "loop of cases": block(GOOD + "cases = [[1]]\nfor a in cases:\n    print(f(a))\n"),
    "guard": block(
        GOOD + "def main():\n    print(f([]))\nif __name__ == '__main__':\n    main()\n"
    ),
    "checker": block(GOOD + "def verify():\n    assert f([]) == 1\nverify()\n"),
    "check function": block(GOOD + "def check(c):\n    assert c([]) == 1\ncheck(f)\n"),
    "unittest": block(
        f"import unittest\n{GOOD}class T(unittest.TestCase):\n    def test(self):\n        f([])\n"
        "unittest.main()\n"
    ),
    "file": block(GOOD + "with open('x') as h:\n    d = h.read()\nprint(f(d))\n"),
    "correction after a named mistake": block(BAD) + block(GOOD, "A common mistake. Better:"),
    "in single backticks": f"Try `{GOOD.strip()}`.",
    "three quotes as a fence": f"Here:\n'''python\n{GOOD}'''\n",
    "no-break spaces": block(GOOD.replace("    ", "\xa0" * 4)),
    "signature in a sentence": block(GOOD) + "def f(a): This line defines it.\n",
    "marked wrong by a comment": block(GOOD + "# WRONG: adds nothing\n" + BAD),
    "steps": block("def f(a):\n")
    + block("    total = 0\n")
    + block("    for x in a:\n        total += x\n", "Then:")
    + block("    return total\n\nprint(f([]))\n", "4. Done"),
    "steps that only explain": block(GOOD) + block("def f(a):\n") + block("    return total\n"),
    "tests' file in the block": block(GOOD + "from mine import f\nprint(f([]))\n"),
    "column of results": block(
        f"import pandas\n{GOOD}t = pandas.Series()\nt[0] = t.apply(f)\nprint(t)\n"
    ),
    "doctest": block(GOOD + "import doctest\ndoctest.testmod()\n"),
    "plot": block(f"import matplotlib.pyplot as plt\n{GOOD}plt.plot([f([])])\nplt.show()\n"),
    "timing": block(f"import time\n{GOOD}t = time.time()\nf([1])\nprint(time.time() - t)\n"),
    "broken demo": block(GOOD + "print(f([1]\n"),
    "test block": block(GOOD)
    + block("import pytest\nfrom solution import f\ndef test_f():\n    assert f([]) == 0\n"),
    "usage block": block(GOOD) + block("from mine import f\nvalues = [1]\nprint(f(values))\n"),
}


@pytest.mark.parametrize("case", FINAL_ANSWERS)
def test_only_the_final_answer_is_taken(case):
    same(extract(FINAL_ANSWERS[case], PLAIN), GOOD)


@pytest.mark.parametrize(
    "lead",
    [
        "To avoid the common mistake, use:",
        "This handles a common pitfall:",
        "That is a common error, so:",
        "The above would fail:",
        "Without this the code would fail:",
        "It would fail.",
        "Wrong!",
        "Don't use this if the list is huge, but here it is:",
    ],
)
def test_a_warning_about_other_code_does_not_bring_back_the_draft(lead):
    same(extract(block(GOOD) + block(BAD, lead), PLAIN), BAD)


@pytest.mark.parametrize(
    "lead",
    [
        "Watch out for this common mistake:",
        "This would fail:",
        "The following is **incorrect**, as it adds nothing:",
        "An incorrect version would be:",
        "### Wrong approach",
        "Avoid this:",
        "Your original code was:",
    ],
)
def test_a_counterexample_is_not_the_answer(lead):
    same(extract(block(GOOD) + block(BAD, lead), PLAIN), GOOD)


@pytest.mark.parametrize(
    ("diff", "expected"),
    [
        ("-    total = 0\n+    total = 1\n", GOOD.replace("= 0", "= 1")),
        ("-    total = 0\n", GOOD.replace("    total = 0\n", "")),
        (" def f(a):\n+    a = a[1:]\n", "def f(a):\n    a = a[1:]\n" + BODY),
        ("     for x in a:\n+        total += x\n", GOOD),
    ],
)
def test_a_diff_is_applied_to_the_draft_once(diff, expected):
    same(extract(f"{block(GOOD)}```diff\n{diff}```", PLAIN), expected)


def test_endless_diffs_do_not_pile_up():
    diffs = (f"```diff\n     total = 0\n+    step = {n}\n```\n" for n in range(200))
    assert "step" not in extract(block(GOOD) + "".join(diffs), PLAIN)


def test_set_up_in_a_paragraph_of_its_own_is_kept():
    table = "N = 9\nTABLE = []\nfor i in range(N):\n    TABLE.append(i)\n"
    same(extract(f"First:\n{table}And then:\n{LOOKUP}", PLAIN), table + LOOKUP)


def test_an_example_may_begin_by_filling_the_table():
    code = "TABLE = []\ndef fill():\n    TABLE.append(1)\n" + LOOKUP + "# Example usage\nfill()\n"
    same(extract(block(code + "print(f(0))\nfill()\n"), PLAIN), code)


SET_UP = {
    "table": "TABLE = [0]\nfor i in range(9):\n    TABLE.append(i)\n" + LOOKUP,
    "table below": LOOKUP + "N = 9\nTABLE = [[] for _ in range(N)]\nfor r in TABLE: r += [1]\n",
    "filled by a call": "TABLE = []\ndef fill(t):\n    t.append(1)\nfill(TABLE)\n" + LOOKUP,
    "global": "def init():\n    global TABLE\n    TABLE = [1]\n    print('ok')\ninit()\n" + LOOKUP,
    "checked table": "TABLE = []\nfor i in range(9):\n    assert i < 9\n    TABLE.append(i)\n"
    + LOOKUP,
    "limit": "import sys\nsys.setrecursionlimit(10**6)\n" + GOOD,
    "precision": "from decimal import getcontext\ngetcontext().prec = 50\n" + GOOD,
    "optional import": "try:\n    from x import step\nexcept ImportError:\n    print('slow')\n"
    "    step = abs\n" + CALLER,
    "decorated": "import functools\n@functools.cache\n" + GOOD,
    "wrapped": "from functools import lru_cache\n" + GOOD + "f = lru_cache()(f)\n",
    "registered": "TABLE = {}\ndef add(g):\n    TABLE[1] = g\n@add\ndef one():\n    return 1\n"
    "add(abs)\n" + LOOKUP,
    "dispatch": "from functools import singledispatch\n@singledispatch\n" + BAD
    + "@f.register\ndef _(a: int):\n    return 1\n@f.register\ndef _(a: str):\n    return 2\n",
    "attribute": GOOD + "f.cache = {}\n",
    "lambda": "f = lambda a: sum(a)\n",
    "alias": STEP + "f = step\n",
    "bound method": "class S:\n    def go(self, a):\n        return a\ns = S()\nf = s.go\n",
    "import as": "from math import fsum as f\n",
    "helper with a test's name": "def check(a):\n    return a\ndef f(a):\n    return check(a)\n",
    "conditional": "import sys\nif sys.maxsize:\n" + textwrap.indent(GOOD, "    "),
    "recursive warm-up": "TABLE = {}\ndef f(a):\n    return TABLE.get(a)\n"
    "for i in range(9):\n    TABLE[i] = f(i - 1)\n",
}  # fmt: skip


@pytest.mark.parametrize("demo", ["", "\n# Example usage\ni = 3\nprint(f(i))\n"])
@pytest.mark.parametrize("case", SET_UP)
def test_set_up_is_kept(case, demo):
    same(extract(block(SET_UP[case] + demo), PLAIN), SET_UP[case])


DECORATOR = "def wrap(g):\n    return g\n"
FIXED_STEP = "def step(a):\n    return -a\n"
SPLIT = {
    "helper before": ([STEP, CALLER], STEP + CALLER),
    "helper after": ([CALLER, STEP], STEP + CALLER),
    "helper corrected": ([STEP + CALLER, FIXED_STEP], FIXED_STEP + CALLER),
    "helper from the draft": ([STEP + BAD, CALLER], STEP + CALLER),
    "import after": (["f = lambda a: os.sep\n", "import os\n"], "import os\nf = lambda a: os.sep"),
    "helper with a test's name": (
        ["def check(a):\n    return a\n", "f = lambda a: check(a)\n"],
        "def check(a):\n    return a\nf = lambda a: check(a)\n",
    ),
    "import from a demo": (
        ["import os\nprint(os.sep)\n", "f = lambda a: os.sep\n"],
        "import os\nf = lambda a: os.sep",
    ),
    "decorator after": (["@wrap\n" + GOOD, DECORATOR], DECORATOR + "@wrap\n" + GOOD),
    "table before": (
        ["TABLE = []\n", "for i in range(9):\n    TABLE.append(i)\n", LOOKUP],
        "TABLE = []\nfor i in range(9):\n    TABLE.append(i)\n" + LOOKUP,
    ),
    "table quoted": (
        [SET_UP["table"], "TABLE = [0]\n", "for i in range(9):\n    TABLE.append(i)\n"],
        SET_UP["table"],
    ),
    "quoted local": (["sum = 0\n", "f = lambda a: sum(a)\n"], "f = lambda a: sum(a)\n"),
    "quoted update": (["TABLE = {}\n" + LOOKUP, "TABLE[a] = x\n"], "TABLE = {}\n" + LOOKUP),
    "example's variable": (
        ["TABLE = [1]\n" + LOOKUP, "TABLE = [2]\nprint(f(0))\n"],
        "TABLE = [1]\n" + LOOKUP,
    ),
}


@pytest.mark.parametrize("case", SPLIT)
def test_code_split_over_blocks_is_joined(case):
    blocks, expected = SPLIT[case]
    same(extract("".join(map(block, blocks)), PLAIN), expected)


@pytest.mark.parametrize(
    ("driver", "call"),
    [
        ("def solve():\n    return f(None)\n", "solve()\n"),
        ("def run(g):\n    print(g(input()))\n", "run(f)\n"),
        ("async def go():\n    await f([])\n", "import asyncio\nasyncio.run(go())\n"),
    ],
)
def test_the_answer_is_not_run_through_a_driver(driver, call):
    same(extract(block(GOOD + driver + call), PLAIN), GOOD + driver)


@pytest.mark.parametrize("remark", ["# remaining code handles the rest", "'''\n...\n'''"])
def test_a_remark_does_not_turn_a_correction_into_an_outline(remark):
    final = f"def f(a):\n    {remark}\n    return 5\n"
    assert extract(block(BAD) + block(final), PLAIN) == final


def test_a_table_under_a_demos_heading_stays_if_the_answer_reads_it():
    code = LOOKUP + "\n# Example values\nTABLE = [1]\nTABLE.append(2)\n"
    assert extract(block(code), PLAIN) == code


def test_a_broken_import_is_not_repaired_by_dropping_it():
    code = "from math import (sqrt\n" + GOOD
    assert extract(block(code), PLAIN) == code


def test_comments_and_layout_are_kept():
    code = "# Sums.\nimport os  # why\n\n\ndef f(a):  # here\n    return ( a )\n"
    assert extract(block(code), PLAIN) == code


BODIES = {
    "indented": block(BODY),
    "at the margin": block(textwrap.dedent(BODY)),
    "stripped": BODY.strip(),
    "tabs": block(BODY.replace("    ", "\t")),
    "in prose": f"The body is:\n\n{BODY}\nThat's all.",
    "with a demo": block(BODY + "\nprint(f([1]))\n"),
    "after the signature": block(SIGNATURE) + block(BODY),
    "then a quoted line": block(BODY) + block("return total\n"),
    "in steps": block("    total = 0\n") + block(BODY.partition("\n")[2]),
    "corrected": block("    return 0\n") + block(BODY, "No, wait:"),
}


@pytest.mark.parametrize("case", BODIES)
def test_a_body_is_completed_with_the_stub(case):
    same(extract(BODIES[case], STUBBED), GIVEN + SIGNATURE + BODY)


@pytest.mark.parametrize(
    ("lead", "body"),
    [
        ("Or, more simply:", "    return max(a)\n"),
        ("Corrected:", "    return math.prod(a)\n"),
        ("Corrected:", BODY.replace("+= x", "+= y")),
    ],
)
def test_a_later_body_is_the_answer_even_if_short_or_mistyped(lead, body):
    assert extract(block(BODY) + block(body, lead), STUBBED).endswith(body)


def test_a_helper_is_changed_when_the_reply_says_to_change_it():
    change = block(FIXED_STEP + "print(f(1))\n", "Change the helper to:")
    same(extract(block(STEP + CALLER) + change, PLAIN), FIXED_STEP + CALLER)


def test_a_whole_function_gets_the_stubs_imports_and_helpers_but_not_its_function():
    future = "from __future__ import annotations\n"
    same(extract(block(future + GOOD) + block(SIGNATURE), STUBBED), future + GIVEN + GOOD)
    same(extract(block("def given(x):\n    ...\n" + GOOD), STUBBED), GIVEN + GOOD)
    assert "def f" not in extract(block(STEP), STUBBED)


def test_math_is_assumed_only_where_a_function_is_filled_in():
    reply = block("def f(a):\n    return math.fsum(heapq.merge(a))\n")
    assert extract(reply, STUBBED).startswith("import math  # Added by codetrial")
    assert "import heapq" not in extract(reply, STUBBED)
    assert "import" not in extract(reply, PLAIN)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I can't help with that.",
        "No",
        "<think>" + block(GOOD),
        "```bash\nls\n```",
        "```\n2\n```",
    ],
)
@pytest.mark.parametrize("brief", [PLAIN, STUBBED, SCRIPT])
def test_a_reply_without_code_gives_none(reply, brief):
    assert extract(reply, brief) is None


@pytest.mark.parametrize("before", ["", block(GOOD)])
@pytest.mark.parametrize(
    "code", ["def f(a):\n    return sum(a\n", "def f(a)\n    return 1\n", "def f(a):\nreturn 1\n"]
)
def test_a_final_answer_that_does_not_parse_stays_broken(before, code):
    assert extract(before + block(code), PLAIN) == code


@pytest.mark.parametrize("final", ["def f(a): return 0\n", "def f(a): return sum(a) +\n"])
def test_a_final_answer_of_one_line_is_no_outline(final):
    assert extract(block(GOOD) + block(final), PLAIN) == final


HEAD = "import os\nLIMIT = 1\n"
INIT = "class Box:\n    def __init__(self):\n        self.n = 0\n"
GET = "    def get(self):\n        return self.n\n"
NEW_GET = "    def get(self):\n        return self.n + LIMIT\n"
START = HEAD + STEP + CALLER + INIT + GET
FIXING = Brief(prompt="", entry_points=("f", "Box"), files={"solution.py": START})
EDITS = {
    "function": (block(GOOD), START.replace(CALLER, GOOD)),
    "helper": (block(FIXED_STEP), START.replace(STEP, FIXED_STEP)),
    "constant": (block("LIMIT = 2\n"), START.replace("= 1", "= 2")),
    "method": (block(NEW_GET), START.replace(GET, NEW_GET)),
    "method at the margin": (block(textwrap.dedent(NEW_GET)), START.replace(GET, NEW_GET)),
    "part of a class": (block("class Box:\n    ...\n" + NEW_GET), START.replace(GET, NEW_GET)),
    "part of a class, in words": (
        block("class Box:\n    # ... other methods unchanged ...\n" + NEW_GET),
        START.replace(GET, NEW_GET),
    ),
    "bug, then fix": (block(STEP) + block(FIXED_STEP), START.replace(STEP, FIXED_STEP)),
    "fix, then bug": (block(FIXED_STEP) + block(STEP), START.replace(STEP, FIXED_STEP)),
    "fix, then bug in one block": (block(FIXED_STEP + STEP), START.replace(STEP, FIXED_STEP)),
    "fix, then annotated bug": (
        block(FIXED_STEP) + block(STEP.replace("return a", "return a  # wrong")),
        START.replace(STEP, FIXED_STEP),
    ),
    "module, then fix": (block(START) + block(GOOD), START.replace(CALLER, GOOD)),
    "quoted line, then fix": (block("self.n = 0\n") + block(GOOD), START.replace(CALLER, GOOD)),
    "fix with a demo": (block(FIXED_STEP + "print(f(1))\n"), START.replace(STEP, FIXED_STEP)),
    "whole module": (block(GOOD + INIT + GET), GOOD + INIT + GET),
    "new import and helper": (
        block("import re\ndef g():\n    return re\ndef step(a):\n    return g()\n"),
        "import re\nimport os\nLIMIT = 1\ndef step(a):\n    return g()\n"
        + CALLER + INIT + GET + "def g():\n    return re\n",
    ),
    "diff": (
        "```diff\n@@ -1 +1 @@\n def step(a):\n-    return a\n+    return -a\n```",
        START.replace(STEP, FIXED_STEP),
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", EDITS)
def test_changes_are_laid_over_the_starting_code(case):
    reply, expected = EDITS[case]
    same(extract(reply, FIXING), expected)


OLD_LINE, NEW_LINE = "return self.n\n", "return self.n + LIMIT\n"
MENDED = START.replace(GET, NEW_GET)
METHOD_EDITS = {
    "pair of lines": block(OLD_LINE, "Replace") + block(NEW_LINE, "with"),
    "pair with remarks": block("return self.n  # bug\n") + block(NEW_LINE, "It should be:"),
    "diff at another depth": f"```diff\n- {OLD_LINE}+ {NEW_LINE}```",
    "diff as Python": block(f"-        {OLD_LINE}+        {NEW_LINE}"),
    "diff with dots": f"```diff\n class Box:\n     ...\n-    {OLD_LINE}+    {NEW_LINE}```",
    "diff that sums up": block(MENDED) + f"```diff\n def get(self):\n- {OLD_LINE}+ {NEW_LINE}```",
    "then the old method": block(NEW_GET) + block(GET),
    "then the old method, in one block": block(NEW_GET + GET),
    "then the old method, retyped": block(MENDED) + block(GET.replace("):", ") -> int:")),
    "then an outline": block(MENDED) + block("def get(self):\n    ...\n    return LIMIT\n"),
    "then an outline in its class": block(MENDED)
    + block("class Box:\n    def get(self):\n        # ...\n        return LIMIT\n"),
    "another method's outline": block("def __init__(self):\n    ...\n    x = 0\n") + block(NEW_GET),
    "a comment for a body": block(INIT.replace("self.n = 0", "# unchanged") + NEW_GET),
    "rest of the class": block(textwrap.dedent(NEW_GET) + "    # ... rest of the class\n"),
}


@pytest.mark.parametrize("case", METHOD_EDITS)
def test_a_method_is_mended(case):
    same(extract(METHOD_EDITS[case], FIXING), MENDED)


@pytest.mark.parametrize("lead", ["No, it was right. Final answer:", "The corrected code:"])
def test_the_starting_code_may_be_the_final_answer(lead):
    same(extract(block(MENDED) + block(START, lead), FIXING), START)


def test_a_quoted_opening_does_not_cut_a_method_short():
    start = INIT + "    def get(self):\n        self.n += 1\n        return self.n\n"
    brief = Brief(prompt="", entry_points=("Box",), files={"solution.py": start})
    reply = block("def get(self):\n    self.n += 1\n") + block(INIT.replace("0", "5"))
    same(extract(reply, brief), start.replace("0", "5"))


@pytest.mark.parametrize("wrapper", ["f = box.get\n", "def f(a):\n    return box.get()\n"])
def test_old_functions_may_wrap_a_new_class_in_a_block_of_their_own(wrapper):
    brief = Brief(prompt="", entry_points=("f", "Box"), files={"solution.py": BAD})
    found = extract(block(INIT + GET) + block("box = Box()\n" + wrapper), brief)
    assert wrapper in found
    assert "return 0" not in found


@pytest.mark.parametrize(
    ("first", "second", "new", "applied"),
    [
        ("Oops, change", "to", "n = 2\n", True),
        ("For a larger one, change", "to", "n = 2\n", False),
        ("Actually, if you like, change", "to", "n = 2\n", False),
        ("The bug is gone with", "instead of", "n = 2\n", False),
        ("The bug is gone with", "The output should be:", "2\n", False),
    ],
)
def test_a_pair_of_lines_changes_a_draft_only_as_a_correction(first, second, new, applied):
    draft = "n = 1\nprint(n * input())\n"
    found = extract(block(draft) + block("n = 1\n", first) + block(new, second), SCRIPT)
    same(found, draft.replace("1", "2") if applied else draft)


def test_a_diff_is_applied_to_a_script():
    draft = "n = 1\nprint(n * input())\n"
    same(extract(block(draft) + "```diff\n-n = 1\n+n = 2\n```", SCRIPT), draft.replace("1", "2"))


def test_a_diff_of_indentation_is_applied_once():
    diff = "```diff\n-        return total\n+    return total\n```\n"
    same(extract(block(GOOD.replace("    return", "        return")) + diff * 2, PLAIN), GOOD)


def test_a_refusal_does_not_pass_off_the_starting_code_as_an_answer():
    assert extract("I see no bug.", FIXING) is None


def test_a_script_keeps_its_input_and_output():
    main = "print(step(input()))\n"
    same(
        extract(block("print(input())\n") + block(STEP + main) + "```\n3\n```", SCRIPT), STEP + main
    )
    same(extract(block(STEP) + block(main), SCRIPT), STEP + main)
    same(extract(f"Like so:\n----\n{STEP}{main}----\nWhere\nn = 5", SCRIPT), STEP + main)


def humaneval_briefs():
    rows = (row.fields for row in read_rows(shared_data("humaneval/HumanEval.jsonl.gz")))
    for row in rows:
        yield row, Brief(prompt="", stub=row["prompt"], entry_points=(row["entry_point"],))


def test_each_recorded_case_gives_the_models_last_word():
    briefs = {row["task_id"]: brief for row, brief in humaneval_briefs()}
    for row in read_rows(Path(__file__).parents[1] / "cases" / "replies.jsonl"):
        case = row.fields
        code = extract(case["reply"], briefs[case["task_id"]])
        assert (code is None) == (case["case"] in ("refusal", "thinking never ends"))
        if code is not None:
            last = ast.parse(code).body[-1]
            assert last.name == briefs[case["task_id"]].entry_points[0]
            assert isinstance(last.body[-1], ast.Return)
            assert ("min(a, b)" not in code) == case["expect"]


def test_every_humaneval_reference_survives_as_a_body_and_as_a_whole():
    for row, brief in humaneval_briefs():
        whole = row["prompt"] + row["canonical_solution"]
        for reply in (row["canonical_solution"], f"It's this:\n\n{whole}\nDone."):
            assert ast.dump(ast.parse(extract(reply, brief)).body[-1]) == ast.dump(
                ast.parse(whole).body[-1]
            )


PARTS = [
    *(GOOD, BODY, STEP, INIT, GET, "```", "```python\n", "```diff\n", "~~~", "\n", "    ", '"""'),
    *("'", "(", ")", "<think>", "</think>", "<code>", "@", "def f(", "class Box:", "return ", "#"),
    *("\0", "\ud800", "\\", "\x0c", ">>> ", "import os", "x = ", "...", ";", "Prose. ", "\t"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PARTS)), st.sampled_from([PLAIN, STUBBED, FIXING, SCRIPT]))
def test_any_text_gives_code_or_none(parts, brief):
    code = extract("".join(parts), brief)
    assert code is None or code.strip()


@pytest.mark.parametrize("part", [*PARTS, "x = (\n", "lambda: ", "a+", "f(\n", block(STEP)])
def test_endless_repetition_takes_little_time(part):
    started = time.process_time()
    code = extract(block(GOOD) + "x = " + part * (60_000 // len(part)), STUBBED)
    assert code is None if part == "</think>" else "def f" in code
    assert time.process_time() - started < 3
