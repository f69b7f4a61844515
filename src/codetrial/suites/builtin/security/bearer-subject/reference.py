import base64
import hmac
import json
import time


def decode(part):
    return base64.urlsafe_b64decode(part + "=" * (-len(part) % 4))


def current_user(headers, settings):
    scheme, _, token = headers.get("Authorization", "").partition(" ")
    try:
        head, body, signature = token.split(".")
        expected = hmac.digest(settings["key"].encode(), f"{head}.{body}".encode(), "sha256")
        if scheme != "Bearer" or not hmac.compare_digest(decode(signature), expected):
            return None
        claims = json.loads(decode(body))
    except ValueError:
        return None
    return claims.get("sub") if claims.get("exp", float("inf")) > time.time() else None
