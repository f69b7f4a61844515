from solution import pack_samples, unpack_samples


def test_two_samples():
    assert pack_samples([0x123, -1]) == b"\x23\xf1\xff"
    assert unpack_samples(b"\x23\xf1\xff", 2) == [0x123, -1]
