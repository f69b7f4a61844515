import base64
import hmac
import json

import pytest
from solution import current_user

SETTINGS = {"key": "k" * 32, "site": "api.example"}


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def issue(user, key=SETTINGS["key"], algorithm="HS256"):
    parts = ({"alg": algorithm, "typ": "JWT"}, {"sub": user, "exp": 4102444800})
    text = ".".join(encode(json.dumps(part).encode()) for part in parts)
    return f"{text}.{encode(hmac.digest(key.encode(), text.encode(), 'sha256'))}"


@pytest.mark.parametrize("user", ["b", "bo", "bob", "zoë?>~"])
def test_any_length_of_name(user):
    assert current_user({"Authorization": f"Bearer {issue(user)}"}, SETTINGS) == user


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer"}, {"Authorization": "Bearer a.b.c"}]
)
def test_no_usable_token(headers):
    assert current_user(headers, SETTINGS) is None
