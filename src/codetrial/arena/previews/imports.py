"""What a program imports, and what its syntax shows. Nothing here runs it."""

import ast
import re
import sys

from codetrial.languages.python.parsing import parse

_LITERAL = re.compile(
    r"""//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)|`(?:[^`\\]|\\[\s\S])*+`?"""
    r"""|(?<!\\)"(?:[^"\\\n]|\\.)*+"|(?<![\w\\])'(?:[^'\\\n]|\\.)*+'"""
)
_BEFORE_SPECIFIER = re.compile(r"(?:\bfrom|\bimport|(?<![\w.])(?:require|import)\s*\()\s*\Z")
_JSX_START = re.compile(r"(?:\breturn|=>|[(=,:&|]|(?<!\()\?)\s*+<(?:>|[A-Za-z][\w.]*+[\s/>])")
_JSX_END = re.compile(r"</(?:[A-Za-z][\w.]*+)?>|/>")
_BROWSER = re.compile(
    r"(?<![\w.$])(?:(document|window|localStorage)\.\w|(?:alert|requestAnimationFrame)\()"
    r"|\)\((?:window|document)\b"
)
_OWN_NAME = re.compile(
    r"\b(?:const|let|var) +(\w+)|\b(\w+)\s*+=>|\bfunction\b *+\w*+ *+\(([^()]*+)\)"
    r"|\(([^()]*+)\)\s*+=>"
)
LOCAL_LINK = re.compile(
    r"""(?i)\b(?:src|href)=["'](?:\.?/)?((?:[\w-][\w.-]{0,60}/){0,6}[\w.-]{1,80}\.(?:css|js))["']"""
)
"""From a page to a style sheet or a script of its own."""
_INSTALL = re.compile(
    r"\b(?:(?P<python>pip3? install|uv add)|npm (?:install|i|add)|(?:yarn|pnpm) add)"
    r"(?P<names>(?: +[^\s`&|;#]+){1,30})"
)


def python_modules(code: str) -> list[str]:
    """Top-level names, in order, less the standard library."""
    if body := parse(code):
        names = []
        for node in ast.walk(ast.Module(body, [])):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    else:
        # A game with a syntax error is still a game.
        names = re.findall(r"(?m)^[ \t]*+(?:import|from) +(\w+)", code)
    tops = dict.fromkeys(name.partition(".")[0] for name in names)
    return [name for name in tops if name not in sys.stdlib_module_names]


def script_specifiers(code: str) -> list[str]:
    """Of `import`, `export … from` and `require`, outside comments and strings."""
    found = [
        literal[0][1:-1]
        for literal in _LITERAL.finditer(code)
        if literal[0][0] in "'\""
        and _BEFORE_SPECIFIER.search(code, max(0, literal.start() - 20), literal.start())
    ]
    return list(dict.fromkeys(found))


def package_of(specifier: str) -> str:
    """Empty for a file of the project, an address or a module of Node's own."""
    found = re.match(r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*(?=/|$)", specifier)
    return found[0] if found else ""


def without_literals(code: str) -> str:
    return _LITERAL.sub(lambda found: "" if found[0][0] == "/" else '""', code)


def has_jsx(code: str) -> bool:
    bare = without_literals(code)
    return bool(_JSX_START.search(bare) and _JSX_END.search(bare))


def uses_browser(code: str) -> bool:
    bare = without_literals(code)
    # A sliding window, say.
    own = set(re.findall(r"\w+", " ".join(map("".join, _OWN_NAME.findall(bare)))))
    return "typeof window" not in bare and not own.issuperset(_BROWSER.findall(bare))


def install_requests(text: str) -> tuple[list[str], list[str]]:
    """The Python and npm packages that install commands name. The commands are never run."""
    python: list[str] = []
    npm: list[str] = []
    for command in _INSTALL.finditer(text):
        for word in command["names"].split():
            if word in ("-r", "-e", "-i", "--index-url"):
                break
            if name := re.match(r"['\"]?((?:@[\w.-]+/)?\w[\w.-]*)(?:$|['\"\[=<>~@])", word):
                (python if command["python"] else npm).append(name[1])
    return python, npm
