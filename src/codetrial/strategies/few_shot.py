"""Ask once, after showing faulty code beside its sound version."""

from codetrial.core.attempts import Answer
from codetrial.core.tasks import Brief
from codetrial.strategies.base import Desk
from codetrial.strategies.conversation import Conversation
from codetrial.strategies.prompting import describe, fill


class FewShot:
    prompt_names = ("few-shot", "few-shot-examples")
    needs_chat = True

    def solve(self, brief: Brief, desk: Desk) -> Answer:
        examples = desk.prompts["few-shot-examples"]
        text = fill(desk.prompts["few-shot"], examples=examples, task=describe(brief))
        return Conversation(brief, desk).ask(text)
