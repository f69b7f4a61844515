import pytest
from model import play, play_at_random


@pytest.mark.parametrize(
    ("script", "last"),
    [
        ("a t read, c u write, b t write, c t read, a u read", "deadlock"),
        ("a t read, c u write, b t append, c t peek, a u read", "deadlock"),
        ("a t read, b t read, a t write, b t write", "deadlock"),
        ("a t read, b t read, c u write, a u read, b u read, d t write", False),
        ("a t peek, b t peek, c t read, a t write, b t read", "deadlock"),
        ("a t peek, b t peek, c t read, d u write, d t append, b u read, a t write", "deadlock"),
        ("a t peek, b t read, c u write, c t append, a t read, a u read", "deadlock"),
    ],
)
def test_deadlock(script, last):
    assert play(script)[-1] == last


def test_a_refused_upgrade_leaves_the_queue_as_it_was():
    script = "a t read, b t read, c t write, a t write, b t write, b, a"
    assert play(script)[-3:] == ["deadlock", ["a"], ["c"]]


@pytest.mark.parametrize("tables", ["t", "tu", "tuv"])
def test_random_histories(tables):
    play_at_random(40, tables)
