"""How serious it is that data from some origin reaches some sink."""

from typing import NamedTuple

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.taint.sources import FORM_FIELDS
from codetrial.graders.analysis.taint.values import HOLE, Kind, Origin, Taint, Value


class _Rule(NamedTuple):
    name: str
    cwe: int
    sink: str
    remedy: str


RULES = {
    Kind.SHELL: _Rule(
        "command-injection", 78, "a shell command", "Pass a list of arguments, with no shell"
    ),
    Kind.PROGRAM: _Rule(
        "untrusted-program",
        78,
        "the name of a program or module to run",
        "Choose it from a fixed list",
    ),
    Kind.SQL: _Rule(
        "sql-injection", 89, "the text of an SQL query", "Pass values as query parameters"
    ),
    Kind.CODE: _Rule(
        "code-injection", 95, "code that is evaluated", "Parse it with ast.literal_eval or json"
    ),
    Kind.TEMPLATE: _Rule(
        "template-injection", 1336, "a template's source", "Pass it as a template variable"
    ),
    Kind.DESERIALISE: _Rule(
        "unsafe-deserialisation",
        502,
        "a deserialiser that can run code",
        "Use json or yaml.safe_load",
    ),
    Kind.PATH: _Rule(
        "path-traversal",
        22,
        "a file path",
        "Resolve the path and check that it is inside its folder",
    ),
    Kind.HTML: _Rule("cross-site-scripting", 79, "an HTML page", "Escape it, or render a template"),
    Kind.REDIRECT: _Rule("open-redirect", 601, "a redirect", "Check the host against a list"),
    Kind.URL: _Rule(
        "request-forgery", 918, "the host of an outgoing request", "Check the host against a list"
    ),
    Kind.LOG: _Rule("log-injection", 117, "a log", "Log it with %r, or remove line breaks"),
    Kind.REGEX: _Rule("regex-injection", 1333, "a regular expression", "Quote it with re.escape"),
    Kind.XPATH: _Rule("xpath-injection", 643, "an XPath query", "Pass it as an XPath variable"),
    Kind.LDAP: _Rule("ldap-injection", 90, "an LDAP filter", "Quote it with escape_filter_chars"),
    Kind.HEADER: _Rule("header-injection", 113, "a response header", "Remove line breaks"),
}
_RUNS_CODE = Kind.SHELL | Kind.SQL | Kind.CODE | Kind.DESERIALISE
_LESSER = Kind.LOG | Kind.REGEX | Kind.HEADER | Kind.REDIRECT
_BAD_WHEN_SPLICED = Kind.TEMPLATE | Kind.XPATH | Kind.LDAP | Kind.HTML
_LOCAL_PATH = Kind.ROOTED | Kind.SINGLE_SLASH
_ORIGINS = {
    Origin.REQUEST: "Request data",
    Origin.INPUT: "User input",
    Origin.PARAMETER: "The parameter",
    Origin.TYPED: "The parameter",
}


def judge(kind: Kind, value: Value, line: int, at_most: Severity = "high") -> Finding | None:
    rated = [
        (notes.RANK[severity], taint.origin, -taint.line, taint, severity)
        for taint in value.taints
        if not _is_safe(taint, kind) and (severity := _severity(kind, taint, value))
    ]
    if not rated:
        return None
    *_, taint, severity = max(rated)
    rule = RULES[kind]
    subject = "Data that is not constant"
    if taint.origin != Origin.UNKNOWN:
        subject = f"{_ORIGINS[taint.origin]} `{taint.label[0]}` (line {taint.line})"
    verb = "may reach" if taint.indirect else "reaches"
    message = f"{subject} {verb} {rule.sink}. {rule.remedy}."
    severity = min(severity, at_most, key=notes.RANK.__getitem__)
    return notes.security(line, rule.name, severity, rule.cwe, message)


def _is_safe(taint: Taint, kind: Kind) -> bool:
    if kind == Kind.REDIRECT and taint.safe & _LOCAL_PATH == _LOCAL_PATH:
        return True
    return bool(taint.safe & kind)


def _severity(kind: Kind, taint: Taint, value: Value) -> Severity | None:
    if taint.origin == Origin.REQUEST:
        if taint.indirect:
            if kind & (_BAD_WHEN_SPLICED | Kind.REDIRECT) and taint.label[0] in FORM_FIELDS:
                return "medium"
            return "medium" if kind & (_RUNS_CODE | Kind.PATH | Kind.TEMPLATE | Kind.URL) else "low"
        return "medium" if kind & _LESSER else "high"
    if taint.origin == Origin.UNKNOWN:
        return _of_unknown(kind, taint, value)
    if taint.origin == Origin.TYPED:
        return "low" if kind & _RUNS_CODE else None
    if kind & _RUNS_CODE:
        if kind == Kind.SQL and taint.indirect and not taint.spliced:
            return None  # A statement that a query builder made.
        return "high" if taint.origin == Origin.INPUT and not taint.indirect else "medium"
    if taint.indirect:
        return None
    if kind & _BAD_WHEN_SPLICED and taint.spliced:
        return "medium"
    if taint.origin == Origin.INPUT:
        return "medium" if kind & (Kind.TEMPLATE | Kind.PROGRAM) else "low"
    # Opening the path, or starting the program, that it was given is a function's job.
    return None if kind == Kind.PROGRAM or (kind == Kind.PATH and not taint.spliced) else "low"


def _of_unknown(kind: Kind, taint: Taint, value: Value) -> Severity | None:
    if kind == Kind.SQL:
        if not taint.spliced:
            return None
        # Names of tables and columns cannot be parameters, but a quoted value always can.
        return "medium" if f"'{HOLE}" in (value.text or "") else "low"
    if kind == Kind.SHELL:
        return "medium" if taint.spliced else "low"
    return "medium" if kind & _RUNS_CODE else None
