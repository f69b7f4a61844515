"""A judge's labels: reading one from its reply, and keeping them out of what candidates wrote."""

import re

from codetrial.arena.votes import Winner
from codetrial.languages.replies import final_answer

BOTH_BAD = "BOTH BAD"
LABELS: dict[str, tuple[Winner, int]] = {
    "A>>B": ("model_a", 3),
    "A>B": ("model_a", 1),
    "A=B": ("tie", 1),
    "B>A": ("model_b", 1),
    "B>>A": ("model_b", 3),
    BOTH_BAD: ("both_bad", 1),
}
"""Who won, and how many votes that is worth in a ranking."""

_SPELLINGS = {"B<<A": "A>>B", "B<A": "A>B", "B=A": "A=B", "A<B": "B>A", "A<<B": "B>>A"}
_TYPESET = {"&GT;": ">", "&LT;": "<", "≫": ">>", "≪": "<<", "==": "=", "\\": ""}
_INSIDE = r"[\s*`]{0,3}([AB]\s?(?:>>?|<<?|=)\s?[AB]|BOTH[ _]BAD)[\s*`]{0,3}"
_HEADING = re.compile(r"(?m)^[ *#`>_-]*+(?:MY )?(?:FINAL )?VERDICT\b")
_VERDICT_LINE = r"[\s*#`]*(?:(?:MY )?(?:FINAL )?VERDICT(?: IS)?[\s:*`]*)?{}[\s*.`]*"

# Wider than what is read, since a judge that quotes a label may tidy it.
_GAP = r"[\s\\*_`\u00ad\u200b-\u200f\u2060-\u2064\ufeff]*+"
_SIDE = r"[abａｂАВΑΒ]"
_SIGN = rf"(?:(?:[<>=＜＞＝≫≪»«]|&[lg]t;){_GAP}){{1,2}}"
_LOOKS_LIKE_ONE = re.compile(
    rf"(?i)(?<=[\[［【⟦]){_GAP}(?:{_SIDE}{_GAP}{_SIGN}{_SIDE}|both{_GAP}bad){_GAP}(?=[\]］】⟧])"
)
_TURN_MARKS = re.compile(r"<[|｜][\w▁]{1,40}[|｜]>|<(?:/?s|(?:start|end)_of_turn)>|\[/?INST\]")


def defused(text: str) -> str:
    """Changed so little that code means the same: `x[a>b]` becomes `x[(a>b)]`.

    A judge that quotes it then gives no label, and a chat template finds no end of a turn.
    """
    text = re.sub(r"\x1b(?:\[[0-9;]{0,20}m)?", "", text)  # Colour codes could split a label.
    text = _LOOKS_LIKE_ONE.sub(lambda found: f"({found[0]})", text)
    return _TURN_MARKS.sub(lambda found: f"{found[0][:-1]} {found[0][-1]}", text)


def spelled(written: str) -> str | None:
    label = BOTH_BAD if written.upper().startswith("BOTH") else "".join(written.upper().split())
    label = _SPELLINGS.get(label, label)
    return label if label in LABELS else None


def read_label(reply: str, *, wary: bool = False) -> str | None:
    """The last `[[label]]`, failing that the last `[label]`.

    Where the reply has several that differ, the last must be given as the verdict. `wary` is for a
    judge that saw pictures. One can show a label, which cannot be defused, for the judge to quote.
    So there must be only one, alone on the last line or after the word "verdict".
    """
    text = _plain(reply)
    # Single brackets after a name are an index, in code that the judge is discussing.
    for pattern in (rf"\[\[{_INSIDE}\]\]", rf"(?<![A-Z0-9_)\]])\[{_INSIDE}\]"):
        found = [(label, at) for at in re.finditer(pattern, text) if (label := spelled(at[1]))]
        if not found:
            continue
        label, at = found[-1]
        agreed = all(other == label for other, _ in found)
        if wary:
            line = text.rstrip(" \n`").rpartition("\n")[2]
            return label if agreed and re.fullmatch(_VERDICT_LINE.format(pattern), line) else None
        if _is_overruled(label, text):
            return None
        if agreed:
            return label
        lead = re.split(r"[.\n\]]", text[: at.start()])[-1]
        is_verdict = re.search(r"VERDICT|FINAL|^[\s*#`]*$", lead)
        return label if is_verdict and not text[at.end() :].strip(" \n*.`") else None
    return None


def read_bare_label(reply: str) -> str | None:
    """Of a reply that is nothing else. Labels with no brackets are not defused, so one in a longer
    reply may be a quotation."""
    text = _plain(reply).strip()
    found = re.fullmatch(_VERDICT_LINE.format(_INSIDE), text) if len(text) < 60 else None
    return spelled(found[1]) if found else None


def _plain(reply: str) -> str:
    text = final_answer(reply).upper()
    for typeset, plain in _TYPESET.items():
        text = text.replace(typeset, plain)
    return text


def _is_overruled(label: str, text: str) -> bool:
    """Whether the judge's last verdict line says otherwise, so that it only mentioned this."""
    *before, after = _HEADING.split(text)
    given = re.search(rf"(?<![A-Z]){_INSIDE}(?![A-Z])", after)
    return bool(before) and not (given and spelled(given[1]) == label)
