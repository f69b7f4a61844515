import json

from solution import respond


def test_result():
    status, body = respond(lambda request: {"hello": request["name"]}, {"name": "Ann"})
    assert (status, json.loads(body)) == (200, {"hello": "Ann"})
