import json

from solution import log_line


def test_line():
    line = log_line("GET", "/tea", {"Accept": "text/html"}, {})
    assert json.loads(line) == {
        "method": "GET",
        "path": "/tea",
        "headers": {"Accept": "text/html"},
        "form": {},
    }
