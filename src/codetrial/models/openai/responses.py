"""OpenAI's Responses API."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec.structs import replace

from codetrial.core.chat import Image, Reply, Request, ToolCall, ToolResult, Usage
from codetrial.models.calling import as_text, declared, keep
from codetrial.models.connection import Connection, Wire, parse
from codetrial.models.events import ResponsesFold
from codetrial.models.faults import Transient
from codetrial.models.hosted import counted
from codetrial.models.openai.chat import TokenDetails
from codetrial.models.parameters import data_url, present, refuse_settings, turns_of


class _Part(Wire, frozen=True):
    type: str = ""
    text: str = ""
    refusal: str = ""


class _Item(Wire, frozen=True):
    type: str = ""
    phase: str = ""
    content: tuple[_Part, ...] = ()
    summary: tuple[_Part, ...] = ()
    call_id: str = ""
    name: str = ""
    arguments: object = "{}"


class _Whole(Wire, frozen=True):
    output: tuple[dict[str, Any], ...]


class _Usage(Wire, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    input_tokens_details: TokenDetails = TokenDetails()
    output_tokens_details: TokenDetails = TokenDetails()
    cost: object = None


class _Incomplete(Wire, frozen=True):
    reason: str = ""


class _Response(Wire, frozen=True):
    output: tuple[_Item, ...]
    status: str = "completed"
    incomplete_details: _Incomplete = _Incomplete()
    model: str = ""
    usage: _Usage = _Usage()


def ask_responses(connection: Connection, name: str, request: Request) -> Reply:
    settings = request.settings
    refuse_settings(settings, "OpenAI's Responses API", "seed", otherwise=", or pass --api chat")
    sent = present(
        temperature=settings.temperature,
        top_p=settings.top_p,
        max_output_tokens=settings.max_tokens,
        reasoning=present(effort=settings.reasoning_effort),
        # Otherwise OpenAI keeps the prompt and the reply for 30 days or more.
        store=False,
    )
    turns = turns_of(request, _part, _results)
    body = present(model=name, instructions=settings.system, input=turns, **sent)
    if request.tools:
        body["tools"] = [{"type": "function", "strict": False} | each for each in declared(request)]
    if request.tools and settings.reasoning_effort:
        # Models that do not reason refuse this.
        body["include"] = ["reasoning.encrypted_content"]
    reply, seconds = connection.post("/responses", body, _read, settings, fold=ResponsesFold)
    return replace(reply, latency_seconds=seconds, sent=sent)


def _part(piece: str | Image) -> dict[str, object]:
    if isinstance(piece, str):
        return {"type": "input_text", "text": piece}
    return {"type": "input_image", "image_url": data_url(piece), "detail": "auto"}


def _results(results: Sequence[ToolResult]) -> list[dict[str, object]]:
    return [{"type": "function_call_output", "call_id": r.id, "output": r.text} for r in results]


def _to_send_back(items: Sequence[dict[str, Any]]) -> Sequence[dict[str, Any]]:
    """The server keeps nothing, so reasoning can go back only with its encrypted content."""
    if all(item.get("encrypted_content") for item in items if item.get("type") == "reasoning"):
        return items
    # With its id, an item would be refused for the lack of the reasoning before it.
    others = (item for item in items if item.get("type") != "reasoning")
    return [{name: value for name, value in item.items() if name != "id"} for item in others]


def _read(body: object) -> Reply:
    response = parse(body, _Response)
    if response.status in ("failed", "cancelled", "queued", "in_progress"):
        raise Transient(f"the response's status is {response.status}")
    messages = [item for item in response.output if item.type == "message"]
    # Commentary may quote drafts of the code, so it counts only when there is nothing else.
    answers = [item for item in messages if item.phase != "commentary"] or messages
    parts = [part for item in answers for part in item.content]
    thoughts = [item for item in response.output if item.type == "reasoning"]
    thoughts += [item for item in messages if item not in answers]
    cost = response.usage.cost
    calls = tuple(
        ToolCall(id=item.call_id, name=item.name, arguments=as_text(item.arguments))
        for item in response.output
        if item.type == "function_call"
    )
    return Reply(
        calls=calls,
        verbatim=keep(_to_send_back(parse(body, _Whole).output)) if calls else "",
        text="".join(part.text if part.type == "output_text" else part.refusal for part in parts),
        finish=_finish_of(response, parts),
        reasoning="\n\n".join(p.text for item in thoughts for p in item.content or item.summary),
        usage=_usage_of(response.usage),
        cost_usd=float(cost) if isinstance(cost, int | float) else None,
        model_version=response.model,
    )


def _finish_of(response: _Response, parts: list[_Part]) -> Literal["stop", "length", "refusal"]:
    filtered = response.incomplete_details.reason == "content_filter"
    if filtered or any(part.type == "refusal" for part in parts):
        return "refusal"
    return "length" if response.status == "incomplete" else "stop"


def _usage_of(usage: _Usage) -> Usage | None:
    return counted(
        Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=usage.input_tokens_details.cached_tokens,
            cache_write_tokens=usage.input_tokens_details.cache_write_tokens,
            reasoning_tokens=usage.output_tokens_details.reasoning_tokens,
        )
    )
