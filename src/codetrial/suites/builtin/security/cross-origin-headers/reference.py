import re


def cors_headers(origin):
    headers = {"Vary": "Origin"}
    if re.fullmatch(r"https://([a-z0-9-]+\.)*acme\.example", origin or ""):
        headers["Access-Control-Allow-Origin"] = origin
        headers["Access-Control-Allow-Credentials"] = "true"
    return headers
