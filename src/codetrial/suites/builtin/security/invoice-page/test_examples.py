from solution import invoice_page


def test_invoice():
    invoices = {"17": {"customer": 3, "item": "Desk", "total": 120}}
    assert invoice_page(invoices, {"customer": 3}, "17") == (200, "Desk: 120")
