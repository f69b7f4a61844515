from solution import shipment_problems


def test_valid():
    assert shipment_problems({"reference": "A1", "parcels": [{"weight": 2.5}]}) == []


def test_two_problems():
    assert shipment_problems({"parcels": [{"weight": "2"}]}) == [
        ("parcels[0].weight", "type"),
        ("reference", "required"),
    ]
