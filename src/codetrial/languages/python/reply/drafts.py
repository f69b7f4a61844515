"""Follows a reply block by block, to the program that the model ends up with."""

import ast
import re

from codetrial.languages.python.names import BUILTINS, FUNCTIONS
from codetrial.languages.python.reply.leads import (
    is_correction,
    is_last_word,
    is_marked_wrong,
    offers_another,
    promises_whole_file,
    warns_against,
)
from codetrial.languages.python.reply.merging import completed_class, is_method, methods_in, overlay
from codetrial.languages.python.reply.ordering import in_loading_order
from codetrial.languages.python.reply.pruning import (
    is_foreign_import,
    is_test,
    talks,
    without_demos,
)
from codetrial.languages.python.reply.scripts import (
    is_next_part,
    is_program,
    is_quotation,
    is_whole_script,
)
from codetrial.languages.python.reply.sequels import always_returns
from codetrial.languages.python.reply.spares import Spares
from codetrial.languages.python.reply.stubs import ASSUMED_MODULES
from codetrial.languages.python.statements import Statement, bound_by, reachable, used_by, users_of


class Drafts:
    """`program` is the answer so far."""

    def __init__(
        self, start: list[Statement], entry_points: set[str], given: set[str], *, main: bool
    ) -> None:
        """With `main` the answer is a main program, whatever functions it starts with."""
        self.program = list(start)
        self.changed = False
        self._start = start
        self._originals = [*start, *methods_in(start)]
        self._entry_points = entry_points or {s.name for s in start if _is_public(s)}
        if main:
            self._entry_points = set()
        self._given = given
        self._spare = Spares()
        self._block_of: dict[Statement, int] = {}

    def add(self, block: list[Statement], lead: str) -> None:
        """`lead` is the line of prose that introduces the block."""
        self._block_of |= dict.fromkeys(block, len(self._block_of) + 1)
        if self.changed and (warns_against(lead) or self._repeats_start(block, lead)):
            return
        corrects = is_correction(lead)
        # A program may well define a name twice, and use each in turn.
        if self._entry_points or not is_program(block) or any(s.is_elided for s in block):
            block = self._without_quotations(self._without_impostors(block, corrects), corrects)
        if not self._entry_points:
            self._add_to_script(block, corrects)
            return
        shown = any(talks(s) or is_test(s) for s in block)
        if self.changed and not corrects:
            block = self._without_stand_ins(block, shown)
        needed = used_by(self.program) - _own_names(self.program) if self.changed else set()
        needed |= {name for s in self._start if s.name for name in (s.name, *s.names.uses)}
        answer = without_demos(block, self._entry_points, needed)
        if any(s.is_main_guard for s in self._start) and self._is_whole(answer, lead):
            answer = block
        self._spare.keep(self._possible_helpers(block, answer))
        if self._is_whole(answer, lead):
            self._replace(answer)
        elif self._start or self.changed or _own_names(answer) & self._entry_points:
            self._amend(answer, corrects=corrects, shown=shown)
        else:
            self._spare.keep(answer)

    def add_body(self, block: list[Statement], lead: str) -> None:
        """A body without a signature replaces a draft only if it could stand alone."""
        new = next(statement for statement in block if statement.name)
        old = next((s for s in self.program if s.name == new.name), None)
        if old and not old.is_placeholder:
            unknown = new.names.uses - self._known(block) - set(ASSUMED_MODULES)
            quoted = set(new.lines[1:]) <= set(old.lines)
            short = len(new.lines) * 2 <= len(old.lines) + 1
            whole = isinstance(new.node, FUNCTIONS) and always_returns(new.node.body)
            offered = is_correction(lead) or (whole and offers_another(lead))
            mistyped = whole and not short and is_correction(lead)
            if (unknown and not mistyped) or quoted or (short and not offered):
                return
        self.add(block, lead)

    def rewrite(self, program: list[Statement]) -> None:
        """Takes the program so far, with an edit made."""
        self.program, self.changed = program, True

    def finish(self) -> list[Statement]:
        """The program, with whatever it lacks from the other blocks."""
        program = self.program if self.changed or self._start else self._spare.statements
        extra = self._spare.lacking_in(program, self._entry_points, self._known([]))
        return in_loading_order([*extra, *program], self._block_of)

    def _known(self, block: list[Statement]) -> set[str]:
        return self._given | bound_by([*self.program, *self._spare.statements, *block]) | BUILTINS

    def _possible_helpers(self, block: list[Statement], answer: list[Statement]) -> list[Statement]:
        """What looked like part of a demonstration, though a later block may turn out to use it."""
        taken = self._known(answer)
        return [
            s
            for s in block
            if (s.name or s.is_import) and not is_foreign_import(s) and not s.code.startswith("@")
            if not (s.names.binds & taken or s.names.uses & self._entry_points)
        ]

    def _repeats_start(self, block: list[Statement], lead: str) -> bool:
        if is_last_word(lead):
            return False
        return all(self._is_original(s, or_opening=not is_correction(lead)) for s in block)

    def _is_original(self, new: Statement, *, or_opening: bool = False) -> bool:
        count = len(new.steps) if or_opening else None
        return any(new.steps == old.steps[:count] for old in self._originals)

    def _without_impostors(self, block: list[Statement], corrects: bool) -> list[Statement]:
        """Drops what takes the answer's name without being a new answer."""
        if not self.changed or _own_names([s for s in block if s.name]) & self._entry_points:
            return block
        functions = {s.name for s in [*self.program, *self._spare.statements, *block] if s.name}
        classes = {s.name for s in self.program if isinstance(s.node, ast.ClassDef)}
        objects = bound_by(s for s in block if s.names.calls_now & classes)

        def is_impostor(s: Statement) -> bool:
            if is_foreign_import(s):
                return bool(s.names.binds & (functions | self._entry_points | {"*"}))
            if not s.names.binds & self._entry_points or re.search(r"\b(lambda|def)\b", s.code):
                return False
            return not (corrects if s.is_import else s.names.uses_now & (functions | objects))

        return [s for s in block if not is_impostor(s)]

    def _without_stand_ins(self, block: list[Statement], shown: bool) -> list[Statement]:
        """Drops the mocks of given functions with which a demonstration runs the new ones."""
        given = {s.name for s in self._start if s.name}
        new = self._entry_points - given
        runs = used_by(block) & new if shown else any(s.names.calls_now & new for s in block)
        if not runs or _own_names(block) & new:
            return block
        wrappers = users_of(new, block)
        return [s for s in block if s.name not in given - wrappers]

    def _without_quotations(self, block: list[Statement], corrects: bool) -> list[Statement]:
        """Drops outlines and quoted openings of a function, and drafts within the block."""
        current = {s.name: s for s in [*self._spare.statements, *self.program] if s.name}
        start = set(self._start)
        methods = methods_in(self.program) if any(map(is_method, block)) else []
        wrapped = {name for s in block for name in s.names.uses_now if not talks(s)}
        kept: dict[object, Statement] = {}
        for new in block:
            old = kept.get(new.name) or current.get(new.name)
            if new.name in self._given and new.is_placeholder:
                continue
            if old and old not in start and is_marked_wrong(new.above):
                continue
            if old and _only_quotes(new, old, corrects=corrects, original=old in start):
                continue
            if is_method(new) and any(
                _only_quotes(new, method, corrects=corrects, original=self._is_original(method))
                for method in methods
                if method.name == new.name
            ):
                continue
            if new.name in kept and self._is_original(new):
                continue
            # Overloads, setters and a function that another wraps all add up.
            adds = new.code.startswith("@") or new.name in wrapped
            apart = not new.name or (old and new.name in kept and old.node and adds)
            key = new if apart or new.name == "_" else new.name
            kept.pop(key, None)
            kept[key] = new
        return list(kept.values())

    def _is_whole(self, block: list[Statement], lead: str) -> bool:
        if not self._entry_points <= _own_names(block) or any(map(is_method, block)):
            return False
        if self.changed and not any(s.name for s in block) and used_by(block) & self._entry_points:
            return False  # `f = cache(f)` needs the draft before it.
        if not self._start or self._surely_whole(block, lead):
            return True
        missing = bound_by(self.program) - bound_by(block)
        if used_by(block) & missing or any(s.is_elided or "..." in s.above for s in block):
            return False
        # A helper that is no longer called was removed; an unrelated function was just not shown.
        helpers = reachable(self._entry_points, self.program)
        unrelated = {s.name for s in self.program if _is_public(s)} & (missing - helpers)
        start = {s.code for s in self._start}
        repeats = any(s.code in start for s in block) and _own_names(block) & _own_names(
            self._start
        )
        return not unrelated or bool(repeats)

    def _surely_whole(self, block: list[Statement], lead: str) -> bool:
        definitions = {s.name: s.code for s in self._start if s.name}
        repeated = any(definitions.get(s.name) == s.code for s in block)
        every = (
            repeated and set(definitions) <= _own_names(block) and any(s.is_import for s in block)
        )
        said = promises_whole_file(lead) and not any(s.is_elided for s in block)
        return bool(every or said)

    def _replace(self, block: list[Statement]) -> None:
        old = {s.name: s for s in self.program if s.name}
        start = set(self._start if self._entry_points else ())
        self._spare.keep([s for s in self.program if s not in start and not talks(s)])
        self.program = [completed_class(old[s.name], s) if s.name in old else s for s in block]
        if any(new is not shown for new, shown in zip(self.program, block, strict=True)):
            # Part of a class is not the whole module, so the rest of the module stays too.
            self._spare.keep(self._start)
        self.changed = True

    def _amend(self, block: list[Statement], *, corrects: bool, shown: bool) -> None:
        """Takes corrections and additions; the variables of an example only fill gaps."""
        defines = any(s.name in self._entry_points for s in block)
        trusted = corrects or (bool(self._start) and not (self.changed and shown))
        with_definition = not shown and any(s.name for s in block)
        bound, known = _own_names(self.program), self._known(block)
        seen = {line for s in self.program for line in s.lines}

        def belongs(s: Statement) -> bool:
            names = s.names
            # `import xml.sax` adds to an earlier `import xml.dom`, though both bind `xml`.
            brought = defines and not is_foreign_import(s)
            if names.returns or (s.is_import and names.binds & bound and not brought):
                return False
            if defines or names.binds & self._entry_points:
                return True
            if s.name:
                return trusted or (not shown and (s.name in bound or is_method(s)))
            if not names.uses_now <= known or seen.issuperset(s.lines):
                return False
            if names.changes_now & bound and not shown:
                return True
            return (trusted or with_definition) and bool(names.binds & bound or not names.binds)

        changes = list(filter(belongs, block))
        self._spare.keep([s for s in block if not belongs(s) and not seen.issuperset(s.lines)])
        self.program = overlay(self.program, changes)
        self.changed = self.changed or bool(changes)

    def _add_to_script(self, block: list[Statement], corrects: bool) -> None:
        """With no entry point the answer is a script, and its input and output are the point."""
        if not block or (self.changed and not corrects and is_quotation(block, self.program)):
            return
        if self.changed and is_next_part(block, self.program):
            self.program = [*self.program, *block]
            return
        if is_whole_script(block, self.program) or not (self.changed or is_program(self.program)):
            self._replace(block)
            return
        old_names = {s.name for s in self.program} - {""}
        changes = [s for s in block if s.name in old_names]
        self._spare.keep([s for s in block if not talks(s)])
        self.program = overlay(self.program, changes)
        self.changed = self.changed or bool(changes)


def _only_quotes(new: Statement, old: Statement, *, corrects: bool, original: bool) -> bool:
    if isinstance(new.node, ast.ClassDef) or old.is_placeholder:
        return False
    if new.is_placeholder or (new.is_elided and not old.is_elided):
        return True
    count = len(new.lines)
    opening = 1 < count < len(old.lines) and new.lines[1:] == old.lines[1:count]
    # A fix of the starting code may well just cut a function short, if it still returns.
    cuts = original and _returns(new) == _returns(old)
    return opening and not (corrects or cuts)


def _returns(function: Statement) -> bool:
    return any(line.startswith("return ") for line in function.lines)


def _is_public(statement: Statement) -> bool:
    return bool(statement.name) and not statement.name.startswith("_")


def _own_names(statements: list[Statement]) -> set[str]:
    """Without the imports that a test block would load the answer with."""
    return bound_by(s for s in statements if not is_foreign_import(s))
