import re

import pytest
from solution import person_filter


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("text", ["Li)(userPassword=a*", "*)(|(uid=root)", "*"])
def test_a_field_cannot_change_the_filter(text):
    for fields in ((text, "Sales"), ("Li", text)):
        bare = re.sub(r"\\.", "", attempt(person_filter, *fields) or "")
        assert bare.count("(") <= 4 and "*" not in bare
