"""Tool access: lets the model run Python snippets before it answers, whatever the strategy."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from codetrial.core.chat import Message, Reply, Tool
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Tree
from codetrial.core.tasks import Brief
from codetrial.sandbox.jobs import Execution, Job, Sandbox
from codetrial.strategies.base import Ask
from codetrial.strategies.conversation import as_message, is_new_version, read_revision
from codetrial.strategies.feedback import shortened, steady
from codetrial.strategies.prompting import fenced, fill, read_reply

ROUNDS = 4
SHOWN_CHARACTERS = 2000
# A request begins a line or follows a sentence. In a block of code, the tag is only text.
_CODE_OR_REQUEST = re.compile(
    r"(?P<code>^[ \t]*```\w*\n(?!\s*<run>).*?(?:^[ \t]*```|\Z))"
    r"|(?:^|(?<=[.:!] ))[ \t]*(?P<fence>```\w*\n\s*)?<run>(?! tag)(?P<snippet>.*?)(?:</run>|\Z)"
    r"(?(fence)(?:\s*```)?)",
    re.MULTILINE | re.DOTALL,
)
_LIMIT_NAMES = {"cpu": "CPU time", "wall": "waiting", "disk": "disk space"}


@dataclass(frozen=True)
class AskingWithSnippets:
    """To the strategy, a whole exchange of snippets and outputs is one question and its reply."""

    _ask: Ask
    _prompts: Mapping[str, str]
    _brief: Brief
    _run: Callable[[str], str]

    def __call__(
        self, messages: Sequence[Message], stop: Sequence[str] = (), tools: Sequence[Tool] = ()
    ) -> Reply:
        notice = fill(self._prompts["tools"], rounds=str(ROUNDS))
        said = [replace(messages[0], text=f"{messages[0].text}\n\n{notice}"), *messages[1:]]
        replies = [self._ask(said, stop, tools)]
        while len(replies) <= ROUNDS and (snippet := _snippet_in(replies[-1])) is not None:
            output, left = fenced(self._run(snippet), "text"), str(ROUNDS - len(replies))
            text = fill(self._prompts["tools-output"], output=output, left=left)
            said += [as_message(replies[-1]), Message(role="user", text=text)]
            replies.append(self._ask(said, stop, tools))
        return _with_last_version(list(map(_without_snippets, replies)), self._brief)


def _with_last_version(replies: Sequence[Reply], brief: Brief) -> Reply:
    """A model may answer and test in one reply, and then only say that all is well."""
    kept, draft = replies[-1], None
    for reply in replies:
        if (alone := read_reply(reply, brief)).status:
            continue
        # The strategy gets one reply, so a revision must also stand without the draft.
        if draft is None or (
            not read_revision(reply, draft, brief).status and is_new_version(alone, draft, brief)
        ):
            kept, draft = reply, alone.tree
    return kept


def _snippet_in(reply: Reply) -> str | None:
    """The first only: what follows it was written without seeing its output."""
    parts = _CODE_OR_REQUEST.finditer(as_message(reply).text)
    code = next((part["snippet"] for part in parts if not part["code"]), None)
    if code is None or reply.finish != "stop":
        return None
    in_fence = re.fullmatch(r"\s*```\w*\n(.*?)```\s*", code, re.DOTALL)
    return textwrap.dedent(in_fence[1] if in_fence else code).strip()


def _without_snippets(reply: Reply) -> Reply:
    said = as_message(reply).text
    text = _CODE_OR_REQUEST.sub(lambda part: part["code"] or "", said)
    return reply if text == said else replace(reply, text=text)


def run_snippet(sandbox: Sandbox, files: Tree, limits: Limits, code: str) -> str:
    """What it printed, and how it ended. `files` are all that its folder holds."""
    from codetrial.languages.python import programs

    program = programs.program("snippet", (files, code), replace(limits, output_bytes=MEBIBYTE))
    return _describe(sandbox.run(Job(candidate=program))["candidate"])


def _describe(execution: Execution) -> str:
    text = execution.stdout.decode(errors="replace").replace("\0", "\\0")
    if execution.limit_hit or execution.output_dropped:
        # How far it got depends on the machine's speed. How it began does not.
        text = steady(text[: 4 * SHOWN_CHARACTERS])[:SHOWN_CHARACTERS].rstrip()
        name = _LIMIT_NAMES.get(execution.limit_hit or "", execution.limit_hit or "output")
        return f"{text}\n[it reached the limit on {name}]".lstrip("\n")
    text = shortened(text, SHOWN_CHARACTERS).rstrip() or "[it printed nothing]"
    return f"{text}\n[exit status {execution.exit_status}]" if execution.exit_status else text
