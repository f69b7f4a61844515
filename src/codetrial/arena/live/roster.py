"""The models in the arena: opened when first needed, asked, and rested after a failure."""

import threading
import time

from msgspec.structs import replace

from codetrial.arena.live.limits import Refusal
from codetrial.arena.live.settings import ArenaSettings, Entrant
from codetrial.arena.previews.programs import system_prompt
from codetrial.core.chat import Endpoint, Message, Model, Price, Reply, Request, Settings
from codetrial.core.errors import InputError, ModelRefusedSetup, StopRun
from codetrial.engine.planning import takes_base_url
from codetrial.models.budget import most_input_tokens
from codetrial.models.local import lacking_packages
from codetrial.models.prices import Tariff
from codetrial.models.registry import open_model, stop_model
from codetrial.models.streaming import OnText, stream

_TOKENS, _LOCAL_TOKENS = 8192, 1024
_RETRIES = 2
"""Somebody is waiting, and can ask again."""
_REST_SECONDS = 60


class Seat:
    def __init__(self, entrant: Entrant, arena: ArenaSettings) -> None:
        self.weight = entrant.weight
        self.is_local = entrant.model.startswith("local/")
        self.rests_until = 0.0
        price = entrant.price or (None if self.is_local else arena.price)
        models = [each.model for each in arena.models]
        shared_url = arena.base_url if takes_base_url(entrant.model, models) else None
        self._endpoint = Endpoint(
            model=entrant.model,
            base_url=entrant.base_url or shared_url,
            api=entrant.api,
            price=Price(input=price[0], output=price[1]) if price else None,
            retries=_RETRIES,
        )
        self._tokens = (
            entrant.max_tokens or arena.max_tokens or (_LOCAL_TOKENS if self.is_local else _TOKENS)
        )
        self._settings = Settings(
            temperature=arena.temperature if entrant.temperature is None else entrant.temperature,
            max_tokens=self._tokens,
            reasoning_effort=entrant.reasoning_effort,
            system=system_prompt(),
        )
        self._lock = threading.Lock()
        self._model: Model | None = None

    def open(self) -> Model:
        with self._lock:
            self._model = self._model or open_model(self._endpoint)
            return self._model

    def worst_usd(self, messages: tuple[Message, ...]) -> float | None:
        """None where the price is unknown."""
        tariff = Tariff(self._endpoint)
        tokens = most_input_tokens(Request(messages=messages, settings=self._settings))
        return 0.0 if tariff.is_free else tariff.worst_usd(tokens, self._tokens)

    def ask(self, messages: tuple[Message, ...], on_text: OnText) -> Reply:
        settings = self._settings
        try:
            return stream(self.open(), Request(messages=messages, settings=settings), on_text)
        except StopRun as reason:
            self._model = None  # It would refuse for good, and the server outlives the cause.
            refused = isinstance(reason, ModelRefusedSetup) and "temperature" in str(reason).lower()
            if not refused or settings.temperature is None:
                raise
        # Some models take no temperature at all.
        self._settings = replace(settings, temperature=None)
        return self.ask(messages, on_text)

    def rest(self) -> None:
        self.rests_until = time.monotonic() + _REST_SECONDS

    def stop(self) -> None:
        if self._model:
            stop_model(self._model)


class Roster:
    def __init__(self, settings: ArenaSettings) -> None:
        """Refuses a wrong name, a missing key or a missing price. It loads no local model."""
        self._seats = {each.model: Seat(each, settings) for each in settings.models if each.weight}
        for name, seat in self._seats.items():
            if not seat.is_local:
                seat.open()
            if settings.budget is not None and seat.worst_usd(()) is None:
                raise InputError(
                    f"--budget needs the price of {name}, which is not known. Give it with "
                    "--price IN,OUT, or as `price` in [arena], in US dollars for a million tokens."
                )

    @property
    def is_free(self) -> bool:
        return all(seat.worst_usd(()) == 0 for seat in self._seats.values())

    @property
    def lacks_local_extra(self) -> bool:
        return any(seat.is_local for seat in self._seats.values()) and bool(lacking_packages())

    def seat(self, model: str) -> Seat:
        if model not in self._seats:
            raise Refusal(409, "a model in this battle has left the arena. Vote, or start anew.")
        return self._seats[model]

    def weights(self) -> dict[str, float]:
        """Of those that are not resting, if they make a pair."""
        now = time.monotonic()
        every = {name: seat.weight for name, seat in self._seats.items()}
        awake = {name: w for name, w in every.items() if self._seats[name].rests_until <= now}
        return awake if len(awake) > 1 else every

    def stop(self) -> None:
        for seat in self._seats.values():
            seat.stop()
