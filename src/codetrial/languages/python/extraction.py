"""Takes the program that a chat reply ends up with. Nothing here runs the model's code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codetrial.core.tasks import Brief
from codetrial.languages.python.names import BUILTINS
from codetrial.languages.python.parsing import parse
from codetrial.languages.python.reply.drafts import Drafts
from codetrial.languages.python.reply.edits import as_diff, new_side, patched, quotes
from codetrial.languages.python.reply.leads import admits_mistake, replaces, warns_against
from codetrial.languages.python.reply.scripts import is_program
from codetrial.languages.python.reply.sequels import with_steps_joined
from codetrial.languages.python.reply.stubs import Stub
from codetrial.languages.python.statements import (
    Statement,
    bound_by,
    join_statements,
    reachable,
    reindent,
    split_statements,
    used_by,
)
from codetrial.languages.replies import Block, final_answer, split_blocks

MAX_BLOCKS = 64
"""Of more blocks than this, the first and last halves are read: the model is in a loop."""

_PYTHON = r"(?:i?py(?:thon)?|pypy)[\d.]*|pycon|python-repl"
_UNLABELLED = ("", "text", "plaintext", "code", "diff", "patch")


class _Piece(NamedTuple):
    text: str
    statements: list[Statement]
    lead: str
    """The line of prose before it."""
    fenced: bool
    labelled: bool
    diff: str = ""
    """The block as written, if it is a diff. `text` is then its new side."""
    replaced: str = ""
    """The block before, if the prose says that this one takes its place."""


def extract(reply: str, brief: Brief) -> str | None:
    """The whole program to grade, or None where the reply holds no code."""
    start_source = brief.files.get(brief.answer_file, "")
    stub = Stub(brief.stub, brief.entry_points)
    start = [] if start_source.strip() == brief.stub.strip() else split_statements(start_source)
    answer = _with_backticks(final_answer(reply))
    blocks = split_blocks(answer)
    blocks = blocks if start or _is_loop(blocks) else with_steps_joined(blocks)
    pieces = list(_pieces(blocks, start_source if start else ""))
    if not any(piece.fenced or any(s.name for s in piece.statements) for piece in pieces):
        pieces += _pieces(_inline_definitions(answer), "")
    if len(pieces) > MAX_BLOCKS:
        pieces = pieces[: MAX_BLOCKS // 2] + pieces[-MAX_BLOCKS // 2 :]
    entry_points = set(brief.entry_points or ([stub.unfinished.name] if stub.unfinished else []))
    given = bound_by(stub.given)
    main = brief.main_program
    drafts = Drafts(start, entry_points, given, main=main)
    fenced = any(piece.fenced and piece.labelled for piece in pieces)
    script = main or not (entry_points or start)
    for piece in pieces:
        if edited := _edited(piece, drafts, start_source):
            statements = split_statements(edited)
            broken = script and parse(edited) is None
            drafts.rewrite([Statement(edited, [])] if broken else statements)
        elif body := stub.complete(piece.text, piece.statements):
            body = body if piece.fenced else _among_prose(body)
            drafts.add_body(body, piece.lead)
        elif _is_code(piece, entry_points) and (piece.fenced or entry_points or not fenced):
            drafts.add(_script_in(piece) if script else _answer_in(piece), piece.lead)
    if drafts.changed:
        program = drafts.finish()
        return _render(stub.prelude(program), program)
    if main and start:
        return None
    return _last_resort(pieces, stub, drafts.finish() if not start else [])


def _edited(piece: _Piece, drafts: Drafts, start: str) -> str | None:
    """The program so far with the piece's change made, if it is one and has a place there."""
    if not (piece.diff or piece.replaced) or warns_against(piece.lead):
        return None
    source = join_statements(drafts.finish())
    if piece.diff:
        return patched(piece.diff, source) or patched(piece.diff, start)
    if is_program(piece.statements) or is_program(split_statements(piece.replaced)):
        return None
    diff = as_diff(piece.replaced, piece.text, source, start)
    edited = patched(diff, source) if diff else None
    return None if edited == source else edited


def _pieces(blocks: list[Block], start: str) -> Iterator[_Piece]:
    lead = last_lead = last = ""
    for block in blocks:
        labelled = bool(re.fullmatch(_PYTHON, block.language))
        text = _with_plain_margins(_without_prompts(block.text))
        diff = text if _is_diff(block) else ""
        text = new_side(diff) if diff else text
        text = _with_dots(text) if start else text
        # A change to the reply's own code may be a mere suggestion, unless it owns to a mistake.
        replaced = last if block.fenced and replaces(last_lead, lead) else ""
        if replaced and not (admits_mistake(f"{last_lead} {lead}") or quotes(last, start)):
            replaced = ""
        if _is_loop(blocks):
            diff = replaced = ""
        # Models mislabel blocks, but a shell command can be valid Python too.
        if (
            labelled
            or block.language in _UNLABELLED
            or (re.search(r"(?m)^def |\binput\(\)|\bsys\.stdin\b", text) and parse(text))
        ):
            statements = [s for s in split_statements(text) if block.fenced or not _is_remark(s)]
            if not block.fenced and statements:
                lead = _last_line("\n".join(text.split("\n")[: statements[0].line]))
            if statements or labelled or diff or replaced:
                yield _Piece(text, statements, lead, block.fenced, labelled, diff, replaced)
        if block.fenced:
            last, last_lead = text, lead
        lead = "" if block.fenced else _last_line(block.text)


def _is_diff(block: Block) -> bool:
    if block.language in ("diff", "patch") or (block.fenced and block.text.startswith("--- ")):
        return True
    return block.fenced and bool(re.search(r"(?m)^-.*\n\+", block.text)) and not parse(block.text)


def _with_dots(text: str) -> str:
    """A function that has only a comment for a body, such as "unchanged", is left out."""
    empty = r"(?m)^(( *+)def .*+\n(\2 ++)#.*\n)(?!(?: *+(?:#.*)?\n)*+\2 )"
    filled = re.sub(empty, r"\1\3...\n", text)
    return filled if filled != text and parse(filled) else text


def _is_loop(blocks: list[Block]) -> bool:
    """Too many, with the prose between them, to build each on the one before."""
    return len(blocks) > 2 * MAX_BLOCKS


def _with_backticks(answer: str) -> str:
    """Some models type a fence as three quotes, which would make the code a string."""
    opener = re.search(r"(?m)^(\'''|\"\"\")python3?[ ]*\n", answer)
    if not opener or "```" in answer:
        return answer
    return re.sub(rf"(?m)^{opener[1]}(?=(?:python3?)?[ ]*$)", "```", answer)


def _with_plain_margins(text: str) -> str:
    """Code copied from a web page is indented with no-break spaces."""
    return reindent(reindent(text, "", " "), " ", "") if "\xa0" in text else text


def _is_remark(statement: Statement) -> bool:
    """Such as "def f(a): This line defines the function"."""
    sentence = r"def .{1,200}?\):[- ]++(?:[A-Z][a-z]+|[a-z]+s) [a-z]+ [a-z]+\b"
    return not statement.node and bool(re.match(sentence, statement.code))


def _inline_definitions(answer: str) -> list[Block]:
    found = re.findall(r"`(def \w+\([^`]++)(?<!:)`", answer)
    return [Block(text=code + "\n", fenced=True) for code in found if parse(code)]


def _last_line(prose: str) -> str:
    return prose.rstrip().rpartition("\n")[2][-300:]


def _without_prompts(text: str) -> str:
    """The input of an interactive session that defines something; any other text as it is."""
    if not re.search(r"(?m)^>>> (?:def |class |\w+ = lambda)", text) or parse(text):
        return text
    return "".join(re.findall(r"(?m)^(?:>>>|\.\.\.)(?: |$)(.*\n?)", text))


def _is_code(piece: _Piece, entry_points: set[str]) -> bool:
    """Whether this is more than output, or prose that happens to parse."""
    if piece.labelled and piece.statements:
        return True
    for statement in piece.statements:
        names = statement.names
        if statement.name and (statement.node or len(statement.lines) > 1):
            return True
        if statement.is_import or (statement.node and "lambda" in statement.code and names.binds):
            return True
        if piece.fenced and statement.node and names.binds:
            return True
        if not entry_points and ("print" in names.calls_now or "stdout" in statement.code):
            return bool(statement.node)
    return False


def _answer_in(piece: _Piece) -> list[Statement]:
    statements = piece.statements
    if not piece.fenced:
        return _among_prose(statements)
    # A body that lost its indentation is a broken function, not a quoted signature.
    header = next((s for s in statements if s.is_placeholder and not s.node), None)
    if header and any(s.names.returns and s.line > header.line for s in statements):
        rest = Statement("\n".join(piece.text.split("\n")[header.line :]), [])
        return [*statements[: statements.index(header)], rest]
    return statements


def _among_prose(statements: list[Statement]) -> list[Statement]:
    """Leaves out prose that happens to parse: "O(n)", "Time = O(n)", "return it"."""
    runs = _runs(statements)
    code = {s for run in runs if any(map(_defines, run)) for s in run}
    bound = bound_by(code)
    used = used_by(s for s in code if _defines(s))
    # A table may be built in a paragraph of its own.
    tables = [s for run in runs if bound_by(run) & (used - bound) for s in run if s.node]
    built = reachable(used - bound, tables) - bound
    set_up = {s for s in tables if s.names.sets & built}
    known = BUILTINS | bound | used
    return [
        s
        for s in statements
        if (s in code and (_defines(s) or s.names.binds & used or s.names.uses_now <= known))
        or s.names.binds & (used - bound)
        or s in set_up
    ]


def _defines(statement: Statement) -> bool:
    return bool(statement.name or statement.is_import or "lambda" in statement.code)


def _script_in(piece: _Piece) -> list[Statement]:
    """Any line of a script may matter, so a block that does not parse stays whole."""
    if piece.labelled and parse(piece.text) is None and not piece.text.startswith((" ", "\t")):
        return [Statement(piece.text, [])]
    if piece.fenced:
        return piece.statements
    main = max(_runs(piece.statements), key=lambda run: sum(len(s.code) for s in run))
    lacking = used_by(main) - bound_by(main)
    return [s for s in piece.statements if _defines(s) and s.names.binds & lacking] + main


def _runs(statements: list[Statement]) -> list[list[Statement]]:
    """The groups of statements that no prose divides."""
    runs: list[list[Statement]] = []
    end = -1
    for statement in statements:
        if statement.line - statement.above.count("\n") != end:
            runs.append([])
        runs[-1].append(statement)
        end = statement.line + statement.code.count("\n")
    return runs


def _last_resort(pieces: list[_Piece], stub: Stub, spare: list[Statement]) -> str | None:
    """Code that defines no entry point is still an answer, and fails as one."""
    if any(statement.name for statement in spare):
        return _render(stub.given, spare)
    code = [p for p in pieces if p.labelled or any(s.name and s.node for s in p.statements)]
    if not code:
        return None
    piece = max(code, key=lambda piece: len(piece.text))
    return piece.text if piece.fenced else join_statements(piece.statements)


def _render(given: list[Statement], program: list[Statement]) -> str:
    present = {statement.code for statement in program if statement.is_import}
    redefined = {statement.name for statement in program} - {""}
    given = [s for s in given if s.code not in present and s.name not in redefined]
    statements = [*given, *program]
    if given or any(s.code.startswith("from __future__") for s in statements[2:]):
        statements.sort(key=lambda s: not s.code.startswith("from __future__"))
    return join_statements(statements)
