import pytest
from solution import pack_samples, unpack_samples


@pytest.mark.parametrize(
    ("samples", "bits", "data"),
    [
        ([], 12, b""),
        ([0], 12, b"\0\0"),
        ([-1], 12, b"\xff\x0f"),
        ([2047, -2048], 12, b"\xff\x07\x80"),
        ([1, -2, -1, 0, 1], 2, b"\x39\x01"),
        ([-1, 0, -4], 3, b"\x07\x01"),
        ([-128, 127], 8, b"\x80\x7f"),
        ([-2, 1], 32, b"\xfe\xff\xff\xff\x01\0\0\0"),
        ([-1], 9, b"\xff\x01"),
    ],
)
def test_both_ways(samples, bits, data):
    packed = pack_samples(list(samples), bits=bits)
    assert isinstance(packed, bytes)
    assert packed == data
    assert unpack_samples(data, len(samples), bits=bits) == samples


def test_clipping():
    assert pack_samples([8, -9, 1000, -1000], bits=4) == b"\x87\x87"


def test_unused_bits_are_ignored():
    assert unpack_samples(b"\xfd", 1, bits=2) == [1]
    assert unpack_samples(b"\x01\xf0", 1) == [1]


@pytest.mark.parametrize(("size", "count"), [(1, 1), (3, 1), (1, 0), (0, 1), (4, 2)])
def test_wrong_length(size, count):
    with pytest.raises(ValueError):
        unpack_samples(bytes(size), count)
