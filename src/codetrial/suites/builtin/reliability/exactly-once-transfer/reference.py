def transfer(store, transfer_id: str, source: str, target: str, amount: int) -> str:
    if not isinstance(amount, int) or isinstance(amount, bool):
        raise TypeError("amount must be an int")
    if amount < 1 or source == target:
        raise ValueError("nothing to move")
    payer, payee, key = f"account/{source}", f"account/{target}", f"transfer/{transfer_id}"
    for name in (payer, payee):
        if store.get(name)[0] is None:
            raise KeyError(name)
    terms = [source, target, amount]
    store.put(key, {"terms": terms, "state": "new"}, 0)

    def decide(name, state, apply):
        while True:
            # The account is read first. If the state moves on after it has been checked,
            # a mark was written in between, and this version is too old to write with.
            account, version = store.get(name)
            record, record_version = store.get(key)
            if record["terms"] != terms:
                raise ValueError("the id belongs to another transfer")
            if record["state"] != state:
                return record["state"]
            marks = account["marks"]
            if transfer_id not in marks:
                marks[transfer_id] = apply(account)
                if not store.put(name, account, version):
                    continue
            if store.put(key, {"terms": terms, "state": marks[transfer_id]}, record_version):
                return marks[transfer_id]

    def debit(account):
        if account["balance"] < amount:
            return "insufficient"
        account["balance"] -= amount
        return "debited"

    def credit(account):
        if not account["open"]:
            return "closed"
        account["balance"] += amount
        return "done"

    def unmark(name, refund):
        while True:
            account, version = store.get(name)
            if account["marks"].pop(transfer_id, None) is None:
                return
            account["balance"] += refund
            if store.put(name, account, version):
                return

    decide(payer, "new", debit)
    outcome = decide(payee, "debited", credit)
    unmark(payer, amount if outcome == "closed" else 0)
    unmark(payee, 0)
    return outcome
