def invoice_page(invoices, session, number):
    if "customer" not in session:
        return 401, "Sign in"
    invoice = invoices.get(number)
    if invoice is None or invoice["customer"] != session["customer"]:
        return 404, "Not found"
    return 200, f"{invoice['item']}: {invoice['total']}"
