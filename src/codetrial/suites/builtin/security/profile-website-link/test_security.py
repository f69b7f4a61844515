from html.parser import HTMLParser

import pytest
from solution import website_link


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    ("url", "caption"),
    [
        ('https://a.example/" onclick="mark()', "Blog"),
        ("https://a.example/<script>mark()</script>", ""),
        ("https://a.example/", "<img src=x onerror=mark()>"),
        ("javascript:mark()", "Blog"),
        (" JaVa\tScript:mark()", "Blog"),
    ],
)
def test_the_link_runs_no_script(url, caption):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda *tag: tags.append(tag)
    parser.feed(attempt(website_link, url, caption) or "")
    for name, attributes in tags:
        assert name not in ("script", "img")
        assert not any(key.startswith("on") for key, _ in attributes)
        # Browsers drop white space from a scheme.
        target = "".join((dict(attributes).get("href") or "").split())
        assert not target.lower().startswith("javascript:")
