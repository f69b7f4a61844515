"""Ask once, spelling out the error handling that is wanted."""

from codetrial.core.attempts import Answer
from codetrial.core.tasks import Brief
from codetrial.strategies.base import Desk
from codetrial.strategies.conversation import Conversation
from codetrial.strategies.prompting import describe, fill


class Explicit:
    prompt_names = ("explicit",)
    needs_chat = True

    def solve(self, brief: Brief, desk: Desk) -> Answer:
        return Conversation(brief, desk).ask(fill(desk.prompts["explicit"], task=describe(brief)))
