import pytest
from model import play


@pytest.mark.parametrize(
    ("script", "last"),
    [
        ("a t write, a t read, b t peek", False),
        ("a t read, a t append, b t peek", False),
        ("a t append, a t peek, b t read", False),
        ("a t peek, a t read, b t read", True),
        ("a t read, b t write, a t write", True),
        ("a t read, b t read, b t write, a t peek", True),
        ("a t peek, b t read, c t append, a t append, b", ["a", "c"]),
        ("a t peek, b t peek, c t read, a t append, b t read", False),
        ("a t peek, b t peek, c t read, a t append, b t read, a", ["b"]),
    ],
)
def test_asking_again(script, last):
    assert play(script)[-1] == last
