"""Each API's server-sent events, folded back into the response that it gives when not streaming.

One reader then serves both ways of asking, so they cannot come to different replies.
"""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Protocol

Json = dict[str, Any]


class Fold(Protocol):
    ASKING: ClassVar[Json]
    """What a request's body gains."""
    text: str
    """The answer so far, without reasoning."""

    @staticmethod
    def path(usual: str) -> str: ...

    def add(self, event: Json) -> None: ...

    def whole(self) -> Json | None:
        """None where the stream ended before the reply did."""


def event_data(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each event's data. Lines are split as bytes, since text would also split at U+2028."""
    unfinished = b""
    data: list[bytes] = []
    for chunk in chunks:
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line[5:].strip())
            elif data and not line.strip():
                yield b"\n".join(data)
                data = []
    if data := data + [unfinished[5:].strip()] * unfinished.startswith(b"data:"):
        yield b"\n".join(data)


class _SamePath:
    ASKING: ClassVar[Json] = {"stream": True}
    text = ""

    @staticmethod
    def path(usual: str) -> str:
        return usual


def _set(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _extend(whole: Json, delta: Json, names: Iterable[str]) -> None:
    for name in names:
        if delta.get(name):
            whole[name] = whole.get(name, "") + delta[name]


TEXT_PARTS = ("text", "output_text")
"""The types of a chat message's parts that hold its answer."""


class ChatFold(_SamePath):
    """Chat Completions, and Completions."""

    ASKING: ClassVar[Json] = {"stream": True, "stream_options": {"include_usage": True}}

    def __init__(self) -> None:
        self._body: Json = {}
        self._choice: Json = {}
        self._message: Json = {}

    def add(self, event: Json) -> None:
        self._body |= _set(event)
        for choice in (event.get("choices") or [])[:1]:
            self._choice |= _set(choice)
            delta = choice.get("delta") or {"content": choice.get("text")}
            if isinstance(parts := delta.get("content"), list):
                texts = (part["text"] for part in parts if part.get("type", "text") in TEXT_PARTS)
                delta["content"] = "".join(texts)
            _extend(self._message, delta, ("content", "refusal", "reasoning", "reasoning_content"))
        self.text = self._message.get("content", "")

    def whole(self) -> Json | None:
        choice = self._choice | {"message": self._message}
        return self._body | {"choices": [choice]} if choice.get("finish_reason") else None


class ResponsesFold(_SamePath):
    def __init__(self) -> None:
        self._response: Json | None = None
        self._is_commentary = False

    def add(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "response.output_item.added":
            self._is_commentary = event["item"].get("phase") == "commentary"
        elif kind == "response.output_text.delta" and not self._is_commentary:
            self.text += event["delta"]
        elif kind in ("response.completed", "response.incomplete", "response.failed"):
            self._response = event["response"]

    def whole(self) -> Json | None:
        return self._response


class MessagesFold(_SamePath):
    def __init__(self) -> None:
        self._message: Json = {}
        self._blocks: dict[int, Json] = {}

    def add(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "message_start":
            self._message = event["message"]
        elif kind == "content_block_start":
            self._blocks[event["index"]] = event["content_block"]
        elif kind == "content_block_delta":
            _extend(self._blocks[event["index"]], event["delta"], ("text", "thinking", "signature"))
        elif kind == "message_delta":
            usage = self._message.get("usage", {}) | _set(event.get("usage") or {})
            self._message |= event["delta"] | {"usage": usage}
        self.text = "".join(block.get("text", "") for block in self._blocks.values())

    def whole(self) -> Json | None:
        content = list(self._blocks.values())
        return self._message | {"content": content} if self._message.get("stop_reason") else None


class GeminiFold:
    ASKING: ClassVar[Json] = {}

    def __init__(self) -> None:
        self.text = ""
        self._thought = ""
        self._body: Json = {}
        self._candidate: Json = {}

    @staticmethod
    def path(usual: str) -> str:
        return usual.removesuffix("generateContent") + "streamGenerateContent?alt=sse"

    def add(self, event: Json) -> None:
        self._body |= _set(event)
        for candidate in (event.get("candidates") or [])[:1]:
            self._candidate |= _set(candidate)
            for part in (candidate.get("content") or {}).get("parts") or []:
                if part.get("thought"):
                    self._thought += part.get("text") or ""
                else:
                    self.text += part.get("text") or ""

    def whole(self) -> Json | None:
        if not self._candidate.get("finishReason"):
            return None if self._candidate else self._body
        parts = [{"text": self._thought, "thought": True}, {"text": self.text}]
        return self._body | {"candidates": [self._candidate | {"content": {"parts": parts}}]}
