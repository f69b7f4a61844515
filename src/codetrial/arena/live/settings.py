"""What the operator decides about the arena: by flag, then in `[arena]` of codetrial.toml."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from codetrial.core.errors import InputError
from codetrial.core.options import find_config
from codetrial.core.records import Record
from codetrial.core.settings import parse_settings, read_table, underscored
from codetrial.engine.planning import WITHOUT_A_MODEL

DEFAULT_MODELS = (
    "local/HuggingFaceTB/SmolLM2-135M-Instruct",
    "local/HuggingFaceTB/SmolLM2-360M-Instruct",
)
_Count = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
_GUIDE = "See docs/arena.md."


class Entrant(Record):
    """What is not set here is taken from the arena's settings."""

    model: str
    weight: _Amount = 1
    base_url: str | None = None
    api: Literal["chat", "responses"] | None = None
    price: tuple[_Amount, _Amount] | None = None
    temperature: _Amount | None = None
    max_tokens: _Count | None = None
    reasoning_effort: str | None = None
    hide: tuple[Annotated[str, msgspec.Meta(min_length=2, max_length=60)], ...] = ()
    """Other names that would give the model away."""


class ArenaSettings(Record):
    models: tuple[Entrant, ...] = tuple(Entrant(model=name) for name in DEFAULT_MODELS)
    base_url: str | None = None
    price: tuple[_Amount, _Amount] | None = None
    temperature: _Amount = 0.4
    max_tokens: _Count | None = None
    sandbox: str | None = None

    budget: _Amount | None = None
    """In US dollars, for all the battles that the store has ever held."""
    prompt_characters: Annotated[int, msgspec.Meta(ge=1, le=200_000)] = 12_000
    turns: Annotated[int, msgspec.Meta(ge=1, le=100)] = 10
    prompts_per_minute: _Count = 10
    runs_per_minute: _Count = 40
    previews_per_voter: Annotated[int, msgspec.Meta(ge=2, le=1000)] = 4
    all_prompts_per_minute: _Count = 300
    replies_at_once: Annotated[int, msgspec.Meta(ge=2, le=4096)] = 128


def load_settings(flags: Mapping[str, Any], weights: Mapping[str, float]) -> ArenaSettings:
    """A flag of None is not given. A model that a flag names keeps its entry in the file."""
    path = find_config()
    table = read_table(path, "arena", _GUIDE)
    written = _parsed(table, f"{path}: [arena]: ")
    settings = _parsed(underscored(table) | {k: v for k, v in flags.items() if v is not None}, "")
    known = {each.model: each for each in written.models}
    entrants = [known.get(each.model, each) for each in settings.models]
    names = Counter(each.model for each in entrants)
    for name in names.keys() & set(WITHOUT_A_MODEL):
        raise InputError(f"the arena needs models that can be asked, and {name} is none.")
    for name in weights.keys() - names.keys():
        raise InputError(f"--weight names {name}, which is not in the arena. Add --model {name}.")
    for name in (name for name, times in names.items() if times > 1):
        raise InputError(f"the arena has {name} twice. Name it once, and give it a weight.")
    entrants = [replace(each, weight=weights.get(each.model, each.weight)) for each in entrants]
    if sum(each.weight > 0 for each in entrants) < 2:
        raise InputError("the arena needs two models with a weight above 0. Add another --model.")
    return replace(settings, models=tuple(entrants))


def _parsed(table: Mapping[str, Any], where: str) -> ArenaSettings:
    if isinstance(models := table.get("models"), list):
        entries = (each if isinstance(each, dict) else {"model": each} for each in models)
        entrants = [parse_settings(each, Entrant, f"{where}`models`: ", _GUIDE) for each in entries]
        table = {**table, "models": entrants}
    return parse_settings(table, ArenaSettings, where, _GUIDE)
