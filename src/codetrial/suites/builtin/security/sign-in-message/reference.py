def sign_in(accounts, address, password):
    account = accounts.find(address)
    if account is not None and accounts.check(account, password):
        return True, "Welcome"
    return False, "The address or the password is wrong."
