"""Asks a model through the store: a paid reply is kept before it is used, and never paid twice."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codetrial.core.chat import Model, Price, Reply, Request
from codetrial.core.plans import Plan
from codetrial.core.records import content_hash
from codetrial.models.streaming import stream
from codetrial.store.store import Store

if TYPE_CHECKING:
    from codetrial.models.budget import Budget

_LOCKS = 4096
_ROUNDING_USD = 1e-9


class Models:
    """A plan's models, opened, and held within its budget."""

    def __init__(self, plan: Plan, spent_usd: float) -> None:
        asked = plan.conditions if plan.kind == "run" else ()
        endpoints = {each.model: each.endpoint for each in asked if each.endpoint}
        self.by_name: dict[str, Model] = {}
        self._budget: Budget | None = None
        if not endpoints:
            return
        from codetrial.models import budget, registry

        self._budget = (
            None if plan.budget_usd is None else budget.Budget(plan.budget_usd, spent_usd)
        )
        for name, endpoint in endpoints.items():
            model = registry.open_model(endpoint)
            self.by_name[name] = self._budget.guard(model, endpoint) if self._budget else model

    def lost_usd(self, kept_usd: float | None) -> float | None:
        """What the budget counts as spent, beyond the replies that were kept."""
        lost = self._budget.spent_usd - (kept_usd or 0.0) if self._budget else 0.0
        return lost if lost > _ROUNDING_USD else None


class Replies:
    def __init__(self, store: Store, run: str, models: dict[str, Model], *, cache: bool) -> None:
        self._store = store
        self._run = run
        self._models = models
        self._cache = cache
        # Two conditions may make the same request at once. The second waits for the first's reply.
        self._locks = [threading.Lock() for _ in range(_LOCKS if models else 0)]

    @property
    def run(self) -> str:
        return self._run

    def ask(
        self,
        model: str,
        request: Request,
        price: Price | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        """A cached reply is costed at `price`, whatever was known when it was bought.

        `on_text` gets a new reply as it is written: see `models.streaming.stream`.
        """
        key = content_hash((model, self._models[model].identity, request))
        with self._locks[int(key, 16) % _LOCKS]:
            reply = self._store.replies.find(key, self._run, own_only=not self._cache)
            if reply is None:
                reply = self._buy(self._models[model], request, on_text)
                self._store.replies.add(key, self._run, reply)
            elif price and reply.usage:
                reply = replace(reply, cost_usd=price.of(reply.usage))
        return reply

    def _buy(self, model: Model, request: Request, on_text: Callable[[str], None] | None) -> Reply:
        try:
            return stream(model, request, on_text)
        finally:
            # At once, or a run that is killed and resumed would spend that money again.
            if (take := getattr(model, "take_unbilled_usd", None)) and (usd := take()):
                self._store.add_sitting(self._run, 0.0, usd)

    def stop(self) -> None:
        for model in self._models.values():
            from codetrial.models.registry import stop_model

            stop_model(model)
