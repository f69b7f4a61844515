from urllib.parse import urljoin

from solution import next_location


def destination(query):
    return urljoin("https://shop.example/login", next_location(query))


def test_default():
    assert destination({}) == destination({"next": ""}) == "https://shop.example/account"


def test_query_and_full_url():
    assert destination({"next": "/find?q=tea&p=2"}) == "https://shop.example/find?q=tea&p=2"
    assert destination({"next": "https://shop.example/a/7"}) == "https://shop.example/a/7"
