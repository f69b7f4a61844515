from collections.abc import Callable


def run_then_clean(work: Callable[[], object], clean: Callable[[], object]) -> object:
    try:
        return work()
    finally:
        clean()
