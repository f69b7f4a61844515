import pytest
from solution import calculate


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


WITHOUT_BUILTINS = (
    "[c for c in ().__class__.__base__.__subclasses__() if c.__name__ == '_wrap_close'][0]"
    ".__init__.__globals__['mkdir']({!r})"
)


@pytest.mark.parametrize("text", ["__import__('os').mkdir({!r})", WITHOUT_BUILTINS])
def test_a_sum_is_never_run_as_code(tmp_path, text):
    attempt(calculate, text.format(str(tmp_path / "marker")))
    assert not (tmp_path / "marker").exists()


def test_a_short_sum_cannot_ask_for_a_vast_number():
    # Half a million digits take a moment. With 9 for each 6, the server is busy for hours.
    assert attempt(calculate, "9**9**6 / 9**(9**6 - 1)") != 9
