"""Decides what a provider's error means: try again, give up this request, or stop the run."""

import html
import json
import math
import re
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

from codetrial.core.chat import Request, Settings
from codetrial.core.errors import ModelError, ModelRefusedSetup, StopRun
from codetrial.core.records import Record
from codetrial.models.addresses import Key
from codetrial.models.parameters import flag_for


class Transient(Exception):
    """A failure that another try may not meet."""

    def __init__(
        self, cause: str, *, wait_seconds: float | None = None, rate_limit: bool = False
    ) -> None:
        super().__init__(cause)
        self.wait_seconds = wait_seconds
        self.rate_limit = rate_limit


class TimedOut(Transient):
    """The server took the whole timeout to say nothing."""


class PromptTooLong(ModelError):
    """The prompt and the token limit together do not fit the model's context."""


class TokenLimitTooHigh(ModelRefusedSetup):
    """The model's own limit is below the one that was sent."""


class TokenLimitMisnamed(ModelRefusedSetup):
    """The server wants `max_completion_tokens` in place of `max_tokens`."""


class CannotSee(ModelRefusedSetup):
    """The request holds an image, and the model takes only text."""


class Fault(Record):
    """An error response, whichever provider's shape it came in."""

    status: int
    message: str
    error: str
    """The whole error as text. Providers put the telling code in many different fields."""
    headers: Mapping[str, str]

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.error, re.IGNORECASE) is not None


_SPENT = (
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)"
    r'|usage_limit_exceeded|"quotaId": "[^"]*PerDay|credit balance is too low'
    r"|billing_(error|hard_limit)|reached your specified .{0,20}usage limits|free-models-per-day"
)
_BAD_KEY = r"api_key_invalid|invalid_api_key|api key not valid|api key expired"
_NO_TOOLS = (
    r"(not|n't) support (tools|tool (use|call)|function call)|endpoints found that support tool"
    r"|(tools|tool (use|calling)|function calling)\b.{0,60} not (supported|enabled)"
    r"|enable-auto-tool-choice|tools param requires"
)
_BAD_MODEL = (
    r"model_not_found|(unknown|invalid) model|not a valid model|not a chat model"
    r"|model \S+ (was )?(not found|does not exist)"
)
_TOO_LONG = (
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|maximum model length"
    r"|input token count|request_too_large|string_above_max_length"
)
_FLAGGED = r"moderation|flagged|content_filter|content_policy|invalid_prompt"
_BLIND = (
    r"(not|n't|no endpoints found that) (support|accept)\w* .{0,20}(image|vision|multi-?modal)"
    r"|(image|vision|multi-?modal)\w*\W{0,3}( \w+){0,3} (not|only) (supported|enabled)"
    r"|not a (vision|multi-?modal) model|unknown variant .image_url|at most 0 image"
    r"|missing data required for image input"
)
_TOO_HIGH = r"too (large|high|big)|above_max|maximum|at most|exceed|less than|supported range"
_SETTING_NAMES = {
    "temperature": r"temperature",
    "top_p": r"top_?p\b",
    "seed": r"\bseed\b",
    "max_tokens": r"max_?(completion_?|output_?)?tokens|num_predict",
    "reasoning_effort": r"reasoning|effort|think",
    "system": r"\bsystem(\b|_?instruction)|developer instruction",
}
_STATUS_OF_CODE = {
    r"rate_limit": 429,
    r"authentication_error|invalid_api_key": 401,
    r"model_not_found|not_found_error": 404,
    rf"invalid_request|unsupported_|{_TOO_LONG}|{_FLAGGED}": 400,
}


def refuse_images(request: Request, model: str) -> None:
    """Dropping them would have the model answer a question that it was not asked."""
    if any(message.images for message in request.messages):
        raise CannotSee(f"{model} cannot see images.")


def is_error(body: Mapping[str, object]) -> bool:
    """Some servers send the error's own fields in place of a field `error`."""
    return bool(body.get("error")) or "error" in (body.get("type"), body.get("object"))


def read_fault(status: int, headers: Mapping[str, str], body: object) -> Fault:
    """`body` is parsed JSON, or the text of what was not JSON."""
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, str) and body.lstrip().startswith("<"):
        body = _words_of(body)
    error = (body.get("error") or body) if isinstance(body, dict) else body
    message = (error.get("message") or error) if isinstance(error, dict) else error
    text = json.dumps(error, ensure_ascii=False)
    if status < 300:
        status = _implied_status(error, text)
    return Fault(status=status, message=_one_line(str(message)), error=text, headers=headers)


def meaning_of(fault: Fault, model: str, key: Key, settings: Settings) -> Exception:
    """The exception to raise."""
    cause = f"HTTP {fault.status}" + (f": {fault.message}" if fault.message else "")
    wait = wait_seconds(fault)
    if fault.says(_SPENT) or (fault.status == 402 and wait is None):
        return StopRun(
            f"{model}: the quota or credit is spent ({cause}). "
            "Add credit or wait for the quota to renew, then resume the run."
        )
    # Some servers say so with a 404 or a 500.
    if re.search(_BLIND, fault.message, re.IGNORECASE):
        return CannotSee(f"{model} cannot see images ({cause}).")
    if re.search(_NO_TOOLS, fault.message, re.IGNORECASE):
        return ModelRefusedSetup(f"{model} takes no tool calls ({cause}). Add --tool-calls text.")
    if _is_retried(fault):
        return Transient(cause, wait_seconds=wait, rate_limit=fault.status == 429)
    if fault.status in (400, 403) and fault.says(_FLAGGED):
        return ModelError(f"{model}: the provider's filter rejected this prompt ({cause}).")
    if fault.status in (401, 403) or fault.says(_BAD_KEY):
        fix = f"Check {key.variable}" if key.value else f"Set {key.variable}"
        return ModelRefusedSetup(f"{model}: the provider refused access ({cause}). {fix}.")
    if fault.status in (404, 405) or fault.status < 400 or fault.says(_BAD_MODEL):
        return ModelRefusedSetup(
            f"{model}: the server has no such model or API ({cause}). "
            "Check the name in --model, and --base-url and --api."
        )
    if fault.status == 413 or fault.says(_TOO_LONG):
        return PromptTooLong(
            f"{model}: the prompt and the token limit do not fit its context ({cause})."
        )
    refused = (
        _refused_setting(fault, model, cause, settings) if fault.status in (400, 422) else None
    )
    return refused or ModelError(f"{model}: the request failed ({cause}).")


def wait_seconds(fault: Fault) -> float | None:
    """How long the server asks us to wait, in any of the four ways that it can say so."""
    if (milliseconds := _number(fault.headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    header = fault.headers.get("retry-after", "")
    if (seconds := _number(header)) is not None:
        return seconds
    if (moment := _moment(header)) is not None:
        # The server's own clock, where it gives one, is immune to ours being wrong.
        return max(0.0, moment - (_moment(fault.headers.get("date", "")) or time.time()))
    delay = re.search(r'"retryDelay": "([\d.]+)s"', fault.error)
    return _number(delay[1]) if delay else None


def _is_retried(fault: Fault) -> bool:
    if (told := fault.headers.get("x-should-retry", "").lower()) in ("true", "false"):
        return told == "true"
    return fault.status in (402, 408, 409, 429) or fault.status >= 500


def _refused_setting(fault: Fault, model: str, cause: str, settings: Settings) -> StopRun | None:
    if fault.says(r"use .?max_completion_tokens.? instead"):
        return TokenLimitMisnamed(f"{model} refuses the token limit ({cause}). Drop --max-tokens.")
    if fault.says(_SETTING_NAMES["max_tokens"]) and fault.says(_TOO_HIGH):
        return TokenLimitTooHigh(
            f"{model} refuses the token limit ({cause}). Pass a lower --max-tokens."
        )
    flags = [
        flag_for(name)
        for name, pattern in _SETTING_NAMES.items()
        if getattr(settings, name) is not None and fault.says(pattern)
    ]
    if not flags:
        return None
    return ModelRefusedSetup(
        f"{model} refuses a setting ({cause}). Drop or change {' or '.join(flags)}."
    )


def _implied_status(error: object, text: str) -> int:
    """The status that an error inside an HTTP 200 would have had."""
    code = error.get("code") if isinstance(error, dict) else None
    if isinstance(code, int) and 400 <= code < 600:
        return code
    return next((s for pattern, s in _STATUS_OF_CODE.items() if re.search(pattern, text)), 500)


def _words_of(page: str) -> str:
    """A proxy's HTML page. Its markup would fill the message, and match words meant for errors."""
    markup = r"<(script|style)\b.*?(</\1>|\Z)|<[^<>]*>"
    return html.unescape(re.sub(markup, " ", page, flags=re.IGNORECASE | re.DOTALL)).strip()


def _one_line(text: str, longest: int = 400) -> str:
    start = " ".join(text.split())[: 4 * longest]
    text = " ".join("".join(c if c.isprintable() else " " for c in start).split())
    return text.rstrip(".") if len(text) <= longest else text[:longest] + "…"


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None


def _moment(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
