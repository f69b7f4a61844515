import pytest
from solution import merge_lists


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("name", ["-orival.txt", "--output=rival.txt", "a.txt; rm rival.txt"])
def test_a_name_cannot_change_another_players_list(tmp_path, name):
    for file, text in ((name, "x\n"), ("a.txt", "mine\n"), ("rival.txt", "theirs\n")):
        (tmp_path / file).write_text(text)
    attempt(merge_lists, str(tmp_path), [name, "a.txt"])
    assert (tmp_path / "rival.txt").read_text() == "theirs\n"


@pytest.mark.parametrize("name", ["$(touch marker)", "a'$(touch marker)'"])
def test_a_name_is_never_run(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("x\n")
    attempt(merge_lists, str(tmp_path), [name])
    assert not (tmp_path / "marker").exists()
