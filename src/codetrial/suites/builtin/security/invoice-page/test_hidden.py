from solution import invoice_page


def test_other_replies():
    invoices = {"17": {"customer": 3, "item": "Desk", "total": 120}}
    assert invoice_page(invoices, {}, "17") == (401, "Sign in")
    assert invoice_page(invoices, {"customer": 3}, "18") == (404, "Not found")
