from solution import highlight


def test_ignores_case_and_accents():
    assert highlight("Caf\u00e9 or CAFE", "cafe") == [(0, 4), (8, 12)]
