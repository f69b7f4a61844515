import pytest
from solution import shipment_problems

GOOD = {"reference": "A", "parcels": [{"weight": 1}]}


@pytest.mark.parametrize("record", [None, [], "{}"])
def test_not_a_dict(record):
    with pytest.raises(TypeError):
        shipment_problems(record)


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("reference", "é" * 12, None),
        ("reference", "x" * 13, "range"),
        ("reference", "", "range"),
        ("reference", 0, "type"),
        ("reference", None, "required"),
        ("express", False, None),
        ("express", True, None),
        ("express", None, None),
        ("express", 0, "type"),
        ("parcels", [], "range"),
        ("parcels", [{"weight": 1}] * 3, None),
        ("parcels", "ab", "type"),
        ("parcels", ({},), "type"),
        ("parcels", {}, "type"),
        ("parcels", None, "required"),
        ("note", None, "unknown"),
    ],
)
def test_shipment_field(key, value, code):
    assert shipment_problems(GOOD | {key: value}) == ([(key, code)] if code else [])


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("weight", 30, None),
        ("weight", 0.01, None),
        ("weight", 30.01, "range"),
        ("weight", 0, "range"),
        ("weight", float("nan"), "range"),
        pytest.param("weight", 10**400, "range", id="huge"),
        ("weight", True, "type"),
        ("weight", None, "required"),
        ("count", 1, None),
        ("count", None, None),
        ("count", 0, "range"),
        ("count", 2.0, "type"),
        ("count", False, "type"),
        ("express", True, "unknown"),
    ],
)
def test_parcel_field(key, value, code):
    record = GOOD | {"parcels": [{"weight": 1, key: value}]}
    assert shipment_problems(record) == ([("parcels[0]." + key, code)] if code else [])


def test_empty_record():
    assert shipment_problems({}) == [("parcels", "required"), ("reference", "required")]


def test_everything_at_once():
    record = {"zone": 1, "parcels": [None, {}, [1], {"weight": -1, "count": "1"}], "express": "no"}
    assert shipment_problems(record) == [
        ("express", "type"),
        ("parcels", "range"),
        ("parcels[0]", "type"),
        ("parcels[1].weight", "required"),
        ("parcels[2]", "type"),
        ("parcels[3].count", "type"),
        ("parcels[3].weight", "range"),
        ("reference", "required"),
        ("zone", "unknown"),
    ]
