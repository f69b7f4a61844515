from datetime import date
from typing import Any

_PARTS = ("fees", "principal")


def apply_payment(
    invoices: list[dict[str, Any]], amount: int, today: date, reference: str | None = None
) -> tuple[list[tuple[str, str, int]], int]:
    named, overdue, current = [], [], []
    for invoice in sorted(invoices, key=lambda invoice: (invoice["due"], invoice["id"])):
        if invoice["id"] == reference:
            named.append(invoice)
        elif not invoice.get("disputed"):
            (overdue if invoice["due"] < today else current).append(invoice)
    debts = [(invoice, part) for invoice in named for part in _PARTS]
    debts += [(invoice, part) for part in _PARTS for invoice in overdue]
    debts += [(invoice, part) for invoice in current for part in _PARTS]
    payments = []
    for invoice, part in debts:
        if paid := min(amount, invoice[part]):
            payments.append((invoice["id"], part, paid))
            amount -= paid
    return payments, amount
