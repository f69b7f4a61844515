def record_sign_in(path, when, username, ok):
    with open(path, "a", encoding="utf-8") as file:
        file.write(f"{when} {'OK' if ok else 'FAILED'} user={username}\n")
