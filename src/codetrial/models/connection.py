"""Posts JSON to one provider. Nothing that comes back holds the key or a broken character."""

import copy
import json
import math
import os
import re
import time
import weakref
from collections.abc import Callable, Mapping
from typing import Self, TypeVar

import httpx2
import msgspec

from codetrial._version import __version__
from codetrial.core.chat import Endpoint, Settings
from codetrial.core.errors import InputError
from codetrial.models.addresses import Key, address_of, is_on_this_machine, looks_secret
from codetrial.models.events import Fold, event_data
from codetrial.models.faults import TimedOut, Transient, is_error, meaning_of, read_fault
from codetrial.models.retries import Retrier
from codetrial.models.streaming import short_of
from codetrial.models.text import well_formed

T = TypeVar("T")

_HIDDEN = "[key hidden]"


class Wire(msgspec.Struct, frozen=True):
    """Part of a response. Nulls are dropped before it is built, so a default covers both."""


class Connection:
    def __init__(self, endpoint: Endpoint, key: Key, key_header: str = "Authorization") -> None:
        self.address = address_of(endpoint)
        self.retrier = Retrier(endpoint.model, endpoint.retries)
        self._model = endpoint.model
        self._key = key
        self._show: Callable[[str], None] | None = None
        headers = {"Content-Type": "application/json", "User-Agent": f"codetrial/{__version__}"}
        if key.value:
            scheme = "Bearer " if key_header == "Authorization" else ""
            headers[key_header] = scheme + key.value
        self._client = _client(self.address, headers)
        weakref.finalize(self, self._client.close)

    def showing(self, show: Callable[[str], None]) -> Self:
        """The same connection, but it streams, and `show` gets each try's text so far."""
        streaming = copy.copy(self)
        streaming._show = show
        return streaming

    def post(
        self,
        path: str,
        body: Mapping[str, object],
        read: Callable[[object], T],
        settings: Settings,
        headers: Mapping[str, str] | None = None,
        fold: type[Fold] | None = None,
    ) -> tuple[T, float]:
        """What `read` makes of the response, and the seconds that the successful try took.

        `read` raises Transient or msgspec.ValidationError for a response that holds no reply.
        `fold` says how this API streams.
        """

        def attempt() -> tuple[T, float]:
            started = time.monotonic()
            response, content = self._send(path, body, headers, fold if self._show else None)
            if self._show and response.status_code in (400, 422) and b"stream" in content.lower():
                # Some servers, models and accounts cannot stream.
                response, content = self._send(path, body, headers, None)
            seconds = time.monotonic() - started
            try:
                return read(self._body_of(response, content, settings)), seconds
            except msgspec.ValidationError as error:
                raise Transient(f"the response is not in this API's format: {error}") from None

        return self.retrier.call(attempt)

    def _send(
        self,
        path: str,
        body: Mapping[str, object],
        headers: Mapping[str, str] | None,
        fold: type[Fold] | None,
    ) -> tuple[httpx2.Response, bytes]:
        url = self.address + (fold.path(path) if fold else path)
        content = json.dumps({**body, **(fold.ASKING if fold else {})}).encode()
        try:
            with self._client.stream("POST", url, content=content, headers=headers) as response:
                if fold and "text/event-stream" in response.headers.get("content-type", ""):
                    return response, self._folded(response, fold())
                return response, response.read()
        except httpx2.TimeoutException:
            failure: Transient = TimedOut(f"{self.address} timed out")
        except httpx2.RequestError as error:
            cause = self._without_key(str(error) or type(error).__name__)
            failure = Transient(f"the connection to {self.address} failed: {cause}")
        # Raised out here so that it has no link to the request and its headers.
        raise failure

    def _folded(self, response: httpx2.Response, fold: Fold) -> bytes:
        for data in event_data(response.iter_bytes()):
            if data in (b"[DONE]", b""):
                continue
            try:
                event = json.loads(data.decode("utf-8", "replace"))
                if is_error(event):
                    return json.dumps({"error": event.get("error") or event}).encode()
                fold.add(event)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise Transient("the stream is not in this API's format") from None
            if self._show:
                self._show(self._safe_start(fold.text))
        if (whole := fold.whole()) is None:
            raise Transient("the server broke off its reply")
        return json.dumps(whole).encode()

    def _safe_start(self, text: str) -> str:
        """Without an end that may be the start of the key, or half of a character."""
        text = self._safe_reply(text[:-1] if "\ud800" <= text[-1:] <= "\udbff" else text)
        return short_of(text, self._key.value) if looks_secret(self._key.value) else text

    def _body_of(self, response: httpx2.Response, content: bytes, settings: Settings) -> object:
        text = content.decode("utf-8-sig", "replace")
        try:
            body = _tidied(json.loads(text), self._safe_reply)
        except (ValueError, RecursionError):
            body = text
        if response.is_success and isinstance(body, dict) and not is_error(body):
            return body
        fault = read_fault(response.status_code, response.headers, _tidied(body, self._without_key))
        if response.is_success and not isinstance(body, dict):
            raise Transient(f"the response is not a JSON object: {fault.message or 'it is empty'}")
        raise meaning_of(fault, self._model, self._key, settings)

    def _safe_reply(self, text: str) -> str:
        key = self._key.value
        return well_formed(text.replace(key, _HIDDEN) if looks_secret(key) else text)

    def _without_key(self, text: str) -> str:
        text = self._safe_reply(text)
        if self._key.value:
            text = re.sub(rf"(?<![\w-]){re.escape(self._key.value)}(?![\w-])", _HIDDEN, text)
        # OpenAI echoes a refused key with only its middle starred out.
        return re.sub(r"[\w-]{0,24}\*{4,}[\w-]*", _HIDDEN, text)


def parse(body: object, shape: type[T]) -> T:
    return msgspec.convert(body, shape, strict=False)


def _tidied(value: object, tidy: Callable[[str], str]) -> object:
    """The JSON value without its nulls, and with `tidy` applied to every string."""
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, list):
        return [_tidied(item, tidy) for item in value if item is not None]
    if isinstance(value, dict):
        return {tidy(name): _tidied(item, tidy) for name, item in value.items() if item is not None}
    return value


def _client(address: str, headers: Mapping[str, str]) -> httpx2.Client:
    seconds = _timeout_seconds()
    try:
        return httpx2.Client(
            headers=headers,
            timeout=httpx2.Timeout(seconds, connect=min(seconds, 10)),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64),
            trust_env=not is_on_this_machine(address),
        )
    except (ValueError, ImportError, OSError, httpx2.InvalidURL) as error:
        raise InputError(
            f"No connection can be set up ({type(error).__name__}). "
            "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def _timeout_seconds() -> float:
    text = os.environ.get("CODETRIAL_REQUEST_TIMEOUT") or "600"
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < 1e6:
        raise InputError(f"CODETRIAL_REQUEST_TIMEOUT is {text!r}. Set it to a number of seconds.")
    return seconds
