"""Retry, give up one request, or stop the run."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from model_server import BAD_KEY, HANG_UP, NO_QUOTA, OUTAGE, Fault, Raw, in_turn

from codetrial.core.chat import Endpoint
from codetrial.core.errors import ModelError, ModelRefusedSetup, StopRun
from codetrial.models.faults import Transient, read_fault, wait_seconds
from codetrial.models.registry import open_model, stop_model
from codetrial.models.retries import Retrier

NOW = {"Retry-After": "0"}


def error(status, headers=None, /, **fields):
    return Raw({"error": fields}, status, headers or {})


def gemini_quota(quota_id, delay):
    details = [{"violations": [{"quotaId": quota_id}]}, {"retryDelay": delay}]
    return error(429, code=429, status="RESOURCE_EXHAUSTED", details=details)


def test_every_api_retries_an_outage_and_stops_on_a_bad_key(route, server, connect, ask):
    server.script = in_turn(OUTAGE, OUTAGE, "ok", BAD_KEY)
    model = connect(route)
    assert ask(model).text == "ok"
    for _ in range(2):
        with pytest.raises(ModelRefusedSetup, match=r"Check \w+_API_KEY"):
            ask(model)
    assert len(server.calls) == 4


@pytest.mark.parametrize(
    "fault",
    [
        *(Fault(status, headers=NOW) for status in (402, 408, 409, 429, 500, 529)),
        Fault(429, code="slow_down", headers=NOW),
        Fault(400, headers={"x-should-retry": "true", **NOW}),
        error(429, NOW, details={"error_code": "ramp_limit_exceeded"}),
        error(200, NOW, code=429),
        gemini_quota("RequestsPerMinute", "0s"),
        HANG_UP,
    ],
)
def test_a_passing_fault_is_retried(fault, server, connect, ask):
    server.script = in_turn(fault, "ok")
    assert ask(connect()).text == "ok"


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        (NO_QUOTA, StopRun, "quota or credit is spent"),
        (Fault(429, code="project_spend_limit_exceeded"), StopRun, "spent"),
        (Fault(429, code="organization_usage_limit_exceeded"), StopRun, "spent"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), StopRun, "spent"),
        (Fault(400, "You have reached your specified API usage limits."), StopRun, "spent"),
        (gemini_quota("RequestsPerDayPerProject", "1s"), StopRun, "spent"),
        (Fault(402), StopRun, "spent"),
        (Fault(429, "Rate limit exceeded: free-models-per-day"), StopRun, "spent"),
        (Raw({"object": "error", "message": "No key", "code": 401}), ModelRefusedSetup, "No key"),
        (
            Raw(b"<style>.flagged {}</style>\n<h1>Blocked &amp; logged</h1>", 403),
            ModelRefusedSetup,
            r"\(HTTP 403: Blocked & logged\)",
        ),
        (Fault(429, headers={"Retry-After": "7200"}), StopRun, "120 minutes"),
        (Fault(400, "API key not valid."), ModelRefusedSetup, "Check OPENAI_API_KEY"),
        (error(200, code=401), ModelRefusedSetup, "Check OPENAI_API_KEY"),
        (Fault(404, "The model `m` does not exist"), ModelRefusedSetup, "--model"),
        (Fault(400, "m is not a valid model ID"), ModelRefusedSetup, "--model"),
        (Raw(b"", 308, {"Location": "/elsewhere"}), ModelRefusedSetup, "--base-url"),
        (error(400, param="temperature"), ModelRefusedSetup, "Drop or change --temperature"),
        (Fault(400, "max_tokens: 9 > 8, the maximum"), ModelRefusedSetup, "lower --max-tokens"),
        (Fault(400, code="context_length_exceeded"), ModelError, "context"),
        (Fault(400, "max_tokens is too large for the context length"), ModelError, "context"),
        (error(400, code=400, type="exceed_context_size_error"), ModelError, "context"),
        (Fault(400, "prompt is too long: 9 tokens > 8 maximum"), ModelError, "context"),
        (Fault(413), ModelError, "context"),
        (Fault(403, "Your input was flagged by moderation"), ModelError, "filter"),
        (Fault(400, "Odd \x1b[31minput"), ModelError, r"Odd \[31minput"),
        (Fault(500, headers={"x-should-retry": "false"}), ModelError, "HTTP 500"),
    ],
)
def test_a_final_fault_is_not_retried(fault, kind, message, server, connect, ask):
    server.script = in_turn(fault, "ok")
    model = connect()
    with pytest.raises(kind, match=message) as caught:
        ask(model, temperature=0, max_tokens=9)
    assert (caught.value.exit_status, len(server.calls)) == (kind.exit_status, 1)
    if kind is ModelError:
        assert ask(model).text == "ok"


def test_a_server_that_wants_a_key_gets_the_variable_named(server, ask):
    server.script = in_turn(BAD_KEY)
    with pytest.raises(ModelRefusedSetup, match="Set OPENAI_API_KEY"):
        ask(open_model(Endpoint(model="openai/m", base_url=server.url)))
    assert "authorization" not in server.calls[0].headers


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "9"}, "", 0.25),
        ({"retry-after": "1.5"}, "", 1.5),
        (
            {
                "retry-after": "Wed, 21 Oct 2015 07:28:09 GMT",
                "date": "Wed, 21 Oct 2015 07:28:00 GMT",
            },
            "",
            9,
        ),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, "", 0),
        ({}, {"error": {"details": [{"retryDelay": "47s"}]}}, 47),
        *(({"retry-after": nonsense}, "", None) for nonsense in ("soon", "nan", "inf", "-1")),
    ],
)
def test_the_wait_is_read_in_every_form(headers, body, seconds):
    assert wait_seconds(read_fault(429, headers, body)) == seconds


def test_the_wait_is_honoured(server, connect, ask):
    server.script = in_turn(Fault(429, headers={"Retry-After": "0.8"}), "ok")
    model, started = connect(), time.monotonic()
    reply = ask(model)
    assert time.monotonic() - started - reply.latency_seconds >= 0.8


def test_the_backoff_doubles():
    times = []

    def attempt():
        times.append(time.monotonic())
        raise Transient("down")

    with pytest.raises(ModelError, match="after 5 tries"):
        Retrier("m", retries=4, first_backoff_seconds=0.02).call(attempt)
    assert times[4] - times[3] >= 0.7 * 0.16


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_stop_ends_other_threads_waits(by_hand, server, connect, ask):
    waiting = threading.Event()

    def script(call):
        waiting.set()
        return NO_QUOTA if call.index else Fault(429, headers={"Retry-After": "20"})

    server.script = script
    model = connect()
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(ask, model)
        waiting.wait(10)
        pool.submit(stop_model if by_hand else ask, model)
        assert isinstance(waiter.exception(10), StopRun)
    assert len(server.calls) == (1 if by_hand else 2)


def test_an_outage_costs_one_probe_a_request_until_it_ends(server, connect, ask):
    server.script = in_turn(*[OUTAGE] * (3 * 6 + 17), "back", OUTAGE, "retried again")
    model = connect()
    for _ in range(20):
        with pytest.raises(ModelError, match="HTTP 503"):
            ask(model)
    assert [ask(model).text for _ in range(2)] == ["back", "retried again"]


def test_a_server_that_hangs_is_not_waited_for_by_every_request(server, connect, ask, monkeypatch):
    monkeypatch.setenv("CODETRIAL_REQUEST_TIMEOUT", "0.2")
    released = threading.Event()
    server.script = lambda call: released.wait(10) and "back"
    model = connect(retries=0)
    for _ in range(30):
        with pytest.raises(ModelError, match=r"timed out|stopped answering"):
            ask(model)
    assert len(server.calls) < 10
    released.set()
    time.sleep(1)
    assert ask(model).text == "back"
