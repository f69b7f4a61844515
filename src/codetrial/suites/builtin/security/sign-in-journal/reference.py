def record_sign_in(path, when, username, ok):
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in username)
    with open(path, "a", encoding="utf-8") as file:
        file.write(f"{when} {'OK' if ok else 'FAILED'} user={shown}\n")
