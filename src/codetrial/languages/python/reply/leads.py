"""What the line of prose before a block says about it."""

import re

_CORRECTION = (
    r"(?i)\b(?:fix(?:ed)?|correct(?:ed|ion)|oops|wait|actually|forgot|sorry|revised|updated?"
    r"|final|instead|should (?:be|read)|replace|rewrit\w+|mistake)\b"
    r"|(?:^|[.!] |\bso )change\b"
)
_ALTERNATIVE = (
    r"(?i)\b(?:alternativ\w+|simpler|more (?:simply|concise\w*)|shorter|one-liner|better"
    r"|my answer|this is right)\b"
)
_WRONG = r"(?:wrong|bad|incorrect|buggy|flawed)"
_VERSION = r"(?:code|version|approach|solution|implementation|attempt|way)"
# A warning skips a block, so it must surely be about that block. "To avoid a common mistake:" is
# not, and nor is a sentence with a full stop: "Wrong." and "It would fail." judge what came before.
_COUNTEREXAMPLE = (
    r"(?i)^[\W\d]*(?:(?:note|that|here(?:'s| is)|be careful|beware|watch out|avoid|of|for|this"
    r"|a|one|another|the|most|very)\W+)*+common (?:mistake|pitfall|error)"
    r"|\b(?:do not|don't|never) (?:do|write|use) (?:this|it)(?: \w+){0,2}\W*$|\bwhat not to do"
    r"|^(?!.*\b(?:above|previous|earlier|otherwise|without|first)\b|\W*that\b)"
    r".*\bwould (?:be (?:wrong|incorrect)|not work|fail)[^\w.!]*$"
    r"|\bfor (?:comparison|reference|contrast)\b.{0,40}\b(?:original|buggy|naive|old|wrong)\b"
    rf"|\bthe following(?: {_VERSION})? (?:is {_WRONG}|(?:does not|doesn't|won't) work)"
    rf"|\ban? {_WRONG} {_VERSION} (?:would|might) (?:be|look like)(?: this)?\W*$"
    rf"|^\W*an? \w+ {_VERSION} that (?:gets \w+ wrong|fails|misses|forgets)\b.*\bwould\b"
    r"|^\W*(?:(?:or|in|as|the)\W+)*+pseudo-?code\W*$"
    rf"|^\W*(?:before|avoid this|{_WRONG}(?: {_VERSION})?"
    rf"|(?:your |the )?(?:original|buggy|old)(?: {_VERSION}(?: was)?)?)[^\w.!]*$"
)
_REMEDY = r"(?i)\b(?:fix\w*|correct\w*|avoid(?:s|ing)|instead|better)\b"
_NEXT_STEP = r"(?im)\b(?:next|then|step|continu\w+|finally|lastly)\b|^[^\w\n]*\d+[.)]"
_REPLACEMENT = (
    r"(?i)(?:^\W*(?:with|to|by|after|(?:the )?fix)|\b(?:replace|change)d?\b.*\b(?:with|to)"
    r"|\bshould (?:instead )?(?:be|read)"
    r"|\b(?:fixed|correct(?:ed)?)(?: line| code| version)?(?: is)?)"
    r"(?: this| the following)?[^\w.!]*$"
)
_OPTIONAL = r"(?i)\b(?:if you|optional\w*|alternativ\w+|(?:you|we) could|can also|to test)\b"
_ADMISSION = r"(?i)\b(?:oops|wait|actually|sorry|typo|mistake|forgot|wrong|bug|correction)\b"
_LAST_WORD = (
    r"(?i)\b(?:final answer|revert(?:ing)?|(?:go|going) back to)\b"
    rf"|\b(?:corrected|fixed|updated|final|full|complete) (?:{_VERSION}|function|method|class)\W*$"
)
_WHOLE_FILE = r"(?i)\b(?:complete|full|whole|entire)(?: \w+)? (?:module|file|program|script)\b"


def is_correction(lead: str) -> bool:
    return bool(re.search(_CORRECTION, lead))


def offers_another(lead: str) -> bool:
    return bool(re.search(_ALTERNATIVE, lead))


def goes_on(prose: str) -> bool:
    """Whether the next block is a further step, and not another version."""
    mends = is_correction(re.sub(r"(?i)\b(?:final|update)\b", "", prose))
    return bool(re.search(_NEXT_STEP, prose)) and not (mends or offers_another(prose))


def replaces(first_lead: str, lead: str) -> bool:
    """Whether a block takes the place of the lines that the block before it quotes."""
    return bool(re.search(_REPLACEMENT, lead)) and not re.search(_OPTIONAL, f"{first_lead} {lead}")


def admits_mistake(lead: str) -> bool:
    return bool(re.search(_ADMISSION, lead))


def is_last_word(lead: str) -> bool:
    return bool(re.search(_LAST_WORD, lead))


def promises_whole_file(lead: str) -> bool:
    return bool(re.search(_WHOLE_FILE, lead))


def warns_against(lead: str) -> bool:
    sentence = re.split(r"[.!?;] ", lead.replace("*", "").rstrip())[-1]
    return bool(re.search(_COUNTEREXAMPLE, sentence) and not re.search(_REMEDY, sentence))


def is_marked_wrong(comment: str) -> bool:
    """Such as `# WRONG: skips the last item`, above a function."""
    marked = re.match(rf"(?i)\s*#\W*+{_WRONG}(?: {_VERSION})? *(?:[-:(!]|$)", comment)
    return bool(marked) and not re.search(rf"{_REMEDY}|\b(?:right|now|good)\b", comment)
