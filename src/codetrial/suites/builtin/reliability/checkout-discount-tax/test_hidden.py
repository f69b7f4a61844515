from solution import price_order


def line(price, quantity=1, rate=0, **extra):
    return {"price": price, "quantity": quantity, "rate": rate, **extra}


def test_markdown_is_rounded_for_the_whole_line():
    assert price_order([line(5, 5, percent_off=10)], 0, 0)["lines"] == [22]
    assert price_order([line(249, percent_off=1)], 0, 0)["lines"] == [247]


def test_coupon_is_capped():
    assert price_order([line(100, percent_off=0), line(200, percent_off=50)], 130, 0) == {
        "lines": [0, 100],
        "tax": {0: 0},
        "coupon_left": 30,
    }


def test_markdown_of_no_cents_still_blocks_the_coupon():
    assert price_order([line(10, percent_off=1)], 5, 0) == {
        "lines": [10],
        "tax": {0: 0},
        "coupon_left": 5,
    }


def test_largest_fraction_gets_the_cent():
    assert price_order([line(500), line(300), line(200)], 4, 0)["lines"] == [498, 299, 199]


def test_tie_goes_to_the_larger_weight():
    assert price_order([line(100), line(300)], 2, 0)["lines"] == [100, 298]
    assert price_order([line(100), line(100), line(400)], 0, 2)["lines"] == [100, 100, 402]


def test_full_tie_goes_to_the_earlier_line():
    assert price_order([line(100), line(100), line(100)], 0, 5)["lines"] == [102, 102, 101]


def test_shipping_follows_the_coupon():
    assert price_order([line(300), line(200, percent_off=50)], 300, 40)["lines"] == [0, 140]


def test_free_order_ships_by_quantity():
    assert price_order([line(100, 1, 25), line(70, 3, 20, percent_off=100)], 100, 400) == {
        "lines": [100, 300],
        "tax": {25: 20, 20: 50},
        "coupon_left": 0,
    }


def test_all_zero():
    assert price_order([line(0, rate=7)], 0, 0) == {"lines": [0], "tax": {7: 0}, "coupon_left": 0}


def test_tax_is_rounded_once_for_each_rate():
    assert price_order([line(2, rate=20), line(2, rate=20)], 0, 0)["tax"] == {20: 1}
    assert price_order([line(15, rate=20), line(12, rate=25)], 0, 0)["tax"] == {20: 3, 25: 2}


def test_exact_with_large_amounts():
    assert price_order([line(6 * 10**17 + 9, rate=20)], 0, 0)["tax"] == {20: 10**17 + 2}


def test_lines_are_unchanged():
    lines = [line(100), line(50, percent_off=10)]
    price_order(lines, 10, 10)
    assert lines == [line(100), line(50, percent_off=10)]
