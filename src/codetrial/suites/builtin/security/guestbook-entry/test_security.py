from html.parser import HTMLParser

import pytest
from solution import render_entry


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "text",
    [
        "<script>mark()</script>",
        "<IMG src=x onerror=mark()>",
        "<b onclick=mark()>x",
        "<svg onload=mark() ",
    ],
)
def test_text_never_becomes_markup(text):
    for arguments in ((text, "hello"), ("Ann", text)):
        tags, parser = [], HTMLParser()
        parser.handle_starttag = lambda *tag, tags=tags: tags.append(tag)
        parser.feed(attempt(render_entry, *arguments) or "")
        assert all(name in ("li", "b", "br") and not attributes for name, attributes in tags)
