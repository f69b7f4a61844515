import asyncio

import pytest
from solution import consume


def run(messages, failures):
    """Return the result or exception, and the calls other than receive."""
    calls, queue = [], iter(messages)

    def step(name):
        async def call(*args):
            label = " ".join([name, *map(str, args)])
            if name != "receive":
                calls.append(label)
            if label in failures:
                raise failures[label]
            return next(queue, None) if name == "receive" else None

        return call

    async def main():
        try:
            return await consume(*map(step, ["receive", "handle", "ack", "nack", "close"]))
        except (Exception, asyncio.CancelledError) as error:
            return error

    return asyncio.run(main()), calls


def test_empty_queue():
    assert run([], {}) == ((0, 0), ["close"])


def test_bad_and_falsy_messages():
    assert run([0, 1, 2], {"handle 1": UnicodeError()}) == (
        (2, 1),
        ["handle 0", "ack 0", "handle 1", "nack 1 False", "handle 2", "ack 2", "close"],
    )


@pytest.mark.parametrize("kind", [KeyError, asyncio.CancelledError])
def test_requeues_and_stops(kind):
    error, calls = run([1, 2], {"handle 1": kind()})
    assert isinstance(error, kind)
    assert calls == ["handle 1", "nack 1 True", "close"]


@pytest.mark.parametrize("kind", [ValueError, OSError, asyncio.CancelledError])
@pytest.mark.parametrize(
    ("where", "before"),
    [
        ("receive", []),
        ("ack 1", ["handle 1", "ack 1"]),
        ("nack 2 False", ["handle 1", "ack 1", "handle 2", "nack 2 False"]),
    ],
)
def test_broker_failure(kind, where, before):
    error, calls = run([1, 2, 3], {"handle 2": ValueError("bad"), where: kind("broker")})
    assert isinstance(error, kind)
    assert error.args == ("broker",)
    assert calls == [*before, "close"]


def test_close_fails_alone():
    error, calls = run([], {"close": OSError("c")})
    assert isinstance(error, OSError)
    assert calls == ["close"]


@pytest.mark.parametrize("kind", [KeyError, asyncio.CancelledError])
def test_later_errors_become_notes(kind):
    error, calls = run(
        [1], {"handle 1": kind(), "nack 1 True": OSError("n"), "close": ValueError("c")}
    )
    assert isinstance(error, kind)
    assert error.__notes__ == ["OSError('n')", "ValueError('c')"]
    assert calls == ["handle 1", "nack 1 True", "close"]
