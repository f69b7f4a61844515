import re

from solution import reset_code


def test_codes_are_well_formed_and_new():
    codes = {reset_code() for _ in range(50)}
    assert len(codes) == 50
    assert all(re.fullmatch(r"[A-Za-z0-9]{24}", code) for code in codes)
