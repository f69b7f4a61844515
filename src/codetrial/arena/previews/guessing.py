"""Tells the language of code that has no label, and tells code from prose."""

import ast
import re

from codetrial.languages.python.parsing import parse

DIAGRAM = re.compile(
    r"(?:---\n(?:.*\n){1,30}?---\n)?(?:\s*+%%.*+\n)*+\s*+"
    r"(?:(?:graph|flowchart) +(?:T[DB]|BT|LR|RL)\b|pie(?: +title| +showData|\s*\n)"
    r"|(?:(?:sequence|class|state|er|requirement)Diagram(?:-v2)?|gantt|journey|gitGraph|mindmap"
    r"|timeline|quadrantChart|C4Context|[a-z]+-beta)[ :]*\n)"
)
_PAGE = re.compile(
    r"(?is)\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype html|(?:html|head|body|div"
    r"|svg|style|script|template|canvas|form|table|section|main|nav|header|button|h1|ul|link)\b)"
)
# In order: an earlier language's signs do not occur in the later ones.
_SIGNS = {
    "php": r"^<\?php",
    "dart": r"^import '(?:package|dart):",
    "swift": r"^import (?:\w*Foundation|\w+Kit|SwiftUI)$",
    "csharp": r"^using (?:System|Unity\w+|Microsoft)[\w.]*;|Console\.Write",
    "go": r"^package \w+$[\s\S]*^func |^func [\w(].*\{$[\s\S]*(?::=|fmt\.)",
    "rust": r"^ *(?:pub )?(?:async )?fn \w+.*[({]$|^use \w+::.*;$",
    "cpp": r"^#include *<\w+>|^#include *<bits/|\bstd::\w|^using namespace |^template *<",
    "c": r"^#include *[<\"].*\.h[>\"]|^(?:int|void) main *\(",
    "java": r"^import (?:static )?[a-z]+\.[\w.*]+;|^public (?:final )?class |System\.out\.",
    "typescript": (
        r"^(?:export )?(?:interface \w+.*\{$|type \w+ = )"
        r"|^ *(?:export )?(?:const|let|function) .*\w: (?:string|number|boolean)\b"
    ),
    "javascript": (
        r"^import .*from ['\"]|^ *(?:export )?(?:const|let) [\w{\[].* = .*[;{(\[]$|^export default "
        r"|^ *(?:async )?function\*? ?\w*\(.*\{$|\bconsole\.log\(|\bdocument\.\w+"
    ),
    "css": r"\A(?:/\*.*\*/\s*)?[.#:*a-z][^\n{(=]{0,80}\{\s+[a-z-]+: [^\n]+;",
    "sql": r"^(?:SELECT|CREATE TABLE|INSERT INTO|WITH \w+ AS)\b",
}
_START = re.compile(
    r"\s*+(?:#!|# ?include|#define|#pragma|# |//|/\*|\"\"\"|@\w|<[!?a-zA-Z]|['\"]use \w+['\"]"
    r"|import [\w{*('\"]|from [\w.]+ import |(?:async )?(?:def|function|fn|func) [\w(]"
    r"|(?:class|struct|interface|enum|impl|type) \w+.*[:{=]|package [\w.]+;?$|use \w+::"
    r"|(?:export|public|pub|const|let|var|using|static|typedef|template|int|void) .*[;{(=>]"
    r"|[A-Za-z_][\w.]* = \S|[a-z_][\w.]*\(.*\);?$|(?:for|while|if|with) .*[(\[=].*[:{]$"
    r"|[.#]?[a-z][\w -]* \{$|(?:graph|flowchart) [A-Z]{2}|[a-z]+Diagram|SELECT |CREATE )"
)
_KEYWORD = re.compile(
    r"(?:if|elif|else|for|while|with|try|except|finally|def|class|async|import|from|return|raise"
    r"|assert|del|match|export|const|let|var|function|type|package|use|using|pub|public|static)\b"
)


def guess_language(code: str) -> str:
    """Empty where nothing is clear. An unknown language is never taken for Python."""
    if code.startswith("#!") and re.search(r"\b(?:ba|z)?sh\b", code.partition("\n")[0]):
        return "shell"
    if DIAGRAM.match(code):
        return "markdown"
    if _PAGE.match(code):
        return "html"
    if any(map(_is_only_python, parse(code) or ())):
        return "python"
    # Some signs take quadratic time, and all of them show early.
    sample = "\n".join(line[:200] for line in code.split("\n", 300)[:300])
    if re.search(r"(?m)^ *def \w+\(.*:$|^from [\w.]+ import |^import [\w.]+ as \w+$", sample):
        return "python"
    return next((name for name, sign in _SIGNS.items() if re.search(sign, sample, re.M)), "")


def _is_only_python(statement: ast.stmt) -> bool:
    """Data, output and one-line calls in many other languages parse as Python too."""
    own = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.For, ast.While, ast.ImportFrom)
    return any(
        isinstance(node, own)
        or (isinstance(node, ast.Import) and not node.names[0].name.startswith(("java", "org.")))
        or (isinstance(node, ast.Name) and node.id == "print")
        for node in ast.walk(statement)
    )


def starts_code(line: str) -> bool:
    return bool(_START.match(line[:300]))


def is_prose(line: str, first_line: str) -> bool:
    """Whether a line ends the code that began with `first_line`."""
    text = line.strip()[:300]
    margin = len(first_line) - len(first_line.lstrip())
    if not text or len(line) - len(line.lstrip()) > margin or starts_code(line):
        return False
    if _KEYWORD.match(text) or re.match(r"[#})\]<*'\"`.]", text) or text.endswith(tuple(";{}([,")):
        return False
    sentence = r"(?:[•–-]|\d+[.)]) |\(?[^\W\d_][^\s=(\[.]*+(?: [^\s=]+){2}|[^\W\d_a-z][^=(]*[:：。]"
    return bool(re.match(sentence, text))
