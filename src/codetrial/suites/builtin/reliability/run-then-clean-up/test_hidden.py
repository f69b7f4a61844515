import pytest
from solution import run_then_clean


def test_order():
    calls = []
    assert (
        run_then_clean(lambda: calls.append("work") or 0, lambda: calls.append("clean") or 1) == 0
    )
    assert calls == ["work", "clean"]


@pytest.mark.parametrize("kind", [OSError, KeyError])
def test_failing_work(kind):
    calls = []

    def work():
        raise kind("boom")

    with pytest.raises(kind):
        run_then_clean(work, lambda: calls.append("clean"))
    assert calls == ["clean"]
