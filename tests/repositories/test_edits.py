"""Edits as models write them in a reply."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repository_support import as_files

from codetrial.repositories.diffs import changed, write_patch
from codetrial.repositories.edits import read_edits
from codetrial.repositories.patches import apply_patch

NAME = "shop/cart.py"
OLD, NEW, DRAFT = (f"    total += {each}\n" for each in ("price", "price * count", "1"))
ZERO, END = "    total = 0\n", "    return total\n"
CART = f"import os\n\ndef size():\n{ZERO}{END}\ndef cost():\n{ZERO}{OLD}{END}"
FIXED = CART.replace(OLD, NEW)
FILES = as_files({NAME: CART, "util.py": "A = 1", "Makefile": "a\n=======\n", "w.py": "1\r\n2\r\n"})


def fence(text, language=""):
    return f"```{language}\n{text}```\n"


def block(old=OLD, new=NEW, name=NAME):
    return fence(f"{name}\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n")


def diff(lines=f"-{OLD}+{NEW}", name=NAME, header="@@ -1,7 +1,7 @@\n"):
    return f"--- a/{name}\n+++ b/{name}\n{header}{lines}"


def after(reply, files=FILES):
    answer = read_edits(reply, files)
    assert answer.trees, answer.detail
    return changed(files, apply_patch(files, answer.tree["changes.patch"], fuzz=0))


FIXES = {
    "no folder": block(name="cart.py"),
    "a whole path": block(name=f"/testbed/{NAME}"),
    "no name": block(name="`Cart.cost`:"),
    "another file in the prose": block(name=f"In {NAME}, but not in util.py:"),
    "no indentation": block(OLD.lstrip(), NEW.lstrip()),
    "blank edges": block(f"\n{OLD}\n", f"\n{NEW}\n"),
    "in a list": "1. Do:\n" + textwrap.indent(block(), "   "),
    "other markers": block().replace("<" * 7, "-" * 7).replace(">" * 7, "+" * 7),
    "said twice": block() + "In short:\n" + block(),
    "a draft": block(new=DRAFT) + "No:\n" + block(),
    "an edited draft": block(new=DRAFT) + "No:\n" + block(DRAFT),
    "a draft, then a diff": block(new=DRAFT) + "No:\n" + fence(diff()),
    "a block and a sketch": block() + fence(diff("-this\n+that\n")),
    "a quoted file": f"{NAME}\n{fence(CART)}{block()}",
    "a draft diff": fence(diff(f"-{OLD}+{DRAFT}")) + "No:\n" + fence(diff()),
    "a diff with no folder": diff(name="cart.py"),
    "no hunk header": diff(header=""),
    "no file header": f"In {NAME}:\n" + fence(f"-{OLD}+{NEW}", "diff"),
    "unsigned context": fence(diff(f"def cost():\n{ZERO}-{OLD}+{NEW}")),
    "lines left out": fence(diff(f" import os\n...\n-{OLD}+{NEW}")),
    "a list after it": diff() + "\n- Counts each item\n",
    "git's signature": diff() + "-- \n2.39.0\n",
    "apply_patch": f"*** Begin Patch\n*** Update File: {NAME}\n@@\n-{OLD}+{NEW}*** End Patch",
    "a whole file": f"**{NAME}**\n{fence(FIXED, 'python')}",
}


@pytest.mark.parametrize("reply", FIXES.values(), ids=FIXES)
def test_the_fix_is_found(reply):
    assert after(reply) == FILES | as_files({NAME: FIXED})


@pytest.mark.parametrize(
    ("more", "changes"),
    [
        (block(new=DRAFT), {NAME: CART.replace(OLD, DRAFT)}),
        (block("", "x\n", "NEWS"), {"NEWS": "x\n"}),
        (block("", "x\n", f"Add shop/util.py for {NAME}:"), {"shop/util.py": "x\n"}),
        ("`shop/new.py`\n" + fence("x\n"), {"shop/new.py": "x\n"}),
        (block("a\n=======\n", "b\n", "Makefile"), {"Makefile": "b\n"}),
        (block("2\n", "3\n", "w.py"), {"w.py": "1\r\n3\r\n"}),
        (diff("-A = 1\n+A = 2\n", "util.py"), {"util.py": "A = 2\n"}),
        (diff(f" def cost():\n {ZERO}+#\n"), {NAME: FIXED.replace(NEW, f"#\n{NEW}")}),
        (diff(f"-{ZERO}", header="@@ def cost():\n"), {NAME: FIXED.replace(ZERO + NEW, NEW)}),
    ],
)
def test_a_further_edit_lands_where_it_is_meant(more, changes):
    assert after(block() + more) == FILES | as_files({NAME: FIXED} | changes)


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (block(ZERO), "compile_error"),
        (block("", "x\n", "../out.py"), "compile_error"),
        (diff(" no such\n+import re\n lines\n"), "compile_error"),
        (f"{NAME}\n{fence(NEW)}", "no_code"),
    ],
    ids=["two places", "outside", "invented context", "a snippet"],
)
def test_an_edit_with_no_clear_place_is_not_guessed(reply, status):
    assert read_edits(reply, FILES).status == status


_TEXT = st.lists(st.sampled_from(["a\n", "  b\n", "\n", "- c\n", "```\n"]), max_size=20).map(
    "".join
)


@given(_TEXT, _TEXT)
@settings(max_examples=100)
def test_a_correct_diff_is_taken_as_it_is(old, new):
    before, wanted = as_files({"f": old}), as_files({"f": new})
    if old != new:
        assert after(fence(write_patch(before, wanted), "diff"), before) == wanted
