"""OpenAI's Completions API, which compatible servers keep for base models."""

from msgspec.structs import replace

from codetrial.core.chat import Reply, Request
from codetrial.models.connection import Connection
from codetrial.models.events import ChatFold
from codetrial.models.openai.chat import read_choice
from codetrial.models.parameters import BASE_MODEL_TOKEN_LIMIT, bare_prompt_of, present, seed_of

_MOST_STOP_STRINGS = 4
"""Sending them only saves tokens: all of them are applied to the reply here as well."""


def ask_completions(connection: Connection, name: str, request: Request) -> Reply:
    settings = request.settings
    sent = present(
        temperature=settings.temperature,
        top_p=settings.top_p,
        seed=seed_of(request),
        max_tokens=settings.max_tokens or BASE_MODEL_TOKEN_LIMIT,
        stop=list(request.stop[:_MOST_STOP_STRINGS]) or None,
    )
    body = {"model": name, "prompt": bare_prompt_of(request), **sent}
    reply, seconds = connection.post("/completions", body, read_choice, settings, fold=ChatFold)
    return replace(reply, latency_seconds=seconds, sent=sent)
