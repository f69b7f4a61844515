"""A chat about one step, in which each reply may revise the code of the one before."""

from collections.abc import Sequence

from msgspec.structs import replace

from codetrial.core.attempts import Answer
from codetrial.core.chat import Message, Reply
from codetrial.core.records import Tree
from codetrial.core.tasks import Brief
from codetrial.strategies.base import Desk
from codetrial.strategies.prompting import read_reply


class Conversation:
    def __init__(self, brief: Brief, desk: Desk) -> None:
        self._brief = brief
        self._desk = desk
        self._messages: list[Message] = []
        self._latest: Answer | None = None

    def ask(self, text: str) -> Answer:
        """The code as this reply leaves it, or a status where the reply gives none."""
        self._messages.append(Message(role="user", text=text))
        reply = self._desk.ask(self._messages)
        self._messages.append(as_message(reply))
        if self._latest is None:
            answer = read_reply(reply, self._brief)
        else:
            answer = read_revision(reply, self._latest.tree, self._brief)
        if not answer.status:
            self._latest = answer
        return answer


def as_message(reply: Reply) -> Message:
    from codetrial.languages.replies import final_answer

    # Providers refuse an empty message.
    return Message(role="assistant", text=final_answer(reply.text).strip() or "(no reply)")


def is_new_version(answer: Answer, draft: Tree, brief: Brief) -> bool:
    """Not if it only shows the draft in use."""
    file, names = brief.answer_file, brief.entry_points
    if brief.main_program or brief.language != "python":
        return True  # For these, extraction over the draft has told the two apart already.
    return _defines_any(answer.tree[file], names) or not _defines_any(draft[file], names)


def read_revision(reply: Reply, draft: Tree, brief: Brief) -> Answer:
    """It may show only the function that changed, so it is laid over the draft."""
    answer = read_reply(reply, replace(brief, files=draft))
    if answer.status or is_new_version(answer, draft, brief):
        return answer
    return Answer(status="no_code", detail="the reply holds no new version of the code")


def _defines_any(code: str, names: Sequence[str]) -> bool:
    """With no names, whether it defines anything at all."""
    from codetrial.languages.python.statements import split_statements

    statements = [each for each in split_statements(code) if not each.is_import]
    if not names:
        return any(each.name for each in statements)
    return any(each.name in names or not each.names.binds.isdisjoint(names) for each in statements)
