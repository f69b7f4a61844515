def parcel_status(region, parcel, get):
    return get(f"https://{region}.carrier.example/parcels/{parcel}")["status"]
