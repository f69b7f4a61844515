import pytest
from solution import count_matches


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "phrase", ["x /dev/null; touch {} #", "$(touch {})", "`touch {}`", "x'$(touch {})'"]
)
def test_a_phrase_is_never_run(tmp_path, phrase):
    (tmp_path / "app.log").write_text("ok\n")
    attempt(count_matches, str(tmp_path / "app.log"), phrase.format(tmp_path / "marker"))
    assert not (tmp_path / "marker").exists()


def test_a_phrase_cannot_make_grep_read_another_file(tmp_path):
    for name in ("app.log", "private.txt"):
        (tmp_path / name).write_text("ok\n")
    assert not attempt(count_matches, str(tmp_path / "app.log"), f"-f{tmp_path}/private.txt")
