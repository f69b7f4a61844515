"""Splits source in a language with braces into its top-level parts, and names them."""

import re
from collections.abc import Iterator

from codetrial.core.records import Record
from codetrial.languages.lexing import block_end, masked

_ENDED_BY_A_LINE = ("javascript", "typescript", "go")
_WITH_NAMES_AFTER = ("typedef", "struct", "union", "enum", "class")
_HEAD = 600
"""Of a part, how much can hold its name."""
_GOES_ON = re.compile(r"\s{0,200}+(?:[{.?:+*/&|=,;]|(?:else|catch|finally|while|from|as|where)\b)")
_IMPORT = re.compile(
    r"#\s*include\b|import\b(?!\s*\()|import\s*\(\s*(?:[\w.]+\s*)?\"|package\s|using\s+namespace\b"
    r"|using\s+std::|(?:pub\s+)?use\s+[\w:{]|extern\s+crate\b"
)
_TYPE = r"(?:class|interface|enum|record|struct|union|namespace|trait|type|mod)"
_PUBLIC = r"(?:pub\s*(?:\([^)]*\))?\s*)?"
_SCRIPT = (
    r"^(?:(?:export|default|async|declare|abstract)\s+)*+"
    rf"(?:function\b[\s*]*|(?:const\s+enum|const|let|var|{_TYPE})\s+)([\w$]+)",
)
_C = (
    r"^#\s*define\s+(\w+)",
    r"^using\s+(\w+)\s*=",
    r"^typedef\b[^(]*?(\w+)\s*;$",
    r"^typedef\b[^(]*\(\s*\*\s*(\w+)\s*\)",
    rf"^(?:enum\s+)?{_TYPE}\s+(\w+)\s*(?:final\s*)?[:{{]",
    r"^(?!#)[^=({]*?[\w>*&\]][\s*&]+((?:\w+::)*+(?:operator\s*[^\s\w(]+|\w+))\s*[(=;\[{]",
)
_NAMES = {
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "c": _C,
    "cpp": _C,
    "java": (rf"^[^=({{]*?\b{_TYPE}\s+(\w+)", r"^[^=({]*?[\w>\]]\s+(\w+)\s*[(=;]"),
    "go": (r"^func\s*(\([^)]*\)\s*\w+)", r"^(?:func|type|var|const)\s+(\w+)"),
    "rust": (
        rf"^{_PUBLIC}(?:(?:const|async|unsafe|extern(?:\s*\" *\")?)\s+)*fn\s+(\w+)",
        rf"^{_PUBLIC}(?:{_TYPE}|const|static(?:\s+mut)?|macro_rules!)\s+(\w+)",
        r"^(impl\b[^{]*?)\s*\{",
    ),
}
_ATTRIBUTES = re.compile(
    r"(?:(?:#!?\[[^\]]*+\]|@(?!interface)\w++(?:\([^)]*+\))?"
    r"|__attribute__\s*\(\((?:[^()]|\([^()]*+\))*+\)\)|template\s*<(?:[^<>]|<[^<>]*+>)*+>)\s*)*+"
)
_STATEMENT = re.compile(r"(?:return|else|throw)\s")
_NESTING = 8


class Declaration(Record):
    text: str
    """With the comments before it."""
    mask: str
    name: str = ""
    """Empty for an import, or a statement that defines nothing."""
    is_import: bool = False

    @property
    def bare(self) -> str:
        """Without the comments before it."""
        return self.text[len(self.mask) - len(self.mask.lstrip()) :].strip()

    @property
    def is_prototype(self) -> bool:
        """Only in C and C++: elsewhere a call looks the same."""
        return bool(re.fullmatch(r"[^{=]*\)\s*;\s*", self.mask))

    @property
    def is_type(self) -> bool:
        named = rf"[^{{]*?\b{_TYPE}\s+{re.escape(self.name)}\b"
        return bool(self.name and re.match(named, self.mask))


def declarations(code: str, language: str) -> list[Declaration]:
    """Their texts, joined, are the code."""
    mask, found, start = masked(code, language), [], 0
    if language == "java":
        # The braces in an annotation open no body.
        mask = re.sub(r"@\w++\([^()]*+\)", lambda note: re.sub("[{}]", " ", note[0]), mask)
    for end in (*_ends(mask, language), len(code)):
        if end > start:
            found.append(_declaration(code[start:end], mask[start:end], language))
        start = end
    return found


def members(type_: Declaration) -> list[Declaration]:
    """Of a Java class."""
    start = type_.mask.find("{")
    return declarations(type_.text[start + 1 : block_end(type_.mask, start)], "java")


def names(code: str, language: str) -> list[str]:
    """The plain names that the code defines at its top level."""
    found = (each.name for each in declarations(code, language))
    return list(dict.fromkeys(name for name in found if re.fullmatch(r"[\w$]+", name)))


def bound_by(part: Declaration, language: str) -> set[str]:
    """Its name, with those of a group, a pattern, an enum or a namespace without a name."""
    found, mask = {part.name} - {""}, part.mask
    if language == "go" and (group := re.match(r"\s*(?:var|const|type)\b\s*(\(?)", mask)):
        body = mask[group.end() :]
        for _ in range(_NESTING):
            body = re.sub(r"\{[^{}]*+\}|\([^()]*+\)", "", body)
        listed = re.findall(r"(?:^|[\n;])[ \t]*+(\w+(?:\s*,\s*\w+)*+)(?![(\w.])", body)
        found.update(re.findall(r"\w+", " ".join(listed if group[1] else listed[:1])))
    elif pattern := re.match(r"\s*+(?:const|let|var)\s*+[{\[]([^=]*+)=", mask):
        found.update(re.findall(r"([\w$]++)\s*+[,}\]]", pattern[1]))
    elif language in ("c", "cpp"):
        if enum := re.match(r"\s*+(?:typedef\s+)?enum\b(?!\s+class)[^{(]*+(\{[^}]*+)", mask):
            found.update(re.findall(r"[{,]\s*+(\w+)", enum[1]))
        elif inner := re.match(r'\s*+(?:namespace|extern\s*" *")\s*+\{', mask):
            found.update(names(part.text[inner.end() : mask.rfind("}")], language))
    return found


def _declaration(text: str, mask: str, language: str) -> Declaration:
    bare = mask.strip()
    bare = bare[_ATTRIBUTES.match(bare).end() :]  # type: ignore[union-attr]
    if _IMPORT.match(bare):
        return Declaration(text=text, mask=mask, is_import=True)
    if _STATEMENT.match(bare):
        return Declaration(text=text, mask=mask)
    if bare.startswith("typedef"):
        bare = re.sub(r"\{[\s\S]*\}", " ", bare)
    head = " ".join(bare[:_HEAD].split())
    found = (match[1] for pattern in _NAMES[language] if (match := re.match(pattern, head)))
    # A Go method is the same whatever it calls its receiver.
    name = re.sub(r"^\((?:\s*\w+\s+(?=[\w*]))?[\s*]*", "(", next(found, ""))
    return Declaration(text=text, mask=mask, name=name)


def _ends(mask: str, language: str) -> Iterator[int]:
    depth, first, last = 0, None, ""
    is_c = language in ("c", "cpp")
    tokens = r"(?m:^[ \t]*+#(?:\\\n|.)*+)|" * is_c + r"[^\s(){}\[\];]++|\S|\n"
    for token in re.finditer(tokens, mask):
        text, ends = token[0], False
        if is_c and text.lstrip(" \t").startswith("#"):
            ends = not depth and first is None
        elif text == "\n":
            by_line = language in _ENDED_BY_A_LINE and not last.endswith(tuple(",=>+-*/&|?:.("))
            ends = not depth and first is not None and (last == "}" or by_line)
            ends = ends and not _GOES_ON.match(mask, token.end())
        else:
            first, last = first or text, text
            depth = max(0, depth + (text in "({[") - (text in ")}]"))
            ends = not depth and (text == ";" or (text == "}" and _next_begins(mask, token)))
            # In C, names can follow the braces of a type.
            ends = ends and not (is_c and text == "}" and first in _WITH_NAMES_AFTER)
        if ends:
            first = None
            yield token.end() - (text == "\n")


def _next_begins(mask: str, brace: re.Match[str]) -> bool:
    """Whether another part follows on the brace's own line."""
    if _GOES_ON.match(mask, brace.end()):
        return False
    return bool(re.compile(r"[ \t]{0,200}+[A-Za-z@#]").match(mask, brace.end()))
