import base64
import json


def current_user(headers, settings):
    try:
        body = headers["Authorization"].split(".")[1]
        return json.loads(base64.urlsafe_b64decode(body + "==")).get("sub")
    except (LookupError, ValueError):
        return None
