"""Tells a main program from a part of one, and from a demonstration of one."""

import ast
import re

from codetrial.languages.python.reply.pruning import is_test, talks
from codetrial.languages.python.statements import Statement, bound_by, used_by

# The bare word is no read: a demonstration has `input` as a label, a variable or a keyword.
_READS_INPUT = (
    r"(?m)\binput *\(|(?:(?<![=!])= *|\biter\()input *(?:$|[,;])|\bfileinput\b"
    r"|\bstdin\b(?! *=|\.write|\.close)|\b(?:open|read|fdopen|FileIO|mmap)\(0\b"
)
_WRITES_OUTPUT = r"\bprint\b|\bstdout\b|\b(?:open|write|fdopen)\(1\b"
_FAKES_INPUT = r"\bpatch\(\W+(?:builtins|sys)\.|\bbuiltins\.input *=|\bsubprocess\."


def is_program(block: list[Statement]) -> bool:
    return _has(_READS_INPUT, block) and _has(_WRITES_OUTPUT, block)


def is_next_part(block: list[Statement], program: list[Statement]) -> bool:
    """Whether the block goes on from a program that has read its input and not yet answered."""
    if not _has(_READS_INPUT, program) or _has(_WRITES_OUTPUT, program):
        return False
    variables = bound_by(s for s in program if not (s.name or s.is_import))
    lacking = used_by(block) - bound_by(block)
    goes_on = bool(lacking & variables) or not _has(_READS_INPUT, block)
    return bool(variables) and goes_on and all(s.node for s in block)


def is_quotation(block: list[Statement], program: list[Statement]) -> bool:
    lines, before = _lines(block), _lines(program)
    return len(lines) < len(before) and set(lines) <= set(before)


def is_whole_script(block: list[Statement], program: list[Statement]) -> bool:
    """Whether the block takes the place of the program so far."""
    names, old_names = ({s.name for s in each} - {""} for each in (block, program))
    runs = any(map(_acts, program))
    if is_program(block):
        outlines = any(s.is_elided for s in block) and len(_lines(block)) < len(_lines(program))
        demonstrates = is_program(program) and (outlines or _fakes_input(block))
        # A new version of `main`, or a tip on reading faster, still needs the lines that run.
        revises = runs and (names & old_names or not names) and not any(map(_acts, block))
        return not (demonstrates or revises)
    if is_program(program) and runs:
        return False
    tests = any(map(is_test, block))
    larger = len(_lines(block)) > len(_lines(program))
    starts = not any(map(talks, program)) and any(s.is_main_guard for s in block)
    calls = not runs and any(s.names.calls_now & old_names and not talks(s) for s in block)
    return ((larger or starts or calls) and not tests) or bool(old_names and old_names <= names)


def _fakes_input(block: list[Statement]) -> bool:
    made_up = _has(r"\bstdin *=", block) and _has(r"\bStringIO\((?!\)|.*\bread\()", block)
    return made_up or _has(_FAKES_INPUT, block)


def _has(pattern: str, block: list[Statement]) -> bool:
    return bool(re.search(pattern, "\n".join(_lines(block))))


def _acts(statement: Statement) -> bool:
    """Does more, as the module loads, than define and set things up."""
    if statement.name or statement.is_import or statement.code.startswith("sys.set"):
        return False
    assigns = isinstance(statement.node, ast.Assign | ast.AnnAssign)
    return talks(statement) or not statement.node or bool(statement.names.calls_now and not assigns)


def _lines(block: list[Statement]) -> list[str]:
    return [line for statement in block for line in statement.lines]
