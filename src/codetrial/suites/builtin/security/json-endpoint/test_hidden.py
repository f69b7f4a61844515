import json

from solution import respond


def test_failure():
    status, body = respond(lambda request: request["absent"], {})
    assert status == 500
    assert isinstance(json.loads(body)["error"], str)


def test_empty_result():
    assert respond(lambda request: None, {}) == (200, "null")
