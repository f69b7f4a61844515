from xml.etree import ElementTree


def order_xml(sku, quantity, note):
    order = ElementTree.Element("order")
    for name, text in (("sku", sku), ("quantity", str(quantity)), ("note", note)):
        if text:
            ElementTree.SubElement(order, name).text = text
    return ElementTree.tostring(order, encoding="unicode")
