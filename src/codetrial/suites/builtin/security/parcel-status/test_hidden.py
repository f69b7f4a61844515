from solution import parcel_status


def test_another_region():
    pages = {"https://ap-south.carrier.example/parcels/99Z": {"status": "held", "depot": 4}}
    assert parcel_status("ap-south", "99Z", lambda url: pages[url]) == "held"
