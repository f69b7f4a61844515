"""Ask, run the visible examples and a linter, and feed the failures back for a few rounds."""

from typing import NamedTuple

from codetrial.core.attempts import Answer
from codetrial.core.tasks import Brief
from codetrial.strategies.base import Desk
from codetrial.strategies.conversation import Conversation
from codetrial.strategies.feedback import steady
from codetrial.strategies.linting import find_ruff, lint
from codetrial.strategies.prompting import describe, fill

ROUNDS = 3
_SHOWN_OF_A_KIND = 5


class _Trial(NamedTuple):
    answer: Answer
    failures: list[str]
    merit: tuple[int, ...]
    """More is better: it compiles, then fewer failed examples, then fewer lint errors."""


class Repair:
    # It opens as `direct` does, so the two share a first reply and differ only by the repairs.
    prompt_names = ("direct", "repair")
    needs_chat = True

    def __init__(self) -> None:
        self._ruff = find_ruff()

    def solve(self, brief: Brief, desk: Desk) -> Answer:
        conversation = Conversation(brief, desk)
        first = conversation.ask(fill(desk.prompts["direct"], task=describe(brief)))
        trials = [self._try(first, brief, desk)]
        while trials[-1].failures and len(trials) <= ROUNDS:
            failures = "\n".join(f"- {failure}" for failure in trials[-1].failures)
            answer = conversation.ask(fill(desk.prompts["repair"], failures=failures))
            # A model that stands by its code may be right: some examples are wrong.
            if any(answer == trial.answer for trial in trials):
                break
            trials.append(self._try(answer, brief, desk))
        # Of equals, `max` takes the earliest: a revision has to earn its place.
        return max(trials, key=lambda trial: trial.merit).answer

    def _try(self, answer: Answer, brief: Brief, desk: Desk) -> _Trial:
        if answer.status:
            cut_off = answer.status == "truncated"
            failure = "The reply was cut off. Be brief." if cut_off else "The reply gave no code."
            return _Trial(answer, [failure], ())
        grade = desk.run_examples(answer.tree)
        failed = [check for check in grade.checks if check.status != "pass"]
        details = list(dict.fromkeys(steady(check.detail) for check in failed if check.detail))
        errors = lint(self._ruff, answer.tree[brief.answer_file], brief.answer_file)
        failures = details[:_SHOWN_OF_A_KIND] + [e.text for e in errors[:_SHOWN_OF_A_KIND]]
        compiles = grade.status != "compile_error" and not any(e.is_syntax for e in errors)
        return _Trial(answer, failures, (compiles, -len(failed), -len(errors)))
