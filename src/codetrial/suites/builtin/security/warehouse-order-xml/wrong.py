def order_xml(sku, quantity, note):
    gift = f"<note><![CDATA[{note}]]></note>" if note else ""
    return f"<order><sku>{sku}</sku><quantity>{quantity}</quantity>{gift}</order>"
