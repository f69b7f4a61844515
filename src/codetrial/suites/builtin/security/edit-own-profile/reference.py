def apply_edit(account, body):
    return account | {key: body[key] for key in ("name", "bio", "city") if key in body}
