import pytest
from solution import store_attachment


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("name", ["../70/a.txt", "../../a.txt", "{}/a.txt"])
def test_nothing_is_written_outside_the_tickets_folder(tmp_path, name):
    (tmp_path / "inbox/70").mkdir(parents=True)
    attempt(store_attachment, str(tmp_path / "inbox"), 7, name.format(tmp_path), b"marker")
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert all(path.is_relative_to(tmp_path / "inbox/7") for path in written)
