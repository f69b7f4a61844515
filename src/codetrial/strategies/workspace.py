"""The folder that a strategy works in: a repository, or a step's starting files."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec.structs import replace

from codetrial.core.attempts import Answer
from codetrial.core.checks import Pytest
from codetrial.core.limits import Limits
from codetrial.core.records import Tree
from codetrial.core.sources import LINK, Changes, Files, Source
from codetrial.core.tasks import Brief
from codetrial.repositories.diffs import MAX_PATCH_BYTES, answer_from, as_files, changed
from codetrial.repositories.sources import Checkout, open_source
from codetrial.sandbox.jobs import Grant, Sandbox
from codetrial.strategies.prompting import with_code
from codetrial.strategies.shell import TOO_LARGE, Command, Ran, Trouble, name_of, run_command

Memo: TypeAlias = Callable[[object, Callable[[], Ran]], Ran]
"""What this attempt got for a key in an earlier sitting, or else what the function gives."""


class Workspace:
    """It holds the files itself. A command gets a copy, and its changes are taken over."""

    def __init__(self, brief: Brief, sandbox: Sandbox, limits: Limits, memo: Memo) -> None:
        self._brief = brief
        self._sandbox = sandbox
        self._limits = limits
        self._memo = memo
        if brief.source:
            self._start = open_source(brief.source, sandbox)
        else:
            files = as_files(_shown(brief))
            self._start = Checkout(source=Source(), files=files, in_image=False)
        self._changes: Changes = {}
        self._folders: tuple[bytes, ...] = ()
        self._past: list[object] = []

    @property
    def files(self) -> Files:
        return changed(self._start.files, self._changes)

    def change(self, changes: Changes) -> Trouble | None:
        """All of them, or none."""
        start = self._start.files
        merged = {n: file for n, file in (self._changes | changes).items() if start.get(n) != file}
        if sum(len(file[0]) for file in merged.values() if file) > MAX_PATCH_BYTES:
            return Trouble(status="output_limit", detail=TOO_LARGE)
        self._changes = merged
        return None

    def run(self, command: Command, screen: Callable[[Ran], Ran] = lambda ran: ran) -> Ran:
        """`screen` sees the result before anything is stored.

        What a command prints can differ from one run to the next. So a resumed attempt takes the
        stored result, which leads it to the same requests, and to their stored replies.
        """
        if self._start.in_image:
            # The image's own clone may hold the fix, in its later history.
            history = (f"{self._start.source.image_folder}/.git",)
            command = replace(command, grant=replace(command.grant or Grant(), covered=history))

        def afresh() -> Ran:
            layout, language = self._start.layout(), self._brief.language
            folder = {"layout": layout, "changes": self._changes, "folders": self._folders}
            return screen(run_command(self._sandbox, command, folder, language, self._limits))

        self._past.append(command.line)
        state = [(name.encode(errors="surrogateescape"), f) for name, f in self._changes.items()]
        ran = self._memo((self._past, state), afresh)
        if ran.lost:
            return ran
        self._folders = ran.folders
        changes = {
            name_of(c.name): None if c.data is None else (c.data, c.mode) for c in ran.changes
        }
        return replace(ran, lost=self.change(changes))

    def answer(self) -> Answer:
        """A patch to a repository. Elsewhere the answer's file alone, as with any strategy."""
        if self._brief.source:
            return answer_from(self._start.files, self.files)
        name = self._brief.answer_file
        if name not in self._changes:
            return Answer(status="no_code", detail=f"{name} was not changed")
        file = self._changes[name]
        if file is None or file[1] == LINK:
            return Answer(status="no_code", detail=f"{name} is gone, or is no plain file")
        try:
            return with_code(file[0].decode("utf-8-sig"), self._brief)
        except UnicodeError:
            return Answer(status="compile_error", detail=f"{name} is not UTF-8 text")


def _shown(brief: Brief) -> Tree:
    examples = {
        name: text
        for check in brief.examples
        if isinstance(check, Pytest)
        for name, text in check.files.items()
    }
    return examples | {brief.answer_file: brief.stub} | brief.files
