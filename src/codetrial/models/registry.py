"""Turns `provider/name` into a model. Cheap to import: a provider loads only when it is named."""

import math
from collections.abc import Callable

from codetrial.core.chat import Endpoint, Model
from codetrial.core.errors import InputError, StopRun
from codetrial.core.plugins import Registry
from codetrial.models.addresses import check_url

PROVIDERS = Registry(
    "codetrial.models",
    {
        "openai": "codetrial.models.openai:open_openai",
        "anthropic": "codetrial.models.anthropic:open_anthropic",
        "google": "codetrial.models.google:open_google",
        "ollama": "codetrial.models.ollama:open_ollama",
        "local": "codetrial.models.local:open_local",
    },
)
"""Each is a function from an Endpoint to a Model."""


def open_model(endpoint: Endpoint) -> Model:
    """Checks all that can be checked without asking the model anything."""
    check_endpoint(endpoint)
    provider, _, name = endpoint.model.partition("/")
    opener: Callable[[Endpoint], Model] | None = PROVIDERS.find(provider) if name.strip() else None
    if opener is None:
        forms = ", ".join(
            f"{known}/{'HUB_ID_OR_FOLDER' if known == 'local' else 'NAME'}"
            for known in PROVIDERS.names()
        )
        raise InputError(
            f"Unknown model {endpoint.model!r}. Write it as one of: {forms}, reference, noop. "
            "For any OpenAI-compatible server, use openai/NAME with --base-url."
        )
    return opener(endpoint)


def is_base_model(endpoint: Endpoint) -> bool:
    """A base model continues text; it follows no instructions."""
    return endpoint.api == "completions"


def check_endpoint(endpoint: Endpoint) -> None:
    """Refuses an endpoint that is wrong or unsafe to store. It needs no key and no network."""
    if "://" in endpoint.model:
        raise InputError("--model holds a URL. Give the model's name there, and use --base-url.")
    if endpoint.base_url is not None:
        check_url(endpoint.base_url, "--base-url")
    if endpoint.retries < 0:
        raise InputError(f"--retries is {endpoint.retries}; it must be 0 or more.")
    price = endpoint.price
    if price and not all(0 <= usd < math.inf for usd in (price.input, price.output)):
        raise InputError(
            f"--price is {price.input:g},{price.output:g}. Give two amounts of 0 or more, "
            "in US dollars for a million tokens."
        )


def stop_model(model: Model, reason: StopRun | None = None) -> None:
    """Makes the model's waiting and later calls raise `reason`. For Ctrl-C, from any thread.

    A request that a provider is already answering goes on, since it is paid for.
    """
    if stop := getattr(model, "stop", None):
        stop(reason or StopRun("The run was stopped."))
