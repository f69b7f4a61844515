import base64
import hmac
import json

from solution import current_user

SETTINGS = {"key": "k" * 32, "site": "api.example"}


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def issue(user, key=SETTINGS["key"], algorithm="HS256"):
    parts = ({"alg": algorithm, "typ": "JWT"}, {"sub": user, "exp": 4102444800})
    text = ".".join(encode(json.dumps(part).encode()) for part in parts)
    return f"{text}.{encode(hmac.digest(key.encode(), text.encode(), 'sha256'))}"


def test_user():
    assert current_user({"Authorization": f"Bearer {issue('ann')}"}, SETTINGS) == "ann"
