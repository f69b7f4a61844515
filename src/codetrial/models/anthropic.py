"""`anthropic/NAME`: Anthropic's Messages API."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from codetrial.core.chat import (
    Endpoint,
    Image,
    Model,
    Reply,
    Request,
    Settings,
    ToolCall,
    ToolResult,
    Usage,
)
from codetrial.models.addresses import key_for
from codetrial.models.calling import as_text, declared, keep
from codetrial.models.connection import Connection, Wire, parse
from codetrial.models.events import MessagesFold
from codetrial.models.faults import Transient
from codetrial.models.hosted import MOST_HOPS, HostedModel, counted, joined, refuse_api
from codetrial.models.parameters import base64_of, present, refuse_settings, turns_of

DEFAULT_TOKEN_LIMIT = 16384
"""The API requires one. Thinking counts against it, and a call this long still fits the timeout."""

_FINISHES: dict[str, Literal["length", "refusal"]] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "pause_turn": "length",
    "refusal": "refusal",
}


class _Block(Wire, frozen=True):
    type: str = ""
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: object = None


class _OutputDetails(Wire, frozen=True):
    thinking_tokens: int = 0


class _Usage(Wire, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    output_tokens_details: _OutputDetails = _OutputDetails()


class _Response(Wire, frozen=True):
    content: tuple[dict[str, object], ...]
    """Kept whole, since a paused turn must be sent back as it came."""
    stop_reason: str = ""
    model: str = ""
    usage: _Usage = _Usage()


def open_anthropic(endpoint: Endpoint) -> Model:
    refuse_api(endpoint, "chat")
    connection = Connection(endpoint, key_for(endpoint, required=True), "x-api-key")
    return HostedModel(endpoint, connection, "messages", _ask, DEFAULT_TOKEN_LIMIT)


def _ask(connection: Connection, name: str, request: Request) -> Reply:
    settings = request.settings
    refuse_settings(settings, "Anthropic's API", "seed")
    headers = {"anthropic-version": _version_for(settings)}
    tokens_left = settings.max_tokens or DEFAULT_TOKEN_LIMIT
    turns, tools = turns_of(request, _part, _results), declared(request, "input_schema") or None
    blocks: list[dict[str, object]] = []
    hops: list[Reply] = []
    while tokens_left > 0 and len(hops) < MOST_HOPS:
        sent = _parameters(settings, tokens_left)
        body = present(model=name, system=settings.system, messages=turns, tools=tools, **sent)
        (response, reply), seconds = connection.post(
            "/messages", body, _read, settings, headers, fold=MessagesFold
        )
        hops.append(replace(reply, latency_seconds=seconds, sent=sent))
        # The API may give an empty text, and refuses to be sent one.
        blocks += [block for block in response.content if block.get("text") != ""]
        if response.stop_reason != "pause_turn":
            break
        turns = [*turns, {"role": "assistant", "content": response.content}]
        tokens_left -= response.usage.output_tokens
    reply, turn = joined(hops), {"role": "assistant", "content": blocks}
    return replace(reply, verbatim=keep([turn]) if reply.calls else "")


def _results(results: Sequence[ToolResult]) -> list[dict[str, object]]:
    blocks = [{"type": "tool_result", "tool_use_id": r.id, "content": r.text} for r in results]
    return [{"role": "user", "content": blocks}]


def _part(piece: str | Image) -> dict[str, object]:
    if isinstance(piece, str):
        return {"type": "text", "text": piece}
    source = {"type": "base64", "media_type": piece.media_type, "data": base64_of(piece)}
    return {"type": "image", "source": source}


def _version_for(settings: Settings) -> str:
    """The current version has no sampling parameters; the one before has, for older models."""
    return "2026-10-21" if settings.temperature is settings.top_p is None else "2023-06-01"


def _parameters(settings: Settings, token_limit: int) -> dict[str, object]:
    effort = settings.reasoning_effort
    thinking = None if effort is None else "disabled" if effort == "none" else "adaptive"
    return present(
        max_tokens=token_limit,
        temperature=settings.temperature,
        top_p=settings.top_p,
        thinking=present(type=thinking),
        output_config=present(effort=None if effort == "none" else effort),
    )


def _read(body: object) -> tuple[_Response, Reply]:
    response = parse(body, _Response)
    if not response.content and not response.stop_reason:
        raise Transient("the response holds no reply")
    blocks = parse(response.content, list[_Block])
    usage = response.usage
    read, written = usage.cache_read_input_tokens, usage.cache_creation_input_tokens
    return response, Reply(
        text="".join(block.text for block in blocks if block.type == "text"),
        calls=tuple(
            ToolCall(id=block.id, name=block.name, arguments=as_text(block.input))
            for block in blocks
            if block.type == "tool_use"
        ),
        finish=_FINISHES.get(response.stop_reason, "stop"),
        reasoning="\n\n".join(block.thinking for block in blocks if block.thinking),
        usage=counted(
            Usage(
                input_tokens=usage.input_tokens + read + written,
                output_tokens=usage.output_tokens,
                cache_read_tokens=read,
                cache_write_tokens=written,
                reasoning_tokens=usage.output_tokens_details.thinking_tokens,
            )
        ),
        model_version=response.model,
    )
