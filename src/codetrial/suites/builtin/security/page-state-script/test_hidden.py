import json

from solution import state_script


def read_state(page):
    start, end = "<script>window.STATE = ", ";</script>"
    assert page.startswith(start) and page.endswith(end)
    return json.loads(page[len(start) : -len(end)])


def test_any_json_value_survives():
    state = {"query": 'thé "vert" & 1 < 2', "results": [{"new": True, "price": None}], "n": 1.5}
    assert read_state(state_script(state)) == state
