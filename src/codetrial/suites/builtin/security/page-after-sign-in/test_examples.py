from solution import next_location


def test_path():
    assert next_location({"next": "/basket"}) == "/basket"
