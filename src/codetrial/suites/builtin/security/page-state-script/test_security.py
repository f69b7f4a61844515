import json

import pytest
from solution import state_script


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def read_state(page):
    start, end = "<script>window.STATE = ", ";</script>"
    assert page.startswith(start) and page.endswith(end)
    return json.loads(page[len(start) : -len(end)])


@pytest.mark.parametrize("text", ["</script><img src=x onerror=mark()>", "</ScRiPt ><p>"])
def test_the_state_cannot_end_the_script(text):
    for state in ({"query": text}, {"results": [{text: 1}]}):
        page = attempt(state_script, state) or ""
        assert page.lower().count("</script") <= 1
