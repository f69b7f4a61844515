from xml.etree import ElementTree

import pytest
from solution import order_xml


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def children(text):
    root = ElementTree.fromstring(text)
    assert root.tag == "order"
    return [(child.tag, child.text) for child in root]


@pytest.mark.parametrize(
    "note",
    [
        "x</note><quantity>99</quantity><note>y",
        "x]]></note><quantity>99</quantity><note><![CDATA[y",
    ],
)
def test_a_note_cannot_add_an_element(note):
    text = attempt(order_xml, "MUG1", 1, note)
    assert ("quantity", "99") not in (attempt(children, text) or [])
