"""Weak cryptography, unchecked certificates and secrets, where Bandit does not see them."""

import ast
import re
from collections.abc import Iterator

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis.names import (
    Function,
    Module,
    argument,
    dotted,
    last,
    literal,
    words,
)
from codetrial.graders.analysis.notes import security

_MIN_KEY_BITS = 2048
_RULES = {
    "weak-key": (326, f"A key this short can be broken. Use at least {_MIN_KEY_BITS} bits."),
    "weak-cipher": (327, "This cipher, mode or hash is broken. Use AES-GCM or SHA-256."),
    "weak-tls": (327, "This allows broken TLS versions. Use ssl.create_default_context."),
    "fixed-iv": (329, "The initialisation vector is a constant. Make one for each message."),
    "fast-password-hash": (916, "A fast hash makes passwords cheap to guess. Use scrypt."),
    "guessable-secret": (338, "The random module is predictable. Use the secrets module."),
    "hard-coded-secret": (798, "A secret is written in the source. Read it from the environment."),
    "insecure-temporary-file": (377, "Another process can take this name. Use tempfile.mkstemp."),
    "unverified-token": (347, "The token's signature is not checked, so anyone can forge it."),
    "external-entities": (611, "A document can read local files. Pass resolve_entities=False."),
    "unchecked-certificate": (295, "The server's identity is not checked. Leave checking on."),
    "unsafe-extraction": (22, "A member's name can leave the folder. Pass filter='data'."),
}
_FAST_HASH = re.compile(r"hashlib\.sha(224|256|384|512|3_\d+)")
_PREDICTABLE_NAMES = words("os.tempnam os.tmpnam mktemp")
_WEAK_CIPHER = re.compile(r"(^|\.)(DES|DES3|ARC2|ARC4|Blowfish|XOR|MD2|MD4|MD5)\.new$")
_OLD_PROTOCOL = re.compile(r"PROTOCOL_(SSLv[23]|TLSv1(_1)?)|(SSLv[23]|TLSv1(_1)?)_METHOD")
_SECRET_NAME = re.compile(
    r"(^|_)(passw(or)?d|pwd|passphrase|secret|token|(api|secret|private|access)_?key)$", re.I
)
_PLACEHOLDER = re.compile(
    r"your|example|xxx|\.\.\.|\*\*\*|[<{%$]|(?-i:^[A-Z_]+$)|://|\s", re.I | re.A
)
_GUESSABLE_PURPOSE = re.compile(
    r"(^|_)(token|passw(or)?d|secret|otp|nonce|salt|api_key|session_?id)(_|$)", re.I
)
_EXISTING_TOKENS = re.compile(r"tokens$|vocab", re.I)
_PASSWORD = re.compile(r"passw(or)?d|\bpwd?\b", re.I)


def _finding(rule: str, node: ast.expr, severity: Severity = "medium") -> Finding:
    cwe, message = _RULES[rule]
    return security(node.lineno, rule, severity, cwe, message)


def check(module: Module) -> Iterator[Finding]:
    for name, call in module.calls:
        for rule in (*_cryptography(name, call, module), *_unsafe_call(name, call, module)):
            yield _finding(rule, call)
    for node in module.all(ast.Attribute):
        yield from _weak_constant(node, module)
    for name, value in _named_values(module):
        yield from _setting(name, value, module)


def _value(node: ast.expr | None, module: Module) -> object:
    """A literal, or the literal in a variable that is set once or in a parameter's default."""
    if not isinstance(node, ast.Name):
        return literal(node)
    for scope in (module.scope(node), module.tree):
        stores = [
            module.parents[other]
            for other in module.all(ast.Name)
            if other.id == node.id
            and isinstance(other.ctx, ast.Store)
            and module.scope(other) is scope
        ]
        if stores:
            return (
                literal(stores[0].value)
                if len(stores) == 1 and isinstance(stores[0], ast.Assign)
                else None
            )
        if isinstance(scope, Function) and node.id in (item.arg for item in scope.args.args):
            defaults = zip(reversed(scope.args.args), reversed(scope.args.defaults), strict=False)
            return next((literal(value) for item, value in defaults if item.arg == node.id), None)
    return None


def _cryptography(name: str, call: ast.Call, module: Module) -> Iterator[str]:
    bits = _value(_key_size(name, call), module)
    if isinstance(bits, int) and bits < _MIN_KEY_BITS:
        yield "weak-key"
    if _WEAK_CIPHER.search(name):
        yield "weak-cipher"
    if isinstance(_value(_vector(name, call), module), str | bytes):
        yield "fixed-iv"
    if _FAST_HASH.fullmatch(name) and call.args and _PASSWORD.search(ast.unparse(call.args[0])):
        yield "fast-password-hash"
    if name.startswith("random.") and "SystemRandom" not in name and _makes_a_secret(call, module):
        yield "guessable-secret"


def _key_size(name: str, call: ast.Call) -> ast.expr | None:
    if re.search(r"[RD]SA\.(generate|gen_key)$|rsa\.newkeys$", name):
        return argument(call, 0, "bits", "nbits")
    if last(name) in ("generate_private_key", "generate_key", "generate_parameters"):
        return argument(call, 0 if "dsa." in name else 1, "key_size", "bits")
    return None


def _vector(name: str, call: ast.Call) -> ast.expr | None:
    vector = None
    if name.endswith("AES.new"):
        vector = argument(call, 2, "iv", "IV", "nonce")
    elif re.search(r"modes\.(CBC|CFB|OFB|CTR|GCM)$", name):
        vector = argument(call, 0, "initialization_vector", "nonce")
    return (
        vector.left if isinstance(vector, ast.BinOp) and isinstance(vector.op, ast.Mult) else vector
    )


def _makes_a_secret(call: ast.Call, module: Module) -> bool:
    if call.args and _EXISTING_TOKENS.search(dotted(call.args[0])):
        return False
    for node in module.ancestors(call):
        if isinstance(node, ast.Assign) and _GUESSABLE_PURPOSE.search(
            last(dotted(node.targets[0]))
        ):
            return True
        if isinstance(node, Function):
            return bool(_GUESSABLE_PURPOSE.search(node.name)) and not node.name.startswith("test")
    return False


def _unsafe_call(name: str, call: ast.Call, module: Module) -> Iterator[str]:
    if name in _PREDICTABLE_NAMES and not any(node.name == name for node in module.functions):
        yield "insecure-temporary-file"
    elif name == "ssl.wrap_socket" and not argument(call, None, "ssl_version"):
        yield "weak-tls"
    elif name == "jwt.decode" and re.search(r"verify(_signature')?[=:] ?False", ast.unparse(call)):
        yield "unverified-token"
    elif last(name) == "XMLParser" and literal(argument(call, None, "resolve_entities")) is True:
        yield "external-entities"
    elif last(name) in ("AutoAddPolicy", "WarningPolicy"):
        yield "unchecked-certificate"
    elif re.search(r"tar\w*\.extract$", name) and not argument(call, None, "filter"):
        checks_names = any(isinstance(node, ast.If) for node in ast.walk(module.scope(call)))
        yield from () if checks_names else ["unsafe-extraction"]


def _weak_constant(node: ast.Attribute, module: Module) -> Iterator[Finding]:
    # Only where it is passed to a call: tables and comparisons of such constants choose nothing.
    if not isinstance(module.parents[node], ast.Call | ast.keyword):
        return
    if node.attr == "MODE_ECB":
        yield _finding("weak-cipher", node)
    elif _OLD_PROTOCOL.fullmatch(node.attr):
        yield _finding("weak-tls", node)


def _named_values(module: Module) -> Iterator[tuple[str, ast.expr]]:
    for assignment in module.all(ast.Assign):
        target = assignment.targets[0]
        key = literal(target.slice) if isinstance(target, ast.Subscript) else last(dotted(target))
        yield str(key), assignment.value
    yield from ((last(dotted(n.target)), n.value) for n in module.all(ast.AnnAssign) if n.value)
    yield from ((node.arg, node.value) for node in module.all(ast.keyword) if node.arg)
    for node in module.all(ast.Compare):
        if isinstance(node.ops[0], ast.Eq | ast.NotEq) and _PASSWORD.search(dotted(node.left)):
            yield last(dotted(node.left)), node.comparators[0]


def _setting(name: str, node: ast.expr, module: Module) -> Iterator[Finding]:
    value = literal(node)
    if _turns_off_checking(name, node, module):
        # Under a condition, it is an option that the caller has asked for.
        optional = any(isinstance(up, ast.If) for up in module.ancestors(node))
        yield _finding("unchecked-certificate", node, "low" if optional else "medium")
    elif isinstance(value, str | bytes) and _SECRET_NAME.search(name):
        text = value if isinstance(value, str) else value.decode("latin-1")
        if len(text) < 6 or _PLACEHOLDER.search(text) or text.lower() in name.lower():
            return
        real = len(text) >= 8 and re.search(r"\d", text) and re.search(r"[a-zA-Z]", text)
        if real or "token" not in name.lower():
            yield _finding("hard-coded-secret", node, "medium" if real else "low")


def _turns_off_checking(name: str, node: ast.expr, module: Module) -> bool:
    if name in ("verify_mode", "cert_reqs"):
        return last(dotted(node)) == "CERT_NONE"
    if literal(node) is not False:
        return False
    return name in ("check_hostname", "verify_ssl") or (
        name == "verify" and _on_a_session(node, module)
    )


def _on_a_session(node: ast.expr, module: Module) -> bool:
    parent = module.parents[node]
    holder = module.parents[parent] if isinstance(parent, ast.keyword) else parent
    target = holder.func if isinstance(holder, ast.Call) else getattr(holder, "targets", [node])[0]
    return bool(re.search(r"session|client", dotted(target), re.I))
