"""Tells the helpers in a reply's other blocks from lines that only explain or use the answer.

Taken for a helper, a quoted `int rest = a % b;` would become a global that does not compile.
"""

import re

from codetrial.languages.declarations import Declaration, bound_by, declarations
from codetrial.languages.lexing import masked

ELIDED = re.compile(r"(?m)(?:^|//|/\*)[ \t]*+(?:\.\.\.(?!\w)|…)")
_VARIABLE = re.compile(
    r"(?!\s*+(?:#|(?:using|typedef)\b))(?:[^({]*?[=;]|[^(]*+$|\s*(?:const|let)\s)"
)
_NOT_A_TYPE = (
    r"(?:return|else|case|in|of|if|range|new|switch|match|typeof|sizeof|await|yield|throw|mut)\b"
)
_AFTER_A_TYPE = re.compile(
    rf"(?:\b(?!{_NOT_A_TYPE})\w++(?:>{{1,4}}|\[\]|\*{{1,3}}|&)?|\w>\s>)[ \t]++[*&]{{0,3}}([\w$]++)"
    r"(?=\s?(?:=(?!=)|[;:,)({\[]|(?:of|in)\b))"
)
_LISTS = re.compile(
    r",\s?([\w$]++)\s?=(?!=)|\bvar (\w++)"
    r"|\b(?:const|let|var)\s?[\[{]([^=;]{1,200}+)="
    r"|\(([^()]{1,200}+)\)\s?(?::[^=(){]{1,80}+)?=>|(?<![\w$])([\w$]++)\s?=>"
    r"|\bfunction\b[^(){]{0,80}+\(([^()]{1,200}+)\)"
    r"|(?<![\w,])(\w++(?:,\s?\w++){0,9}+)\s?:="
)


def without_excerpts(piece: str, code: str, language: str) -> str:
    """Of `piece`, what `code` may be counting on."""
    mask = masked(code, language)
    declared = _declared_in(mask)
    parts = declarations(piece, language)

    def is_excerpt(part: Declaration) -> bool:
        if part.name == "int":  # The contestant's `#define int long long`.
            return not re.search(r"\b(?:signed|int32_t)\s+main\b", mask)
        if part.is_type or not bound_by(part, language) & declared:
            return False
        if _VARIABLE.match(part.mask):
            return True
        return not re.search(rf"(?<![\w$]){re.escape(part.name)}\s*[(<]", mask)

    return "".join(each.text for each in parts if not is_excerpt(each))


def _declared_in(mask: str) -> set[str]:
    """At any depth, with parameters. What is only declared `extern` is defined elsewhere."""
    mask = re.sub(r"\bextern\s[^;{]{0,200}+;", "", re.sub(r"[ \t]+", " ", mask))
    listed = ",".join("".join(groups) for groups in _LISTS.findall(mask))
    listed = re.sub(r"[=:][^,]*", "", listed)  # Default values and types.
    return {*_AFTER_A_TYPE.findall(mask), *re.findall(r"[\w$]+", listed)}
