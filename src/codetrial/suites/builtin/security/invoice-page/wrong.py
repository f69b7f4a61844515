def invoice_page(invoices, session, number):
    if "customer" not in session:
        return 401, "Sign in"
    if number not in invoices:
        return 404, "Not found"
    return 200, f"{invoices[number]['item']}: {invoices[number]['total']}"
