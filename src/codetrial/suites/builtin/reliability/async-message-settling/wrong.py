# Flaw: CancelledError is not an Exception, so cancellation skips the requeue and the close.
from collections.abc import Awaitable, Callable
from typing import Any

Step = Callable[..., Awaitable[Any]]


async def _clean_up(first: BaseException, step: Step, *args: object) -> None:
    try:
        await step(*args)
    except Exception as later:
        first.add_note(repr(later))


async def consume(
    receive: Step, handle: Step, ack: Step, nack: Step, close: Step
) -> tuple[int, int]:
    acked = bad = 0
    try:
        while (message := await receive()) is not None:
            try:
                await handle(message)
            except ValueError:
                await nack(message, False)
                bad += 1
            except Exception as error:
                await _clean_up(error, nack, message, True)
                raise
            else:
                await ack(message)
                acked += 1
    except Exception as error:
        await _clean_up(error, close)
        raise
    await close()
    return acked, bad
