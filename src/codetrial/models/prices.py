"""What a call costs. An unknown price is None, never 0."""

import math

from codetrial.core.chat import Endpoint, Usage
from codetrial.models.addresses import SITES, address_of, host_of, name_of, provider_of


class Tariff:
    """The user's price, else the server's own bill, else the list price from genai-prices."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._price = endpoint.price
        self._name = name_of(endpoint)
        self._provider = provider_of(endpoint)
        self._address = address_of(endpoint) if self._provider in SITES else ""

    @property
    def is_free(self) -> bool:
        """True for a model on the user's own hardware, unless the user put a price on it."""
        if self._price is not None:
            return self._price.input == self._price.output == 0
        in_cloud = self._name.endswith("cloud") or host_of(self._address).endswith("ollama.com")
        return self._provider == "local" or (self._provider == "ollama" and not in_cloud)

    def cost_usd(self, usage: Usage | None, reported_usd: float | None = None) -> float | None:
        if self._price is not None and usage is not None:
            return self._price.of(usage)
        if reported_usd is not None and 0 <= reported_usd < math.inf:
            return reported_usd
        if usage is None or self._provider in ("local", "ollama"):
            return None
        return self._list_price_usd(usage)

    def worst_usd(self, input_tokens: int, output_tokens: int) -> float | None:
        """Writing the prompt to a provider's cache can cost more than only reading it."""
        costs = [
            self.cost_usd(
                Usage(input_tokens=input_tokens, output_tokens=output_tokens, cache_write_tokens=n)
            )
            for n in (0, input_tokens)
        ]
        return max((cost for cost in costs if cost is not None), default=None)

    def _list_price_usd(self, usage: Usage) -> float | None:
        import genai_prices  # It takes longer to import than the rest of the program.

        read = min(usage.cache_read_tokens, usage.input_tokens)
        counts = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=read,
            cache_write_tokens=min(usage.cache_write_tokens, usage.input_tokens - read),
        )
        try:
            price = genai_prices.calc_price(counts, self._name, provider_id=self._seller())
        except (LookupError, ValueError):
            return None
        # Some models are listed with no prices at all.
        return float(price.total_price) or None

    def _seller(self) -> str:
        """A known host has prices of its own; any other is taken for a gateway to the provider."""
        from genai_prices.data_snapshot import get_snapshot

        try:
            return get_snapshot().find_provider(None, None, self._address).id
        except LookupError:
            return self._provider
