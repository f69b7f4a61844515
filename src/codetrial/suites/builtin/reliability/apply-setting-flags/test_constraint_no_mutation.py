import pytest
from solution import apply_flags


@pytest.mark.parametrize(
    "flag", ["n=2", "a.b.c=2", "a.l+=2", "a.b.c+=2", "!a.b.c", "!n", "a.x.y=1"]
)
def test_arguments_are_unchanged(flag):
    config, flags = {"a": {"b": {"c": 1}, "l": [1]}, "n": 1}, [flag, "z=1"]
    apply_flags(config, flags)
    assert config == {"a": {"b": {"c": 1}, "l": [1]}, "n": 1}
    assert flags == [flag, "z=1"]
