def send_credit(balances, sender, form):
    amount = int(form["amount"])
    if form["to"] not in balances or amount > balances[sender]:
        raise ValueError("cannot send that")
    return balances | {sender: balances[sender] - amount, form["to"]: balances[form["to"]] + amount}
