"""OpenAI's Chat Completions API, as OpenAI, vLLM, Ollama, llama.cpp and OpenRouter speak it."""

from typing import Literal

from msgspec.structs import replace

from codetrial.core.chat import Reply, Request, ToolCall, Usage
from codetrial.core.records import content_hash
from codetrial.models.calling import as_text, declared, keep
from codetrial.models.connection import Connection, Wire, parse
from codetrial.models.events import TEXT_PARTS, ChatFold
from codetrial.models.faults import TokenLimitMisnamed, Transient
from codetrial.models.hosted import counted
from codetrial.models.parameters import chat_of, present, seed_of

_FINISHES: dict[str, Literal["length", "refusal"]] = {
    "length": "length",
    "max_tokens": "length",
    "max_output_tokens": "length",
    "model_length": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
    "content_filter": "refusal",
}
"""Gateways pass on their upstream's own words, some of them in capitals."""
_FAILURES = ("error", "abort", "insufficient_system_resource")


class TokenDetails(Wire, frozen=True):
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0


class _Usage(Wire, frozen=True):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0
    prompt_tokens_details: TokenDetails = TokenDetails()
    completion_tokens_details: TokenDetails = TokenDetails()
    cost: object = None


class _Part(Wire, frozen=True):
    type: str = "text"
    text: str = ""
    refusal: str = ""


class _Function(Wire, frozen=True):
    name: str = ""
    arguments: object = "{}"


class _Call(Wire, frozen=True):
    id: str = ""
    function: _Function = _Function()
    extra_content: object = None


class _Message(Wire, frozen=True):
    content: str | tuple[_Part, ...] = ""
    refusal: str = ""
    reasoning: str = ""
    reasoning_content: str = ""
    reasoning_details: object = None
    tool_calls: tuple[_Call, ...] = ()


class _Choice(Wire, frozen=True):
    message: _Message | None = None
    text: str | None = None
    finish_reason: str = ""
    error: object = None


class _Response(Wire, frozen=True):
    choices: tuple[_Choice, ...]
    model: str = ""
    usage: _Usage = _Usage()


class ChatCompletions:
    def __init__(self, limit_name: str, path: str = "/chat/completions") -> None:
        self._limit_name = limit_name
        self._path = path

    def __call__(self, connection: Connection, name: str, request: Request) -> Reply:
        try:
            return self._ask(connection, name, request, self._limit_name)
        except TokenLimitMisnamed:
            # A gateway in front of OpenAI. The limit is the same under either name.
            self._limit_name = "max_completion_tokens"
            return self._ask(connection, name, request, self._limit_name)

    def _ask(self, connection: Connection, name: str, request: Request, limit_name: str) -> Reply:
        settings = request.settings
        # Stop strings stay here: some models refuse them, and others match them while thinking.
        sent = present(
            temperature=settings.temperature,
            top_p=settings.top_p,
            seed=seed_of(request),
            reasoning_effort=settings.reasoning_effort,
            **{limit_name: settings.max_tokens},
        )
        tools = [{"type": "function", "function": tool} for tool in declared(request)]
        body = present(model=name, messages=chat_of(request), tools=tools or None, **sent)
        reply, seconds = connection.post(self._path, body, read_choice, settings, fold=ChatFold)
        return replace(reply, latency_seconds=seconds, sent=sent)


def read_choice(body: object) -> Reply:
    """Reads `/completions` too, whose choice has `text` in place of `message`."""
    response = parse(body, _Response)
    choice = response.choices[0] if response.choices else _Choice()
    reason = choice.finish_reason.lower()
    if choice.error or reason in _FAILURES:
        raise Transient(f"the server broke off its reply: {choice.error or reason}")
    message = choice.message or _Message(content=choice.text or "")
    text, refusal, calls = _text_of(message), _refusal_of(message), _calls_of(message)
    if not (reason or text or refusal or calls):
        raise Transient("the response holds no reply")
    cost = response.usage.cost
    return Reply(
        calls=calls,
        verbatim=keep([_turn_of(message, calls)]) if calls else "",
        text=text or refusal,
        finish="refusal" if refusal else _FINISHES.get(reason, "stop"),
        reasoning=message.reasoning or message.reasoning_content,
        usage=_usage_of(response.usage),
        cost_usd=float(cost) if isinstance(cost, int | float) else None,
        model_version=response.model,
    )


def _calls_of(message: _Message) -> tuple[ToolCall, ...]:
    """Some servers leave out the id that they then want with the result."""
    return tuple(
        ToolCall(
            id=call.id or content_hash((number, call))[:9],
            name=call.function.name,
            arguments=as_text(call.function.arguments),
        )
        for number, call in enumerate(message.tool_calls)
    )


def _turn_of(message: _Message, calls: tuple[ToolCall, ...]) -> dict[str, object]:
    """Servers refuse a conversation that holds broken arguments, even the model's own."""
    written = [
        present(
            id=call.id,
            type="function",
            function={"name": call.name, "arguments": call.arguments if call.given else "{}"},
            extra_content=wire.extra_content,
        )
        for call, wire in zip(calls, message.tool_calls, strict=True)
    ]
    return present(
        role="assistant",
        content=_text_of(message),
        reasoning_content=message.reasoning_content or None,
        reasoning_details=message.reasoning_details,
        tool_calls=written,
    )


def _text_of(message: _Message) -> str:
    if isinstance(message.content, str):
        return message.content
    return "".join(part.text for part in message.content if part.type in TEXT_PARTS)


def _refusal_of(message: _Message) -> str:
    parts = () if isinstance(message.content, str) else message.content
    return message.refusal or "".join(part.refusal for part in parts)


def _usage_of(usage: _Usage) -> Usage | None:
    # xAI and Google bill reasoning as output, but count it here only in the total.
    uncounted = usage.total_tokens - usage.prompt_tokens - usage.completion_tokens
    uncounted = max(uncounted, 0) if usage.prompt_tokens else 0
    return counted(
        Usage(
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens + uncounted,
            cache_read_tokens=usage.prompt_tokens_details.cached_tokens,
            cache_write_tokens=usage.prompt_tokens_details.cache_write_tokens,
            reasoning_tokens=usage.completion_tokens_details.reasoning_tokens or uncounted,
        )
    )
