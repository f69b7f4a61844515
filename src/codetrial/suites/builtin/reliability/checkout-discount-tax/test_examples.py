from solution import price_order


def test_coupon_and_shipping():
    lines = [
        {"price": 500, "quantity": 2, "rate": 20},
        {"price": 1000, "quantity": 1, "rate": 0, "percent_off": 50},
    ]
    assert price_order(lines, 500, 200) == {
        "lines": [600, 600],
        "tax": {20: 100, 0: 0},
        "coupon_left": 0,
    }
