import ast
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import read_rows, shared_data

from codetrial.arena.previews.finding import find_program, revise
from codetrial.arena.previews.programs import ENVIRONMENTS, system_prompt
from codetrial.core.errors import InputError

RULE = "─" * 30
PAGE = "<!DOCTYPE html>\n<html><body>\n<p>Hello</p>\n</body></html>\n"
GAME = "import pygame\n\npygame.init()\n"


def fenced(tag, code):
    return f"Here it is:\n\n```{tag}\n{code.rstrip()}\n```\n\nThat is all.\n"


@pytest.mark.parametrize(
    ("tag", "code", "language", "environment"),
    [
        ("python", "st = []\ngr = {}\nst.append(gr)", "python", "Interpreter"),
        ("python", "# import streamlit\nprint('import gradio')", "python", "Interpreter"),
        ("py", "import streamlit as app", "python", "Streamlit"),
        ("Python", "from gradio import Interface", "python", "Gradio"),
        ("python", GAME, "python", "PyGame"),
        ("python", "from pygame.locals import *\nif", "python", "PyGame"),
        ("", GAME, "python", "PyGame"),
        ("html", PAGE, "html", "Core Web"),
        ("html", "<button onclick='go()'>Go</button>", "html", "Core Web"),
        ("html", "<template id=row></template>\n<script>go()</script>", "html", "Core Web"),
        ("xml", "<svg><circle r='4'/></svg>", "html", "Core Web"),
        ("javascript", PAGE, "html", "Core Web"),
        ("vue", "<template>\n<p>{{ 1 }}</p>\n</template>", "html", "Vue"),
        ("html", "<script setup>\nconst a = 1\n</script>\n<template></template>", "html", "Vue"),
        ("js", "import { ref } from 'vue'", "javascript", "Vue"),
        ("js", "export default () => <p>It's here</p>", "javascript", "React"),
        ("tsx", "import { useState } from 'react'", "typescript", "React"),
        ("js", "import { h } from 'preact'", "javascript", "Interpreter"),
        ("js", "// import a from 'react'\nf(`return <p></p>`)", "javascript", "Interpreter"),
        ("ts", "const same = <T>(a: Array<T>) => a", "typescript", "Interpreter"),
        ("js", "document.body.append('a')", "javascript", "Core Web"),
        ("js", "const window = [1]\nconsole.log(window.length)", "javascript", "Interpreter"),
        ("js", "console.log([[1]].map(window => window.length))", "javascript", "Interpreter"),
        ("ts", "function f(window: number[]) { window.pop() }", "typescript", "Interpreter"),
        ("js", "(function (window) { window.stop() })(window)", "javascript", "Core Web"),
        ("mermaid", "graph TD\nA --> B", "markdown", "Mermaid"),
        ("", "sequenceDiagram\nA->>B: hi", "markdown", "Mermaid"),
        ("markdown", "# Title", "markdown", "Core Web"),
        ("c", "int main() {}", "c", "Interpreter"),
        ("c++", "int main() {}", "cpp", "Interpreter"),
        ("java", "class A {}", "java", "Interpreter"),
        ("golang", "package main", "go", "Interpreter"),
        ("rs", "fn main() {}", "rust", "Interpreter"),
        ("json", '{"a": 1}', "json", None),
        ("csharp", "class A {}", "csharp", None),
        ("bash", "ls -l", "shell", None),
    ],
)
def test_the_environment_comes_from_imports_and_syntax(tag, code, language, environment):
    program = find_program(fenced(tag, code))
    assert (program.language, program.environment) == (language, environment)
    assert program.code.strip() == code.strip()


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that.",
        "import taxes are high, and class matters.",
        fenced("", "Hello, world\n42"),
        f"{RULE}\n1. First, think.\n{RULE}\nThen act.",
        f"<think>\n{fenced('python', 'print(1)')}</think>\nNo.",
    ],
)
def test_a_reply_without_code_has_no_program(reply):
    assert find_program(reply) is None


@pytest.mark.parametrize(
    "layout",
    [
        "{code}",
        "Below is a game.\n\n{code}\nHow it works:\n1. It starts.",
        f"Below is a game.\n{RULE}\n{{code}}{RULE}\nExplanation:\n• It starts.",
        "Try this: ```python\n{code}```",
        "~~~python\n{code}~~~\n```bash\npip install pygame && python game.py --fullscreen\n```",
        "````python title='game'\n{code}````",
        "```python\n{code}",
        "```python\n{code}```\n```text\nA long sample of the output, longer than the code is.\n```",
        "```python\n{code}```\n```markdown\n# README\nA long text, longer than the code is.\n```",
        "<think>\n```python\nprint('a longer draft, then dropped')\n```\n</think>\n{code}",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_program_is_found_in_any_layout(layout, newline):
    assert find_program(layout.format(code=GAME).replace("\n", newline)).code == GAME


@pytest.mark.parametrize("margin", ["   ", "> "])
def test_a_block_in_a_list_or_a_quotation_loses_its_margin(margin):
    reply = "".join(margin + line for line in fenced("python", GAME).splitlines(True))
    assert find_program(reply).code == GAME


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("html", PAGE.replace("<p>Hello</p>", "<textarea>\n```js\ngo()\n```\n</textarea>")),
        ("python", 'text = """\n```python\nprint(1)\n```\n"""\nprint(text)\n'),
        ("jsx", "const text = `\n\\`\\`\\`\n`;\nconst fence = /```/;\n"),
        ("markdown", "# Use\n\n```python\nprint(1)\n```\n\nDone.\n"),
    ],
)
def test_a_program_may_hold_fences_of_its_own(tag, code):
    assert find_program(fenced(tag, code) + fenced("bash", "open it")).code == code


def test_a_page_is_the_program_however_long_its_script_and_style_sheet():
    script, sheet = "document.title = 'a';\n" * 9, "p { color: red; }\n" * 9
    program = find_program(fenced("css", sheet) + fenced("html", PAGE) + fenced("js", script))
    assert (program.code, program.files) == (PAGE, {"style.css": sheet, "script.js": script})


def test_a_sample_of_the_output_is_no_file_of_the_program():
    assert find_program(fenced("python", "print(6 * 7)") + fenced("", "42")).files == {}


@pytest.mark.parametrize("heading", ["JavaScript", "The sketch needs the library p5.js:"])
def test_scripts_with_no_name_are_those_that_the_page_links_to(heading):
    page = '<script>let n = 1</script><script src="a.js"></script><script src="js/b.js"></script>'
    first, second = "$('p').text(n);\n" * 9, "function draw() {}\n"
    program = find_program(
        f"{fenced('html', page)}{heading}\n```js\n{first}```\n```js\n{second}```"
    )
    assert (program.code.strip(), program.files) == (page, {"a.js": first, "js/b.js": second})


def test_a_component_goes_before_the_empty_page_that_mounts_it():
    page = PAGE.replace("<p>Hello</p>", '<div id="root"></div>')
    program = find_program(fenced("html", page) + fenced("jsx", "export default () => <p/>"))
    assert program.environment == "React"


def test_the_file_that_imports_the_others_is_the_program():
    helper = "def twice(number):\n    return 2 * number  # the longer file\n"
    reply = f"**tools.py**\n```python\n{helper}```\n### `app.py`\n```python\nimport tools\n```"
    program = find_program(reply)
    assert (program.code, program.files) == ("import tools\n", {"tools.py": helper})
    assert program.python_packages == ()


def test_packages_are_read_from_imports_links_and_install_lines():
    install = fenced("bash", "pip install -U 'rich>=13' git+https://x.test/y; npm i dayjs@1")
    python = find_program(fenced("python", "import os, cv2\nfrom PIL import Image") + install)
    assert python.python_packages == ("cv2", "PIL", "rich")
    code = "import 'a/b'; import './c'; export * from '@d/e/f'; require('react')"
    assert find_program(fenced("js", code) + install).npm_packages == (
        "a",
        "@d/e",
        "react",
        "dayjs",
    )
    page = '<script src="https://cdnjs.cloudflare.com/ajax/libs/three.js/r128/three.min.js">'
    assert find_program(fenced("html", page)).npm_packages == ("three",)


def test_a_voter_can_overrule_the_environment_and_edit_the_code():
    reply = fenced("python", GAME)
    chosen = find_program(reply, "Interpreter")
    assert chosen.environment == "Interpreter"
    edited = revise(chosen, code=GAME + "import numpy\n")
    assert (edited.environment, edited.python_packages) == ("Interpreter", ("pygame", "numpy"))
    assert revise(find_program(reply), code=PAGE).environment == "Core Web"
    assert find_program(fenced("svelte", "<p>a</p>"), "HTML").language == "html"
    with pytest.raises(InputError, match="Choose from: Core Web, React"):
        find_program(reply, "Flask")


def test_the_system_prompt_names_every_environment():
    assert all(f"- {name}: " in system_prompt() for name in ENVIRONMENTS)


PIECES = ["```", "```python", "```md", "~~~", "\n", "\n", '"""', RULE, "<html>", "</html>", "> ",
          "import a", "<!doctype html>", "`", "/*", "a.py", "\x00", "\ud800", "    "]  # fmt: skip


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([None, *ENVIRONMENTS]))
def test_any_text_gives_a_program_or_none(reply, environment):
    program = find_program(reply, environment)
    assert program is None or program.code.strip()


def test_code_is_found_in_real_replies_that_have_no_fences():
    rows = read_rows(shared_data("arena/arena-hard/v2.0/o3-mini-2025-01-31.coding.jsonl.gz"))
    programs = [find_program(row["messages"][-1]["content"]["answer"]) for row in rows]
    found = Counter(program.environment for program in programs if program)
    assert found["Interpreter"] >= 100 and found["Core Web"] >= 13 and found["PyGame"] == 3
    broken = 0
    for program in filter(None, programs):
        try:
            program.language == "python" and ast.parse(program.code)
        except SyntaxError:
            broken += 1
    assert broken <= 1
