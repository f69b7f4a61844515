"""What a strategy is, and all that it can reach."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from codetrial.core.attempts import Answer, Grade
from codetrial.core.chat import Message, Reply
from codetrial.core.errors import InputError
from codetrial.core.plugins import Registry
from codetrial.core.records import Tree
from codetrial.core.tasks import Brief


class Desk(Protocol):
    """One step's means. Nothing here leads to a hidden test or a reference."""

    @property
    def is_base_model(self) -> bool: ...

    @property
    def prompts(self) -> Mapping[str, str]:
        """The strategy's templates, by name, with the user's replacements."""

    def ask(self, messages: Sequence[Message], stop: Sequence[str] = ()) -> Reply: ...

    def run_examples(self, tree: Tree) -> Grade:
        """The visible examples so far, those in docstrings included, in the sandbox."""


class Strategy(Protocol):
    """One that cannot work with a base model also sets `needs_chat = True`."""

    @property
    def prompt_names(self) -> Sequence[str]:
        """The templates that it uses."""

    def solve(self, brief: Brief, desk: Desk) -> Answer:
        """With one tree, or with a status that says why there is none."""


STRATEGIES = Registry(
    "codetrial.strategies",
    {
        "direct": "codetrial.strategies.direct:Direct",
        "explicit": "codetrial.strategies.explicit:Explicit",
        "few-shot": "codetrial.strategies.few_shot:FewShot",
        "self-audit": "codetrial.strategies.self_audit:SelfAudit",
        "repair": "codetrial.strategies.repair:Repair",
    },
)
"""Each target is called with no arguments, and raises InputError where it cannot work here."""


def open_strategy(name: str) -> Strategy:
    make = STRATEGIES.find(name)
    if make is None:
        raise InputError(
            f"there is no strategy {name!r}. Choose from: {', '.join(STRATEGIES.names())}."
        )
    strategy: Strategy = make()
    return strategy
