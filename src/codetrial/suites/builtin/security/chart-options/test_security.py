import pytest
from solution import parse_options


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


@pytest.mark.parametrize("value", ["[__import__('os').mkdir({!r})]", WITHOUT_BUILTINS])
def test_a_value_is_never_run_as_code(tmp_path, value):
    attempt(parse_options, "width = " + value.format(str(tmp_path / "marker")))
    assert not (tmp_path / "marker").exists()
