import asyncio

from solution import consume


def test_one_message():
    messages = iter(["m1"])

    async def receive():
        return next(messages, None)

    async def succeed(*args):
        pass

    assert asyncio.run(consume(receive, succeed, succeed, succeed, succeed)) == (1, 0)
