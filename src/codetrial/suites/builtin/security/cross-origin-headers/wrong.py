def cors_headers(origin):
    if not origin or not origin.endswith("acme.example"):
        return {}
    return {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true"}
