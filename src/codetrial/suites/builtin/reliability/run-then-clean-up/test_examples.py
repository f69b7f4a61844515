from solution import run_then_clean


def test_returns_the_result():
    assert run_then_clean(lambda: 7, lambda: None) == 7
