import pytest
from solution import check_workers


@pytest.mark.parametrize("count", [1, 2, 5000])
def test_valid(count):
    assert check_workers(count) == count


@pytest.mark.parametrize("count", [0, -1])
def test_too_small(count):
    with pytest.raises(ValueError):
        check_workers(count)


@pytest.mark.parametrize("count", [None, "3", 2.0, 0.5, [1]])
def test_wrong_type(count):
    with pytest.raises(TypeError):
        check_workers(count)
