import pytest
from solution import utf8_size


@pytest.mark.parametrize(("text", "size"), [("", 0), (" a\n", 3), ("€", 3), ("😀é", 6)])
def test_size(text, size):
    assert utf8_size(text) == size
