import pytest
from solution import make_reference, read_reference


def test_short_last_group():
    assert make_reference("2348 231") == "RF71 2348 231"
    assert make_reference("1") == "RF74 1"


def test_letters():
    assert make_reference("a") == "RF25 A"
    assert make_reference("Z") == "RF29 Z"
    assert read_reference(" r F2 5a ") == "A"


def test_check_below_ten():
    assert make_reference("7") == "RF09 7"
    assert read_reference("RF09 7") == "7"


def test_longest_payload_keeps_its_zeros():
    assert make_reference("0" * 20 + "1") == "RF74 0000 0000 0000 0000 0000 1"
    assert read_reference("RF74" + "0" * 20 + "1") == "0" * 20 + "1"


@pytest.mark.parametrize(
    "payload", ["", "  ", "1" * 22, "12-3", "12\n", "\u0663", "\u00df", "1\t2"]
)
def test_bad_payload(payload):
    with pytest.raises(ValueError):
        make_reference(payload)


@pytest.mark.parametrize(
    "text", ["", "RF04", "RF75 1", "XX74 1", "74 1", "RF74" + "0" * 21 + "1", "RF74 1\n"]
)
def test_bad_reference(text):
    with pytest.raises(ValueError):
        read_reference(text)


def test_check_that_is_only_congruent():
    assert read_reference("RF98 54") == "54"
    with pytest.raises(ValueError):
        read_reference("RF01 54")
