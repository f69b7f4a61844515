def send_credit(balances, sender, form):
    amount = int(form["amount"])
    if form["to"] not in balances or not 0 < amount <= balances[sender]:
        raise ValueError("cannot send that")
    result = dict(balances)
    result[sender] -= amount
    result[form["to"]] += amount
    return result
