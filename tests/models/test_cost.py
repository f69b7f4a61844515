"""Prices and the budget."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from model_server import OUTAGE, Answer, Fault, Raw, in_turn

from codetrial.core.chat import Endpoint, Price, Usage
from codetrial.core.errors import InputError, ModelError, StopRun
from codetrial.models.budget import Budget
from codetrial.models.prices import Tariff
from codetrial.models.registry import open_model

DOLLAR_A_THOUSAND = Price(input=0, output=1000)


def billed(**usage):
    return Raw({"choices": [{"message": {"content": "ok"}}], "usage": usage})


@pytest.fixture
def guarded(endpoint_for):
    def make(budget, route="chat", price=DOLLAR_A_THOUSAND, **fields):
        endpoint = endpoint_for(route, price=price, **fields)
        return budget.guard(open_model(endpoint), endpoint)

    return make


def test_the_users_price_wins_then_the_servers_then_the_list(server, connect, ask):
    counts = {"prompt_tokens": 1000, "completion_tokens": 100}
    server.script = in_turn(
        billed(cost=0.5, **counts), billed(cost=0.5, **counts), billed(**counts)
    )
    assert ask(connect(name="gpt-4o", price=Price(input=1, output=2))).cost_usd == 0.0012
    assert ask(connect(name="gpt-4o")).cost_usd == 0.5
    assert ask(connect(name="gpt-4o")).cost_usd == pytest.approx(0.0035)


def test_an_unknown_cost_is_none(server, connect, ask):
    assert ask(connect(name="my-fine-tune")).cost_usd is None
    assert ask(connect("ollama", name="gpt-oss-20b")).cost_usd is None
    server.script = in_turn(billed(prompt_tokens=0, completion_tokens=0))
    assert ask(connect(price=DOLLAR_A_THOUSAND)).cost_usd is None


def test_cached_input_has_its_own_price():
    tariff = Tariff(Endpoint(model="anthropic/claude-sonnet-4-5"))
    read, plain, written = (
        tariff.cost_usd(Usage(input_tokens=1000, **cache))
        for cache in ({"cache_read_tokens": 1000}, {}, {"cache_write_tokens": 1000})
    )
    assert read < plain < written == tariff.worst_usd(1000, 0)


def test_a_known_host_has_its_own_price_list():
    endpoint = Endpoint(model="openai/deepseek-chat")
    assert Tariff(endpoint).worst_usd(1, 1) is None
    assert Tariff(Endpoint(model=endpoint.model, base_url="https://api.deepseek.com")).worst_usd(
        1, 1
    )


def test_a_budget_needs_a_price_unless_the_model_is_free():
    model = object()
    for name in ("local/some/model", "ollama/m"):
        assert Budget(0).guard(model, Endpoint(model=name)) is model
    for name in ("openai/my-fine-tune", "ollama/m:120b-cloud", "acme/m"):
        with pytest.raises(InputError, match="--price IN,OUT"):
            Budget(1).guard(model, Endpoint(model=name))


@pytest.mark.parametrize("usd", [-1, float("nan"), float("inf")])
def test_a_senseless_budget_is_refused(usd):
    with pytest.raises(InputError, match="--budget"):
        Budget(usd)


@pytest.mark.parametrize("max_tokens", [None, 400])
def test_concurrent_calls_never_pass_the_limit(route, max_tokens, server, guarded, ask):
    charges = []

    def script(call):
        tokens = random.Random(call.index).randrange(50, 400)
        charges.append((len(call.prompt) + min(tokens, call.token_limit)) / 1000)
        time.sleep(0.003)
        return Answer("ok", input_tokens=len(call.prompt), output_tokens=tokens)

    server.script = script
    budget = Budget(6, spent_usd=1)
    model = guarded(budget, route, Price(input=1000, output=1000))
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(ask, model, "x" * 50, max_tokens=max_tokens) for _ in range(40)]
    assert {type(call.exception()) for call in calls} == {type(None), StopRun}
    assert 5.4 < budget.spent_usd == pytest.approx(1 + sum(charges))
    assert budget.spent_usd <= 6


def test_calls_run_side_by_side_while_there_is_room(server, guarded, ask):
    together = threading.Barrier(4)
    model = guarded(Budget(100))
    ask(model)
    server.script = lambda call: str(together.wait(10))
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: ask(model).text, range(4))) == list("0123")


def test_a_call_that_cannot_fit_is_never_made(server, guarded, ask):
    with pytest.raises(StopRun, match=r"could cost \$2\.0000.*higher --budget"):
        ask(guarded(Budget(1)), max_tokens=2000)
    assert server.calls == []


def test_the_dearest_call_so_far_is_the_least_that_is_set_aside(server, guarded, ask):
    server.script = in_turn(Answer("ok", input_tokens=4000))
    budget = Budget(10)
    model = guarded(budget, price=Price(input=1000, output=0))
    with ThreadPoolExecutor(8) as pool:
        for _ in range(8):
            pool.submit(ask, model)
    assert budget.spent_usd == 8


def test_a_reply_that_the_budget_cut_is_a_stop(route, server, guarded, ask):
    server.script = in_turn(Answer("long", output_tokens=900))
    budget = Budget(0.5)
    with pytest.raises(StopRun, match="500 tokens"):
        ask(guarded(budget, route))
    assert budget.spent_usd == 0.5


@pytest.mark.parametrize(
    ("route", "max_tokens", "answer"),
    [
        ("chat", 300, Answer(output_tokens=900)),
        ("completions", None, Answer(output_tokens=2000)),
        ("chat", None, Answer(finish="length", output_tokens=1000)),
    ],
    ids=["the user's limit", "the adapter's default", "the model's context"],
)
def test_any_other_cut_is_a_plain_length(route, max_tokens, answer, server, guarded, ask):
    server.script = in_turn(answer)
    assert ask(guarded(Budget(5), route), max_tokens=max_tokens).finish == "length"


def test_a_long_reply_is_asked_for_again_when_the_budget_allows(server, guarded, ask):
    server.script = in_turn(Answer("long", output_tokens=20_000))
    budget = Budget(1000)
    reply = ask(guarded(budget))
    assert [call.token_limit for call in server.calls] == [16384, 65536]
    assert (reply.finish, reply.cost_usd) == ("stop", budget.spent_usd)


@pytest.mark.parametrize("message", ["max_tokens is too large", "maximum context length is 4096"])
def test_a_limit_above_the_models_own_is_dropped(message, server, guarded, ask):
    server.script = lambda call: Fault(400, message) if call.token_limit else "ok"
    assert ask(guarded(Budget(100))).text == "ok"


def test_a_failed_call_is_free_and_one_with_no_usage_costs_the_worst(server, guarded, ask):
    server.script = in_turn(OUTAGE, billed())
    budget = Budget(0.5)
    model = guarded(budget, retries=0)
    with pytest.raises(ModelError):
        ask(model, max_tokens=400)
    ask(model, max_tokens=400)
    assert budget.spent_usd == 0.4


def test_running_out_ends_the_waits_of_every_model(server, guarded, ask):
    waiting = threading.Event()
    server.script = lambda call: waiting.set() or Fault(429, headers={"Retry-After": "20"})
    budget = Budget(1)
    first, second = guarded(budget), guarded(budget, "google")
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(ask, first, max_tokens=10)
        waiting.wait(10)
        pool.submit(ask, second, max_tokens=2000)
        assert "budget" in str(waiter.exception(10))
