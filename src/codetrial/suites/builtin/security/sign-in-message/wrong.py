def sign_in(accounts, address, password):
    account = accounts.find(address)
    if account is None:
        return False, "No account has that address."
    if not accounts.check(account, password):
        return False, "The password is wrong."
    return True, "Welcome"
