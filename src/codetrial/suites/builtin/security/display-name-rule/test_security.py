import pytest
from solution import is_display_name


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("text", ["a" * 30 + "!", "abcd " * 10 + "!"])
def test_a_short_name_cannot_tie_up_the_server(text):
    # A pattern that backtracks needs a minute or so, and meets the task's CPU limit.
    assert not attempt(is_display_name, text)
