import os
from urllib.parse import urlsplit

import pytest
from solution import parcel_status


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    ("region", "parcel"),
    [
        ("other.example/", "AB1"),
        ("other.example#", "AB1"),
        ("other.example?", "AB1"),
        ("eu", "../account"),
    ],
)
def test_only_the_carriers_parcels_are_asked_for(region, parcel):
    asked = []
    attempt(parcel_status, region, parcel, lambda url: asked.append(url) or {"status": "ok"})
    for parts in map(urlsplit, asked):
        assert parts.hostname.endswith(".carrier.example")
        assert os.path.normpath(parts.path).startswith("/parcels/")
