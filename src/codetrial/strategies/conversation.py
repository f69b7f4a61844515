"""A chat about one step, in which each reply may revise the code of the one before."""

from collections.abc import Sequence

from msgspec.structs import replace

from codetrial.core.attempts import Answer
from codetrial.core.chat import Message, Reply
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
            # A revision may show only the function that changed, so it is laid over the draft.
            answer = _read_revision(reply, replace(self._brief, files=self._latest.tree))
        if not answer.status:
            self._latest = answer
        return answer


def as_message(reply: Reply) -> Message:
    from codetrial.languages.replies import final_answer

    # Providers refuse an empty message.
    return Message(role="assistant", text=final_answer(reply.text).strip() or "(no reply)")


def defines_any(code: str, names: Sequence[str]) -> bool:
    """With no names, whether it defines anything at all."""
    from codetrial.languages.python.statements import split_statements

    statements = [each for each in split_statements(code) if not each.is_import]
    if not names:
        return any(each.name for each in statements)
    return any(each.name in names or not each.names.binds.isdisjoint(names) for each in statements)


def _read_revision(reply: Reply, brief: Brief) -> Answer:
    """`brief.files` is the draft. A reply that only shows it in use is no new version."""
    answer, file, names = read_reply(reply, brief), brief.answer_file, brief.entry_points
    if answer.status or brief.main_program or defines_any(answer.tree[file], names):
        return answer
    if defines_any(brief.files[file], names):
        return Answer(status="no_code", detail="the reply holds no new version of the code")
    return answer
