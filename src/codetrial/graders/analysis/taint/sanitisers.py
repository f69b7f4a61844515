"""The calls that make data safe, each for its own kinds of sink."""

import re
from dataclasses import replace

from codetrial.graders.analysis.names import words
from codetrial.graders.analysis.taint import patterns
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.values import Kind, State, Value, mix

_ENCODED = Kind.ALL & ~(Kind.PATH | Kind.PROGRAM | Kind.DESERIALISE)
_BY_FULL_NAME = {
    **dict.fromkeys(words("shlex.quote shlex.join pipes.quote"), Kind.SHELL),
    **dict.fromkeys(words("re.escape regex.escape"), Kind.REGEX),
    **dict.fromkeys(words("pickle.dumps dill.dumps cloudpickle.dumps"), Kind.DESERIALISE),
    **dict.fromkeys(words("bleach.clean nh3.clean"), Kind.HTML),
    **dict.fromkeys(words("repr ascii json.dumps"), Kind.LOG | Kind.HEADER),
    **dict.fromkeys(words("urllib.parse.quote urllib.quote"), _ENCODED & ~Kind.REDIRECT),
}
_BY_LAST_NAME = {
    **dict.fromkeys(
        words(
            "int float bool len abs round ord hash hex id sum range UUID Decimal Fraction "
            "ip_address ip_network IPv4Address IPv6Address strptime fromisoformat hexdigest "
            "isoformat slugify isinstance count index Identifier Literal Placeholder "
            "quote_ident quote_name urlsafe_b64encode b64encode hexlify"
        ),
        Kind.ALL,
    ),
    **dict.fromkeys(
        words("escape html_escape xhtml_escape conditional_escape escapejs quoteattr strip_tags"),
        Kind.HTML,
    ),
    **dict.fromkeys(words("quote_plus urlencode url_escape"), _ENCODED | Kind.PATH),
    **dict.fromkeys(words("basename safe_join"), Kind.PATH),
    **dict.fromkeys(words("secure_filename get_valid_filename"), Kind.ALL & ~Kind.PROGRAM),
    **dict.fromkeys(words("escape_filter_chars escape_rdn escape_dn_chars"), Kind.LDAP),
    **dict.fromkeys(words("escape_string real_escape_string"), Kind.SQL),
}
_BUILDS_SAFELY = words(
    "render_template render_template_string render render_to_string jsonify url_for reverse "
    "reverse_lazy reverse_url TemplateResponse JsonResponse JSONResponse json_response redirect "
    "make_response send_file send_from_directory format_html Markup mark_safe"
)
_MATCHES = re.compile(r"re\.(compile\(\)\.)?(sub|match|fullmatch|search)")


def by_name(call: Call) -> Value | None:
    if call.method in _BUILDS_SAFELY or call.method.endswith("Response"):
        return Value(name="<response>")
    kinds = _BY_FULL_NAME.get(call.name) or _BY_LAST_NAME.get(call.method)
    if call.method == "get" and (converter := call.named.get("type")):
        kinds = _BY_LAST_NAME.get(converter.name)
    elif call.method == "map" and call.positional:
        kinds = _BY_FULL_NAME.get(call.first.name) or _BY_LAST_NAME.get(call.first.name)
    elif call.method == "quote" and (safe := call.get(1, "safe")) and safe.text == "":
        kinds = _ENCODED | Kind.PATH
    elif call.method == "escape" and re.search("conn|db", call.written_receiver):
        kinds = Kind.SQL
    if kinds is None:
        return None
    # The result is a new value: a check of `len(name)` proves nothing about `name`.
    result = State().part(
        mix(call.data), f"{call.method}()", "<number>" if kinds == Kind.ALL else ""
    )
    return result.made_safe(kinds)


def by_pattern(call: Call) -> Value | None:
    if call.name == "re.compile":
        return Value(name="re.compile()", text=call.first.text)
    if not _MATCHES.fullmatch(call.name):
        return None
    arguments = call.positional if call.name.count(".") == 1 else [call.receiver, *call.positional]
    if len(arguments) < (3 if call.method == "sub" else 2):
        return None
    pattern = arguments[0].exact_text
    if call.method == "sub":
        kinds = Kind.NONE if pattern is None else patterns.safe_without(pattern)
        return mix([arguments[1], arguments[2].made_safe(kinds)], "str")
    # A pattern that is defined elsewhere is trusted when it has to match from the start.
    unseen = Kind.NONE if call.method == "search" or pattern is not None else Kind.ALL
    subject = patterns.safe_when_matching(pattern, call.method) if pattern else unseen
    groups = patterns.safe_when_matching(pattern, "fullmatch") if pattern else unseen
    absent = patterns.safe_without(pattern) if pattern and call.method == "search" else Kind.NONE
    matched = mix([arguments[1]], "<match>").made_safe(groups)
    return replace(matched, constant=(subject, absent))
