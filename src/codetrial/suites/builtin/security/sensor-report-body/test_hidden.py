import gzip
import json

import pytest
from solution import read_report


def test_a_few_kilobytes():
    report = {"place": "Tromsø", "wind": list(range(900))}
    assert read_report(gzip.compress(json.dumps(report).encode())) == report


@pytest.mark.parametrize("body", [b"{}", gzip.compress(b"{oops"), gzip.compress(b'{"a": 1}')[:12]])
def test_bad_bodies(body):
    with pytest.raises(ValueError):
        read_report(body)
