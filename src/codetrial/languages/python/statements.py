"""Cuts text into top-level Python statements, even where prose or errors lie among them."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from codetrial.core.text import unix_newlines
from codetrial.languages.python.names import DEFINITIONS, FUNCTIONS, IMPORTS, Names
from codetrial.languages.python.parsing import parse

_STRING_OR_COMMENT = (
    r'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"""|\'\'\'(?:[^'\\]|\\[\s\S]|'(?!''))*+\'\'\''''
    r"""|"(?:[^"\\\n]|\\[\s\S])*+"?|'(?:[^'\\\n]|\\[\s\S])*+'?|#.*"""
)
_HEADER = r"(?m)^[ \t]*+(?:async +)?(?:def +(\w+) *[(\[]|class +(\w+) *(?:[(\[]|: *(?:#.*)?$))"
_ASSIGNMENT = r"(\w+) *(?::[\w \[\],.|]++)?=(?!=)"
_CODE_LINE = (
    r"(?:async|def|class|import|from|for|while|if|try|with|match|type|return|yield|raise|assert"
    r"|del|global|pass)\b|@\w|[rf]?(?:\"\"\"|''')|\.\.\.$"
    r"|[(\[]?\*?[^\W\d][\w.]*+(?:[(\[]| *+(?:[-+*/%|&^]|//|<<|>>)?=|,[\w ,*.)\]]*+=|:[^=]*+=)"
)
_CLAUSE = r"(?:else|finally) *:|(?:elif|except)\b.*:|[)\]}]"
_ELISION = (
    r"(?im)^[ \t]*+(?:\.\.\.[ \t]*+(?:#.*)?|#[ (.]*+(?:"
    r"(?<=\.\.\.)"
    r"|(?:(?:the )?rest of (?:the |your )?|(?:all )?(?:other|existing|remaining) )"
    r"(?:code|class|file|module|methods?|functions?|implementation)"
    r"(?: .{0,30}\b(?:unchanged|same|here|omitted|as before|as above|as is))?"
    r")[ .)]*+)$"
)


class Statement:
    """Source with the comments above it. One that does not parse has no nodes."""

    def __init__(self, code: str, nodes: list[ast.stmt], above: str = "", line: int = 0) -> None:
        self.code = code
        self.nodes = nodes
        self.node = nodes[0] if nodes else None
        self.above = above
        self.line = line

    @cached_property
    def names(self) -> Names:
        names = Names(self.nodes)
        if not self.nodes:
            assigned = re.match(_ASSIGNMENT, self.code)
            names.binds = {self.name or (assigned[1] if assigned else "")} - {""}
            names.uses = set(re.findall(r"\w+", self.code))
            names.returns = not self.name and bool(re.search(r"\b(?:return|yield)\b", self.code))
        return names

    @cached_property
    def name(self) -> str:
        """The function or class that this defines, if any."""
        if self.node:
            return self.node.name if isinstance(self.node, DEFINITIONS) else ""
        find = re.search if self.code.startswith("@") else re.match
        header = find(_HEADER, self.code)
        return header[1] or header[2] if header else ""

    @cached_property
    def lines(self) -> list[str]:
        """The code without layout, comments and docstrings, to recognise a quotation by."""

        def without_remarks(found: re.Match[str]) -> str:
            alone = found.string[max(0, found.start() - 2) : found.start()].isspace()
            remark = found[0].startswith("#") or (alone and found[0].startswith(('"""', "'''")))
            return "" if remark else found[0]

        bare = re.sub(_STRING_OR_COMMENT, without_remarks, self.code)
        return [line.strip() for line in bare.split("\n") if line.strip()]

    @cached_property
    def meaning(self) -> str:
        """Equal for statements that differ only in comments and layout."""
        try:
            return "".join(map(ast.dump, self.nodes)) or self.code
        except (RecursionError, ValueError):
            return self.code

    @cached_property
    def steps(self) -> list[str]:
        """A function's signature and statements, without annotations and docstrings."""
        if not isinstance(node := self.node, FUNCTIONS):
            return [self.meaning]
        names = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        body = node.body[ast.get_docstring(node) is not None :]
        try:
            head = [type(node), node.name, names, *map(ast.dump, node.decorator_list + defaults)]
            return [str(head), *map(ast.dump, body)]
        except (RecursionError, ValueError):
            return [self.code]

    @property
    def is_import(self) -> bool:
        return bool(self.nodes) and all(isinstance(node, IMPORTS) for node in self.nodes)

    @property
    def is_main_guard(self) -> bool:
        return bool(re.match(r"if\W+(?:__name__ *==|__main__\W+==)", self.code))

    @cached_property
    def is_elided(self) -> bool:
        """Says, with dots or a comment, that some of the code is left out."""
        bare = re.sub(_STRING_OR_COMMENT, lambda m: m[0] if m[0][0] == "#" else "''", self.code)
        if isinstance(self.node, FUNCTIONS):  # "Rest of the class" is about what follows it.
            bare = re.sub(r"(?m)^[ \t]*+#.*\b(?:class|methods|file|module)\b.*\n\Z", "", bare)
        return bool(re.search(_ELISION, bare))

    @property
    def is_placeholder(self) -> bool:
        """A function that has a signature but does nothing."""
        if not isinstance(self.node, FUNCTIONS):
            is_one_line = bool(self.name) and not self.node and len(self.lines) == 1
            return is_one_line and not re.search(r": *return\b", self.lines[0])
        return all(map(_does_nothing, self.node.body))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
            return error == "NotImplementedError"
    return False


def split_statements(text: str) -> list[Statement]:
    """The statements in the text, each moved to the left margin. Prose is left out."""
    text = unix_newlines(text)
    nodes = parse(text)
    lines = text.split("\n")
    return list(_scan(text, lines) if nodes is None else _slice(lines, nodes))


def join_statements(statements: Iterable[Statement]) -> str:
    parts: list[str] = []
    for statement in statements:
        # What began a block has no blank lines above it to set it apart.
        apart = statement.line == statement.above.count("\n") and not statement.is_import
        gap = "\n\n" if apart and not statement.above.startswith("\n") else ""
        parts.append(gap + statement.above + statement.code)
    return "".join(parts).lstrip("\n")


def bound_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.names.binds}


def used_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.names.uses}


def reachable(
    names: Iterable[str],
    statements: Iterable[Statement],
    through: Callable[[Statement], set[str]] = lambda s: s.names.sets,
    onward: Callable[[Statement], set[str]] = lambda s: s.names.uses,
) -> set[str]:
    """The names, and all that the statements which define them use in turn."""
    index: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in through(statement):
            index.setdefault(name, []).append(statement)
    found, pending = set(names), list(names)
    seen: set[Statement] = set()
    while pending:
        for statement in set(index.pop(pending.pop(), ())) - seen:
            seen.add(statement)
            pending += onward(statement) - found
            found |= onward(statement)
    return found


def users_of(names: Iterable[str], definitions: Iterable[Statement]) -> set[str]:
    """The names, and the definitions that use them directly or through others."""
    return reachable(names, definitions, lambda s: s.names.uses, lambda s: s.names.binds)


def first_line(node: ast.stmt, lines: list[str]) -> int:
    """The index of the line that a statement, with its decorators, starts on."""
    decorators = getattr(node, "decorator_list", None)
    line: int = (decorators[0] if decorators else node).lineno - 1
    while decorators and line and not lines[line].lstrip().startswith("@"):
        line -= 1
    return line


def _slice(lines: list[str], nodes: list[ast.stmt]) -> Iterator[Statement]:
    groups: list[list[ast.stmt]] = []
    for node in nodes:
        if groups and groups[-1][-1].end_lineno == node.lineno:  # Joined by a semicolon.
            groups[-1].append(node)
        else:
            groups.append([node])
    done = 0
    for group in groups:
        start, end = first_line(group[0], lines), group[-1].end_lineno or 0
        end = _past_indented_comments(lines, end)
        yield Statement(_text(lines[start:end]), group, _text(lines[done:start]), start)
        done = end


def _past_indented_comments(lines: list[str], end: int) -> int:
    for index in range(end, len(lines)):
        if re.match(r"[ \t]+#", lines[index]):
            end = index + 1
        elif lines[index].strip():
            break
    return end


def _scan(text: str, lines: list[str]) -> Iterator[Statement]:
    # A false start is read again from its second line; the budget keeps that linear.
    budget = 8 * len(text) + 20_000
    index = above = offset = 0
    while index < len(lines) and budget > 0:
        line, end = lines[index].strip(), index + 1
        if is_code_line(line):
            end = _statement_end(text, lines, index, offset)
            code = reindent(_text(lines[index:end]), margin(lines[index]), "")
            budget -= len(code)
            remarks = _text(remark.strip() for remark in lines[above:index])
            statement = Statement(code, parse(code) or [], remarks, index)
            if statement.nodes or _is_broken_code(statement):
                yield statement
            else:
                end = index + 1
            above = end
        elif line and not line.startswith("#"):
            above = end
        offset += sum(len(passed) + 1 for passed in lines[index:end])
        index = end


def is_code_line(line: str) -> bool:
    return bool(re.match(_CODE_LINE, line))


def _is_broken_code(statement: Statement) -> bool:
    first = statement.code.partition("\n")[0].rstrip()
    compound = re.match(r"(?:for|while|if|try|with)\b.*:$", first)
    table = re.match(_ASSIGNMENT, first) and re.search(r"[(\[{]", first)
    imports = re.match(r"from [\w.]+ impor|import [\w.]+,", first)
    return bool(statement.name or compound or table or imports)


def _statement_end(text: str, lines: list[str], start: int, offset: int) -> int:
    """The line after a statement's last, by indentation, brackets and strings."""
    width = len(margin(lines[start]))
    tokens = re.compile(rf"{_STRING_OR_COMMENT}|\\\n|[()\[\]{{}}\n]")
    index, end, depth = start, start + 1, 0
    decorator = lines[start].lstrip().startswith("@")
    for token in tokens.finditer(text, offset):
        depth = max(0, depth + (token[0] in "([{") - (token[0] in ")]}"))
        index += token[0].count("\n")
        line = lines[index].strip() if "\n" in token[0] else ""
        if token[0] == "\n" and line and len(margin(lines[index])) <= width:
            if line.startswith("#"):
                continue
            header = re.match(_HEADER, line) or line.startswith("@")
            # Rows of a table can start at the margin; a sentence or a definition is not one.
            in_brackets = depth and not header and not re.match(r"[A-Z]\w* \w+ |>>>|```", line)
            if not (in_brackets or (decorator and header) or re.match(_CLAUSE, line)):
                break
            decorator = decorator and not re.match(_HEADER, line)
        if line:
            end = index + 1
    return end


def margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t\xa0\u2002\u2003"))]


def reindent(source: str, old: str, new: str) -> str:
    """Swaps one margin for another, except inside strings, whose value that would change."""
    if old == new:
        return source

    def shift(found: re.Match[str]) -> str:
        if found["margin"] is None:
            return found[0]
        inner = found["margin"].removeprefix(old)
        return new + re.sub("[\xa0\u2002\u2003]", " ", inner)

    return re.sub(
        rf"(?m)^(?P<margin>[ \t\xa0\u2002\u2003]*+)(?=\S)|{_STRING_OR_COMMENT}", shift, source
    )


def _text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)
