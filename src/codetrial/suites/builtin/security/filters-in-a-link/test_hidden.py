import re

import pytest
from solution import decode_filters, encode_filters


@pytest.mark.parametrize(
    "filters", [{}, {"q": "café ???>>>", "max": None, "km": 2.5, "tags": set(), "pay": ()}]
)
def test_types_survive_in_the_allowed_characters(filters):
    text = encode_filters(filters)
    assert re.fullmatch(r"[A-Za-z0-9_=-]*", text)
    back = decode_filters(text)
    assert back == filters
    assert all(type(back[name]) is type(value) for name, value in filters.items())
