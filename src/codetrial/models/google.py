"""`google/NAME`: the Gemini API's generateContent."""

from typing import Literal
from urllib.parse import quote

from msgspec.structs import replace

from codetrial.core.chat import Endpoint, Image, Message, Model, Reply, Request, ToolCall, Usage
from codetrial.models.addresses import key_for
from codetrial.models.calling import as_text, declared, keep, kept
from codetrial.models.connection import Connection, Wire, parse
from codetrial.models.events import GeminiFold
from codetrial.models.faults import Transient
from codetrial.models.hosted import MOST_HOPS, HostedModel, counted, joined, refuse_api
from codetrial.models.parameters import base64_of, pieces_of, present, seed_of

_REFUSALS = ("SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "LANGUAGE")


class _Call(Wire, frozen=True):
    name: str = ""
    args: object = None
    id: str = ""


class _Part(Wire, frozen=True, rename="camel"):
    text: str = ""
    thought: bool = False
    function_call: _Call | None = None


class _Content(Wire, frozen=True):
    parts: tuple[dict[str, object], ...] = ()
    """Kept whole, since a call must be sent back with its signature."""


class _Candidate(Wire, frozen=True, rename="camel"):
    content: _Content = _Content()
    finish_reason: str = ""
    continuation_token: str = ""


class _Feedback(Wire, frozen=True, rename="camel"):
    block_reason: str = ""


class _Usage(Wire, frozen=True, rename="camel"):
    prompt_token_count: int = 0
    cached_content_token_count: int = 0
    candidates_token_count: int = 0
    thoughts_token_count: int = 0


class _Response(Wire, frozen=True, rename="camel"):
    candidates: tuple[_Candidate, ...] = ()
    prompt_feedback: _Feedback = _Feedback()
    usage_metadata: _Usage = _Usage()
    model_version: str = ""


def open_google(endpoint: Endpoint) -> Model:
    refuse_api(endpoint, "chat")
    connection = Connection(endpoint, key_for(endpoint, required=True), "x-goog-api-key")
    return HostedModel(endpoint, connection, "generateContent", _ask)


def _ask(connection: Connection, name: str, request: Request) -> Reply:
    settings = request.settings
    path = f"/models/{quote(name.removeprefix('models/'), safe='')}:generateContent"
    sent = present(
        temperature=settings.temperature,
        topP=settings.top_p,
        seed=seed_of(request),
        maxOutputTokens=settings.max_tokens,
        thinkingConfig=_thinking(settings.reasoning_effort),
    )
    body = present(
        systemInstruction={"parts": [{"text": settings.system}]} if settings.system else None,
        contents=list(map(_content, request.messages)),
        tools=[{"functionDeclarations": declared(request)}] if request.tools else None,
        generationConfig=sent,
    )
    hops: list[Reply] = []
    parts: list[dict[str, object]] = []
    while len(hops) < MOST_HOPS:
        (reply, said), seconds = connection.post(path, body, _read, settings, fold=GeminiFold)
        hops.append(replace(reply, latency_seconds=seconds, sent=sent))
        parts += said.content.parts
        # MAX_TOKENS comes with a token too, but there the user's limit is reached.
        if said.finish_reason != "CONTINUATION" or not said.continuation_token:
            break
        # The token carries the text so far, and the token limit spans all hops.
        body = {**body, "continuationToken": said.continuation_token}
    reply = joined(hops)
    return replace(reply, verbatim=keep(parts) if reply.calls else "")


def _content(message: Message) -> dict[str, object]:
    parts: list[dict[str, object]] = [
        {"functionResponse": present(id=r.id or None, name=r.name, response={"output": r.text})}
        for r in message.results
    ]
    parts = kept(message) if message.verbatim else parts or list(map(_part, pieces_of(message)))
    return {"role": "user" if message.role == "user" else "model", "parts": parts}


def _part(piece: str | Image) -> dict[str, object]:
    if isinstance(piece, str):
        return {"text": piece}
    return {"inlineData": {"mimeType": piece.media_type, "data": base64_of(piece)}}


def _thinking(effort: str | None) -> dict[str, object] | None:
    if effort is None:
        return None
    return {"thinkingBudget": 0} if effort == "none" else {"thinkingLevel": effort.upper()}


def _read(body: object) -> tuple[Reply, _Candidate]:
    response = parse(body, _Response)
    candidate = response.candidates[0] if response.candidates else _Candidate()
    blocked = response.prompt_feedback.block_reason
    if not (candidate.content.parts or candidate.finish_reason or blocked):
        raise Transient("the response holds no reply")
    parts, usage = parse(candidate.content.parts, list[_Part]), response.usage_metadata
    calls = filter(None, (part.function_call for part in parts))
    reply = Reply(
        calls=tuple(ToolCall(id=c.id, name=c.name, arguments=as_text(c.args)) for c in calls),
        text="".join(part.text for part in parts if not part.thought),
        finish="refusal" if blocked else _finish_of(candidate.finish_reason),
        reasoning="".join(part.text for part in parts if part.thought),
        usage=counted(
            Usage(
                input_tokens=usage.prompt_token_count,
                output_tokens=usage.candidates_token_count + usage.thoughts_token_count,
                cache_read_tokens=usage.cached_content_token_count,
                reasoning_tokens=usage.thoughts_token_count,
            )
        ),
        model_version=response.model_version,
    )
    return reply, candidate


def _finish_of(reason: str) -> Literal["stop", "length", "refusal"]:
    if reason in ("MAX_TOKENS", "CONTINUATION"):
        return "length"
    return "refusal" if reason.endswith(_REFUSALS) else "stop"
