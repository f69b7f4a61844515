"""What the line of prose before a block says about it."""

import re

_CORRECTION = (
    r"(?i)\b(?:fix(?:ed)?|correct(?:ed|ion)|oops|wait|actually|forgot|sorry|revised|updated?"
    r"|final|instead|should (?:be|read)|replace|rewrit\w+|mistake)\b"
)
_COUNTEREXAMPLE = (
    r"(?i)\bcommon (?:mistake|pitfall|error)|\b(?:do not|don't|never) (?:do|write|use) (?:this|it)"
    r"|\bwould (?:be (?:wrong|incorrect)|not work|fail)\W*$|\bwhat not to do"
    r"|\bfor (?:comparison|reference|contrast)\b.{0,40}\b(?:original|buggy|naive|old|wrong)\b"
    r"|^\W*(?:before|wrong|bad|incorrect|(?:original|buggy|old)(?: code| version)?)\W*$"
)
_WHOLE_FILE = r"(?i)\b(?:complete|full|whole|entire)(?: \w+)? (?:module|file|program|script)\b"


def is_correction(lead: str) -> bool:
    return bool(re.search(_CORRECTION, lead))


def promises_whole_file(lead: str) -> bool:
    return bool(re.search(_WHOLE_FILE, lead))


def warns_against(lead: str) -> bool:
    sentence = re.split(r"[.!?;] ", lead)[-1]
    fixes = re.search(r"(?i)\b(?:fix\w*|correct\w*|avoid(?:s|ing)|instead|better)\b", sentence)
    return bool(re.search(_COUNTEREXAMPLE, sentence) and not fixes)
