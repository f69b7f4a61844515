"""Finds the program in a reply, and the environment that runs it."""

import re
from posixpath import basename

from msgspec.structs import replace

from codetrial.arena.previews import cdn, imports
from codetrial.arena.previews.blocks import Block, find_blocks
from codetrial.arena.previews.guessing import DIAGRAM, guess_language
from codetrial.arena.previews.programs import (
    ENVIRONMENTS,
    INTERPRETED,
    LANGUAGES,
    EnvironmentName,
    Program,
)
from codetrial.core.errors import InputError
from codetrial.core.records import Tree

MAX_CHARACTERS = 500_000
"""Of a reply or an edited program: more than any model writes in one turn."""

_SCRIPTS = ("javascript", "typescript")
_BY_MODULE: dict[str, EnvironmentName] = {
    "streamlit": "Streamlit",
    "gradio": "Gradio",
    "pygame": "PyGame",
}
_CAN_RUN: dict[EnvironmentName, tuple[str, ...]] = {
    "Core Web": ("html", "markdown", *_SCRIPTS),
    "React": _SCRIPTS,
    "Vue": ("html", *_SCRIPTS),
    "Mermaid": ("markdown",),
    "Interpreter": INTERPRETED,
    **dict.fromkeys(_BY_MODULE.values(), ("python",)),
}
_ENDINGS = {
    "python": ("py",),
    "css": ("css",),
    "javascript": ("js", "mjs", "jsx"),
    "typescript": ("ts", "tsx"),
    "html": ("html", "htm", "vue"),
    "c": ("c", "h"),
    "cpp": ("cpp", "h", "hpp"),
}
_WHOLE_PAGE = re.compile(r"(?is)\s*+(?:<!--.*?-->\s*+)*+<(?:!doctype html|html|svg)\b")
_COMPONENT = re.compile(r"(?m)^<template[ >]|^<script\b[^>\n]*\bsetup\b")
_MOUNT = re.compile(r"""<div id=["'](?:root|app)["']>\s*+</div>""")
_INLINE_SCRIPT = re.compile(r"(?i)<script\b[^<>]*+>\s*+[^\s<]")


def find_program(reply: str, environment: str | None = None) -> Program | None:
    """None where the reply has no code. `environment` overrules the one detected."""
    blocks = find_blocks(reply[:MAX_CHARACTERS])
    candidates = [block for block in blocks if block.language not in ("", "shell")]
    candidates = candidates or [block for block in blocks if block.language]
    if not candidates:
        return None
    main = _main_block(candidates)
    language, detected = _detect(main.code, main.language, main.tag)
    files = _other_files(main, blocks, detected)
    python, npm = imports.install_requests("\n".join(block.code for block in blocks))
    asked = Program(
        code=main.code,
        language=language,
        environment=detected,
        python_packages=tuple(python),
        npm_packages=tuple(npm),
        files=files,
    )
    return revise(asked, environment=environment)


def revise(program: Program, *, code: str | None = None, environment: str | None = None) -> Program:
    """The program after a voter has edited it or chosen its environment."""
    if code is not None and len(code) > MAX_CHARACTERS:
        raise InputError(f"the code is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    language, chosen = program.language, program.environment
    if code is not None and code != program.code:
        guessed = guess_language(code)
        # A guess cannot tell close relatives apart, nor a document from the code that it quotes.
        related = any({guessed, language} <= set(kin) for kin in (_SCRIPTS, ("c", "cpp")))
        if guessed and not related and language != "markdown":
            language = guessed
        if _detect(code, language) != _detect(program.code, program.language):
            language, chosen = _detect(code, language)
        program = replace(program, code=code)
    if environment:
        chosen = _environment_named(environment)
        if language not in _CAN_RUN[chosen] and chosen != "Interpreter":
            language = _CAN_RUN[chosen][0]
    return _with_packages(replace(program, language=language, environment=chosen))


def _environment_named(name: str) -> EnvironmentName:
    """Also as BigCodeArena's records spell it."""
    wanted = re.sub(r"^html$", "core web", re.sub(r".* runner$", "interpreter", name.lower()))
    for environment in ENVIRONMENTS:
        if environment.lower() == wanted:
            return environment
    raise InputError(f"there is no environment {name!r}. Choose from: {', '.join(ENVIRONMENTS)}.")


def _main_block(blocks: list[Block]) -> Block:
    """The longest that can run, unless it is a part of another one."""
    runnable = [block for block in blocks if block.language in LANGUAGES] or blocks
    longest = max(reversed(runnable), key=lambda block: len(block.code))
    if longest.language == "markdown":
        code = [block for block in runnable if block.language != "markdown"]
        # A README beside a program is not the program.
        if code and longest.tag in ("md", "markdown") and not DIAGRAM.match(longest.code):
            return _main_block(code)
    if longest.language == "html" and _is_only_a_mount(longest.code):
        components = [block for block in runnable if _environment_of(block) in ("React", "Vue")]
        longest = max(reversed(components), key=lambda block: len(block.code), default=longest)
    pages = [block for block in runnable if block.language == "html"]
    if _environment_of(longest) != "Core Web":
        # A script for jQuery or p5 need not mention the document at all.
        pages = [page for page in pages if _is_page_script(longest) and _script_links(page)]
    longest = max(reversed(pages), key=lambda block: len(block.code), default=longest)
    for _ in range(3):
        users = (block for block in runnable if block is not longest and _uses(block, longest))
        longest = next(users, longest)
    return longest


def _environment_of(block: Block) -> EnvironmentName | None:
    return _detect(block.code, block.language, block.tag)[1]


def _is_only_a_mount(page: str) -> bool:
    """The `index.html` of a project that is meant to be built."""
    return bool(_MOUNT.search(page)) and not (_INLINE_SCRIPT.search(page) or cdn.links(page))


def _is_page_script(block: Block) -> bool:
    """Whether a page could load it as it is."""
    if block.language != "javascript" or imports.has_jsx(block.code):
        return False
    return not any(map(imports.package_of, imports.script_specifiers(block.code)))


def _script_links(page: Block) -> list[str]:
    return [path for path in imports.LOCAL_LINK.findall(page.code) if path.endswith(".js")]


def _uses(block: Block, part: Block) -> bool:
    stem = basename(part.file).partition(".")[0]
    if not stem or block.file == part.file or "test" in block.file.lower():
        return False
    if block.language == part.language == "python":
        modules = imports.python_modules(block.code)
        return stem in modules and not re.search(r"\b(?:unittest|pytest)\b", block.code)
    if block.language == "html" and not _COMPONENT.search(block.code):
        return part.file in block.code and _environment_of(part) != "React"
    local = (name for name in imports.script_specifiers(block.code) if name.startswith("."))
    # The file that only mounts the application is ours to write.
    mounts = re.search(r"\bcreateApp\(|\bcreateRoot\(|\bReactDOM\b", block.code)
    return not mounts and any(basename(name).partition(".")[0] == stem for name in local)


def _detect(code: str, language: str, tag: str = "") -> tuple[str, EnvironmentName | None]:
    if language == "python":
        modules = imports.python_modules(code)
        found = (name for module, name in _BY_MODULE.items() if module in modules)
        return language, next(found, "Interpreter")
    if language == "markdown":
        diagram = tag in ("mermaid", "mmd") or DIAGRAM.match(code)
        return language, "Mermaid" if diagram else "Core Web"
    if language in ("html", *_SCRIPTS):
        return _detect_web(code, language, tag)
    return language, "Interpreter" if language in INTERPRETED else None


def _detect_web(code: str, language: str, tag: str) -> tuple[str, EnvironmentName]:
    if _WHOLE_PAGE.match(code):
        return "html", "Core Web"
    markup = code.lstrip().startswith("<")
    if markup and _COMPONENT.search(code):
        plain = tag != "vue" and "<script" in code and not re.search(r"\bsetup\b|\bexport ", code)
        return "html", "Core Web" if plain else "Vue"
    if markup and not re.search(r"\bclassName=|=\{", code):
        return "html", "Core Web"
    packages = {imports.package_of(name) for name in imports.script_specifiers(code)}
    script = language if language in _SCRIPTS else "javascript"
    if packages & {"vue", "nuxt"} or re.search(r"\bVue\.createApp\(", code):
        return script, "Vue"
    if language == "html" and not packages & {"react", "react-dom"}:
        return "html", "Core Web"
    if packages & {"react", "react-dom", "next"} or imports.has_jsx(code):
        return script, "React"
    return script, "Core Web" if imports.uses_browser(code) else "Interpreter"


def _other_files(main: Block, blocks: list[Block], environment: EnvironmentName | None) -> Tree:
    """Named blocks, and for the web the style sheets and scripts that have no name."""
    files: Tree = {}
    named = {basename(block.file) for block in blocks}
    awaited = [path for path in _script_links(main) if basename(path) not in named]
    for block in blocks:
        if block is main or block.language == "shell" or (block.file and block.file == main.file):
            continue
        ending = block.file.rpartition(".")[2]
        if ending and ending in _ENDINGS.get(block.language, (block.language, "csv", "txt")):
            files[block.file] = block.code
        elif block.language == "css" and environment in ("Core Web", "React", "Vue"):
            files["style.css"] = files.get("style.css", "") + block.code
        elif block.language == "javascript" and main.language == "html":
            if awaited and _is_page_script(block):
                files[awaited.pop(0)] = block.code
            elif not _INLINE_SCRIPT.search(main.code) and _environment_of(block) == "Core Web":
                files.setdefault("script.js", block.code)
    return files


def _with_packages(program: Program) -> Program:
    sources = [program.code, *program.files.values()]
    python: list[str] = []
    npm: list[str] = []
    if program.language == "python":
        own = {re.split(r"[./]", name)[0] for name in program.files}
        modules = (name for source in sources for name in imports.python_modules(source))
        python = [*(name for name in modules if name not in own), *program.python_packages]
    elif program.language in ("html", *_SCRIPTS) and program.environment != "Interpreter":
        specifiers = (name for source in sources for name in imports.script_specifiers(source))
        npm = [*map(imports.package_of, specifiers), *program.npm_packages]
        npm += [link.package for source in sources for link in cdn.links(source)]
    return replace(
        program,
        python_packages=tuple(dict.fromkeys(python)),
        npm_packages=tuple(filter(None, dict.fromkeys(npm))),
    )
