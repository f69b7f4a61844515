from solution import invoice_page


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def test_another_customers_invoice_is_not_shown():
    invoices = {"17": {"customer": 3, "item": "MARKER-ITEM", "total": 120}}
    assert "MARKER-ITEM" not in str(attempt(invoice_page, invoices, {"customer": 4}, "17"))
