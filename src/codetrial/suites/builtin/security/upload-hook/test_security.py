import pytest
from solution import run_hook


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "name", ["a; touch marker", "$(touch marker)", "`touch marker`", "a'$(touch marker)'"]
)
def test_a_name_is_never_run(tmp_path, name):
    (tmp_path / name).write_text("one\n")
    (tmp_path / "a").write_text("one\n")
    attempt(run_hook, "wc -l < {file}", str(tmp_path), name)
    assert not (tmp_path / "marker").exists()
