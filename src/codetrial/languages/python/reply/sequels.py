"""Blocks that mean nothing alone: the next lines of the function before."""

import ast
import re

from codetrial.languages.python.names import FUNCTIONS
from codetrial.languages.python.parsing import parse
from codetrial.languages.python.reply.leads import goes_on
from codetrial.languages.replies import Block

_MOST_STEPS = 16


def with_steps_joined(blocks: list[Block]) -> list[Block]:
    """A function that is written a few lines to a block becomes one block."""
    joined: list[Block] = []
    seen: set[str] = set()
    index = 0
    while index < len(blocks):
        first = blocks[index]
        # Steps that repeat earlier code only explain it.
        is_new = first.fenced and not _lines(first.text) <= seen
        text, index = _whole(blocks, index) if is_new else (first.text, index + 1)
        joined.append(Block(text=text, fenced=first.fenced, language=first.language))
        seen |= _lines(text)
    return joined


def _whole(blocks: list[Block], start: int) -> tuple[str, int]:
    """The function that begins at this block, and the place of the block after its last."""
    text = blocks[start].text
    for index in range(start + 2, min(len(blocks), start + 2 * _MOST_STEPS), 2):
        lead, step = blocks[index - 1 : index + 1]
        follows = step.fenced and re.match(r"\n*[ \t]", step.text) and not lead.fenced
        if not (follows and goes_on(lead.text)):
            break
        if _lines(step.text) <= _lines(text) or _is_finished(text):
            break
        text += step.text
        if _is_finished(text):
            return text, index + 1
    return blocks[start].text, start + 1


def _is_finished(text: str) -> bool:
    nodes = parse(f"def _():\n{text}" if re.match(r"\n*[ \t]", text) else text)
    functions = [node for node in nodes or [] if isinstance(node, FUNCTIONS)]
    return bool(functions) and always_returns(functions[-1].body)


def always_returns(body: list[ast.stmt]) -> bool:
    pending = [body]
    while pending:
        match pending.pop()[-1:]:
            case [ast.Return() | ast.Raise() | ast.While(test=ast.Constant(value=True))]:
                pass
            case [ast.If() as last]:
                pending += [last.body, last.orelse]
            case [ast.Try() as last]:
                pending += [last.orelse or last.body, *(each.body for each in last.handlers)]
            case [ast.With() as last]:
                pending.append(last.body)
            case _:
                return False
    return True


def _lines(text: str) -> set[str]:
    return {line.partition("#")[0].strip() for line in text.split("\n")} - {""}
