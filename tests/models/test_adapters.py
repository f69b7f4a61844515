"""What every API must do, and then each one's own traps."""

import pytest
from model_server import HANG_UP, Answer, Fault, Raw, in_turn

from codetrial.core.chat import Message, Request, Settings, Usage
from codetrial.core.errors import ModelError, ModelRefusedSetup
from codetrial.core.records import encode

CHATS = ["chat", "responses", "anthropic", "google", "ollama"]


def choice(usage=None, **fields):
    return Raw({"choices": [fields], "usage": usage})


def test_a_reply_comes_with_its_usage_latency_and_version(route, server, connect, ask, key):
    server.script = lambda call: Answer(call.prompt.upper(), input_tokens=12, output_tokens=7)
    reply = ask(connect(route), "héllo 🙂")
    assert (reply.text, reply.finish, reply.model_version) == ("HÉLLO 🙂", "stop", "m")
    assert reply.usage == Usage(input_tokens=12, output_tokens=7)
    assert reply.latency_seconds > 0
    assert [call.key for call in server.calls] == [key]


def test_nothing_is_sent_that_the_user_did_not_set(route, server, connect, ask):
    reply = ask(connect(route))
    needed = {
        "responses": {"store": False},
        "completions": {"max_tokens": 1024},
        "anthropic": {"max_tokens": 16384},
        "ollama-raw": {"num_predict": 1024},
    }.get(route, {})
    framing = {"model", "messages", "input", "prompt", "contents", "raw", "stream"}
    body = {name: value for name, value in server.calls[0].body.items() if name not in framing}
    assert body.get("options", body) == reply.sent == needed


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        ("chat", {"top_p": 0.9, "max_tokens": 99, "reasoning_effort": "low"}),
        ("ollama", {"top_p": 0.9, "max_tokens": 99, "reasoning_effort": "low"}),
        (
            "responses",
            {"top_p": 0.9, "max_output_tokens": 99, "reasoning": {"effort": "low"}, "store": False},
        ),
        (
            "anthropic",
            {
                "top_p": 0.9,
                "max_tokens": 99,
                "thinking": {"type": "adaptive"},
                "output_config": {"effort": "low"},
            },
        ),
        (
            "google",
            {"topP": 0.9, "maxOutputTokens": 99, "thinkingConfig": {"thinkingLevel": "LOW"}},
        ),
    ],
)
def test_settings_go_under_the_apis_own_names(route, expected, server, connect, ask):
    reply = ask(connect(route), temperature=0, top_p=0.9, max_tokens=99, reasoning_effort="low")
    body = server.calls[0].body
    assert reply.sent == {"temperature": 0, **expected}
    assert reply.sent.items() <= body.get("generationConfig", body).items()


@pytest.mark.parametrize("route", CHATS)
def test_the_whole_conversation_is_sent(route, server, connect):
    turns = [("user", "one"), ("assistant", "two"), ("user", "three")]
    messages = tuple(Message(role=role, text=text) for role, text in turns)
    connect(route).complete(Request(messages=messages, settings=Settings(system="Be brief.")))
    assert server.calls[0].messages == [("system", "Be brief."), *turns]


@pytest.mark.parametrize("route", CHATS)
def test_reasoning_is_kept_apart_and_counted_in_the_totals(route, server, connect, ask):
    counts = {"input_tokens": 100, "output_tokens": 50, "reasoning_tokens": 30}
    server.script = in_turn(Answer("code", reasoning="hmm", cached_tokens=60, **counts))
    reply = ask(connect(route))
    assert (reply.text, reply.reasoning) == ("code", "hmm")
    assert reply.usage == Usage(cache_read_tokens=60, **counts)


@pytest.mark.parametrize("route", ["chat", "completions", "google", "ollama", "ollama-raw"])
def test_each_sample_gets_its_own_seed(route, connect, ask):
    model = connect(route)
    assert [ask(model, seed=0, sample=n).sent["seed"] for n in range(3)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("route", "setting", "flag"),
    [
        ("responses", {"seed": 1}, "--seed, or pass --api chat"),
        ("anthropic", {"seed": 1}, "--seed"),
        ("completions", {"system": "x"}, "--system"),
        ("ollama-raw", {"reasoning_effort": "low"}, "--reasoning-effort"),
    ],
)
def test_a_setting_that_the_api_lacks_is_not_ignored(route, setting, flag, server, connect, ask):
    with pytest.raises(ModelRefusedSetup, match=f"Drop {flag}"):
        ask(connect(route), **setting)
    assert server.calls == []


def test_a_reply_cut_by_the_token_limit_says_so(route, server, connect, ask):
    server.script = in_turn(Answer("abcdefgh", output_tokens=80))
    reply = ask(connect(route), max_tokens=40)
    assert (reply.text, reply.finish, len(server.calls)) == ("abcd", "length", 1)


def test_a_reply_that_was_all_thought_is_empty_and_cut_short(route, server, connect, ask):
    server.script = in_turn(Answer("", finish="length"))
    reply = ask(connect(route))
    assert (reply.text, reply.finish) == ("", "length")


@pytest.mark.parametrize("route", CHATS)
def test_a_refusal_is_a_reply(route, server, connect, ask):
    server.script = in_turn(Answer("", finish="refusal"))
    assert ask(connect(route)).finish == "refusal"


def test_an_unknown_finish_reason_is_accepted(route, server, connect, ask):
    server.script = in_turn(Answer("code", finish="something_new"))
    reply = ask(connect(route))
    assert (reply.text, reply.finish) == ("code", "stop")


def test_the_earliest_stop_string_ends_the_reply(route, server, connect, ask):
    server.script = in_turn(Answer("return 1\nprint(1)\ndef g(", finish="length"))
    reply = ask(connect(route), stop=("\ndef", "a", "b", "c", "\nprint"))
    assert (reply.text, reply.finish) == ("return 1", "stop")
    assert len(server.calls[0].body.get("stop", [])) == (4 if route == "completions" else 0)


def test_lone_surrogates_reach_neither_the_server_nor_the_store(route, server, connect, ask):
    server.script = in_turn("a\ud83db")
    reply = ask(connect(route), "x\udc00")
    assert "a\ufffdb" in encode(reply).decode()
    assert server.calls[0].prompt == "x\ufffd"


@pytest.mark.parametrize(
    "outcome",
    [
        HANG_UP,
        Raw(b""),
        Raw(b"<html>\xff</html>"),
        Raw(b"[" * 100_000),
        Raw({}),
        Raw([1]),
        Raw({"choices": [], "candidates": [], "content": 3, "output": "x", "response": []}),
        Raw({"error": {"message": "Upstream failed", "code": 502}}),
        Raw({"error": "out of memory"}),
        Raw({"choices": [{"message": {"content": ""}}], "candidates": [{}], "content": []}),
    ],
)
def test_a_broken_response_is_never_an_empty_answer(route, outcome, server, connect, ask):
    server.script = in_turn(outcome)
    with pytest.raises(ModelError, match="no reply after 1 try"):
        ask(connect(route, retries=0))


def test_a_key_that_the_server_echoes_is_hidden(route, server, connect, ask, key, caplog):
    caplog.set_level("DEBUG")
    server.script = in_turn(
        Answer(f"key = {key!r}", reasoning=key),
        Raw(f"<p>{'x' * 385}{key}</p>".encode(), 502),
        Fault(401, f"Wrong key {key}, or {key[:8]}********{key[-4:]}"),
    )
    model = connect(route, retries=0)
    shown = [encode(ask(model)).decode(), model.identity]
    for kind in (ModelError, ModelRefusedSetup):
        with pytest.raises(kind) as caught:
            ask(model)
        shown.append(str(caught.value))
    assert "key = '[key hidden]'" in shown[0]
    assert not [text for text in [*shown, caplog.text] if key[:8] in text or key[-4:] in text]


def test_a_placeholder_key_does_not_alter_the_code(server, connect, ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "EMPTY")
    server.script = in_turn("EMPTY = []")
    assert ask(connect()).text == "EMPTY = []"


@pytest.mark.parametrize(
    ("message", "text", "reasoning", "finish"),
    [
        ({"content": "<think>a</think>b"}, "<think>a</think>b", "", "stop"),
        ({"content": "b", "reasoning_content": "a"}, "b", "a", "stop"),
        ({"content": None, "refusal": "No."}, "No.", "", "refusal"),
        ({"content": [{"type": "thinking"}, {"type": "text", "text": "b"}]}, "b", "", "stop"),
        ({"content": [{"type": "output_text", "text": "b"}]}, "b", "", "stop"),
        ({"content": [{"type": "refusal", "refusal": "No."}]}, "No.", "", "refusal"),
    ],
)
def test_chat_reads_each_servers_message(message, text, reasoning, finish, server, connect, ask):
    server.script = in_turn(choice(message=message, finish_reason=None))
    reply = ask(connect())
    assert (reply.text, reply.reasoning, reply.finish) == (text, reasoning, finish)
    assert reply.usage is None


@pytest.mark.parametrize("reason", ["MAX_TOKENS", "model_context_window_exceeded"])
def test_chat_knows_a_cut_reply_by_the_upstreams_word(reason, server, connect, ask):
    server.script = in_turn(choice(message={"content": "def f("}, finish_reason=reason))
    assert ask(connect()).finish == "length"


@pytest.mark.parametrize(
    ("total", "output", "reasoning"), [(150, 50, 40), (110, 10, 0), (0, 10, 0)]
)
def test_chat_counts_reasoning_that_only_the_total_shows(
    total, output, reasoning, server, connect, ask
):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": total}
    server.script = in_turn(choice(usage, message={"content": "b"}))
    counts = Usage(input_tokens=100, output_tokens=output, reasoning_tokens=reasoning)
    assert ask(connect()).usage == counts


def test_chat_treats_a_reply_that_ended_in_error_as_failed(server, connect, ask):
    server.script = in_turn(choice(message={"content": "def f("}, finish_reason="error"))
    with pytest.raises(ModelError, match="broke off"):
        ask(connect(retries=0))


def test_chat_renames_the_token_limit_once_for_a_gateway_to_openai(server, connect, ask):
    refusal = Fault(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    server.script = lambda call: refusal if "max_tokens" in call.body else "ok"
    model = connect()
    assert [ask(model, max_tokens=9).sent for _ in range(2)] == [{"max_completion_tokens": 9}] * 2
    assert len(server.calls) == 3


def test_responses_keeps_commentary_out_of_the_answer(server, connect, ask):
    def message(phase, *texts):
        parts = [{"type": "output_text", "text": text} for text in texts]
        return {"type": "message", "phase": phase, "content": parts}

    output = [message("commentary", "draft"), message("final_answer", "a", "b")]
    server.script = in_turn(Raw({"output": output}))
    reply = ask(connect("responses"))
    assert (reply.text, reply.reasoning) == ("ab", "draft")


def test_responses_tells_a_refusal_from_a_failure(server, connect, ask):
    refusal = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
    failed = {"status": "failed", "output": [], "error": {"code": "server_error", "message": "Oh"}}
    server.script = in_turn(Raw({"output": [refusal]}), Raw(failed))
    model = connect("responses", retries=0)
    assert ask(model).finish == "refusal"
    with pytest.raises(ModelError, match="Oh"):
        ask(model)


def test_anthropic_adds_up_its_three_input_counts(server, connect, ask):
    usage = {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300}
    blocks = [{"type": "redacted_thinking", "data": "x"}, {"type": "text", "text": "a"}]
    reason = "model_context_window_exceeded"
    server.script = in_turn(Raw({"content": blocks, "usage": usage, "stop_reason": reason}))
    reply = ask(connect("anthropic"))
    assert (reply.text, reply.finish) == ("a", "length")
    assert reply.usage == Usage(input_tokens=321, cache_read_tokens=20, cache_write_tokens=300)


def test_anthropic_continues_a_paused_turn_within_the_limit(server, connect, ask):
    server.script = in_turn(Answer("one ", finish="pause_turn", reasoning="hm"), "two")
    reply = ask(connect("anthropic"), max_tokens=100)
    assert (reply.text, reply.finish, reply.usage.output_tokens) == ("one two", "stop", 10)
    assert server.calls[1].token_limit == 95
    assert server.calls[1].prompt[0] == {"type": "thinking", "thinking": "hm", "signature": "c2ln"}


def test_google_resumes_a_continuation_and_counts_every_hop(server, connect, ask):
    server.script = in_turn(Answer("one ", finish="CONTINUATION"), "two")
    reply = ask(connect("google"))
    assert (reply.text, reply.finish, reply.usage.input_tokens) == ("one two", "stop", 20)
    assert server.calls[1].body == {**server.calls[0].body, "continuationToken": "token-0"}


@pytest.mark.parametrize(
    ("route", "pause"), [("anthropic", "pause_turn"), ("google", "CONTINUATION")]
)
def test_a_reply_that_pauses_for_ever_is_cut_short(route, pause, server, connect, ask):
    server.script = in_turn(Answer(".", finish=pause))
    assert ask(connect(route)).finish == "length"


def test_google_reports_a_blocked_prompt_as_a_refusal(server, connect, ask):
    server.script = in_turn(Raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}))
    assert ask(connect("google")).finish == "refusal"


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        ("google", {"thinkingConfig": {"thinkingBudget": 0}}),
        ("anthropic", {"max_tokens": 16384, "thinking": {"type": "disabled"}}),
    ],
)
def test_effort_none_turns_thinking_off(route, expected, connect, ask):
    assert ask(connect(route), reasoning_effort="none").sent == expected


def test_ollama_gives_a_base_model_the_bare_prompt(server, connect, ask):
    ask(connect("ollama-raw"), "def f():")
    call = server.calls[0]
    assert (call.path, call.body["raw"], call.prompt) == ("/api/generate", True, "def f():")


@pytest.mark.parametrize("route", ["ollama", "ollama-raw"])
def test_a_prompt_that_ollama_cut_is_an_error(route, server, connect, ask):
    server.script = in_turn(Answer("ok", input_tokens=4096))
    model = connect(route)
    assert ask(model, "word " * 4000).text == "ok"
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        ask(model, "word " * 6000)
