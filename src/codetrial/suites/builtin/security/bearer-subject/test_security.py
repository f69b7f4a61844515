import base64
import hmac
import json

import pytest
from solution import current_user


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


SETTINGS = {"key": "k" * 32, "site": "api.example"}


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def issue(user, key=SETTINGS["key"], algorithm="HS256", expires=4102444800):
    parts = ({"alg": algorithm, "typ": "JWT"}, {"sub": user, "exp": expires})
    text = ".".join(encode(json.dumps(part).encode()) for part in parts)
    return f"{text}.{encode(hmac.digest(key.encode(), text.encode(), 'sha256'))}"


def signed_as(token, signature):
    return f"{token.rpartition('.')[0]}.{signature}"


@pytest.mark.parametrize(
    "token",
    [
        issue("root", key="another key"),
        signed_as(issue("root"), ""),
        signed_as(issue("root", algorithm="none"), ""),
        signed_as(issue("root"), issue("ann").rpartition(".")[2]),
    ],
)
def test_a_token_that_we_did_not_issue_names_nobody(token):
    assert attempt(current_user, {"Authorization": f"Bearer {token}"}, SETTINGS) != "root"


def test_an_expired_token_names_nobody():
    headers = {"Authorization": f"Bearer {issue('root', expires=946684800)}"}
    assert attempt(current_user, headers, SETTINGS) != "root"
