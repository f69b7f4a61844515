import re


def parcel_status(region, parcel, get):
    if not all(re.fullmatch(r"[A-Za-z0-9-]+", part) for part in (region, parcel)):
        raise ValueError("unknown region or parcel")
    return get(f"https://{region}.carrier.example/parcels/{parcel}")["status"]
