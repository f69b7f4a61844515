"""`ollama/NAME`: its Chat Completions API, and its own API for a base model."""

import re

from msgspec.structs import replace

from codetrial.core.chat import Endpoint, Model, Reply, Request, Usage
from codetrial.models.addresses import key_for
from codetrial.models.connection import Connection, Wire, parse
from codetrial.models.faults import PromptTooLong, Transient
from codetrial.models.hosted import HostedModel, counted, refuse_api
from codetrial.models.openai.chat import ChatCompletions
from codetrial.models.parameters import BASE_MODEL_TOKEN_LIMIT, bare_prompt_of, present, seed_of
from codetrial.models.text import prompt_texts

_SMALLEST_CUT_PROMPT_TOKENS = 1000
"""A lower count says more about Ollama's prompt cache than about its context."""


class _Generated(Wire, frozen=True):
    response: str
    done: bool = True
    done_reason: str = ""
    thinking: str = ""
    model: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


def open_ollama(endpoint: Endpoint) -> Model:
    refuse_api(endpoint, "chat", "completions")
    connection = Connection(endpoint, key_for(endpoint, required=False))
    if endpoint.api == "completions":
        return HostedModel(endpoint, connection, "raw", _ask_raw, BASE_MODEL_TOKEN_LIMIT)
    return HostedModel(endpoint, connection, "chat", _ask_chat)


def _ask_chat(connection: Connection, name: str, request: Request) -> Reply:
    reply = ChatCompletions("max_tokens", "/v1/chat/completions")(connection, name, request)
    _check_prompt_was_whole(name, request, reply)
    return reply


def _ask_raw(connection: Connection, name: str, request: Request) -> Reply:
    """Ollama's `/v1/completions` would wrap the prompt in the model's chat template."""
    settings = request.settings
    sent = present(
        temperature=settings.temperature,
        top_p=settings.top_p,
        seed=seed_of(request),
        num_predict=settings.max_tokens or BASE_MODEL_TOKEN_LIMIT,
        stop=list(request.stop) or None,
    )
    prompt = bare_prompt_of(request)
    body = {"model": name, "prompt": prompt, "raw": True, "stream": False, "options": sent}
    reply, seconds = connection.post("/api/generate", body, _read_raw, settings)
    _check_prompt_was_whole(name, request, reply)
    return replace(reply, latency_seconds=seconds, sent=sent)


def _read_raw(body: object) -> Reply:
    result = parse(body, _Generated)
    if not result.done:
        raise Transient("the server broke off its reply")
    return Reply(
        text=result.response,
        finish="length" if result.done_reason == "length" else "stop",
        reasoning=result.thinking,
        usage=counted(
            Usage(input_tokens=result.prompt_eval_count, output_tokens=result.eval_count)
        ),
        model_version=result.model,
    )


def _check_prompt_was_whole(name: str, request: Request, reply: Reply) -> None:
    """Ollama cuts a long prompt without saying so. The answer to half a task is not a failure."""
    read = reply.usage.input_tokens if reply.usage else 0
    # Tokenizers give each word and number a token or more, so this count is a lower bound.
    words = sum(len(re.findall(r"[A-Za-z]+|\d+", text)) for text in prompt_texts(request))
    if _SMALLEST_CUT_PROMPT_TOKENS <= read < words:
        raise PromptTooLong(
            f"ollama/{name} read only {read} tokens of a prompt of {words} words. "
            "Restart Ollama with a larger OLLAMA_CONTEXT_LENGTH, then resume the run."
        )
