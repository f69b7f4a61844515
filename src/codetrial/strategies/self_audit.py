"""Ask, then have the model review and revise its own code. Nothing is run."""

from codetrial.core.attempts import Answer
from codetrial.core.tasks import Brief
from codetrial.strategies.base import Desk
from codetrial.strategies.conversation import Conversation
from codetrial.strategies.prompting import describe, fill


class SelfAudit:
    # It opens as `direct` does, so the two share a first reply and differ only by the review.
    prompt_names = ("direct", "self-audit")
    needs_chat = True

    def solve(self, brief: Brief, desk: Desk) -> Answer:
        conversation = Conversation(brief, desk)
        first = conversation.ask(fill(desk.prompts["direct"], task=describe(brief)))
        if first.status:
            return first
        revised = conversation.ask(fill(desk.prompts["self-audit"]))
        return first if revised.status else revised
