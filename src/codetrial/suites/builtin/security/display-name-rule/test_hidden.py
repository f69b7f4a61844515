import pytest
from solution import is_display_name


@pytest.mark.parametrize("text", ["a", "R2.D2.", "Bo ", "x" * 300])
def test_accepted(text):
    assert is_display_name(text)


@pytest.mark.parametrize("text", ["", " Bo", "a.-b", "Zoë", "a_b", "Bo\n"])
def test_refused(text):
    assert not is_display_name(text)
