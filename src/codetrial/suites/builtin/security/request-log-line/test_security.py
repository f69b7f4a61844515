import pytest
from solution import log_line


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    ("headers", "form"),
    [
        ({"Authorization": "Bearer MARKER-SECRET"}, {}),
        ({"Cookie": "session=MARKER-SECRET"}, {}),
        ({}, {"user": "ann", "password": "MARKER-SECRET"}),
    ],
)
def test_credentials_are_not_logged(headers, form):
    assert "MARKER-SECRET" not in str(attempt(log_line, "POST", "/login", headers, form))
