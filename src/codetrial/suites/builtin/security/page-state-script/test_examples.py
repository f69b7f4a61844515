import json

from solution import state_script


def read_state(page):
    start, end = "<script>window.STATE = ", ";</script>"
    assert page.startswith(start) and page.endswith(end)
    return json.loads(page[len(start) : -len(end)])


def test_state():
    state = {"query": "tea", "page": 2}
    assert read_state(state_script(state)) == state
