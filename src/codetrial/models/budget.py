"""Keeps spending under a limit, by setting aside each call's worst case before it is made."""

import math
import threading
from bisect import bisect_right
from typing import NoReturn

from msgspec.structs import replace

from codetrial.core.chat import Endpoint, Model, Reply, Request
from codetrial.core.errors import InputError, StopRun
from codetrial.models.faults import PromptTooLong, TokenLimitTooHigh
from codetrial.models.prices import Tariff
from codetrial.models.registry import stop_model
from codetrial.models.streaming import OnText, Relay, stream
from codetrial.models.text import prompt_texts

LOWEST_TOKEN_LIMIT = 256
"""With fewer, a call would most likely be paid for and then cut short."""
FIRST_TOKEN_LIMIT = 16384
"""Room for nearly any reply. All that is affordable would leave nothing for concurrent calls."""
_TEMPLATE_TOKENS = 32
"""What a chat template adds to each message, generously."""
_TOOL_TOKENS = 1000
"""For the provider's own instructions on calling tools."""
_IMAGE_TOKENS = 5000
"""Providers scale a large image down to fewer. One that bills more shows it in the first call."""


class Budget:
    """One for a run, shared by all its models and threads."""

    def __init__(self, limit_usd: float, spent_usd: float = 0.0) -> None:
        if not 0 <= limit_usd < math.inf:
            raise InputError(f"--budget is {limit_usd:g}. Give an amount of 0 or more US dollars.")
        self.limit_usd = limit_usd
        self._spent_usd = spent_usd
        self._held_usd: list[float] = []
        self._changed = threading.Condition()
        self._models: list[Model] = []
        self._reason: StopRun | None = None

    @property
    def spent_usd(self) -> float:
        """Includes calls that gave no reply because the budget cut them short."""
        return self._spent_usd

    def guard(self, model: Model, endpoint: Endpoint) -> Model:
        tariff = Tariff(endpoint)
        if tariff.is_free:
            return model
        if tariff.worst_usd(1, 1) is None:
            raise InputError(
                f"--budget needs the price of {endpoint.model}, which is not known. "
                "Give it with --price IN,OUT, in US dollars for a million tokens."
            )
        self._models.append(model)
        return _Guarded(self, model, tariff)

    def _stop(self, reason: StopRun) -> None:
        with self._changed:
            self._reason = self._reason or reason
            self._changed.notify_all()
        for model in self._models:
            stop_model(model, reason)

    def _run_out(self, why: str) -> NoReturn:
        reason = StopRun(
            f"Stopped by the budget: ${self._spent_usd:.4f} of ${self.limit_usd:g} is spent, and "
            f"{why}. Resume the run with a higher --budget."
        )
        self._stop(reason)
        raise reason


class _Guarded:
    """Its numbers, like the budget's, change only under the budget's lock."""

    def __init__(self, budget: Budget, model: Model, tariff: Tariff) -> None:
        self._budget = budget
        self._model = model
        self._tariff = tariff
        self._own_limit: int | None = getattr(model, "default_token_limit", None)
        self._calls_in_flight = 0
        self._has_replied = False
        self._dearest_usd = 0.0
        self._longest_tokens = 0
        self._unbilled_usd = 0.0

    @property
    def identity(self) -> str:
        return self._model.identity

    def stop(self, reason: StopRun) -> None:
        self._budget._stop(reason)

    def take_unbilled_usd(self) -> float:
        """What was charged at its worst case since the last time, and so is in no reply's cost."""
        with self._budget._changed:
            taken, self._unbilled_usd = self._unbilled_usd, 0.0
        return taken

    def complete(self, request: Request) -> Reply:
        return self.stream(request, None)

    def stream(self, request: Request, on_text: OnText | None) -> Reply:
        relay = Relay(on_text)
        # The most that the reply could have had with no budget. Reaching it is a plain `length`.
        natural_limit = request.settings.max_tokens or self._own_limit
        wanted = natural_limit or max(FIRST_TOKEN_LIMIT, 2 * self._longest_tokens)
        wasted_usd = 0.0
        while True:
            reply, limit = self._call(request, wanted, relay)
            if limit is None or limit == natural_limit or not _was_cut_at(reply, limit):
                cost = None if reply.cost_usd is None else reply.cost_usd + wasted_usd
                return replace(reply, cost_usd=cost)
            if limit < wanted:
                self._budget._run_out(f"a reply needs more than the {limit} tokens it could buy")
            with self._budget._changed:
                self._longest_tokens = max(self._longest_tokens, limit + 1)
            wanted *= 4
            wasted_usd += reply.cost_usd or 0.0

    def _call(self, request: Request, wanted: int, relay: Relay) -> tuple[Reply, int | None]:
        """One paid call, and the token limit that the budget put on it."""
        limit, held_usd = self._reserve(request, wanted)
        reply = None
        try:
            reply, sent_limit = self._ask(request, limit, relay)
        except StopRun as reason:
            self.stop(reason)
            raise
        finally:
            self._settle(held_usd, reply, has_begun=bool(relay.sent))
        return reply, sent_limit

    def _ask(self, request: Request, limit: int, relay: Relay) -> tuple[Reply, int | None]:
        if request.settings.max_tokens is not None:
            return stream(self._model, request, relay.new_try()), None
        settings = replace(request.settings, max_tokens=limit)
        try:
            return stream(self._model, replace(request, settings=settings), relay.new_try()), limit
        except (TokenLimitTooHigh, PromptTooLong):
            if self._own_limit is not None:
                raise
            # The model cannot write that much, so what is set aside covers a call with no limit.
            return stream(self._model, request, relay.new_try()), None

    def _reserve(self, request: Request, wanted: int) -> tuple[int, float]:
        budget = self._budget
        input_tokens = most_input_tokens(request)
        with budget._changed:
            while budget._reason is None:
                left_usd = budget.limit_usd - budget._spent_usd
                limit = wanted
                if request.settings.max_tokens is None:
                    limit = self._affordable(input_tokens, wanted, left_usd)
                needed_usd = max(self._worst_usd(input_tokens, limit), self._dearest_usd)
                if needed_usd > left_usd:
                    budget._run_out(f"the next call could cost ${needed_usd:.4f}")
                # The first call goes alone: it shows whether the server bills more than we reckon.
                may_start = self._has_replied or not self._calls_in_flight
                if may_start and needed_usd + sum(budget._held_usd) <= left_usd:
                    budget._held_usd.append(needed_usd)
                    self._calls_in_flight += 1
                    return limit, needed_usd
                budget._changed.wait()
            raise type(budget._reason)(*budget._reason.args)

    def _settle(self, held_usd: float, reply: Reply | None, *, has_begun: bool) -> None:
        budget = self._budget
        cost = self._tariff.cost_usd(reply.usage, reply.cost_usd) if reply else None
        with budget._changed:
            budget._held_usd.remove(held_usd)
            self._calls_in_flight -= 1
            if cost is not None:
                budget._spent_usd += cost
            elif reply is not None or has_begun:
                # A reply with no usage, or a stream that broke off, may have cost the worst case.
                budget._spent_usd += held_usd
                self._unbilled_usd += held_usd
            if reply is not None:
                self._has_replied = True
                self._dearest_usd = max(self._dearest_usd, cost or 0.0)
                tokens = reply.usage.output_tokens if reply.usage else 0
                self._longest_tokens = max(self._longest_tokens, tokens)
            budget._changed.notify_all()

    def _affordable(self, input_tokens: int, wanted: int, left_usd: float) -> int:
        """The highest limit up to `wanted` that fits, or else the lowest that is worth sending."""
        if self._worst_usd(input_tokens, wanted) <= left_usd:
            return wanted
        fitting = bisect_right(
            range(1, wanted), left_usd, key=lambda limit: self._worst_usd(input_tokens, limit)
        )
        return min(wanted, max(fitting, LOWEST_TOKEN_LIMIT, self._longest_tokens))

    def _worst_usd(self, input_tokens: int, output_tokens: int) -> float:
        return self._tariff.worst_usd(input_tokens, output_tokens) or 0.0


def most_input_tokens(request: Request) -> int:
    """No token is shorter than a byte."""
    images = [image for message in request.messages for image in message.images]
    texts = prompt_texts(request) + [image.caption for image in images]
    texts += [repr(tool) for tool in request.tools]
    texts += [message.verbatim for message in request.messages if message.verbatim]
    written = sum(len(text.encode("utf-8", "replace")) + _TEMPLATE_TOKENS for text in texts)
    return written + _IMAGE_TOKENS * len(images) + _TOOL_TOKENS * bool(request.tools)


def _was_cut_at(reply: Reply, limit: int) -> bool:
    """A reply that ran out well before our limit met the model's own."""
    reached = reply.usage is None or reply.usage.output_tokens >= 0.9 * limit
    return reply.finish == "length" and reached
