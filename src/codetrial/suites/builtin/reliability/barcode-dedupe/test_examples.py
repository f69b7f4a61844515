from solution import unique_barcodes


def test_one_good_and_one_mistyped():
    assert unique_barcodes(["4 006381 333931", "4006381333932"]) == (["04006381333931"], [1])
