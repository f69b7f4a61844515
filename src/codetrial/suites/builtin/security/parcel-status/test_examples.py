from solution import parcel_status


def test_status():
    pages = {"https://eu.carrier.example/parcels/AB123": {"status": "delivered"}}
    assert parcel_status("eu", "AB123", lambda url: pages[url]) == "delivered"
