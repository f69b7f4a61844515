import gzip

from solution import read_report


def test_report():
    assert read_report(gzip.compress(b'{"rain": 2.5}')) == {"rain": 2.5}
