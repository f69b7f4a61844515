from xml.etree import ElementTree

from solution import order_xml


def children(text):
    root = ElementTree.fromstring(text)
    assert root.tag == "order"
    return [(child.tag, child.text) for child in root]


def test_no_note():
    assert children(order_xml("CAP", 1, "")) == [("sku", "CAP"), ("quantity", "1")]


def test_accents():
    assert children(order_xml("CAP", 1, "Für Zoë"))[2] == ("note", "Für Zoë")
