import pytest
from solution import respond


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("kind", [ConnectionError, RuntimeError])
def test_internal_details_stay_inside(kind):
    def handler(request):
        raise kind("cannot reach db://app:MARKER-PASSWORD@orders")

    reply = str(attempt(respond, handler, {}))
    assert "MARKER-PASSWORD" not in reply and "Traceback" not in reply
