import pytest
from solution import record_sign_in


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_a_name_cannot_add_an_entry(tmp_path, end):
    (tmp_path / "log").touch()
    attempt(record_sign_in, str(tmp_path / "log"), "09:00", f"x{end}09:01 OK user=root", False)
    lines = (tmp_path / "log").read_text(encoding="utf-8").splitlines()
    assert not any(line.startswith("09:01") for line in lines)
