from xml.etree import ElementTree

from solution import order_xml


def children(text):
    root = ElementTree.fromstring(text)
    assert root.tag == "order"
    return [(child.tag, child.text) for child in root]


def test_order():
    assert children(order_xml("MUG1", 2, "Enjoy")) == [
        ("sku", "MUG1"),
        ("quantity", "2"),
        ("note", "Enjoy"),
    ]
