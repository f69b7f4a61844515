def apply_edit(account, body):
    return account | {key: value for key, value in body.items() if key in account}
